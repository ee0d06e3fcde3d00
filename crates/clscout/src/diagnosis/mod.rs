//! The doctor's judgement: pure functions from the collected [`Facts`] to problems and a report.
//!
//! A check offers a remedy only if it has worked in a worker, but cannot start one. So the checks
//! run more than once. Each time they note the attempts whose outcome they lack (`case`), and the
//! caller makes those and adds them to the facts. A healthy machine needs none.

mod case;
mod chain;
mod checks;
mod lasting;
mod report;
mod restrictions;
mod verdict;
mod versions;

use case::Case;
pub use report::{Link, LinkKind, Report};
pub use verdict::{Finding, Health, Verdict};
pub use versions::{DriverVersion, Versions};

use crate::collect::facts::{Attempt, Facts};
use crate::machine::Selector;
use crate::problem::{Problem, ProblemKind, Severity};

/// The remedies that the checks would like to have tried, and that have not been.
pub(crate) fn wanted(facts: &Facts) -> Vec<Attempt> {
    let case = Case::new(facts);
    checks::run(&case);
    case.into_wanted()
}

/// The verdict is on the devices that match `selector`.
pub(crate) fn report(facts: Facts, selector: &Selector) -> Report {
    let problems = problems(&facts);
    Report {
        chain: chain::of(&facts, &problems),
        verdict: Verdict::of(&facts, &problems, selector),
        versions: Versions::of(&facts),
        problems,
        facts,
    }
}

/// Why devices are missing: the errors, likeliest cause first.
pub(crate) fn causes(facts: &Facts) -> Vec<Problem> {
    let mut causes = problems(facts);
    causes.retain(|problem| {
        let is_alike =
            |seen: &Problem| (seen.kind(), seen.driver()) == (problem.kind(), problem.driver());
        problem.severity() == Severity::Error || facts.problems().any(is_alike)
    });
    // Programs that read these look for discovery's own verdict, whatever its cause.
    for verdict in facts.problems().filter(|problem| checks::is_verdict(problem)) {
        if causes.iter().all(|cause| cause.kind() != verdict.kind()) {
            causes.push(verdict.clone());
        }
    }
    causes
}

/// The problems that may stand between a program and a GPU. An empty driver is none if the facts
/// show that no GPU waits for it.
pub(crate) fn advice(facts: &Facts) -> Vec<Problem> {
    let mut advice = problems(facts);
    advice.retain(|problem| match problem.kind() {
        _ if problem.severity() > Severity::Note => true,
        ProblemKind::NoGpuDriver | ProblemKind::Unsupported | ProblemKind::IncompleteReport => true,
        ProblemKind::NoDevices => facts.absence.is_some() && problem.fix().is_some(),
        _ => false,
    });
    let retired = checks::only_retired(&Case::new(facts));
    advice.extend(retired.into_iter().map(|problem| finished(facts, problem)));
    advice
}

fn problems(facts: &Facts) -> Vec<Problem> {
    checks::run(&Case::new(facts)).into_iter().map(|problem| finished(facts, problem)).collect()
}

fn finished(facts: &Facts, problem: Problem) -> Problem {
    restrictions::apply(facts, lasting::add(facts, problem)).for_shell(facts.system.shell())
}
