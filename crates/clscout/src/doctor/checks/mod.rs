//! The checks. Each is a pure function from the facts to problems; a new one goes into [`CHECKS`].

mod empty;
mod gpus;
mod icd_files;
mod kernels;
mod layers;
mod libraries;
mod loader;
mod permissions;
mod spares;
mod variables;
mod words;

use std::cmp::Reverse;

pub(super) use words::{describe_loader, list};

use super::facts::{Facts, Registered};
use crate::catalog::property;
use crate::error::Error;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

/// In the order in which to mend things: of two errors, the earlier is the likelier cause.
const CHECKS: &[fn(&Facts) -> Vec<Problem>] = &[
    loader::missing,
    loader::bad_folder,
    variables::ignored_libraries,
    variables::ignored,
    variables::misspelt,
    variables::unread_by_other_loaders,
    icd_files::unreadable,
    icd_files::malformed,
    icd_files::duplicates,
    libraries::bad_file,
    libraries::refused,
    libraries::dropped,
    failures,
    permissions::denied,
    spares::unregistered,
    spares::switched_off,
    empty::filtered,
    gpus::wsl,
    gpus::without_device,
    empty::rusticl,
    empty::no_hardware,
    kernels::failed,
    layers::unloadable,
    layers::cut_list,
];

/// Every problem, errors first. Where there is no device, the first is an error.
pub(super) fn run(facts: &Facts) -> Vec<Problem> {
    // No driver has run, so nothing can be said of what is missing.
    let unasked = |problem: &Problem| *problem.kind() == ProblemKind::NoWorker;
    if !facts.has_devices() && facts.found.problems().iter().any(unasked) {
        return facts.found.problems().to_vec();
    }
    let mut problems: Vec<Problem> = CHECKS.iter().flat_map(|check| check(facts)).collect();
    let explained = problems.iter().any(|problem| problem.severity() == Severity::Error);
    if !explained && !facts.has_devices() {
        problems.push(loader::no_device(facts));
    }
    problems.sort_by_key(|problem| Reverse(problem.severity()));
    problems
}

/// Whether discovery says by this problem that something is absent, and not why.
pub(super) fn is_verdict(problem: &Problem) -> bool {
    use ProblemKind::{NoDevices, NoDrivers, NoLoader};
    matches!(problem.kind(), NoLoader | NoDrivers | NoDevices)
}

/// What discovery saw go wrong, unless a check here knows the reason better.
fn failures(facts: &Facts) -> Vec<Problem> {
    let blocked = facts.drivers.iter().any(|driver| driver.blocks);
    let with_fix = |problem: &Problem| {
        let (mut problem, clash) = (problem.clone(), *problem.kind() == ProblemKind::Clash);
        match facts.drivers.iter().find(|driver| problem.driver() == Some(&driver.name())) {
            Some(driver) if driver.blocks || libraries::file_fault(driver).is_some() => {
                return None;
            }
            Some(driver) if stops_every_program(&problem, driver) => {
                problem.severity = Severity::Error;
                problem.message +=
                    "; nearly every OpenCL program asks for a device's name and type";
                problem.fix = Some(words::redirect(facts, driver, None));
            }
            Some(driver)
                if clash || (problem.severity() == Severity::Error && !driver.has_devices()) =>
            {
                problem.fix = Some(words::redirect(facts, driver, None));
            }
            None if *problem.kind() == ProblemKind::Hang && blocked => return None,
            _ => {}
        }
        Some(problem)
    };
    facts
        .found
        .problems()
        .iter()
        .filter(|problem| !is_verdict(problem))
        .filter_map(with_fix)
        .collect()
}

/// Whether a driver that is listed dies or hangs over what any program would ask it.
fn stops_every_program(problem: &Problem, driver: &Registered) -> bool {
    use ProblemKind::{Crash, Exit, Hang};
    let unanswered = |device: Device| {
        [property::NAME.property(), property::TYPE.property()]
            .iter()
            .any(|property| matches!(device.value(property), Err(Error::Unanswered { .. })))
    };
    matches!(problem.kind(), Crash | Exit | Hang)
        && driver.platforms.iter().flat_map(|platform| platform.devices()).any(unanswered)
}
