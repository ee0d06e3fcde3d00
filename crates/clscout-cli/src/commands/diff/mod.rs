//! `clscout diff`

mod groups;
mod text;

use std::path::PathBuf;

use clscout::diff::Diff;
use clscout::report::Survey;
use clscout::text::escape;
use clscout::{Device, Discovery, Selector, Severity};
use serde_json::json;

use crate::filter::{self, Filter};
use crate::host::Host;
use crate::input::{self, Machines};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, Format, Output};
use crate::wildcards;

const EXAMPLES: &str = "\
Examples:
  clscout diff before.json                    what has changed on this machine
  clscout diff node1.json report.txt -d gpu   the GPUs of two machines
  clscout diff a.json a.json -d 0:0 --against 1:0
                                              two devices, side by side
  clscout diff nodes/                         which nodes are the odd ones
  clush -a clscout snapshot 2>&1 | clscout diff -
                                              the same, from labelled output

Exit status: 0 no difference; 1 a difference, or more than one group; 2 bad usage or bad input.";

/// Compare two machines, or find the odd ones in a fleet
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A snapshot, a clinfo report, or - for standard input. Alone, also a folder or a labelled stream of them
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The machine to compare A with, as a file or - [default: this machine]
    #[arg(value_name = "B")]
    after: Option<PathBuf>,
    /// The same as B
    #[arg(long, value_name = "PATH", conflicts_with_all = ["after", "deep"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    /// Compare this device of B with the one that -d picks in A, side by side
    #[arg(long, value_name = "SELECTOR")]
    against: Option<String>,
    /// Open this machine's devices, to compare image formats and work-group multiples too; not
    /// with B
    #[arg(long, conflicts_with = "after")]
    deep: bool,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        if self.deep {
            self.host.share_one_deadline();
        }
        let ours = self.filter.selector()?;
        let theirs: Selector = self.against.as_deref().map_or(Ok(ours.clone()), str::parse)?;
        let given = [Some(&self.before), self.after.as_ref(), self.from.as_ref()];
        let paths = wildcards::expand(&Vec::from_iter(given.into_iter().flatten().cloned()))?;
        filter::refuse_as_files(&paths)?;
        input::stdin_at_most_once(&paths)?;
        let (mut first, after) = match paths.as_slice() {
            [before, after] => (Machines::one(input::read(before)?), Some(after)),
            _ => (Machines::read(&paths)?, None),
        };
        let Some(before) = first.alone() else { return self.group(out, first, ours) };
        let mut after = match after {
            Some(path) => input::read(path)?,
            None => self.host.discover(),
        };
        if self.deep {
            after = self.host.options().deepen(&after, theirs.filter(&after));
        }
        let machines = [&before, &after];
        let mut survey = Survey::of_fleet(Selector::any());
        for machine in machines {
            survey.add(machine, &self.host.problems_of(machine), true);
        }
        let problems = survey.problems();
        problems.iter().for_each(|problem| output::report_problem(problem, Severity::Warning));

        let diff = self.compare(
            Side { machine: &before, selector: &ours },
            Side { machine: &after, selector: &theirs },
        )?;
        if self.format.json {
            out.json(&json!({
                "before": before.source(),
                "after": after.source(),
                "different": !diff.is_empty(),
                "platforms": diff.platforms(),
                "devices": diff.devices(),
                "problems": problems,
            }))?;
        } else {
            text::print(out, &diff, machines)?;
        }
        Ok(if diff.is_empty() { Status::Done } else { Status::No })
    }

    fn group(&self, out: &mut Output, machines: Machines, selector: Selector) -> Outcome {
        if self.against.is_some() || self.deep {
            return Err(Failure::new("--against and --deep compare two machines, and not a fleet"));
        }
        groups::run(out, machines, self.filter.device.is_some().then_some(selector), &self.format)
    }

    fn compare(&self, before: Side, after: Side) -> Outcome<Diff> {
        if self.against.is_some() {
            return Ok(Diff::of_devices(&before.only_one("-d")?, &after.only_one("--against")?));
        }
        let diff = Diff::new(before.machine, after.machine);
        if self.filter.device.is_none() {
            return Ok(diff);
        }
        let (ours, theirs) = (before.chosen(), after.chosen());
        let diff = diff.only(&ours, &theirs);
        match (ours.as_slice(), theirs.as_slice()) {
            ([], []) => Err(Failure::new(format_args!("no device matches `{}`", before.selector))),
            ([ours], [theirs]) if diff.devices().pairs().is_empty() => {
                Ok(Diff::of_devices(ours, theirs))
            }
            _ => Ok(diff),
        }
    }
}

/// One of the two machines, and what chooses its devices.
struct Side<'a> {
    machine: &'a Discovery,
    selector: &'a Selector,
}

impl Side<'_> {
    fn chosen(&self) -> Vec<Device> {
        self.selector.filter(self.machine)
    }

    /// The device that `option` picks, which must be exactly one.
    fn only_one(&self, option: &str) -> Outcome<Device> {
        match self.chosen().as_slice() {
            [device] => Ok(device.clone()),
            devices => Err(Failure::new(format_args!(
                "{option} must pick one device of {}, and picks {}",
                escape(name(self.machine)),
                devices.len()
            ))),
        }
    }
}

fn name(machine: &Discovery) -> &str {
    machine.source().unwrap_or("this machine")
}
