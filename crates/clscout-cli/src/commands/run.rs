//! `clscout run`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::process::Command;

use clscout::report::Survey;
use clscout::run::{self, CardRequest, Environment, Reservation};
use clscout::text::escape;
use clscout::{Discovery, Options, ReasonKind, Selection, Selector, Severity, Working};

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
#[command(mut_arg("from", |from| from.help(FROM_HELP)))]
#[command(override_usage = "clscout run [OPTIONS] [--] PROGRAM [ARGUMENT]...")]
pub struct Args {
    /// Show only the best N cards, each under its best driver
    #[arg(short = 'n', long, value_name = "N", value_parser = count)]
    #[arg(allow_negative_numbers = true)]
    count: Option<NonZeroUsize>,
    /// Take cards that no other job has reserved, and wait for them [default: one card]
    #[arg(long, conflicts_with = "from")]
    reserve: bool,
    /// Exit with 125 if the cards are not free now
    #[arg(long, requires = "reserve", conflicts_with = "from")]
    no_wait: bool,
    /// Hide the devices that cannot open and run a tiny kernel now
    #[arg(long)]
    working: bool,
    /// Let the recorded machine hand out contexts and queues; it still runs no kernel
    #[arg(long, requires = "from", conflicts_with = "reserve")]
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
        if !cfg!(target_os = "linux") {
            return Err(Failure::new(run::Error::Unsupported).with_status(OWN_FAILURE));
        }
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
        // A wait reads the state any number of times, so it is not put under the one deadline.
        let unshared = self.input.host.options();
        if self.working {
            self.input.prepare_trials()?;
        }
        let selector = self.filter.selector()?;
        let machine = self.input.one()?;
        // A record is shown as it was, in its own order and even if it has no device.
        let whole_record =
            machine.source().is_some() && self.filter.device.is_none() && self.count.is_none();
        let given = self.filter.device.is_some().then_some(&selector);
        let choice = if self.reserve {
            self.reserve_cards(&machine, given, &unshared).map(Choice::Reserved)
        } else {
            self.select(&machine, given).map(Choice::Shared)
        };
        let selection = match &choice {
            Ok(Choice::Shared(selection)) => selection.clone(),
            Ok(Choice::Reserved(reservation)) => reservation.selection().clone(),
            Err(run::Error::TooFewCards { matching, .. }) => Selection::clone(matching),
            Err(error) => return Err(Failure::new(error)),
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
        let environment = match choice {
            Ok(Choice::Shared(selection)) => Environment::showing(selection.devices()),
            Ok(Choice::Reserved(reservation)) => Environment::holding(reservation),
            Err(too_few) => {
                output::report(Severity::Error, too_few);
                selection.rejected().iter().for_each(output::remark);
                return Ok(None);
            }
        };
        output::note_rejections(&selection, &WITHHELD, "the program will not see");
        Ok(Some(environment?))
    }

    fn select(
        &self,
        machine: &Discovery,
        given: Option<&Selector>,
    ) -> Result<Selection, run::Error> {
        let options = self.input.host.options();
        if self.count.is_some() {
            self.request(&options).select(machine, given)
        } else if self.working {
            Ok(run::select_working(machine, given, &Working::all(&options)))
        } else {
            Ok(run::select(machine, given))
        }
    }

    fn reserve_cards(
        &self,
        machine: &Discovery,
        given: Option<&Selector>,
        options: &Options,
    ) -> Result<Reservation, run::Error> {
        let request = self.request(options);
        if self.no_wait {
            return request.try_reserve(machine, given);
        }
        request.reserve(machine, given, |cards| {
            let indices: Vec<_> = cards.iter().map(|card| card.index().to_string()).collect();
            let (count, indices) = (self.card_count(), indices.join(" "));
            output::report(
                Severity::Note,
                format_args!("waiting until {count} of these cards can be reserved: {indices}"),
            );
        })
    }

    fn request(&self, options: &Options) -> CardRequest {
        let request = CardRequest::new(options, self.card_count());
        if self.working { request.working() } else { request }
    }

    fn card_count(&self) -> NonZeroUsize {
        self.count.unwrap_or(NonZeroUsize::MIN)
    }
}

enum Choice {
    Shared(Selection),
    Reserved(Reservation),
}

fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().map_err(|_| "expected a number of cards, 1 or more")
}
