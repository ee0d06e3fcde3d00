//! Drivers that crash, exit, hang or give errors while the devices are listed.

use super::phrases::update;
use super::{gpus, is_verdict, leave_out, libraries, permissions, surroundings};
use crate::catalog::property;
use crate::collect::facts::{Facts, RegisteredDriver};
use crate::diagnosis::case::{Case, Goal, likely};
use crate::install::variable;
use crate::machine::{Device, Error, Selector};
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};
use crate::record::Silence::{Crashed, Hung};

/// The names of the drivers that no program survives, and of the lesser driver of each clash.
pub(crate) fn harmful_drivers(facts: &Facts) -> Vec<String> {
    let alone = facts.drivers.iter().filter(|driver| {
        driver.blocks || facts.problems_of(driver).any(|problem| is_fatal(problem, driver))
    });
    let clashing = facts.problems().filter_map(|problem| lesser_of_clash(facts, problem));
    alone.chain(clashing).map(RegisteredDriver::name).collect()
}

/// Discovery's problems with their fixes, less those whose reason another check knows better.
pub(super) fn of_discovery(case: &Case) -> Vec<Problem> {
    let problems = case.problems().filter(|problem| !is_verdict(problem));
    problems.filter_map(|problem| with_fix(case, problem.clone())).collect()
}

/// The loader leaves a driver out, and it fails when it is started alone.
pub(super) fn of_probe(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    let fault = driver.probe.as_ref()?.fault.as_ref().filter(|_| driver.platforms.is_empty())?;
    let problem = (fault.problem().clone().with_severity(case.severity_of_missing_device()))
        .adding("; the loader leaves it out, so it harms no program");
    let blamed = surroundings::blame(case, Some(driver), problem, Goal::Start(driver.opened()));
    Some(blamed.unwrap_or_else(|problem| problem.fixed_by(update())))
}

/// The loader leaves a driver out, and why could not be found out.
pub(super) fn unprobed(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    let is_unexplained = driver.platforms.is_empty() && libraries::file_fault(driver).is_none();
    let message = format!(
        "{} gives no platform, and could not be tried alone: time ran out, or no worker started",
        driver.name()
    );
    let problem =
        Problem::new(ProblemKind::IncompleteReport, case.severity_of_missing_device(), message);
    (driver.lacks_probe && is_unexplained).then(|| problem.with_driver(driver.name()))
}

/// Says whose fault it is that no worker started.
pub(super) fn clearing_drivers(problem: Problem) -> Problem {
    if *problem.kind() != ProblemKind::NoWorker {
        return problem;
    }
    problem.adding(". This is a fault of clscout or of its process, and says nothing of any driver")
}

fn with_fix(case: &Case, problem: Problem) -> Option<Problem> {
    if let Subject::Layers(layers) = problem.subject() {
        if case.system.is_windows() {
            let listed = case.variable(variable::LAYERS);
            let fix = case.registry.without_layers(layers, listed).commented("or update the layer");
            return Some(likely(problem, fix));
        }
        let fix = Fix::All([variable::LAYERS, variable::LAYER_PATH].map(Fix::unset).into());
        let advice = Fix::Advice("Update the layer, or remove its .lay file".to_owned());
        return Some(
            case.offer(problem, fix, Goal::Listing).unwrap_or_else(|it| it.fixed_by(advice)),
        );
    }
    if let Some(driver) = lesser_of_clash(case, &problem) {
        return Some(leave_out::offer(case, problem.with_driver(driver.name()), driver, true));
    }
    let Some(driver) = case.drivers.iter().find(|it| problem.driver() == Some(&it.name())) else {
        let is_blocked = case.drivers.iter().any(|driver| driver.blocks);
        return (!is_blocked || *problem.kind() != ProblemKind::Hang)
            .then(|| of_nobody(case, problem));
    };
    if driver.blocks || libraries::file_fault(driver).is_some() {
        return None;
    }
    Some(of_driver(case, problem, driver))
}

fn of_nobody(case: &Case, problem: Problem) -> Problem {
    if !problem.kind().is_fault() {
        return clearing_drivers(problem);
    }
    // Discovery could not make it happen again.
    if problem.severity() < Severity::Error {
        return problem;
    }
    let blamed = surroundings::blame(case, None, problem, Goal::Device(None));
    blamed.unwrap_or_else(|problem| problem.fixed_by(update()))
}

fn of_driver(case: &Case, mut problem: Problem, driver: &RegisteredDriver) -> Problem {
    let harms = is_fatal(&problem, driver);
    if harms && problem.severity() < Severity::Error {
        problem = (problem.with_severity(Severity::Error))
            .adding("; nearly every OpenCL program asks for a device's name and type");
    }
    if !harms && (problem.severity() < Severity::Error || driver.has_devices()) {
        // Its devices work, so taking the driver away would cost more than it fixes.
        let fix = (*problem.kind() != ProblemKind::IncompleteReport).then(update);
        return problem.fixed_by(fix);
    }
    let maker = driver.known().and_then(|known| known.maker);
    if maker.is_some() && permissions::denied_nodes(case).any(|node| node.maker == maker) {
        return problem.adding("; the likely cause is that this user may not open the GPU's node");
    }
    let library = driver.opened();
    let goal = if harms { Goal::Start(library) } else { Goal::DeviceFrom(library) };
    let problem = match surroundings::blame(case, Some(driver), problem, goal) {
        Ok(problem) => return problem,
        Err(problem) if case.system.is_windows() => {
            return leave_out::offer(case, problem, driver, harms);
        }
        Err(problem) => gpus::lacks_something(case, problem, driver),
    };
    let problem = problem.unwrap_or_else(|problem| leave_out::offer(case, problem, driver, harms));
    let run = Fix::Text("clscout run -- PROGRAM".to_owned());
    if harms { problem.first_or_else("For one program", run) } else { problem }
}

/// Whether a program that lists the devices dies of this.
fn is_fatal(problem: &Problem, driver: &RegisteredDriver) -> bool {
    let mut devices = driver.platforms.iter().flat_map(|platform| platform.devices());
    problem.kind().is_fault()
        && !matches!(problem.subject(), Subject::Layers(_))
        && (problem.severity() == Severity::Error || devices.any(|it| lacks_name_or_type(&it)))
}

/// Whether its driver has died or hung over what any program would ask it.
pub(crate) fn lacks_name_or_type(device: &Device) -> bool {
    [property::NAME.property(), property::TYPE.property()].iter().any(|property| {
        matches!(device.value(property), Err(Error::Unanswered { reason: Crashed | Hung, .. }))
    })
}

/// Of drivers that clash, the one whose best device is the worst.
fn lesser_of_clash<'a>(facts: &'a Facts, problem: &Problem) -> Option<&'a RegisteredDriver> {
    let Subject::Drivers(names) = problem.subject() else { return None };
    let ranked = Selector::any().rank(&facts.found);
    let clashing = facts.drivers.iter().filter(|driver| names.contains(&driver.name()));
    clashing.max_by_key(|driver| {
        let place = ranked.devices().iter().position(|it| driver.platforms.contains(it.platform()));
        place.unwrap_or(usize::MAX)
    })
}
