//! Discovery in workers, and the rules that say which driver is to blame when one fails.
//!
//! It takes up to three rounds, each of which can cost one timeout:
//!
//! 1. One worker loads every driver through the loader, and asks everything (`list`). On a healthy
//!    machine that is all.
//! 2. If that worker fails or is slow, each driver gets workers of its own, side by side
//!    (`investigate`). After a fault in a query, a new worker goes on with the next (`driver_state`).
//! 3. The drivers that passed are loaded together, to find any that clash (`clash`).
//!
//! Healthy drivers are not started side by side. They share one LLVM, which threads would load under
//! one lock, and processes would each load again. So threads gain nothing, and processes save a sixth
//! beside NVIDIA's slow driver but cost a third elsewhere. Nor is any query left out for a command
//! that will not print it: all of them together take about a millisecond, and a selector may name any.
//!
//! A failure that only the loader shows may be that of a layer (`layers`).
//!
//! Then the platforms are put back in the loader's order (`order`), and the faults become problems
//! (`blame`). A driver is blamed only for what it did in a worker that held no other. The one
//! exception is a hang in a query, which would cost a second timeout to see again.

mod blame;
mod clash;
mod co_load;
mod driver_state;
mod hint;
mod investigate;
mod layers;
mod list;
#[cfg(feature = "nvml")]
mod nvml;
mod order;
#[cfg(feature = "doctor")]
mod probe;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use co_load::CoLoadTask;
use driver_state::{DriverState, Next};
pub(crate) use hint::{Hint, HintTask};
pub(crate) use list::ListTask;
#[cfg(feature = "nvml")]
pub(crate) use nvml::NvmlTask;
#[cfg(feature = "doctor")]
pub(crate) use probe::{Probe, list_names, probe};
pub(crate) use state::{FreeMemoryJob, refresh};

use crate::exec::{Executor, Route};
use crate::machine::{Discovery, explain_gaps};
use crate::problem::Problem;
use crate::record::{Origin, Record};
use list::Asks;
use order::Position;

/// Finds every platform and device, where `executor` runs drivers.
pub(crate) fn discover(executor: &Executor) -> Discovery {
    if !executor.is_isolated() {
        return Discovery::in_process(executor.loader.as_deref());
    }
    state::beside(executor, || in_workers(executor))
}

fn in_workers(executor: &Executor) -> Discovery {
    let mut joint = DriverState::new(Route::All);
    let mut budget = executor.discovery_budget();
    let Some(fault) = joint.run_worker(executor, Asks::Everything, &mut budget).fault else {
        return Findings::of_one(joint).into_discovery();
    };
    let has_suspects = joint.can_be_split() || joint.has_failed_in_layers();
    if has_suspects && (fault.is_drivers_doing() || fault.is_slowness()) {
        return investigate::each_driver(executor, joint, &fault).into_discovery();
    }
    if joint.record_fault(fault) == Next::GoOn {
        joint.complete(executor, &mut budget);
    }
    Findings::of_one(joint).into_discovery()
}

/// All that the workers have told.
struct Findings {
    loader: Option<String>,
    states: Vec<DriverState>,
    /// Where each platform is, in the order of their indices.
    order: Vec<Position>,
    /// What is wrong beyond the faults that each state has recorded.
    problems: Vec<Problem>,
}

impl Findings {
    /// The findings of one state that holds the whole machine.
    fn of_one(state: DriverState) -> Self {
        let loader = state.setup.as_ref().map(|setup| setup.path.clone());
        let order = (0..state.platforms.len()).map(|platform| Position { state: 0, platform });
        let problems = Vec::from_iter(state.no_loader.clone());
        Self { loader, order: order.collect(), states: vec![state], problems }
    }

    fn into_discovery(self) -> Discovery {
        let Self { loader, mut states, order, problems } = self;
        let mut record = Record { loader, ..Record::new(Origin::Host) };
        let mut found = Vec::new();
        for state in &mut states {
            let unasked = state.mark_the_rest_unasked();
            found.extend(blame::problems_of(state, unasked));
        }
        // Two files that name one library, or two rounds, may have given the same problem.
        for problem in found.into_iter().chain(problems) {
            if !record.problems.contains(&problem) {
                record.problems.push(problem);
            }
        }
        record.platforms = order::merge(&mut states, &order);
        record.problems.extend(blame::oversized_answers(&record.platforms));

        let errors: Vec<_> =
            order.iter().map(|at| states[at.state].error_of(at.platform)).collect();
        let error = states.iter().find_map(|state| state.listing.as_ref()?.error.as_deref());
        let gaps = explain_gaps(&record, &errors, error, |position, id| {
            record.platforms[position].answers.get(&id).cloned()
        });
        record.problems.extend(gaps);
        Discovery::from_record(record)
    }
}
