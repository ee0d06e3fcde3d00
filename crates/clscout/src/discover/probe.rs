//! Tries one library alone, to learn why the loader passes over it.

use super::driver_state::DriverState;
use super::list::Asks;
use crate::exec::{Budget, Ending, Executor, Route, Solo};
use crate::machine::Discovery;
use crate::opencl::Refusal;
use crate::record::{Origin, Record};

/// What one library gives with no loader.
#[derive(Debug)]
pub(crate) struct Probe {
    pub refusal: Option<Refusal>,
    /// Its platforms with their answers, its devices with none, and any crash, exit or hang.
    pub found: Discovery,
    /// What it printed.
    pub output: String,
}

/// `None` where time ran out before the library had shown anything.
pub(crate) fn probe(executor: &Executor, solo: Solo, mut budget: Budget) -> Option<Probe> {
    let mut state = DriverState::new(Route::Direct(solo));
    let outcome = state.run_worker(executor, Asks::Platforms, &mut budget);
    state.faults.extend(outcome.fault);
    if state.fatal_fault().is_some_and(|fault| fault.ending == Ending::OutOfTime) {
        return None;
    }
    let problems = super::blame::problems_of(&state, 0);
    state.platforms.iter_mut().enumerate().for_each(|(index, platform)| platform.index = index);
    let record = Record { platforms: state.platforms, problems, ..Record::new(Origin::Host) };
    Some(Probe {
        refusal: state.refusal,
        found: Discovery::from_record(record),
        output: outcome.printed,
    })
}
