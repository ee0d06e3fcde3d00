//! `clscout bench`

mod baseline;
mod chart;
mod progress;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clscout::Severity;
use clscout::bench::Figure;
pub use progress::measure;
use serde_json::json;

use crate::filter::{BareSelector, Filter};
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{self, Format, Output};
use crate::{survey, wildcards};

/// Measure compute, bandwidth and latency
///
/// Each device takes a second or a few, and should be idle. A figure is shown only if the result of
/// the work that was timed is right. It comes with its share of the hardware's limit, where that
/// is known. A card that is busy, throttled, or far below its limit or its twins is named.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Measure only these figures
    #[arg(long, value_name = "FIGURE,...", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = figure_parser())]
    only: Vec<Figure>,
    /// Give status 1 if a figure is more than a tenth worse than in this earlier `bench --json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    bare: BareSelector,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

/// Reads a figure by its name.
pub fn figure_parser() -> impl TypedValueParser<Value = Figure> {
    PossibleValuesParser::new(Figure::ALL.iter().map(|figure| figure.name())).try_map(|name| {
        let named = Figure::ALL.iter().find(|figure| figure.name().eq_ignore_ascii_case(&name));
        named.copied().ok_or("no figure has this name")
    })
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.filter.add_words(&self.bare.words, "--baseline")?;
        let file = self.baseline.as_deref().map(wildcards::expand_to_one).transpose()?;
        let baseline = file.as_deref().map(baseline::read).transpose()?;
        let (mut survey, machine, devices) = survey::this_machine(&mut self.host, &self.filter)?;
        let figures = if self.only.is_empty() { Figure::ALL } else { &self.only };
        let reports = measure(&self.host, &devices, figures);
        reports.iter().for_each(|report| survey.add_problems(report.problems()));

        let comparison = baseline.map(|baseline| match self.filter.device {
            Some(_) => baseline.compare_some(&machine, &reports),
            None => baseline.compare(&machine, &reports),
        });

        let measured = reports.iter().any(|report| report.figures().len() > 0);
        if self.format.json {
            let platforms: Vec<_> = machine.platforms().collect();
            let mut document =
                json!({"platforms": platforms, "devices": reports, "problems": survey.problems()});
            if let Some(comparison) = &comparison {
                document["baseline"] = baseline::json(comparison)?;
            }
            out.json(&document)?;
        } else {
            if measured {
                chart::print(out, &reports, figures)?;
            }
            chart::print_findings(out, &reports)?;
            if let Some(comparison) = &comparison {
                baseline::print(out, comparison, &reports)?;
            }
        }
        let mut status = survey::finish(&survey, out)?;
        if status == Status::Done && !measured {
            let failed = reports.iter().any(|report| !report.problems().is_empty());
            let why = if failed { "could be measured" } else { "supports what --only names" };
            output::report(Severity::Error, format_args!("no device {why}"));
            status = Status::No;
        }
        match comparison.map(|comparison| baseline::verdict(&comparison, &reports)) {
            Some(verdict) if status == Status::Done => Ok(verdict),
            _ => Ok(status),
        }
    }
}
