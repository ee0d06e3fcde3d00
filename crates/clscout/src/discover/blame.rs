//! Turns what a driver did in its workers into problems.

use std::collections::{HashMap, HashSet};

use super::driver_state::DriverState;
use crate::exec::{Ending, Fault, Step};
use crate::install::{FixTarget, Registry, RegistryParts};
use crate::problem::{Fix, Problem, ProblemKind, Severity};
use crate::record::{Answer, Driver, MAX_ANSWER, PlatformRecord};
use crate::sys::Resource;

/// The most further queries that a problem names.
const NAMED_QUERIES: usize = 4;

/// The problems of one state, of which `unasked` questions were left open.
pub(super) fn problems_of(state: &DriverState, unasked: usize) -> Vec<Problem> {
    let culprit = Culprit::of(state);
    if let Some(fault) = state.fatal_fault() {
        return vec![culprit.problem(fault, Severity::Error)];
    }
    let mut problems = state.listing.as_ref().map(|it| it.left_out.clone()).unwrap_or_default();
    for group in group_alike(&state.faults) {
        let problem =
            culprit.problem(group.first, Severity::Warning).adding(&group.others_in_words());
        problems.push(match group.first.step {
            // Its devices work, so taking the driver away would cost more than it fixes.
            Step::Query(_) => problem.fixed_by(update_the_driver()),
            _ => problem,
        });
    }
    if unasked > 0 {
        let message =
            format!("{} was not asked {unasked} queries: {}", culprit.words, why_unasked(state));
        problems.push(culprit.named(Problem::new(
            ProblemKind::IncompleteReport,
            Severity::Warning,
            message,
        )));
    }
    problems
}

/// A problem for each driver whose answers are too large as a rule. One query that goes past the
/// limit only fails that property.
pub(super) fn oversized_answers(platforms: &[PlatformRecord]) -> Vec<Problem> {
    let mut refused: HashMap<Option<&Driver>, HashSet<u32>> = HashMap::new();
    for platform in platforms {
        let too_large = platform.all_answers().filter(|(_, it)| matches!(it, Answer::TooLarge(_)));
        refused.entry(platform.driver.as_ref()).or_default().extend(too_large.map(|(id, _)| id));
    }
    let mut problems = Vec::new();
    for driver in platforms.iter().map(|platform| platform.driver.as_ref()) {
        let Some(queries) = refused.remove(&driver).filter(|it| it.len() > 1) else { continue };
        let who = driver.map_or("a driver".to_owned(), |it| format!("the driver {}", it.name()));
        let message = format!(
            "{who} has answers to {} queries that were not fetched: they are past the limit of {} MiB \
             for one answer, or of {} MiB for all the long answers of one driver",
            queries.len(),
            MAX_ANSWER >> 20,
            (2 * MAX_ANSWER) >> 20,
        );
        let problem = Problem::new(ProblemKind::DriverError, Severity::Warning, message);
        problems.push(problem.blaming(driver).fixed_by(update_the_driver()));
    }
    problems
}

/// How to keep a driver away from every program, unless it may be innocent.
pub(super) fn disable(driver: &Driver) -> Fix {
    match driver.icd() {
        _ if Resource::AddressSpace.limit().or(Resource::Data.limit()).is_some() => Fix::Advice(
            "This process has a limit on its memory, which may be the cause; the doctor can tell"
                .to_owned(),
        ),
        Some(icd) => FixTarget::of(icd.as_ref()).disable().commented("or update the driver"),
        None => match Registry::read(RegistryParts::ALL).switch_off(driver.library()) {
            Some(fix) => fix.commented("or update the driver"),
            None => Fix::Advice(format!("Update or remove the driver {}", driver.library())),
        },
    }
}

fn update_the_driver() -> Fix {
    Fix::Advice("Update the driver, or report this to its makers".to_owned())
}

fn why_unasked(state: &DriverState) -> &'static str {
    if !state.faults.iter().any(|fault| fault.ending == Ending::OutOfTime) {
        "it could not be started again as it was"
    } else if state.faults.iter().any(Fault::is_drivers_doing) {
        "time ran out"
    } else {
        "it answers so slowly that time ran out. A longer timeout would let it finish"
    }
}

/// Whoever ran in a state's workers.
struct Culprit<'a> {
    driver: Option<&'a Driver>,
    /// The driver's name, or that of an implementation that is its own loader.
    name: Option<&'a str>,
    /// The subject of a sentence about it.
    words: String,
}

impl<'a> Culprit<'a> {
    fn of(state: &'a DriverState) -> Self {
        let driver = state.driver();
        let own_loader = state.setup.as_ref().filter(|setup| setup.drivers.is_empty());
        let name = driver.map(Driver::name).or(own_loader.map(|setup| setup.path.as_str()));
        let words = match (name, &state.setup) {
            (Some(name), _) => format!("the driver {name}"),
            (None, Some(_)) => "a driver".to_owned(),
            (None, None) => "the worker".to_owned(),
        };
        Self { driver, name, words }
    }

    fn problem(&self, fault: &Fault, severity: Severity) -> Problem {
        let problem = fault.problem(&self.words, severity);
        match fault.ending {
            Ending::NoWorker(_) => problem,
            _ if fault.is_drivers_doing() => self.named(problem).fixed_by(self.driver.map(disable)),
            _ => self.named(problem),
        }
    }

    fn named(&self, problem: Problem) -> Problem {
        self.name.into_iter().fold(problem, Problem::with_driver)
    }
}

/// A fault, and the other queries that failed in the same way.
struct FaultGroup<'a> {
    first: &'a Fault,
    others: Vec<String>,
}

/// The driver's own faults, with those in queries grouped by how they ended.
fn group_alike(faults: &[Fault]) -> Vec<FaultGroup<'_>> {
    let mut groups: Vec<FaultGroup> = Vec::new();
    for fault in faults.iter().filter(|fault| fault.is_drivers_doing()) {
        if !groups.iter_mut().any(|group| group.takes(fault)) {
            groups.push(FaultGroup { first: fault, others: Vec::new() });
        }
    }
    groups
}

impl FaultGroup<'_> {
    /// Adds `fault` if it belongs here, and says whether it does.
    fn takes(&mut self, fault: &Fault) -> bool {
        let (Step::Query(first), Step::Query(next)) = (self.first.step, fault.step) else {
            return false;
        };
        if self.first.ending != fault.ending {
            return false;
        }
        let name = next.query().to_string();
        if next.id != first.id && !self.others.contains(&name) {
            self.others.push(name);
        }
        true
    }

    fn others_in_words(&self) -> String {
        let (named, rest) = self.others.split_at(self.others.len().min(NAMED_QUERIES));
        match (named.len(), rest.len()) {
            (0, _) => String::new(),
            (_, 0) => format!("; it did the same for {}", named.join(", ")),
            (_, more) => format!("; it did the same for {} and {more} more", named.join(", ")),
        }
    }
}
