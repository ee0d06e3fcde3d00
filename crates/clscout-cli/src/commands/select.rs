//! `clscout select`

use std::collections::HashSet;

use clscout::bench::{Figure, Report};
use clscout::text::escape;
use clscout::{Device, Discovery, ReasonKind, Selection, Selector, Severity, Working};
use serde_json::{Value, to_value};

use super::bench;
use crate::filter::Filter;
use crate::input::Input;
use crate::outcome::Outcome;
use crate::output::{self, Format, JsonList, Output};
use crate::survey;

const DEVICE_HELP: &str =
    "The same as SELECTOR. If both are given, choose only among the devices that match this one";

const SELECTORS: &str = "\
Selectors:
  0:1   amd-pci-03-00-0   03:00.0     an index, id, PCI address or UUID
  gpu   cpu   fp64   images   any     a word, or any yes/no property
  has(cl_khr_fp16)                    an extension or OpenCL C feature
  memory >= 4GB   name ~ \"rtx\"        a comparison on any name of get --list
  not   and   or   ( )                logic
  gpu and fp64 else cpu               the first alternative that matches";

/// Print the index of the best device
///
/// Discrete GPUs rank first, then integrated GPUs, accelerators, CPUs and software devices. Within
/// a class, estimated speed decides, then memory. With --fastest, measured speed decides.
#[derive(Debug, clap::Args)]
#[command(after_help = SELECTORS)]
#[command(mut_arg("device", |it| it.help(DEVICE_HELP)))]
pub struct Args {
    /// What the device must be [default: $CLSCOUT_DEVICE, or any]
    #[arg(value_name = "SELECTOR")]
    words: Vec<String>,
    /// Print every matching card once, best first, under its best driver
    #[arg(long)]
    all: bool,
    /// Say on stderr why each device won or lost
    #[arg(long)]
    explain: bool,
    /// Pass over devices that cannot open and run a tiny kernel now; not with --from
    #[arg(long)]
    working: bool,
    /// Measure the matching devices, and rank them by FP32 speed and memory bandwidth together; not
    /// with --from
    #[arg(long, conflicts_with = "from")]
    fastest: bool,
    /// With --fastest, rank by these figures instead
    #[arg(long, value_name = "FIGURE,...", value_delimiter = ',', ignore_case = true)]
    #[arg(requires = "fastest", value_parser = bench::figure_parser())]
    by: Vec<Figure>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.input.host.skip_unloading();
        if self.working {
            self.input.prepare_trials()?;
        } else if self.fastest {
            self.input.host.share_one_deadline();
        }
        let (selector, allowed) = self.selectors()?;
        let machines = self.input.machines()?;
        let fleet = machines.is_fleet();
        let mut survey = survey::start(&machines, selector.clone());
        let (mut selected, mut rejected) = (JsonList::default(), JsonList::default());
        for machine in machines {
            let (selection, reports) =
                self.measured(self.rank(&selector, allowed.as_ref(), &machine));
            let selection = if self.all { selection.distinct() } else { selection.best_only() };
            survey.add(
                &machine,
                &self.input.host.problems_of(&machine),
                selection.best().is_some(),
            );
            reports.iter().for_each(|report| survey.add_problems(report.problems()));
            let source = machine.source().filter(|_| fleet).map(escape);
            for device in selection.devices() {
                match &source {
                    _ if self.format.json => selected.push(with_figures(device, &reports)?)?,
                    Some(source) => writeln!(out, "{source}\t{}", device.index())?,
                    None => writeln!(out, "{}", device.index())?,
                }
            }
            if self.format.json {
                for rejection in selection.rejected() {
                    let mut entry = with_figures(rejection.device(), &reports)?;
                    entry["reasons"] = to_value(&rejection)?["reasons"].take();
                    rejected.push(entry)?;
                }
            }
            // Where one machine has no match, the survey gives the reasons.
            if self.explain && (fleet || selection.best().is_some()) {
                out.flush()?;
                if let Some(source) = &source {
                    output::remark(format_args!("{source}:"));
                }
                explain(&selection);
            } else if self.working && selection.best().is_some() {
                out.flush()?;
                output::note_rejections(&selection, &[ReasonKind::NotWorking], "passed over");
            }
            survey.explain_by(selection);
        }
        if self.format.json {
            out.json_lists(&[("selected", &selected), ("rejected", &rejected)], survey.problems())?;
        }
        survey::finish(&survey, out)
    }

    /// Ranks by `selector` the devices that `-d` allows and, with `--working`, that pass a trial.
    fn rank(
        &self,
        selector: &Selector,
        allowed: Option<&Selector>,
        machine: &Discovery,
    ) -> Selection {
        let allowed: Option<HashSet<_>> =
            allowed.map(|allowed| allowed.filter(machine).iter().map(Device::index).collect());
        let wanted =
            |device: &Device| allowed.as_ref().is_none_or(|it| it.contains(&device.index()));
        if !self.working {
            return selector.rank_where(machine, wanted);
        }
        let options = self.input.host.options();
        let working = if self.fastest {
            Working::all(&options)
        } else if self.all {
            Working::cards(&options, usize::MAX)
        } else {
            Working::best(&options)
        };
        working.rank_where(selector, machine, wanted)
    }

    /// The selection as `--fastest` orders it, and the reports behind that order.
    fn measured(&self, selection: Selection) -> (Selection, Vec<Report>) {
        if !self.fastest {
            return (selection, Vec::new());
        }
        let figures = if self.by.is_empty() { Figure::OVERALL } else { &self.by };
        let reports = bench::measure(&self.input.host, selection.devices(), figures);

        if !reports.is_empty() && !reports.iter().any(|report| has_all(report, figures)) {
            let text = "no device gave the figures to rank by, so the order is the estimated one";
            output::report(Severity::Warning, text);
        }
        (selection.by_speed(&reports, figures), reports)
    }

    /// The selector to rank by, and that of `-d` where it only narrows the choice.
    fn selectors(&self) -> Outcome<(Selector, Option<Selector>)> {
        Ok(match (self.words.as_slice(), self.filter.device.as_deref()) {
            ([], None) => (Selector::from_env()?, None),
            ([], Some(device)) => (device.parse()?, None),
            (words, device) => (words.join(" ").parse()?, device.map(str::parse).transpose()?),
        })
    }
}

fn has_all(report: &Report, figures: &[Figure]) -> bool {
    figures.iter().all(|figure| report.get(*figure).is_some())
}

/// The device in JSON, with its figures if it was measured.
fn with_figures(device: &Device, reports: &[Report]) -> serde_json::Result<Value> {
    let report = reports.iter().find(|report| report.device().index() == device.index());
    report.map_or_else(|| to_value(device), to_value)
}

fn explain(selection: &Selection) {
    let mut explanation = selection.explanation();
    for device in selection.devices() {
        let why = explanation.take().unwrap_or_else(|| "it fits, and is next in rank".to_owned());
        output::remark(format_args!("{device}\n    chosen: {why}"));
    }
    selection.rejected().iter().for_each(output::remark);
}
