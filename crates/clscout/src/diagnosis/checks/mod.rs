//! The checks. Each is a pure function from the facts to problems; a new one goes into [`CHECKS`],
//! into [`WINDOWS_CHECKS`], or into both.

mod empty;
mod faults;
mod gpus;
mod icd_files;
mod kernels;
mod layers;
mod leave_out;
mod libraries;
mod loader;
mod permissions;
mod phrases;
mod recorded;
mod rusticl;
mod sandboxes;
mod surroundings;
mod suspects;
mod unregistered;
mod variables;
mod windows;

use std::cmp::Reverse;

use Check::{After, EachDriver, EachUnregistered, Once};
pub(super) use faults::{harmful_drivers, lacks_name_or_type};
pub(super) use gpus::only_retired;
pub(super) use phrases::describe_loader;
pub(super) use sandboxes::flatpak_override;
pub(super) use windows::place_of;

use super::Case;
use crate::collect::facts::{RegisteredDriver, UnregisteredDriver};
use crate::problem::{Problem, ProblemKind, Severity};

enum Check {
    Once(fn(&Case) -> Vec<Problem>),
    EachDriver(fn(&Case, &RegisteredDriver) -> Option<Problem>),
    EachUnregistered(fn(&Case, &UnregisteredDriver) -> Option<Problem>),
    /// It is given the problems so far, and speaks of what they leave unexplained.
    After(fn(&Case, &[Problem]) -> Vec<Problem>),
}

/// In the order in which to fix things: of two errors, the earlier is the likelier cause.
const CHECKS: &[Check] = &[
    Once(loader::missing),
    Once(loader::bad_folder),
    EachUnregistered(variables::ignored_library),
    Once(variables::ignored),
    Once(variables::misspelt),
    EachDriver(variables::unread_by_other_loaders),
    EachDriver(icd_files::unreadable),
    EachDriver(icd_files::malformed),
    Once(icd_files::duplicates),
    EachDriver(libraries::bad_file),
    EachDriver(libraries::refused),
    Once(permissions::denied),
    EachDriver(faults::of_probe),
    EachDriver(libraries::dropped),
    Once(faults::of_discovery),
    EachDriver(faults::unprobed),
    EachUnregistered(unregistered::unregistered),
    EachUnregistered(unregistered::switched_off),
    EachDriver(empty::held_back),
    EachDriver(gpus::unseen_by_rocm),
    After(gpus::without_device),
    After(rusticl::idle),
    After(empty::no_hardware),
    Once(kernels::failed),
    Once(layers::unloadable),
    Once(layers::cut_list),
    After(loader::no_device),
];

/// The same for Windows, which has no `.icd` files, device nodes or distributions.
const WINDOWS_CHECKS: &[Check] = &[
    Once(loader::missing),
    Once(windows::elevated),
    Once(variables::ignored),
    Once(variables::misspelt),
    Once(windows::skipped::drivers),
    EachDriver(libraries::bad_file),
    EachDriver(libraries::refused),
    EachDriver(faults::of_probe),
    EachDriver(libraries::dropped),
    Once(faults::of_discovery),
    EachDriver(faults::unprobed),
    EachDriver(empty::held_back),
    After(windows::adapters::without_device),
    After(empty::no_hardware),
    Once(kernels::failed),
    Once(layers::unloadable),
    Once(windows::skipped_layers),
    After(loader::no_device),
];

/// Every problem, errors first. Where there is no device, the first is an error.
pub(super) fn run(case: &Case) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(absence) = &case.absence {
        problems = recorded::without_facts(case, absence);
    } else if !case.has_devices() && case.problems().any(|it| *it.kind() == ProblemKind::NoWorker) {
        // No driver has run, so nothing can be said of what is missing.
        problems.extend(case.problems().cloned().map(faults::clearing_drivers));
    } else {
        for check in if case.system.is_windows() { WINDOWS_CHECKS } else { CHECKS } {
            let found = check.run(case, &problems);
            problems.extend(found);
        }
        let of_file = case.found.problems().iter();
        problems.extend(of_file.filter_map(recorded::of_reading));
    }
    problems.sort_by_key(|problem| Reverse(problem.severity()));
    problems
}

impl Check {
    fn run(&self, case: &Case, so_far: &[Problem]) -> Vec<Problem> {
        match self {
            Once(check) => check(case),
            EachDriver(check) => case.drivers.iter().filter_map(|it| check(case, it)).collect(),
            EachUnregistered(check) => {
                case.unregistered.iter().filter_map(|it| check(case, it)).collect()
            }
            After(check) => check(case, so_far),
        }
    }
}

/// Whether discovery says by this problem that something is absent, and not why.
pub(super) fn is_verdict(problem: &Problem) -> bool {
    use ProblemKind::{NoDevices, NoDrivers, NoLoader};
    matches!(problem.kind(), NoLoader | NoDrivers | NoDevices)
}

/// Whether one of `problems`, and no mere note, is about the driver of this name.
fn is_blamed(problems: &[Problem], driver: &str) -> bool {
    problems.iter().any(|it| it.driver() == Some(driver) && it.severity() > Severity::Note)
}
