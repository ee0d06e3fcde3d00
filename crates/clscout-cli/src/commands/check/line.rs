//! One machine as one line, which can be a scheduler's reason for draining a node.

use std::fmt::Display;
use std::io::{self, IsTerminal as _};

use clscout::check::Assessment;
use clscout::text::escape;
use clscout::{Problem, ProblemKind, Severity};

use super::Checked;
use crate::outcome::Outcome;
use crate::output::{self, BAD, GOOD, Output};

/// How long the text after `not ok: ` should be at most, where it may become a drain reason.
const LONGEST_REASON: usize = 240;

/// The line goes to stdout at once, and the problems follow on stderr.
pub fn print(out: &mut Output, checked: &Checked) -> Outcome<()> {
    let Checked { machine, assessment, advice, problems } = checked;
    let name = machine.source().map(|it| format!("{}: ", escape(it))).unwrap_or_default();
    if assessment.ok {
        let plural = if assessment.cards == 1 { "" } else { "s" };
        let ok = out.paint(GOOD, "ok");
        print_line(out, format_args!("{name}{ok}: {} card{plural} usable", assessment.cards))?;
    } else {
        let cause = advice.iter().find(|it| may_be_the_cause(it)).map(Problem::summary);
        let room = if machine.source().is_none() { LONGEST_REASON } else { usize::MAX };
        let reason = reason(assessment, cause, room);
        let not_ok = out.paint(BAD, "not ok");
        print_line(out, format_args!("{name}{not_ok}: {}", escape(&reason)))?;
    }
    out.flush()?;
    let at_most = if assessment.ok { Severity::Warning } else { Severity::Error };
    for problem in advice.iter().filter(|it| it.severity() > Severity::Note) {
        report(&name, problem, at_most, problem.fix());
    }
    for problem in problems.iter().filter(|it| *it.kind() != ProblemKind::UnreadableFile) {
        report(&name, problem, at_most, problem.fix().filter(|_| machine.source().is_none()));
    }
    Ok(())
}

/// A script gets one line, whatever `COLUMNS` says.
fn print_line(out: &mut Output, line: impl Display) -> Outcome<()> {
    if io::stdout().is_terminal() { out.line(line) } else { writeln!(out, "{line}") }
}

/// The count, what the nearest devices miss, and the cause. Those devices that do not fit in `room`
/// are only counted.
fn reason(assessment: &Assessment, cause: Option<&str>, room: usize) -> String {
    let all: Vec<&str> = assessment.explanation().collect();
    let (reasons, near_misses) = all.split_at(assessment.reasons.len());
    let with_first = |count: usize| {
        let rest = near_misses.len() - count;
        let more = (rest > 0).then(|| format!("and {rest} more, which --json gives"));
        let parts = reasons.iter().chain(&near_misses[..count]).copied().chain(more.as_deref());
        parts.chain(cause).collect::<Vec<_>>().join("; ")
    };
    let fits = |text: &String| escape(text).len() <= room;
    let whole = Some(with_first(near_misses.len())).filter(fits);
    (whole.or_else(|| (1..near_misses.len()).map(with_first).take_while(fits).last()))
        .unwrap_or_else(|| with_first(near_misses.len().min(1)))
}

fn report(name: &str, problem: &Problem, at_most: Severity, fix: Option<&str>) {
    let message = output::with_driver(problem, problem.message());
    output::report(problem.severity().min(at_most), format_args!("{name}{message}"));
    if let Some(fix) = fix {
        output::remark_fix(fix);
    }
}

/// Whether a problem can be why a card is missing, and is not about a file or a listed device.
fn may_be_the_cause(problem: &Problem) -> bool {
    let is_about_file =
        matches!(problem.kind(), ProblemKind::IncompleteReport | ProblemKind::IgnoredValue);
    problem.severity() > Severity::Note && problem.device().is_none() && !is_about_file
}
