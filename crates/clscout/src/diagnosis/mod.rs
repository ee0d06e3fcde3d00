//! The doctor's judgement: pure functions from the collected [`Facts`] to problems and a report.

mod chain;
mod checks;
mod report;

pub use report::{Link, LinkKind, Report};

use crate::collect::facts::Facts;
use crate::problem::{Problem, Severity};

pub(crate) fn report(facts: Facts) -> Report {
    let problems = checks::run(&facts);
    Report { chain: chain::of(&facts, &problems), problems, found: facts.found }
}

/// Why devices are missing: the errors, likeliest cause first.
pub(crate) fn causes(facts: &Facts) -> Vec<Problem> {
    let of_discovery = facts.found.problems();
    let mut causes = checks::run(facts);
    causes
        .retain(|problem| problem.severity() == Severity::Error || of_discovery.contains(problem));
    // Programs that read these look for discovery's own verdict, whatever its cause.
    for verdict in of_discovery.iter().filter(|problem| checks::is_verdict(problem)) {
        if causes.iter().all(|cause| cause.kind() != verdict.kind()) {
            causes.push(verdict.clone().fixed_by(None));
        }
    }
    causes
}
