//! `clscout build`

mod define;
mod diagnostics;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use clscout::Device;
use clscout::compute::{Check, Report, Source};
use clscout::text::escape;
use serde_json::json;

use crate::filter::{self, Filter};
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{Format, HEADING, Output};
use crate::{survey, wildcards};

const AFTER_HELP: &str = "\
The files are compiled as one program, in the order given, or with --each as one program each. \
#include \"x.h\" finds a header beside its file. The status is 1 if, on any device, a program does \
not build, has no kernel, or has one that can never be launched there.

Examples:
  clscout build kernels.cl
  clscout build -d gpu common.cl train.cl --options '-DN=16' --kernel forward
  clscout build --each -D TILE=16 -I include kernels/*.cl";

/// Compile kernel files on each device, and list their kernels
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Files of OpenCL C, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Compile each file as a program of its own
    #[arg(long, conflicts_with = "kernels")]
    each: bool,
    /// Define a macro; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define::parse)]
    defines: Vec<Source>,
    /// Look for headers in this folder; may be repeated
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Options for the compiler; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Vec<String>,
    /// Fail unless the program has this kernel; may be repeated
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    /// Print each compiler's whole log too
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

/// One program to build.
struct Program {
    /// With `--each`, the one file that it is made of.
    file: Option<String>,
    check: Check,
}

/// A device in JSON.
#[derive(serde::Serialize)]
struct JsonDevice<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    report: Report,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.files = wildcards::expand(&self.files)?;
        filter::refuse_as_files(&self.files)?;
        let programs = self.programs()?;
        let (survey, _, devices) = survey::this_machine(&mut self.host, &self.filter)?;
        let (mut json, mut problems) = (Vec::new(), survey.problems().to_vec());
        let mut failed = Vec::new();
        for program in &programs {
            let reports = self.build(program, &devices, out)?;
            problems.extend(reports.iter().filter_map(Report::problem).cloned());
            if reports.iter().any(|report| report.failure().is_some()) {
                failed.push(program);
            }
            let file = program.file.as_deref();
            json.extend(reports.into_iter().map(|report| JsonDevice { file, report }));
        }
        if self.format.json {
            out.json(&json!({"devices": json, "problems": problems}))?;
        } else if self.each && !devices.is_empty() {
            print_summary(out, &failed, programs.len())?;
        }
        let status = survey::finish(&survey, out)?;
        Ok(if failed.is_empty() { status } else { Status::No })
    }

    /// Reads every file, so that bad input is refused before any driver is loaded.
    fn programs(&self) -> clscout::Result<Vec<Program>> {
        if !self.each {
            return Ok(vec![Program { file: None, check: self.check(&self.files)? }]);
        }
        let program = |file: &PathBuf| {
            let check = self.check(std::slice::from_ref(file))?;
            Ok(Program { file: Some(file.display().to_string()), check })
        };
        self.files.iter().map(program).collect()
    }

    fn check(&self, files: &[PathBuf]) -> clscout::Result<Check> {
        let mut sources = self.defines.clone();
        for file in files {
            sources.push(read(file)?);
        }
        let check = Check::new(sources, &self.options.join(" "))?;
        let check = self.folders.iter().fold(check, Check::include);
        Ok(self.kernels.iter().fold(check, Check::require))
    }

    /// Builds on each device and, unless JSON is wanted, prints the results as they come.
    fn build(
        &self,
        program: &Program,
        devices: &[Device],
        out: &mut Output,
    ) -> Outcome<Vec<Report>> {
        let options = self.host.options();
        let results = program.check.run_all(&options, devices);
        if self.format.json || devices.is_empty() {
            return Ok(results.collect());
        }
        if let Some(file) = &program.file {
            writeln!(out, "{}", out.paint(HEADING, format_args!("== {}", escape(file))))?;
            out.flush()?;
        }
        let mut reports = Vec::new();
        for report in results {
            text::print_verdict(out, &report)?;
            if self.log || text::needs_log(&report) {
                text::print_log(out, &report, &reports)?;
            }
            // The next compiler may take minutes.
            out.flush()?;
            reports.push(report);
        }
        diagnostics::print(out, &reports)?;
        let failed = reports.iter().filter(|report| report.failure().is_some()).count();
        if failed > 0 && devices.len() > 1 {
            writeln!(out, "\nFailed on {failed} of {} devices.", devices.len())?;
        }
        if self.each {
            writeln!(out)?;
        }
        Ok(reports)
    }
}

fn print_summary(out: &mut Output, failed: &[&Program], count: usize) -> Outcome<()> {
    writeln!(out, "Files that passed: {} of {count}.", count - failed.len())?;
    let mut files = failed.iter().filter_map(|program| program.file.as_deref());
    files.try_for_each(|file| writeln!(out, "Failed: {}", escape(file)))
}

fn read(file: &Path) -> clscout::Result<Source> {
    match file.to_str() {
        Some("-") => Source::from_reader("<stdin>", io::stdin().lock()),
        _ => Source::read(file),
    }
}
