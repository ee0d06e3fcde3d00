//! The loader, and the folder in which it looks.

use super::phrases::{name_loader, update};
use super::surroundings::with_second_fault;
use super::{sandboxes, windows};
use crate::collect::facts::{Omission, Unlisted, UnregisteredDriver};
use crate::diagnosis::case::{Case, Goal, Remedy};
use crate::hardware::POCL;
use crate::hardware::distribution::Distribution;
use crate::hardware::loaders::{INSTALL, VARIABLE};
use crate::problem::{Fix, Problem, ProblemKind, Severity};
use crate::text::list;

/// No loader could be loaded.
pub(super) fn missing(case: &Case) -> Vec<Problem> {
    let problems = case.problems().filter(|it| *it.kind() == ProblemKind::NoLoader);
    problems.map(|problem| with_fix(case, problem.clone())).collect()
}

fn with_fix(case: &Case, problem: Problem) -> Problem {
    if case.loader_is_chosen {
        return problem;
    }
    if case.variable(VARIABLE).is_some_and(|value| !value.is_empty()) {
        let offered = case.offer(problem, Fix::unset(VARIABLE), Goal::Device(None));
        return offered.unwrap_or_else(|problem| problem.fixed_by(Fix::unset(VARIABLE)));
    }
    try_others(case, problem, Goal::Device(None)).unwrap_or_else(|problem| match &*case.system.os {
        "linux" => problem.fixed_by(sandboxes::installing(case, Distribution::install_loader)),
        "windows" => problem.fixed_by(windows::install_loader(case)),
        _ => problem.with_fix(INSTALL),
    })
}

/// `problem` with another installed loader as its fix, if one of them gives a device.
pub(super) fn try_others(case: &Case, problem: Problem, goal: Goal) -> Result<Problem, Problem> {
    // Windows takes the loader in its own folder before any on the `PATH`.
    if case.system.is_windows() {
        return Err(problem);
    }
    for other in &case.other_loaders {
        let Some(folder) = other.path.parent() else { continue };
        let unused = format!("; {} is installed, but is not used", name_loader(other));
        let fix = case.system.load_first_from(folder);
        let offered = case.offer(problem.clone().adding(&unused), fix, goal);
        if offered.is_ok() {
            return offered;
        }
    }
    Err(problem)
}

/// A variable names no folder, or the folder is closed to the user.
pub(super) fn bad_folder(case: &Case) -> Vec<Problem> {
    let Some(folder) = &case.folder else { return Vec::new() };
    let path = folder.path.display();
    let severity = case.severity_of_missing_device();
    match (folder.fault, folder.chosen_by) {
        (Some(Unlisted::Denied), _) => {
            let message = format!(
                "this user may not list the vendors folder {path}, so the loader finds no driver there"
            );
            let problem = Problem::new(ProblemKind::Permission, severity, message);
            vec![problem.fixed_by(folder.unreadable.allow())]
        }
        (Some(fault), Some(variable)) => {
            let cause = match fault {
                _ if folder.path.as_os_str().is_empty() => {
                    "is empty, which this loader takes for a folder".into()
                }
                _ if fault == Unlisted::NotAFolder => {
                    format!("names the file {path}, and this loader takes only a folder there")
                }
                _ => format!("names {path}, which does not exist"),
            };
            let message = format!("{variable} {cause}, so the loader finds no .icd file");
            let problem = Problem::new(ProblemKind::NoDrivers, severity, message);
            let offered = case.offer(problem, Fix::unset(variable), Goal::Device(None));
            vec![offered.unwrap_or_else(|problem| {
                let advice =
                    format!("Install a driver, and set {variable} to its folder or to nothing");
                (problem
                    .adding(". That was tried without the variable, and there is no device either"))
                .fixed_by(Fix::Advice(advice))
            })]
        }
        _ => Vec::new(),
    }
}

/// There is no device, and no other check knows why.
pub(super) fn no_device(case: &Case, so_far: &[Problem]) -> Vec<Problem> {
    if case.has_devices() || so_far.iter().any(|problem| problem.severity() == Severity::Error) {
        return Vec::new();
    }
    let platforms = case.found.platforms().map(|it| it.name().unwrap_or_else(|| "unnamed".into()));
    let (kind, message) = match &case.folder {
        _ if platforms.len() > 0 => {
            (ProblemKind::NoDevices, format!("no platform has a device ({})", list(platforms)))
        }
        _ if !case.drivers.is_empty() => (
            ProblemKind::NoDrivers,
            "no registered driver finds hardware that it supports".to_owned(),
        ),
        Some(folder) => (
            ProblemKind::NoDrivers,
            format!(
                "no OpenCL driver is registered: there is no .icd file in {}",
                folder.path.display()
            ),
        ),
        None => (ProblemKind::NoDrivers, "the OpenCL loader found no driver".to_owned()),
    };
    let problem = Problem::new(kind, Severity::Error, message);
    let found = case.unregistered.iter().find_map(|driver| unhidden(case, &problem, driver));
    let found = found.ok_or(problem).or_else(|it| try_others(case, it, Goal::Device(None)));
    vec![found.unwrap_or_else(|problem| with_cpu_driver(case, problem))]
}

/// `problem` with the fix, if a variable hides `driver` and there is a device without it.
fn unhidden(case: &Case, problem: &Problem, driver: &UnregisteredDriver) -> Option<Problem> {
    let Omission::Hidden(file, variable) = &driver.reason else { return None };
    let folder = file.parent()?.display();
    let cause = format!("; {variable} keeps the loader from the drivers in {folder}");
    let remedy = Remedy::from(Fix::unset(variable));
    (case.offer(problem.clone().adding(&cause), remedy.clone(), Goal::Device(None)))
        .or_else(|problem| with_second_fault(case, problem, &remedy, &driver.library.name))
        .ok()
}

fn with_cpu_driver(case: &Case, problem: Problem) -> Problem {
    if case.system.is_windows() {
        return problem.fixed_by(windows::install_driver(case));
    }
    if case.drivers.iter().any(|driver| driver.known() == Some(&POCL)) {
        let problem = problem.adding("; PoCL should give any machine a CPU device, and does not");
        return problem.fixed_by(update());
    }
    (problem.adding("; PoCL gives any machine a CPU device"))
        .fixed_by(sandboxes::installing(case, Distribution::install_cpu_driver))
}
