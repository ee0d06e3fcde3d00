//! The doctor's report as text: the verdict, the versions, the chain, and then each problem.

use clscout::doctor::{Health, Link, Report, Verdict, Versions};
use clscout::text::escape;
use clscout::{Problem, ProblemKind, Severity};
use unicode_width::UnicodeWidthStr as _;

use crate::outcome::Outcome;
use crate::output::{self, BAD, CAUTION, FAINT, GOOD, HEADING, Output, style_of};
use crate::wrap;

/// The width of the longest word for a link's state, and a space.
const STATE: usize = "warning ".len();

/// The summary is the last line too, as that is what stays on a screen.
pub fn print(out: &mut Output, report: &Report) -> Outcome<()> {
    print_verdict(out, report.verdict())?;
    print_versions(out, report.versions())?;
    writeln!(out)?;
    report.chain().iter().try_for_each(|link| print_link(out, link, 0))?;
    report.problems().iter().try_for_each(|problem| print_problem(out, problem))?;
    writeln!(out)?;
    print_summary(out, report.verdict())
}

fn print_summary(out: &mut Output, verdict: &Verdict) -> Outcome<()> {
    let lines = wrap::lines(&escape(&verdict.summary), out.width());
    lines.iter().try_for_each(|line| writeln!(out, "{}", out.paint(HEADING, line)))
}

fn print_verdict(out: &mut Output, verdict: &Verdict) -> Outcome<()> {
    print_summary(out, verdict)?;
    for finding in &verdict.findings {
        let style = match finding.health {
            Health::Works => GOOD,
            Health::Untried => CAUTION,
            _ => BAD,
        };
        let health = out.paint(style, format_args!("{:STATE$}", finding.health));
        let margin = format!("\n  {:STATE$}", "");
        let name = wrap::lines(&escape(&finding.name), out.width() - STATE - 2).join(&margin);
        writeln!(out, "  {health}{name}")?;
    }
    if let Some(fix) = &verdict.first_fix {
        writeln!(out, "{}", out.paint(HEADING, "Do this first; the reason is below:"))?;
        print_fix(out, fix)?;
    }
    Ok(())
}

fn print_versions(out: &mut Output, versions: &Versions) -> Outcome<()> {
    let Versions { clscout, system, kernel, architecture, drivers, .. } = versions;
    let clscout = clscout.as_ref().map(|version| format!("clscout {version}"));
    let kernel = kernel.as_ref().map(|release| format!("kernel {release}"));
    let of_system = [clscout, system.clone(), kernel, architecture.clone()].into_iter().flatten();
    let of_drivers = drivers.iter().map(|driver| {
        format!("{} {}", driver.name, driver.version.as_deref().unwrap_or("(version unknown)"))
    });
    let lines = [("System", of_system.collect::<Vec<_>>()), ("Drivers", of_drivers.collect())];
    writeln!(out)?;
    for (label, parts) in lines.into_iter().filter(|(_, parts)| !parts.is_empty()) {
        let line = format!("{label}: {}", parts.join("; "));
        writeln!(out, "{}", wrap::lines(&escape(&line), out.width() - 2).join("\n  "))?;
    }
    Ok(())
}

fn print_link(out: &mut Output, link: &Link, depth: usize) -> Outcome<()> {
    let state = match link.severity() {
        Some(severity) => out.paint(style_of(severity), format_args!("{severity:STATE$}")),
        None => out.paint(GOOD, format_args!("{:STATE$}", "ok")),
    };
    let label = format!("{:indent$}{} ", "", link.kind(), indent = 2 * depth);
    let (column, lead) = (STATE + label.len(), format!("{state}{}", out.paint(FAINT, &label)));
    let (name, width) = (escape(link.name()), out.width());
    match link.detail().map(escape) {
        Some(detail) if column + name.width() + ": ".len() + detail.width() <= width => {
            writeln!(out, "{lead}{name}: {detail}")?;
        }
        detail => {
            writeln!(out, "{}", wrap::beside(&lead, &name, width))?;
            if let Some(detail) = detail {
                writeln!(out, "{}", wrap::beside(&" ".repeat(column), &detail, width))?;
            }
        }
    }
    link.links().iter().try_for_each(|inner| print_link(out, inner, depth + 1))
}

pub fn print_problem(out: &mut Output, problem: &Problem) -> Outcome<()> {
    let severity = out.paint(style_of(problem.severity()), problem.severity());
    writeln!(out, "\n{severity} {}", out.paint(FAINT, format_args!("[{}]", problem.kind())))?;
    let (message, log) = match (problem.kind(), problem.log()) {
        (ProblemKind::CannotBuild, Some(log)) => {
            (format!("{}. The build log:", problem.summary()), log)
        }
        _ => (problem.message().to_owned(), ""),
    };
    for line in wrap::lines(&output::with_driver(problem, &message), out.width() - 2) {
        writeln!(out, "  {line}")?;
    }
    for line in log.lines() {
        writeln!(out, "  | {}", escape(line))?;
    }
    problem.fix().into_iter().try_for_each(|fix| print_fix(out, fix))?;
    for (purpose, fix) in problem.other_fixes().filter(|_| problem.severity() > Severity::Note) {
        out.line(format_args!("  {}:", escape(purpose)))?;
        print_fix(out, fix)?;
    }
    Ok(())
}

/// A fix stays on one line whatever the width, so that it can be pasted.
fn print_fix(out: &mut Output, fix: &str) -> Outcome<()> {
    writeln!(out, "  {} {}", out.paint(HEADING, "fix:"), escape(fix))
}
