//! Asks the drivers themselves: each in a worker process, side by side, against one deadline.

use super::{Facts, RegisteredDriver, UnregisteredDriver};
use crate::collect::trial::{TrialFailure, TrialJob};
use crate::discover::probe;
use crate::exec::{Batch, Executor, Solo};
use crate::install::{Linker, Registration};
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::sys::pool::Pool;

/// The most drivers that are probed at once.
const PROBES_AT_ONCE: usize = 16;

/// How a device did with the tiny kernel.
#[derive(Clone, Debug)]
pub(crate) enum Trial {
    Passed,
    Failed(TrialFailure),
    /// The driver crashed, exited or hung.
    Died(Problem),
    /// Drivers that hang have used up the time.
    OutOfTime,
}

impl Trial {
    pub(crate) fn severity(&self, device: &Device) -> Option<Severity> {
        match self {
            Self::Passed => None,
            Self::Failed(failure) => Some(failure.severity(device)),
            Self::Died(problem) => Some(problem.severity()),
            Self::OutOfTime => Some(Severity::Note),
        }
    }
}

impl Facts {
    /// Probes every driver that may have something to say, and meanwhile tries the kernel on `devices`.
    pub(crate) fn ask_drivers(&mut self, executor: &Executor, devices: &[Device]) {
        let registered = self.drivers.iter().map(|driver| self.probe_of(driver));
        let wanted: Vec<_> = registered.chain(self.unregistered.iter().map(probe_of)).collect();
        let (count, for_probes) = (wanted.len(), executor.clone());
        let threads = if executor.is_isolated() { count.min(PROBES_AT_ONCE) } else { 0 };
        let probes =
            Pool::new(wanted.into_iter(), threads, count, move |wanted: Option<Registration>| {
                let wanted = wanted?;
                tracing::debug!(library = ?wanted.library, "probing a driver alone");
                let solo = Solo { driver: wanted.driver(), library: wanted.library };
                probe(&for_probes, solo, for_probes.discovery_budget())
            });

        tracing::debug!(devices = devices.len(), "trying a kernel");
        for result in Batch::new(executor.clone()).run_all(TrialJob, devices) {
            let trial = match result.output {
                Ok(Ok(())) => Trial::Passed,
                Ok(Err(failure)) => Trial::Failed(failure),
                Err(problem) if *problem.kind() == ProblemKind::IncompleteReport => {
                    Trial::OutOfTime
                }
                Err(problem) => Trial::Died(problem),
            };
            self.trials.push((result.device, trial));
        }

        let mut probes = probes.collect::<Vec<_>>().into_iter();
        for driver in &mut self.drivers {
            driver.add_probe(probes.next().flatten());
        }
        for driver in &mut self.unregistered {
            driver.probe = probes.next().flatten();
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
