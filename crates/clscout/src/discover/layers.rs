//! Says when a failure is that of the layers, and of no driver.
//!
//! Where the loader can be restricted to one driver, that driver is tried with the layers and
//! without them. On Windows it cannot, so single drivers run with no layer. There the layers are to
//! blame for what the drivers do neither alone nor together, and the loader does again.

use std::env;

use super::driver_state::DriverState;
use super::list::Asks;
use crate::exec::{Budget, Ending, Executor, Fault, Route, Solo, Step};
use crate::install::{Registration, Registry, RegistryParts, variable};
use crate::problem::{Fix, Problem, Severity, Subject};
use crate::sys::pool;

const WITHOUT_LAYERS: &str = "; devices are listed as they are without layers";

/// If a driver fails under the layers and not without them, clears it and blames them.
pub(super) fn try_without(
    state: &mut DriverState,
    layers: &[String],
    executor: &Executor,
    budget: &mut Budget,
) -> Option<Problem> {
    let has_failed_without =
        matches!(state.route, Route::Direct(_)) && state.fatal_fault().is_some();
    if layers.is_empty() || has_failed_without {
        return None;
    }
    let fault =
        state.faults.iter().find(|it| it.is_drivers_doing() && it.step != Step::LoadDriver)?;
    let problem = blame(fault, layers);

    let mut direct = DriverState::new(Route::Direct(state.route.solo()?.clone()));
    direct.counts_types = state.counts_types;
    if state.fatal_fault().is_some() {
        direct.complete(executor, budget);
        if direct.fatal_fault().is_some() {
            return None;
        }
        *state = direct;
        return Some(problem.adding(WITHOUT_LAYERS));
    }
    if direct.run_worker(executor, Asks::Everything, budget).fault.is_some() {
        return None;
    }
    state.faults.retain(|fault| !fault.is_drivers_doing());
    Some(problem.with_severity(Severity::Warning))
}

/// The problems of the layers, where `fault` of the joint worker has no other cause and no driver
/// has run under them since. There are none if the fault does not come again.
pub(super) fn by_elimination(
    executor: &Executor,
    layers: &[String],
    fault: &Fault,
) -> Vec<Problem> {
    let mut executor = executor.clone();
    // What is only slow to start gets its whole time.
    executor.timeouts.joint_start = executor.timeouts.call;
    let budget = executor.discovery_budget();
    let alone = layers.iter().map(|layer| Route::Direct(solo(layer)));
    let routes = [Route::All].into_iter().chain(alone).collect();
    let faults: Vec<_> = pool::all_at_once(routes, move |route| {
        DriverState::new(route).run_worker(&executor, Asks::Everything, &mut budget.clone()).fault
    })
    .collect();
    let Some((Some(again), alone)) = faults.split_first() else { return Vec::new() };
    // After a hang, time may run out before a second one is certain.
    if !again.is_drivers_doing() && again.ending != Ending::OutOfTime {
        return Vec::new();
    }

    // A layer that fails as its library loads can be told from the others.
    let mut problems = Vec::new();
    for (layer, fault) in layers.iter().zip(alone) {
        if let Some(fault) = fault.as_ref().filter(|it| it.is_drivers_doing()) {
            problems.push(judge(fault, std::slice::from_ref(layer)));
        }
    }
    if problems.is_empty() {
        problems.push(judge(fault, layers));
    }
    problems
}

fn solo(layer: &str) -> Solo {
    let driver = Registration { icd: None, library: layer.into() }.driver();
    Solo { driver, library: layer.into() }
}

/// Programs get their devices before a fault in a query or in unloading.
fn judge(fault: &Fault, layers: &[String]) -> Problem {
    let problem = blame(fault, layers).adding(WITHOUT_LAYERS);
    match fault.step {
        Step::Query(_) | Step::Unload => problem.with_severity(Severity::Warning),
        _ => problem,
    }
}

fn blame(fault: &Fault, layers: &[String]) -> Problem {
    let fix = if cfg!(windows) {
        Registry::read(RegistryParts::ALL)
            .without_layers(layers, env::var_os(variable::LAYERS).as_deref())
    } else {
        Fix::All([variable::LAYERS, variable::LAYER_PATH].map(Fix::unset).into())
    };
    let problem = fault.problem(&format!("the layer {}", layers.join(" or ")), Severity::Error);
    let problem = layers.first().into_iter().fold(problem, Problem::with_driver);
    problem.about(Subject::Layers(layers.to_vec())).fixed_by(fix)
}
