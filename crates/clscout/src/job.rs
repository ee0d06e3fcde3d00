//! Work on one device that can be handed to a worker process.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::{iter, panic, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

/// One hang may be the fault of a card. Two are taken for the fault of its driver.
const MAX_HANGS: usize = 2;

/// Work that opens a device, and so may meet a crash or a hang.
pub(crate) trait Job: Serialize + DeserializeOwned {
    /// What the worker knows the job by.
    const NAME: &'static str;
    /// A sign of life. Each one restarts the timeout.
    type Progress: Serialize + DeserializeOwned;
    type Output: Serialize + DeserializeOwned;

    /// Does the work, on a device that is live in this process.
    fn run(self, device: &Device, progress: &mut dyn FnMut(Self::Progress)) -> Self::Output;
}

/// How often each platform has hung in one round of jobs, so that a rig of many cards does not
/// cost a timeout for each.
#[derive(Default)]
pub(crate) struct Hangs(Mutex<HashMap<usize, usize>>);

impl Hangs {
    /// Does `work` on `device`, unless its driver has hung too often.
    pub(crate) fn guard<T>(
        &self,
        device: &Device,
        work: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let counts = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let platform = device.platform();
        let count = counts().get(&platform.index()).copied().unwrap_or(0);
        if count >= MAX_HANGS {
            let message = format!(
                "device {device} was not tried: its driver has hung on {count} other devices"
            );
            let problem = Problem::new(ProblemKind::Hang, Severity::Error, message);
            return Err(problem.blaming(platform.driver()));
        }
        work().inspect_err(|problem| {
            if problem.kind == ProblemKind::Hang {
                *counts().entry(platform.index()).or_default() += 1;
            }
        })
    }
}

/// Maps `work` over `items`, in their order, on up to `at_once` threads. This thread is one of them,
/// so all is done even where no other can start.
pub(crate) fn side_by_side<I: ExactSizeIterator + Send, R: Send>(
    items: I,
    at_once: usize,
    work: impl Fn(I::Item) -> R + Sync,
) -> Vec<R> {
    let threads = items.len().min(at_once);
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().ok()?.next();
    let drain = || iter::from_fn(next).map(|(at, item)| (at, work(item))).collect::<Vec<_>>();
    let mut results = thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = drain();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_unstable_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn work_overlaps_and_its_results_keep_their_order() {
        let all_three = Barrier::new(3);
        let double = |number| {
            all_three.wait();
            number * 2
        };
        assert_eq!(side_by_side(0..6, 3, double), [0, 2, 4, 6, 8, 10]);
    }
}
