//! `clscout doctor`

pub(super) mod text;

use std::path::PathBuf;

use clscout::Severity;
use clscout::doctor::Doctor;
use clscout::text::escape;
use serde_json::json;

use super::snapshot::{is_stdout, save};
use crate::filter::{BareSelector, Filter};
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{self, Format, Output};
use crate::{input, wildcards};

const DEVICE_HELP: &str =
    "Try only the devices that match, such as 0:1 or gpu; all drivers are still checked";

/// Find what is broken and how to fix it
///
/// Says which devices work, which GPUs do not, and what to do first. It follows the chain from the
/// loader through each .icd file and library to each device, and builds and runs a tiny kernel on
/// every device, or on those of -d. Where it can, it tries a fix in a worker before it offers it.
/// Nothing is changed. The exit status is 1 if there is an error, if no device matches -d, or with
/// --strict if there is a warning.
#[derive(Debug, clap::Args)]
#[command(mut_arg("device", |it| it.help(DEVICE_HELP)))]
pub struct Args {
    /// Save a redacted file for a bug report too, or with - print that instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Diagnose a bug report, a snapshot or a clinfo report instead of this machine; - is standard
    /// input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    bare: BareSelector,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.filter.add_words(&self.bare.words, "--from")?;
        let selector = self.filter.selector()?;
        let doctor = Doctor::new(self.host.options()).devices(selector.clone());
        let report = match &self.from {
            Some(file) => doctor.review(&input::read(&wildcards::expand_to_one(file)?)?),
            None => doctor.examine(),
        };
        // A reader that stops early ends the command, so the file comes first. A failure to save it
        // is told last, so that the diagnosis is not lost.
        let file = self.output.as_deref().filter(|file| !is_stdout(file));
        let saved = file.map(|file| save(&report.to_snapshot(), file).map(|()| file)).transpose();

        let found = report.discovery();
        let chosen = selector.filter(found);
        if self.output.is_some() && file.is_none() {
            write!(out, "{}", report.to_snapshot())?;
        } else if self.format.json {
            out.json(&json!({
                "healthy": report.is_healthy(),
                "verdict": report.verdict(),
                "versions": report.versions(),
                "chain": report.chain(),
                "platforms": found.platforms().collect::<Vec<_>>(),
                "devices": chosen,
                "problems": report.problems(),
            }))?;
        } else {
            text::print(out, &report)?;
        }
        out.flush()?;
        if let Some(file) = saved?.filter(|_| !self.format.json) {
            let file = file.to_string_lossy();
            output::remark(format_args!("Saved {} for a bug report.", escape(&file)));
        }
        if chosen.is_empty() && found.devices().next().is_some() {
            output::report(Severity::Error, format_args!("no device matches `{selector}`"));
            return Ok(Status::No);
        }
        let passes = report.is_healthy() && !(self.strict && report.count(Severity::Warning) > 0);
        Ok(if passes { Status::Done } else { Status::No })
    }
}
