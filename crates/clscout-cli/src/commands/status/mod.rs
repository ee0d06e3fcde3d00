//! `clscout status`

mod prometheus;
mod text;

use clscout::report::Survey;
use clscout::{Card, Discovery, Selector};

use crate::filter::{BareSelector, Filter};
use crate::host::QUERY_TIMEOUT_HELP;
use crate::input::{Input, Machines};
use crate::outcome::Outcome;
use crate::output::{Format, JsonList, Output};
use crate::survey;

const EXAMPLES: &str = "\
Examples:
  clscout status
  clscout status -d 'throttled or ecc_errors > 0'
  clscout status --prometheus >cards.new && mv cards.new cards.prom";

/// Show how full, busy and hot each physical card is now
///
/// GPUs that have no OpenCL device are shown too. A value that cannot be trusted is shown as -.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("timeout", |timeout| timeout.help(QUERY_TIMEOUT_HELP)))]
pub struct Args {
    /// Print metrics in Prometheus's text format, as the node exporter reads them from a file
    #[arg(long, conflicts_with = "json")]
    prometheus: bool,
    #[command(flatten)]
    bare: BareSelector,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.filter.add_words(&self.bare.words, "--from")?;
        let (selector, machines) = (self.filter.selector()?, self.input.machines()?);
        let fleet = machines.is_fleet();
        let survey = if self.format.json {
            let (mut platforms, mut devices) = (JsonList::default(), JsonList::default());
            let survey = self.each_machine(machines, selector, |machine, cards| {
                machine.platforms().try_for_each(|platform| platforms.push(platform))?;
                cards.iter().try_for_each(|card| devices.push(card))
            })?;
            out.json_lists(&[("platforms", &platforms), ("devices", &devices)], survey.problems())?;
            survey
        } else if self.prometheus {
            let mut metrics = prometheus::Metrics::default();
            let survey = self.each_machine(machines, selector, |machine, cards| {
                metrics.add(machine.source().filter(|_| fleet), cards);
                Ok(())
            })?;
            metrics.print(out)?;
            survey
        } else {
            let mut table = text::CardTable::new(fleet, out.width());
            let survey = self.each_machine(machines, selector, |machine, cards| {
                table.add(machine.source().filter(|_| fleet), cards);
                Ok(())
            })?;
            table.print(out)?;
            survey
        };
        survey::finish(&survey, out)
    }

    /// Calls `each` with every machine and its cards that match `-d`.
    fn each_machine(
        &self,
        machines: Machines,
        selector: Selector,
        mut each: impl FnMut(&Discovery, &[Card]) -> Outcome<()>,
    ) -> Outcome<Survey> {
        let mut survey = survey::start(&machines, selector);
        for machine in machines {
            let cards = machine.cards(survey.selector());
            survey.add(&machine, &self.input.host.problems_of(&machine), !cards.is_empty());
            each(&machine, &cards)?;
        }
        Ok(survey)
    }
}
