//! `clscout run`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Command;

use clscout::run::Environment;
use clscout::text::escape;

use crate::choice::Choice;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Output;
use crate::source::Source;
use crate::survey::Survey;

// The statuses of `env`, which leave the low ones to the program.
const OWN_FAILURE: u8 = 125;
const CANNOT_START: u8 = 126;
const NOT_FOUND: u8 = 127;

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
/// loaded. With --from, it sees the recorded machine, which answers queries and runs no kernels.
/// Linux only.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_arg("from", |from| from.help(FROM_HELP)))]
#[command(override_usage = "clscout run [OPTIONS] [--] PROGRAM [ARGUMENT]...")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    source: Source,
    /// The program and its arguments, which no shell reads
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    words: Vec<OsString>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let prepared = self.environment(out).map_err(|failure| failure.with_status(OWN_FAILURE))?;
        let (Some(environment), [program, arguments @ ..]) = (prepared, &self.words[..]) else {
            return Ok(Status::Code(OWN_FAILURE));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        let cause = environment.exec(command);
        let status = if cause.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_START };
        let message = format!("cannot run `{}`: {cause}", escape(&program.to_string_lossy()));
        Err(Failure::new(message).with_status(status))
    }

    /// `None` where there is nothing to show, and the reasons have been given.
    fn environment(&self, out: &mut Output) -> Outcome<Option<Environment>> {
        let selector = self.choice.selector()?;
        let machine = self.source.one()?;
        // A record is shown as it was, in its own order and even if it has no device.
        let whole_record = machine.source().is_some() && self.choice.device.is_none();
        let selection = (!whole_record).then(|| selector.rank(&machine));

        let mut survey = Survey::new(selector, false);
        let chosen = selection.as_ref().is_none_or(|selection| selection.best().is_some());
        survey.add(&self.source.host, &machine, chosen);
        if survey.finish(out)? != Status::Done {
            return Ok(None);
        }
        Ok(Some(match selection {
            Some(selection) => Environment::showing(selection.devices())?,
            None => Environment::replaying(&machine)?,
        }))
    }
}
