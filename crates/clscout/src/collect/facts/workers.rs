//! Asks the drivers themselves: each in a worker process, side by side, against one deadline.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Facts, Holders, RegisteredDriver, SkippedDriver, UnregisteredDriver};
use crate::collect::trial::{TrialFailure, TrialJob, TrialProgress};
use crate::discover::probe;
use crate::exec::{Batch, Executor, JobResult, Solo};
use crate::install::{Linker, Registration, as_text};
use crate::machine::Device;
use crate::problem::stored::Incident;
use crate::problem::{ProblemKind, Severity};
use crate::sys::pool::Pool;
use crate::system::Root;
use crate::value::DeviceIndex;

/// The most drivers that are probed at once.
const PROBES_AT_ONCE: usize = 16;

/// How a device did with the tiny kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    #[serde(with = "as_text")]
    pub device: DeviceIndex,
    pub result: TrialResult,
    /// Who held its card, if it failed.
    pub holders: Holders,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TrialResult {
    Passed {
        build_time: Duration,
    },
    Failed(TrialFailure),
    /// The driver crashed, exited, hung or was too slow, or no worker started.
    Died {
        incident: Incident,
        in_compiler: bool,
    },
    /// Drivers that are slow or hang have used up the time.
    OutOfTime,
}

impl TrialResult {
    pub(super) fn of(result: JobResult<TrialJob>) -> Self {
        match (result.output, result.last_progress) {
            (Ok(Ok(build_time)), _) => Self::Passed { build_time },
            (Ok(Err(failure)), _) => Self::Failed(failure),
            (Err(problem), _) if *problem.kind() == ProblemKind::IncompleteReport => {
                Self::OutOfTime
            }
            (Err(problem), progress) => Self::Died {
                incident: problem.into(),
                in_compiler: progress == Some(TrialProgress::Opened),
            },
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        matches!(self, Self::Passed { .. })
    }

    /// Whether the device or its driver is shown not to work. Not so where the trial was cut short.
    pub(crate) fn has_failed(&self, device: &Device) -> bool {
        match self {
            Self::Failed(failure) => failure.severity(device) == Severity::Error,
            Self::Died { incident, .. } => {
                !matches!(incident.problem().kind(), ProblemKind::Slow | ProblemKind::NoWorker)
            }
            Self::Passed { .. } | Self::OutOfTime => false,
        }
    }
}

impl Facts {
    /// Probes every driver that may have something to say, and meanwhile tries the kernel on `devices`.
    pub(crate) fn ask_drivers(&mut self, executor: &Executor, devices: &[Device], root: &Root) {
        let registered = self.drivers.iter().map(|driver| self.probe_of(driver));
        // Someone may have switched one off because it crashes, so only a worker starts it.
        let skipped = self.skipped.iter().map(|SkippedDriver { library, .. }| {
            let registration = Registration { icd: None, library: library.name.clone() };
            (library.fault.is_none() && executor.is_isolated()).then_some(registration)
        });
        let unregistered = self.unregistered.iter().map(probe_of);
        let wanted: Vec<_> = registered.chain(unregistered).chain(skipped).collect();
        let is_wanted: Vec<_> = wanted.iter().map(Option::is_some).collect();
        let (count, for_probes) = (wanted.len(), executor.clone());
        let threads = if executor.is_isolated() { count.min(PROBES_AT_ONCE) } else { 0 };
        let probes =
            Pool::new(wanted.into_iter(), threads, count, move |wanted: Option<Registration>| {
                let wanted = wanted?;
                tracing::debug!(library = ?wanted.library, "probing a driver alone");
                let solo = Solo { driver: wanted.driver(), library: wanted.library };
                probe(&for_probes, solo, for_probes.job_budget())
            });

        tracing::debug!(devices = devices.len(), "trying a kernel");
        let results = Batch::new(executor.clone()).run_all(TrialJob, devices);
        let results: Vec<_> = results.map(|it| (it.device.clone(), TrialResult::of(it))).collect();

        let mut probes = probes.collect::<Vec<_>>().into_iter();
        for (driver, is_wanted) in self.drivers.iter_mut().zip(is_wanted) {
            driver.add_probe(probes.next().flatten());
            driver.lacks_probe = is_wanted && driver.probe.is_none();
        }
        for driver in &mut self.unregistered {
            driver.probe = probes.next().flatten();
        }
        for driver in &mut self.skipped {
            driver.probe = probes.next().flatten();
        }
        // Our own workers have let go of the cards by now.
        for (device, result) in results {
            let holders = result.has_failed(&device).then(|| Holders::of(&device, root, executor));
            let holders = holders.unwrap_or_default();
            self.trials.push(Trial { device: device.index(), result, holders });
        }
    }

    /// A probe would add nothing where the file is at fault, or discovery has seen the driver die.
    fn probe_of(&self, driver: &RegisteredDriver) -> Option<Registration> {
        let library = driver.library.as_ref()?;
        let is_tried_by_loader =
            driver.is_read_as_meant() && self.loaded_duplicate(driver).is_none();
        let linker_may_know = library.is_missing() && !Linker::is_path(&library.name);
        let may_load = library.fault.is_none() || linker_may_know;
        let has_died = self.problems_of(driver).any(|problem| problem.kind().is_fault());
        driver.entry.registration().filter(|_| is_tried_by_loader && may_load && !has_died)
    }
}

fn probe_of(driver: &UnregisteredDriver) -> Option<Registration> {
    let registration = Registration { icd: None, library: driver.library.name.clone() };
    (!driver.is_switched_off()).then_some(registration)
}
