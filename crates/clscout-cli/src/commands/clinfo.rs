//! `clscout clinfo`, and the whole program when it is called `clinfo`.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, Parser};
use clscout::clinfo::{Coverage, Format, Report};
use clscout::text::escape;
use clscout::{DeviceIndex, ProblemKind, Severity};

use crate::input::{FROM_ONE_HELP, Input};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, Output};

/// The version of clinfo whose output this is. Scripts look for it in what `-v` prints.
const VERSION: &str = concat!("version 3.0.23.01.25 (clscout ", env!("CARGO_PKG_VERSION"), ")");

/// Take clinfo's flags and print what it prints
#[derive(Debug, clap::Args)]
pub struct Args {
    /// clinfo's own flags; `clscout clinfo -h` lists them
    #[arg(value_name = "ARGS")]
    arguments: Vec<OsString>,
}

/// Print what clinfo prints, even if a driver crashes or hangs
#[derive(Debug, Parser)]
#[command(name = "clinfo", bin_name = "clscout clinfo", version = VERSION)]
#[command(no_binary_name = true, args_override_self = true)]
#[command(disable_help_flag = true, disable_version_flag = true)]
#[command(mut_arg("from", |from| from.help(FROM_ONE_HELP)))]
struct Flags {
    /// List only the names of platforms and devices
    #[arg(short, long)]
    list: bool,

    /// Print labels and units for people (the default)
    #[arg(long, overrides_with = "raw")]
    human: bool,

    /// Print one line for each query, under its C name
    #[arg(long)]
    raw: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,

    /// Show only device D of platform P
    #[arg(short, long, value_name = "P:D")]
    device: Vec<DeviceIndex>,

    /// Show only the queries whose C name contains NAME
    #[arg(long, value_name = "NAME", value_parser = part_of_a_name)]
    prop: Vec<String>,

    /// Also show the queries that a device answers without providing them
    #[arg(short, long, overrides_with = "always_all_props")]
    all_props: bool,

    /// Show every query, with the error where it fails
    #[arg(short = 'A', long)]
    always_all_props: bool,

    #[arg(long, hide = true)]
    offline: bool,

    #[arg(long, hide = true)]
    null_platform: bool,

    #[command(flatten)]
    input: Input,

    /// Log each step to stderr
    #[arg(long)]
    verbose: bool,

    /// Print the version
    #[arg(short, long, action = ArgAction::Version)]
    version: (),

    /// Print help
    #[arg(short, long, short_alias = '?', action = ArgAction::Help)]
    help: (),
}

/// The flags that the command really takes, which the program's own parser passes on unread.
pub fn flags() -> clap::Command {
    Flags::command()
}

fn part_of_a_name(text: &str) -> Result<String, &'static str> {
    let is_valid = text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_valid { Ok(text.to_owned()) } else { Err("a name has only letters, digits, _ and -") }
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let mut flags = match Flags::try_parse_from(self.arguments) {
            Ok(flags) => flags,
            Err(help)
                if matches!(help.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
            {
                return write!(out, "{}", help.render()).map(|()| Status::Done);
            }
            Err(usage) => {
                let text = usage.render().to_string();
                return Err(Failure::new(text.trim_start_matches("error: ").trim_end()));
            }
        };
        if flags.verbose {
            output::log_steps();
        }
        let report = flags.report()?;
        flags.input.host.share_one_deadline();
        let machine = flags.input.one()?;
        let printout = report.render(&machine, &flags.input.host.options());
        write!(out, "{}", printout.text())?;
        out.flush()?;
        for problem in machine.problems().iter().chain(printout.problems()) {
            // clinfo says that there is nothing by printing 0, and scripts expect no more.
            if !matches!(problem.kind(), ProblemKind::NoDrivers | ProblemKind::NoDevices) {
                output::report_problem(problem, Severity::Warning);
            }
        }
        Ok(Status::Done)
    }
}

impl Flags {
    fn report(&self) -> Outcome<Report> {
        let refused = [
            (self.offline, "--offline", "offline devices are compiler targets, not hardware"),
            (
                self.null_platform,
                "--null-platform",
                "a NULL platform is listed whenever it is the only one",
            ),
        ];
        if let Some((_, flag, reason)) = refused.iter().find(|(given, ..)| *given) {
            return Err(Failure::new(format_args!("clinfo's {flag} is not supported: {reason}")));
        }
        let format = if self.json {
            Format::Json
        } else if self.raw {
            Format::Raw
        } else {
            Format::Human
        };
        let coverage = if self.always_all_props {
            Coverage::All
        } else if self.all_props {
            Coverage::Answered
        } else {
            Coverage::Provided
        };
        let mut report = Report::new().format(format).coverage(coverage).names_only(self.list);
        if let Some(index) = last("-d", &self.device) {
            report = report.device(*index);
        }
        if let Some(name) = last("--prop", &self.prop) {
            report = report.property(name);
        }
        Ok(report)
    }
}

/// As in clinfo 3.0.23, the last of several counts. Later versions take them all, so say so.
fn last<'a, T: ToString>(flag: &str, values: &'a [T]) -> Option<&'a T> {
    if let [_, .., last] = values {
        let last = last.to_string();
        output::report(
            Severity::Warning,
            format_args!("only the last {flag} counts: {}", escape(&last)),
        );
    }
    values.last()
}
