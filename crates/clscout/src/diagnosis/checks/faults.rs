//! What discovery saw go wrong.

use super::{is_verdict, libraries, phrases};
use crate::catalog::property;
use crate::collect::facts::{Facts, RegisteredDriver};
use crate::machine::{Device, Error};
use crate::problem::{Problem, ProblemKind, Severity};

/// Discovery's problems with their fixes, less those whose reason another check knows better.
pub(super) fn of_discovery(facts: &Facts) -> Vec<Problem> {
    let problems = facts.found.problems().iter().filter(|problem| !is_verdict(problem));
    problems.filter_map(|problem| with_fix(facts, problem.clone())).collect()
}

fn with_fix(facts: &Facts, problem: Problem) -> Option<Problem> {
    let Some(driver) = facts.drivers.iter().find(|it| problem.driver() == Some(&it.name())) else {
        let is_blocked = facts.drivers.iter().any(|driver| driver.blocks);
        return (!is_blocked || *problem.kind() != ProblemKind::Hang).then_some(problem);
    };
    if driver.blocks || libraries::file_fault(driver).is_some() {
        return None;
    }
    let disable = phrases::redirect(facts, driver, None);
    let is_useless = problem.severity() == Severity::Error && !driver.has_devices();
    Some(if problem.kind().is_fault() && stops_every_program(driver) {
        (problem.with_severity(Severity::Error))
            .adding("; nearly every OpenCL program asks for a device's name and type")
            .fixed_by(disable)
    } else if is_useless || *problem.kind() == ProblemKind::Clash {
        problem.fixed_by(disable)
    } else {
        problem
    })
}

/// Whether a driver that is listed has died or hung over what any program would ask it.
fn stops_every_program(driver: &RegisteredDriver) -> bool {
    driver.platforms.iter().flat_map(|platform| platform.devices()).any(lacks_name_or_type)
}

fn lacks_name_or_type(device: Device) -> bool {
    [property::NAME.property(), property::TYPE.property()]
        .iter()
        .any(|property| matches!(device.value(property), Err(Error::Unanswered { .. })))
}
