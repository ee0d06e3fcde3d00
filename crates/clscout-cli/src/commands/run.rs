//! `clscout run`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Command;

use clscout::run::{self, Environment, Reservation};
use clscout::text::escape;
use clscout::{Discovery, Options, Selector, Severity};

use crate::choice::Choice;
use crate::filter::{USE_THE_OPTION, is_selector};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, Output};

// The statuses of `env`, which leave the low ones to the program.
const OWN_FAILURE: u8 = 125;
const CANNOT_START: u8 = 126;
const NOT_FOUND: u8 = 127;

const AFTER_HELP: &str = "\
Examples:
  clscout run -d 'gpu and memory >= 8GB' -- python3 train.py
  clscout run --reserve -n 2 -- python3 train.py
  clscout run --from their-clinfo.txt -- ./my-program --list-devices

Exit status: the program's; 125 if too few devices match or are free, or clscout fails; 126 if \
the program cannot be started; 127 if it is not found.";

/// Run a program that sees only the chosen, or the recorded, devices
///
/// With -d, the program sees the matching devices, best first from 0:0, and no other driver is
/// loaded. A driver that has just crashed or hung is left out, unless -d names its device.
/// With --reserve, it has its cards to itself among the jobs of all users that reserve theirs.
/// With --from, it sees the recorded machine, which answers queries and runs no kernels.
/// Linux only.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(override_usage = "clscout run [OPTIONS] [--] PROGRAM [ARGUMENT]...")]
pub struct Args {
    /// Take cards that no other job has reserved, and wait for them; one, unless -n says more
    #[arg(long, conflicts_with_all = ["from", "contexts"])]
    reserve: bool,
    /// Exit with 125 if the cards are not free now
    #[arg(long, requires = "reserve", conflicts_with = "from")]
    no_wait: bool,
    #[command(flatten)]
    choice: Choice,
    /// The program and its arguments, which no shell reads
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    words: Vec<OsString>,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        if !cfg!(target_os = "linux") {
            return Err(Failure::new(run::Error::Unsupported).with_status(OWN_FAILURE));
        }
        let prepared = self.environment(out).map_err(|failure| failure.with_status(OWN_FAILURE))?;
        let (Some(environment), [program, arguments @ ..]) = (prepared, &self.words[..]) else {
            return Ok(Status::Code(OWN_FAILURE));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        let cause = environment.exec(command);
        let status = if cause.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_START };
        let program = program.to_string_lossy();
        let mut message = format!("cannot run `{}`: {cause}", escape(&program));
        if status == NOT_FOUND && is_selector(&program) {
            message += &format!("\nhelp: {USE_THE_OPTION}");
        }
        Err(Failure::new(message).with_status(status))
    }

    /// `None` where there is nothing to show, and the reasons have been given.
    fn environment(&mut self, out: &mut Output) -> Outcome<Option<Environment>> {
        // A wait reads the state any number of times, so it is not put under the one deadline.
        let unshared = self.choice.input.host.options();
        let (machine, given) = self.choice.discover()?;
        let (selected, reservation) = if self.reserve {
            match self.reserve_cards(&machine, given.as_ref(), &unshared) {
                Ok(reservation) => (Ok(reservation.selection().clone()), Some(reservation)),
                Err(error) => (Err(error), None),
            }
        } else {
            (self.choice.select(&machine, given.as_ref()), None)
        };
        let chosen = self.choice.review(machine, given, selected)?;
        if chosen.report(out)? != Status::Done {
            return Ok(None);
        }
        let environment = match reservation {
            Some(reservation) => Environment::holding(reservation)?,
            None => chosen.environment()?,
        };
        Ok(Some(self.choice.complete(environment)))
    }

    fn reserve_cards(
        &self,
        machine: &Discovery,
        given: Option<&Selector>,
        options: &Options,
    ) -> Result<Reservation, run::Error> {
        let request = self.choice.request(options);
        if self.no_wait {
            return request.try_reserve(machine, given);
        }
        request.reserve(machine, given, |cards| {
            let indices: Vec<_> = cards.iter().map(|card| card.index().to_string()).collect();
            let (count, indices) = (self.choice.card_count(), indices.join(" "));
            output::report(
                Severity::Note,
                format_args!("waiting until {count} of these cards can be reserved: {indices}"),
            );
        })
    }
}
