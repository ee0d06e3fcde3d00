//! `clscout run`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Command;

use clscout::report::Survey;
use clscout::run::{self, Environment};
use clscout::text::escape;
use clscout::{ReasonKind, Severity, Working};

use crate::filter::Filter;
use crate::input::Input;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, Output};
use crate::survey;

// The statuses of `env`, which leave the low ones to the program.
const OWN_FAILURE: u8 = 125;
const CANNOT_START: u8 = 126;
const NOT_FOUND: u8 = 127;

/// The reasons against a device that the user has not asked to hide.
const WITHHELD: [ReasonKind; 2] = [ReasonKind::FaultyDriver, ReasonKind::NotWorking];

const NO_KERNELS: &str = "this is a replay: the program can open devices, but builds and runs no \
                          kernel (CL_INVALID_OPERATION)";

const FROM_HELP: &str = "Show the machine of a snapshot, a clinfo report or - instead of this one";

const AFTER_HELP: &str = "\
Examples:
  clscout run -d 'gpu and memory >= 8GB' -- python3 train.py
  clscout run --from their-clinfo.txt -- ./my-program --list-devices

Exit status: the program's; 125 if no device matches or clscout fails; 126 if the program cannot \
be started; 127 if it is not found.";

/// Run a program that sees only the chosen, or the recorded, devices
///
/// With -d, the program sees the matching devices, best first from 0:0, and no other driver is
/// loaded. A driver that has just crashed or hung is left out, unless -d names its device.
/// With --from, it sees the recorded machine, which answers queries and runs no kernels.
/// Linux only.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_arg("from", |from| from.help(FROM_HELP)))]
#[command(override_usage = "clscout run [OPTIONS] [--] PROGRAM [ARGUMENT]...")]
pub struct Args {
    /// Hide the devices that cannot open and run a tiny kernel now
    #[arg(long)]
    working: bool,
    /// Let the recorded machine hand out contexts and queues; it still runs no kernel
    #[arg(long, requires = "from")]
    contexts: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    /// The program and its arguments, which no shell reads
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    words: Vec<OsString>,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        let prepared = self.environment(out).map_err(|failure| failure.with_status(OWN_FAILURE))?;
        let (Some(mut environment), [program, arguments @ ..]) = (prepared, &self.words[..]) else {
            return Ok(Status::Code(OWN_FAILURE));
        };
        if self.contexts {
            environment = environment.with_contexts();
            output::report(Severity::Note, NO_KERNELS);
        }
        let mut command = Command::new(program);
        command.args(arguments);
        let cause = environment.exec(command);
        let status = if cause.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_START };
        let message = format!("cannot run `{}`: {cause}", escape(&program.to_string_lossy()));
        Err(Failure::new(message).with_status(status))
    }

    /// `None` where there is nothing to show, and the reasons have been given.
    fn environment(&mut self, out: &mut Output) -> Outcome<Option<Environment>> {
        if self.working {
            self.input.prepare_trials()?;
        }
        let selector = self.filter.selector()?;
        let machine = self.input.one()?;
        // A record is shown as it was, in its own order and even if it has no device.
        let whole_record = machine.source().is_some() && self.filter.device.is_none();
        let given = self.filter.device.is_some().then_some(&selector);
        let selection = if self.working {
            run::select_working(&machine, given, &Working::all(&self.input.host.options()))
        } else {
            run::select(&machine, given)
        };

        let mut survey = Survey::of_one(selector);
        let has_something_to_show = whole_record || selection.best().is_some();
        survey.add(&machine, &self.input.host.problems_of(&machine), has_something_to_show);
        survey.explain_by(selection.clone());
        if survey::finish(&survey, out)? != Status::Done {
            return Ok(None);
        }
        if whole_record {
            return Ok(Some(Environment::replaying(&machine)?));
        }
        output::note_rejections(&selection, &WITHHELD, "the program will not see");
        Ok(Some(Environment::showing(selection.devices())?))
    }
}
