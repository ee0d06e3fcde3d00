//! Asks NVML in a worker.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exec::{Executor, Listener, Step, Task, TaskContext};
use crate::install::Linker;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::system::Reading;
use crate::system::nvml::{self, NvmlCard};
use crate::value::PciAddress;

const WHO: &str = "NVIDIA's management library (NVML)";

/// Adds the state of NVIDIA's cards. No worker starts where NVML is not installed, or every card
/// is asleep.
pub(super) fn add_to(
    reading: Reading,
    executor: &Executor,
    is_awaited: &AtomicBool,
) -> (Reading, Option<Problem>) {
    let only = reading.nvidia_cards_awake();
    if only.as_ref().is_some_and(Vec::is_empty)
        || Linker::new().find(nvml::library().as_os_str()).is_none()
    {
        return (reading, None);
    }
    let mut listener = NvmlListener { reading, error: None, is_awaited };
    let mut budget = executor.discovery_budget().without_unloading();
    let outcome = executor.run(NvmlTask { only }, &mut budget, &mut listener);

    let NvmlListener { reading, error, .. } = listener;
    let problem = match (outcome.fault, error) {
        (Some(fault), _) => {
            Some(fault.problem_of_kind(ProblemKind::NoState, WHO, Severity::Warning))
        }
        // The library is often installed where there is no card, and then has nothing to tell.
        (_, Some(error)) if reading.has_card_for_nvml() => {
            let message = format!("{WHO} gives no state of the cards: {error}");
            Some(Problem::new(ProblemKind::NoState, Severity::Note, message))
        }
        _ => None,
    };
    (reading, problem)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct NvmlTask {
    /// The cards to ask about, where that is not all.
    only: Option<Vec<PciAddress>>,
}

impl Task for NvmlTask {
    const NAME: &'static str = "nvml";
    /// A card, or why there is none.
    type Message = Result<NvmlCard, String>;

    fn run(self, context: &mut TaskContext<'_, Self::Message>) {
        context.announce(Step::ReadState);
        if let Err(error) = nvml::ask(self.only.as_deref(), |card| context.send(Ok(card))) {
            context.send(Err(error));
        }
    }
}

struct NvmlListener<'a> {
    reading: Reading,
    error: Option<String>,
    is_awaited: &'a AtomicBool,
}

impl Listener<Result<NvmlCard, String>> for NvmlListener<'_> {
    fn on_message(&mut self, message: Result<NvmlCard, String>) {
        match message {
            Ok(card) => self.reading.add(card),
            Err(error) => self.error = Some(error),
        }
    }

    fn waiting_for(&self) -> String {
        WHO.to_owned()
    }

    /// NVML may start as slowly as NVIDIA's OpenCL driver does. But once the devices are known, a
    /// command that may not even need their state should not wait a whole timeout for it.
    fn timeout(&self, usual: Duration) -> Duration {
        if self.is_awaited.load(Ordering::Relaxed) {
            (usual / 6).max(usual.min(Duration::from_secs(1)))
        } else {
            usual
        }
    }
}
