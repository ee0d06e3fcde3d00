//! One machine as one line, which can be a scheduler's reason for draining a node.

use clscout::text::escape;
use clscout::{Problem, ProblemKind, Severity};

use super::Checked;
use crate::outcome::Outcome;
use crate::output::{self, BAD, GOOD, Output};

/// The line goes to stdout at once, and the problems follow on stderr.
pub fn print(out: &mut Output, checked: &Checked) -> Outcome<()> {
    let Checked { machine, assessment, advice, problems } = checked;
    let name = machine.source().map(|it| format!("{}: ", escape(it))).unwrap_or_default();
    if assessment.ok {
        let plural = if assessment.cards == 1 { "" } else { "s" };
        let ok = out.paint(GOOD, "ok");
        out.line(format_args!("{name}{ok}: {} card{plural} usable", assessment.cards))?;
    } else {
        let cause = advice.iter().find(|it| may_be_the_cause(it)).map(Problem::summary);
        let parts: Vec<_> = assessment.explanation().chain(cause).collect();
        let not_ok = out.paint(BAD, "not ok");
        out.line(format_args!("{name}{not_ok}: {}", escape(&parts.join("; "))))?;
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
