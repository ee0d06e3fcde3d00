//! The devices that `run` and `env` show a program: the options, and what they choose.

use std::num::NonZeroUsize;

use clscout::report::Survey;
use clscout::run::{self, CardRequest, Environment};
use clscout::{Discovery, Options, ReasonKind, Selection, Selector, Severity, Working};

use crate::filter::Filter;
use crate::input::Input;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, Output};
use crate::survey;

/// The reasons against a device that the user has not asked to hide.
const WITHHELD: [ReasonKind; 2] = [ReasonKind::FaultyDriver, ReasonKind::NotWorking];

const NO_KERNELS: &str = "this is a replay: the program can open devices, but builds and runs no \
                          kernel (CL_INVALID_OPERATION)";

const DEVICE_HELP: &str =
    "Let the program see only the devices that match, such as 0:1, gpu or 'memory >= 4GB'";
const FROM_HELP: &str =
    "Let the program see the machine in a snapshot or a clinfo report; - is standard input";

#[derive(Debug, clap::Args)]
#[command(mut_arg("device", |device| device.help(DEVICE_HELP)))]
#[command(mut_arg("from", |from| from.help(FROM_HELP)))]
pub struct Choice {
    /// Let the program see only the best N cards, each under its best driver
    #[arg(short = 'n', long, value_name = "N", value_parser = count)]
    #[arg(allow_negative_numbers = true)]
    count: Option<NonZeroUsize>,
    /// Hide the devices that cannot open and run a tiny kernel now; not with --from
    #[arg(long)]
    working: bool,
    /// With --from, let the machine hand out contexts and queues; it still runs no kernel
    #[arg(long, requires = "from")]
    contexts: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    pub input: Input,
}

impl Choice {
    /// The machine, and the selector if one was given.
    pub fn discover(&mut self) -> Outcome<(Discovery, Option<Selector>)> {
        if self.working {
            self.input.prepare_trials()?;
        }
        let selector = self.filter.selector()?;
        Ok((self.input.one()?, self.filter.device.is_some().then_some(selector)))
    }

    pub fn select(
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

    pub fn request(&self, options: &Options) -> CardRequest {
        let request = CardRequest::new(options, self.card_count());
        if self.working { request.working() } else { request }
    }

    pub fn card_count(&self) -> NonZeroUsize {
        self.count.unwrap_or(NonZeroUsize::MIN)
    }

    /// Gathers what is to be said of a selection, or of the lack of one.
    pub fn review(
        &self,
        machine: Discovery,
        given: Option<Selector>,
        selected: Result<Selection, run::Error>,
    ) -> Outcome<Chosen> {
        let selection = match &selected {
            Ok(selection) => selection.clone(),
            Err(run::Error::TooFewCards { matching, .. }) => Selection::clone(matching),
            Err(error) => return Err(Failure::new(error)),
        };
        // A record is shown as it was, in its own order and even if it has no device.
        let whole_record = machine.source().is_some() && given.is_none() && self.count.is_none();
        let mut survey = Survey::of_one(given.unwrap_or_else(Selector::any));
        let has_something_to_show = whole_record || selection.best().is_some();
        survey.add(&machine, &self.input.host.problems_of(&machine), has_something_to_show);
        survey.explain_by(selection.clone());
        Ok(Chosen { machine, selection, survey, too_few: selected.err(), whole_record })
    }

    /// Applies `--contexts`.
    pub fn complete(&self, environment: Environment) -> Environment {
        if !self.contexts {
            return environment;
        }
        output::report(Severity::Note, NO_KERNELS);
        environment.with_contexts()
    }
}

pub struct Chosen {
    pub machine: Discovery,
    pub selection: Selection,
    pub survey: Survey,
    too_few: Option<run::Error>,
    whole_record: bool,
}

impl Chosen {
    /// Prints the problems and the devices that are withheld, or why there is nothing to show.
    pub fn report(&self, out: &mut Output) -> Outcome {
        let status = survey::finish(&self.survey, out)?;
        if status != Status::Done {
            return Ok(status);
        }
        if let Some(too_few) = &self.too_few {
            output::report(Severity::Error, too_few);
            self.selection.rejected().iter().for_each(output::remark);
            return Ok(Status::No);
        }
        output::note_rejections(&self.selection, &WITHHELD, "the program will not see");
        Ok(Status::Done)
    }

    pub fn environment(&self) -> Result<Environment, run::Error> {
        if self.whole_record {
            return Environment::replaying(&self.machine);
        }
        Environment::showing(self.selection.devices())
    }
}

fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim().parse().map_err(|_| "expected a number of cards, 1 or more")
}
