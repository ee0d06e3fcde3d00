//! `clscout bench`

mod chart;
mod progress;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clscout::Severity;
use clscout::bench::Figure;
pub use progress::measure;
use serde_json::json;

use crate::filter::Filter;
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{self, Format, Output};
use crate::survey;

/// Measure compute, bandwidth and latency
///
/// Each device takes a second or a few, and should be idle. A figure is shown only if the result of
/// the work that was timed is right.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Measure only these figures
    #[arg(long, value_name = "FIGURE,...", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = figure_parser())]
    only: Vec<Figure>,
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
        let (mut survey, machine, devices) = survey::this_machine(&mut self.host, &self.filter)?;
        let figures = if self.only.is_empty() { Figure::ALL } else { &self.only };
        let reports = measure(&self.host, &devices, figures);
        reports.iter().for_each(|report| survey.add_problems(report.problems()));

        let measured = reports.iter().any(|report| report.figures().len() > 0);
        if self.format.json {
            let platforms: Vec<_> = machine.platforms().collect();
            out.json(
                &json!({"platforms": platforms, "devices": reports, "problems": survey.problems()}),
            )?;
        } else if measured {
            chart::print(out, &reports, figures)?;
        }
        let failed = reports.iter().any(|report| !report.problems().is_empty());
        match survey::finish(&survey, out)? {
            Status::Done if !measured => {
                let why = if failed { "could be measured" } else { "supports what --only names" };
                output::report(Severity::Error, format_args!("no device {why}"));
                Ok(Status::No)
            }
            status => Ok(status),
        }
    }
}
