//! Asks the drivers themselves: each in a worker process, side by side, against one deadline.

use std::thread;
use std::time::{Duration, Instant};

use super::{Facts, Registered, Spare};
use crate::discover::Options;
use crate::doctor::trial::{Failure, TrialJob};
use crate::install::{Linker, Registration};
use crate::isolate::Probe;
use crate::job::side_by_side;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

/// The most workers that run at once.
const AT_ONCE: usize = 16;
/// A command ends within three timeouts and a second. The rest of that second is for the report.
const GRACE: Duration = Duration::from_millis(500);

/// How a device did with the tiny kernel.
#[derive(Clone, Debug)]
pub(crate) enum Trial {
    Passed,
    Failed(Failure),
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

pub(crate) struct Workers<'a> {
    options: &'a Options,
    start: Instant,
}

impl<'a> Workers<'a> {
    /// Starts the clock.
    pub(crate) fn new(options: &'a Options) -> Self {
        Self { options, start: Instant::now() }
    }

    /// Probes every driver that may have something to say, and tries the kernel on `devices`.
    pub(crate) fn complete(&self, facts: &mut Facts, devices: Vec<Device>) {
        let registered = facts.drivers.iter().map(|driver| registered_probe(driver, facts));
        let wanted: Vec<_> = registered.chain(facts.spares.iter().map(spare_probe)).collect();
        let (mut probes, mut trials) = (Vec::new(), Vec::new());
        let probe_all =
            || side_by_side(wanted.iter(), AT_ONCE, |wanted| self.probe(wanted.as_ref()?));
        thread::scope(|scope| {
            let probing = thread::Builder::new().spawn_scoped(scope, probe_all);
            trials = side_by_side(devices.iter(), AT_ONCE, |device| self.trial(device));
            probes = probing.ok().and_then(|it| it.join().ok()).unwrap_or_else(probe_all);
        });
        let mut probes = probes.into_iter();
        facts.drivers.iter_mut().for_each(|driver| driver.add_probe(probes.next().flatten()));
        facts.spares.iter_mut().for_each(|spare| spare.probe = probes.next().flatten());
        facts.trials = devices.into_iter().zip(trials).collect();
    }

    fn probe(&self, registration: &Registration) -> Option<Probe> {
        tracing::debug!(library = ?registration.library, "probing a driver alone");
        let (options, _) = self.in_time()?;
        Some(options.probe(&registration.driver()))
    }

    fn trial(&self, device: &Device) -> Trial {
        tracing::debug!(%device, "trying a kernel");
        let Some((options, hurried)) = self.in_time() else { return Trial::OutOfTime };
        match options.run_job(device, TrialJob, &mut |()| ()) {
            Ok(Ok(())) => Trial::Passed,
            Ok(Err(failure)) => Trial::Failed(failure),
            Err(problem) if hurried && *problem.kind() == ProblemKind::Hang => Trial::OutOfTime,
            Err(problem) => Trial::Died(problem),
        }
    }

    /// Settings that keep the deadline, and whether they allow less than the user's timeout.
    fn in_time(&self) -> Option<(Options, bool)> {
        let timeout = self.options.silence_limit();
        let all = timeout.saturating_mul(3).saturating_add(GRACE);
        let left = all.checked_sub(self.start.elapsed())?;
        Some((self.options.clone().timeout(timeout.min(left)), left < timeout))
    }
}

/// A probe would add nothing where the file is at fault, or discovery has seen the driver die.
fn registered_probe(driver: &Registered, facts: &Facts) -> Option<Registration> {
    let is_tried = driver.is_read_as_meant() && facts.stand_in(driver).is_none();
    let library = driver.library.as_ref().filter(|_| is_tried)?;
    let linker_may_know = library.is_missing() && !Linker::is_path(&library.name);
    let name = driver.name();
    let blamed = facts.found.problems().iter().any(|problem| {
        use ProblemKind::{Crash, Exit, Hang};
        matches!(problem.kind(), Crash | Exit | Hang) && problem.driver() == Some(&name)
    });
    driver.entry.registration().filter(|_| (library.fault.is_none() || linker_may_know) && !blamed)
}

fn spare_probe(spare: &Spare) -> Option<Registration> {
    (!spare.is_switched_off())
        .then(|| Registration { icd: None, library: spare.library.name.clone() })
}
