//! `clscout doctor`

use clscout::doctor::{Doctor, Link, Report};
use clscout::text::escape;
use clscout::{Problem, ProblemKind, Severity};
use serde_json::json;
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr as _;

use crate::filter::Filter;
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{self, FAINT, Format, GOOD, HEADING, Output, style_of};

/// The width of the longest word for a link's state, and a space.
const STATE: usize = "warning ".len();

/// Find what is broken and how to fix it
///
/// Follows the chain from the loader through each .icd file and library to each device, and builds
/// and runs a tiny kernel on every device, or on those of -d. Each problem comes with its cause and
/// a command that fixes it. Nothing is changed. The exit status is 1 only if there is an error.
/// The kernel is so small that the default timeout stays at 30 seconds while it compiles.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let selector = self.filter.selector()?;
        let report = Doctor::new(self.host.options()).devices(selector.clone()).examine();
        let found = report.discovery();
        let chosen = selector.filter(found);
        if self.format.json {
            out.json(&json!({
                "healthy": report.is_healthy(),
                "chain": report.chain(),
                "platforms": found.platforms().collect::<Vec<_>>(),
                "devices": chosen,
                "problems": report.problems(),
            }))?;
        } else {
            print(out, &report)?;
        }
        if chosen.is_empty() && found.devices().next().is_some() {
            out.flush()?;
            output::report(Severity::Error, format_args!("no device matches `{selector}`"));
            return Ok(Status::No);
        }
        Ok(if report.is_healthy() { Status::Done } else { Status::No })
    }
}

fn print(out: &mut Output, report: &Report) -> Outcome<()> {
    report.chain().iter().try_for_each(|link| print_link(out, link, 0))?;
    report.problems().iter().try_for_each(|problem| print_problem(out, problem))?;
    writeln!(out, "\n{}", out.paint(HEADING, summary(report)))
}

fn print_link(out: &mut Output, link: &Link, depth: usize) -> Outcome<()> {
    let state = match link.severity() {
        Some(severity) => out.paint(style_of(severity), format_args!("{severity:STATE$}")),
        None => out.paint(GOOD, format_args!("{:STATE$}", "ok")),
    };
    let label = format!("{:indent$}{} ", "", link.kind(), indent = 2 * depth);
    let margin = " ".repeat(STATE + label.len());
    let room = out.width().saturating_sub(margin.len());
    let name = escape(link.name());
    write!(
        out,
        "{state}{}{}",
        out.paint(FAINT, label),
        wrap(&name, room).join(&format!("\n{margin}"))
    )?;
    match link.detail().map(escape) {
        Some(detail) if name.width() + ": ".len() + detail.width() <= room => {
            write!(out, ": {detail}")?
        }
        Some(detail) => {
            wrap(&detail, room).iter().try_for_each(|line| write!(out, "\n{margin}{line}"))?
        }
        None => {}
    }
    writeln!(out)?;
    link.links().iter().try_for_each(|inner| print_link(out, inner, depth + 1))
}

/// The fix stays on one line whatever the width, so that it can be pasted.
fn print_problem(out: &mut Output, problem: &Problem) -> Outcome<()> {
    let severity = out.paint(style_of(problem.severity()), problem.severity());
    writeln!(out, "\n{severity} {}", out.paint(FAINT, format_args!("[{}]", problem.kind())))?;
    let (message, log) = match (problem.kind(), problem.log()) {
        (ProblemKind::CannotBuild, Some(log)) => {
            (format!("{}. The build log:", problem.summary()), log)
        }
        _ => (problem.message().to_owned(), ""),
    };
    for line in wrap(&output::with_driver(problem, &message), out.width() - 2) {
        writeln!(out, "  {line}")?;
    }
    for line in log.lines() {
        writeln!(out, "  | {}", escape(line))?;
    }
    match problem.fix() {
        Some(fix) => writeln!(out, "  {} {}", out.paint(HEADING, "fix:"), escape(fix)),
        None => Ok(()),
    }
}

/// Breaks at spaces only, so that a path or a name stays whole.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

fn summary(report: &Report) -> String {
    let mut parts = vec![counted(report.discovery().devices().count(), "device")];
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        match report.count(severity) {
            0 => {}
            count => parts.push(counted(count, &severity.to_string())),
        }
    }
    let verdict = if report.is_healthy() { "OpenCL works" } else { "OpenCL needs mending" };
    format!("{verdict}: {}.", parts.join(", "))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
