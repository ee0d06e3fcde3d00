//! `clscout build`

use std::io;
use std::path::{Path, PathBuf};

use clscout::compute::{Check, Report, Source};
use clscout::text::{escape, escape_lines};
use serde_json::json;

use crate::filter::Filter;
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{BAD, Format, GOOD, HEADING, Output};
use crate::survey;

const AFTER_HELP: &str = "\
The files are compiled as one program, in the order given. #include \"x.h\" finds a header beside \
its file. The status is 1 if the build fails on any device, or the program has no kernel.

Examples:
  clscout build kernels.cl
  clscout build -d gpu common.cl train.cl --options '-DN=16' --kernel forward";

/// Compile kernel files on each device, and list their kernels
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Files of OpenCL C, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Options for the compiler; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Vec<String>,
    /// Fail unless the program has this kernel; may be repeated
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        let sources: Vec<_> = self.files.iter().map(|file| read(file)).collect::<Result<_, _>>()?;
        let check = Check::new(sources, &self.options.join(" "))?;
        let check = self.kernels.iter().fold(check, Check::require);

        let (survey, _, devices) = survey::this_machine(&mut self.host, &self.filter)?;
        let (mut reports, mut problems, mut failed) = (Vec::new(), survey.problems().to_vec(), 0);
        for report in check.run_all(&self.host.options(), &devices) {
            if report.failure().is_some() {
                failed += 1;
            }
            if let Some(problem) = report.problem() {
                problems.push(problem.clone());
            }
            if self.format.json {
                reports.push(report);
            } else {
                print(out, &report)?;
            }
        }
        if self.format.json {
            out.json(&json!({"devices": reports, "problems": problems}))?;
        } else if failed > 0 && devices.len() > 1 {
            writeln!(out, "\nFailed on {failed} of {} devices.", devices.len())?;
        }
        let status = survey::finish(&survey, out)?;
        Ok(if failed > 0 { Status::No } else { status })
    }
}

fn read(file: &Path) -> clscout::Result<Source> {
    match file.to_str() {
        Some("-") => Source::from_reader("<stdin>", io::stdin().lock()),
        _ => Source::read(file),
    }
}

fn print(out: &mut Output, report: &Report) -> Outcome<()> {
    let (verdict, detail) = match report.failure() {
        None => (out.paint(GOOD, "ok"), format!("kernels: {}", report.kernels().join(", "))),
        Some(failure) => (out.paint(BAD, "failed"), failure.to_owned()),
    };
    let heading = out.paint(HEADING, report.device());
    writeln!(out, "{heading}: {verdict}")?;
    writeln!(out, "    {}", escape(&detail))?;
    // Indented, so that no line of a log can pass for a device's verdict.
    for line in report.log().trim_end().lines() {
        writeln!(out, "    {}", escape_lines(line))?;
    }
    // The next compiler may take minutes.
    out.flush()
}
