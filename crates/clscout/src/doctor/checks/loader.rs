//! The loader, and the folder in which it looks.

use std::io::ErrorKind;

use super::words::{list, name_loader};
use crate::doctor::facts::{Facts, Reason};
use crate::doctor::packages::Package;
use crate::install::fix;
use crate::opencl::loader::VARIABLE;
use crate::problem::{Problem, ProblemKind, Severity};

/// No loader could be loaded.
pub(super) fn missing(facts: &Facts) -> Vec<Problem> {
    let problems = facts.found.problems().iter();
    let mut problems: Vec<_> =
        problems.filter(|it| *it.kind() == ProblemKind::NoLoader).cloned().collect();
    let system_was_tried = facts.variable(VARIABLE).is_none_or(|value| value.is_empty());
    for problem in problems.iter_mut().filter(|it| it.fix.is_some() && system_was_tried) {
        let other = facts.other_loaders.first();
        if let Some((other, folder)) = other.and_then(|it| Some((it, it.path.parent()?))) {
            problem.message += &format!("; {} is installed, but is not used", name_loader(other));
            problem.fix = Some(fix::search_first(folder));
        } else if cfg!(target_os = "linux") {
            problem.fix = Some(facts.system.install(Package::Loader));
        }
    }
    problems
}

/// A variable names no folder, or the folder is closed to the user.
pub(super) fn bad_folder(facts: &Facts) -> Vec<Problem> {
    let Some(folder) = &facts.folder else { return Vec::new() };
    let path = folder.path.display();
    let (kind, message, fix) = match (folder.fault, folder.chosen_by) {
        (Some(ErrorKind::PermissionDenied), _) => (
            ProblemKind::Permission,
            format!(
                "this user may not list the vendors folder {path}, so the loader finds no driver there"
            ),
            fix::open_up(&folder.closed),
        ),
        (Some(fault), Some(variable)) => {
            let cause = match fault {
                _ if folder.path.as_os_str().is_empty() => {
                    "is empty, which this loader takes for a folder".into()
                }
                _ if fault == ErrorKind::NotADirectory => {
                    format!("names the file {path}, and this loader takes only a folder there")
                }
                _ => format!("names {path}, which does not exist"),
            };
            let message = format!("{variable} {cause}, so the loader finds no .icd file");
            (ProblemKind::NoDrivers, message, fix::unset(variable))
        }
        _ => return Vec::new(),
    };
    vec![Problem::new(kind, facts.loss(), message).with_fix(fix)]
}

/// There is no device, and no other check knows why.
pub(super) fn no_device(facts: &Facts) -> Problem {
    let platforms = facts.found.platforms().map(|it| it.name().unwrap_or_else(|| "unnamed".into()));
    let (kind, mut message) = match &facts.folder {
        _ if platforms.len() > 0 => {
            (ProblemKind::NoDevices, format!("no platform has a device ({})", list(platforms)))
        }
        _ if !facts.drivers.is_empty() => (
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
    let hidden = facts.spares.iter().find_map(|spare| match &spare.reason {
        Reason::Hidden(file, variable) => Some((file.parent()?, *variable)),
        _ => None,
    });
    let fix = if let Some((folder, variable)) = hidden {
        message +=
            &format!("; {variable} keeps the loader from the drivers in {}", folder.display());
        fix::unset(variable)
    } else {
        message += "; PoCL gives any machine a CPU device";
        facts.system.install(Package::Cpu)
    };
    Problem::new(kind, Severity::Error, message).with_fix(fix)
}
