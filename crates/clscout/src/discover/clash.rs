//! Explains a failure that no driver showed alone. It has one of two causes.
//!
//! Drivers may clash, as some that each bring LLVM do
//! (<https://github.com/OCL-dev/ocl-icd/issues/24>). Or a driver has a thread that fails some time
//! after it loads: alone, that driver was done before its thread failed, and together the failure
//! falls into another driver's call. That looks like a clash with an innocent driver. So before
//! any clash is reported, each driver is left running alone for as long as the failure took.

use std::time::Duration;

use super::blame::disable;
use super::co_load::{Candidate, CoLoadTest};
use crate::exec::{Executor, Fault, Step};
use crate::problem::{Problem, ProblemKind, Severity, Subject};

/// The most pairs that are tried at once.
const MAX_PAIRS: usize = 64;
/// The least by which a driver is left running for longer than the failure took.
const IDLE_MARGIN: Duration = Duration::from_millis(250);

/// A problem for each clash among `candidates`, and for each of them that fails when left running.
/// `first_fault` is that of the worker which held every driver.
pub(super) fn find(
    executor: &Executor,
    mut candidates: Vec<Candidate>,
    first_fault: &Fault,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    while candidates.len() > 1 {
        let mut tests = vec![CoLoadTest::of(candidates.clone())];
        // After a hang there may be time for only one more wait, so the pairs cannot come later.
        let pairs_are_tried = first_fault.is_hang();
        if pairs_are_tried {
            tests.extend(pairs(&candidates, None));
        }
        let mut tests = CoLoadTest::run_all(tests, executor);
        let all = tests.remove(0);
        let Some(fault) = all.failure() else { break };

        let idled = leave_running(executor, &candidates, fault);
        if idled.iter().any(|test| test.failure().is_some()) {
            problems.extend(idled.iter().filter_map(fails_alone));
            let passed = idled.into_iter().filter(|test| test.failure().is_none());
            candidates = passed.flat_map(|test| test.candidates).collect();
            continue;
        }
        let all_are_sound_alone = idled.iter().all(|test| test.fault.is_none());

        // A fault in unloading is in no driver's call.
        let called =
            Some(all.last_called).filter(|it| fault.step != Step::Unload && *it < candidates.len());
        if !pairs_are_tried {
            tests = CoLoadTest::run_all(pairs(&candidates, called), executor);
        }
        let clashes: Vec<_> =
            tests.iter().filter_map(|it| clash(it, all_are_sound_alone)).collect();
        if clashes.is_empty() {
            problems.extend(clash(&all, all_are_sound_alone));
            break;
        }
        problems.extend(clashes);
        // Another clash may lie behind this one, unless every pair has been tried.
        let Some(called) = called.filter(|_| !pairs_are_tried) else { break };
        candidates.remove(called);
    }
    problems
}

/// A problem for each of `candidates` that fails alone, if it runs for as long as `fault` took.
pub(super) fn late_failures(
    executor: &Executor,
    candidates: &[Candidate],
    fault: &Fault,
) -> Vec<Problem> {
    leave_running(executor, candidates, fault).iter().filter_map(fails_alone).collect()
}

fn leave_running(executor: &Executor, candidates: &[Candidate], fault: &Fault) -> Vec<CoLoadTest> {
    let idle = fault.after + IDLE_MARGIN.max(fault.after / 4);
    let tests = candidates.iter().map(|candidate| CoLoadTest::idling(candidate.clone(), idle));
    CoLoadTest::run_all(tests.collect(), executor)
}

/// The tests of each pair, or of those that hold the candidate at position `with`. Of only two
/// candidates, the test of all is that of the pair.
fn pairs(candidates: &[Candidate], with: Option<usize>) -> Vec<CoLoadTest> {
    if candidates.len() <= 2 {
        return Vec::new();
    }
    (0..candidates.len())
        .flat_map(|second| (0..second).map(move |first| [first, second]))
        .filter(|pair| with.is_none_or(|with| pair.contains(&with)))
        .map(|pair| CoLoadTest::of(pair.map(|at| candidates[at].clone()).into()))
        .take(MAX_PAIRS)
        .collect()
}

/// It is an error, since no program that lives for longer than a moment survives the driver.
fn fails_alone(test: &CoLoadTest) -> Option<Problem> {
    let (fault, driver) = (test.failure()?, &test.candidates.first()?.solo.driver);
    let problem = fault.problem(&format!("the driver {}", driver.name()), Severity::Error);
    Some(problem.blaming(Some(driver)).fixed_by(disable(driver)))
}

/// Taking away any one of the drivers ends a clash, and the fix takes the one that was called last.
/// There is no fix if time ran out before each was shown to be sound alone.
fn clash(test: &CoLoadTest, all_are_sound_alone: bool) -> Option<Problem> {
    let (fault, names) = (test.failure()?, test.names());
    let who = format!(
        "the drivers {} work alone but not together, so other OpenCL programs will {}: a process with {}",
        names.join(" and "),
        if fault.is_hang() { "hang" } else { "crash" },
        if names.len() == 2 { "both" } else { "all of them" },
    );
    let problem = fault.problem_of_kind(ProblemKind::Clash, &who, Severity::Warning);
    let called = test.candidates.get(test.last_called).filter(|_| all_are_sound_alone);
    let driver = called.map(|candidate| &candidate.solo.driver);
    Some(problem.about(Subject::Drivers(names)).blaming(driver).fixed_by(driver.map(disable)))
}
