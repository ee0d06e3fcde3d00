//! Single listings for the doctor: of one library alone, and of all under other conditions.

use serde::{Deserialize, Serialize};

use super::Findings;
use super::driver_state::DriverState;
use super::list::Asks;
use crate::exec::{Budget, Executor, Fault, Route, Solo};
use crate::machine::Discovery;
use crate::opencl::Refusal;
use crate::problem::stored::Incident;

/// What one library gives with no loader. It shows why a loader passes over the library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Probe {
    pub refusal: Option<Refusal>,
    pub platforms: usize,
    pub devices: usize,
    /// Whether its platforms say that they have `cl_khr_icd`.
    pub lists_icd_extension: bool,
    /// How it crashed, exited or hung.
    pub fault: Option<Incident>,
    /// What it printed.
    pub output: String,
}

/// `None` where no worker started, or time ran out before the library had shown anything.
pub(crate) fn probe(executor: &Executor, solo: Solo, mut budget: Budget) -> Option<Probe> {
    let mut state = DriverState::new(Route::Direct(solo));
    let outcome = state.run_worker(executor, Asks::Platforms, &mut budget);
    state.faults.extend(outcome.fault);
    if state.fatal_fault().is_some_and(|fault| !fault.is_drivers_doing()) {
        return None;
    }
    let refusal = state.refusal.clone();
    let found = Findings::of_one(state).into_discovery();
    let fault = found.problems().iter().find(|problem| problem.kind().is_fault());
    Some(Probe {
        refusal,
        platforms: found.platforms().len(),
        devices: found.devices().count(),
        lists_icd_extension: found.platforms().all(|it| it.has_extension("cl_khr_icd")),
        fault: fault.cloned().map(Into::into),
        output: outcome.printed,
    })
}

/// What a program gets that lists every device and asks its name. Nobody is blamed for a fault.
pub(crate) fn list_names(executor: &Executor, budget: Budget) -> Result<Discovery, Fault> {
    let mut executor = executor.clone();
    // There is no second round, so drivers that start slowly together get their whole time.
    executor.timeouts.joint_start = executor.timeouts.call;
    let mut state = DriverState::new(Route::All);
    match state.run_worker(&executor, Asks::Names, &mut budget.without_unloading()).fault {
        Some(fault) => Err(fault),
        None => Ok(Findings::of_one(state).into_discovery()),
    }
}
