//! Finds what is broken, and how to fix it.
//!
//! A [`Doctor`] follows the chain from the loader through each `.icd` file and library to each
//! device, runs a tiny kernel there, and looks for GPUs that have no device. It changes nothing:
//! a remedy is [tried](crate::Problem::tried) in a worker, and offered only if it helps there.
//! Drivers run only in workers, so `main` must call [`isolate::init`](crate::isolate::init)
//! first, or the options must name a [worker](Options::worker).
//!
//! ```standalone_crate
//! use clscout::doctor::Doctor;
//!
//! fn main() {
//!     clscout::isolate::init();
//!
//!     let report = Doctor::new(clscout::Options::new()).examine();
//!     eprintln!("{}", clscout::text::escape(&report.verdict().summary));
//!     for problem in report.problems() {
//!         eprintln!("{}: {problem}", problem.severity());
//!         if let Some(fix) = problem.fix() {
//!             eprintln!("    {fix}");
//!         }
//!     }
//! }
//! ```

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use crate::collect::facts::Facts;
use crate::diagnosis;
pub use crate::diagnosis::{
    DriverVersion, Finding, Health, Link, LinkKind, Report, Verdict, Versions,
};
use crate::discover::discover;
use crate::exec::Executor;
use crate::machine::{Device, Discovery, Selector};
use crate::options::Options;
use crate::problem::{Problem, ProblemKind, Severity};
#[cfg(feature = "snapshot-files")]
use crate::snapshot::Snapshot;
use crate::system::Root;

const NOT_ISOLATED: &str = "doctor runs drivers only in workers: call clscout::isolate::init() \
                            first, or name a worker with Options::worker";

/// Examines this machine's OpenCL; see the [module](self).
///
/// On Windows it follows the registry and the display adapters. The checks of permissions and
/// packages are for Linux, and find nothing elsewhere.
#[derive(Clone, Debug)]
pub struct Doctor {
    options: Options,
    root: Root,
    devices: Selector,
}

impl Doctor {
    /// A doctor that uses the loader, the worker and the timeout of `options`.
    pub fn new(options: Options) -> Self {
        Self { options, root: Root::from_env(), devices: Selector::any() }
    }

    /// Looks under `folder` in place of `/` for the hardware, the device nodes, the distribution,
    /// and the loaders and drivers that are not in use. The variable `CLSCOUT_ROOT` does the same.
    ///
    /// The loader in use still reads its own vendors folder, or that of `OCL_ICD_VENDORS`.
    #[must_use]
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.root = Root(folder.into());
        self
    }

    /// Runs the kernel only on the devices that match.
    #[must_use]
    pub fn devices(mut self, selector: Selector) -> Self {
        self.devices = selector;
        self
    }

    /// Follows the whole chain, and tries remedies for what is wrong. Drivers that hang cost it one
    /// timeout and 13 seconds at most, and never more than three timeouts and a second.
    ///
    /// With no worker it loads nothing, and reports one problem: `no-worker`. Only
    /// [`Options::no_isolation`] makes it run drivers in this process, where no remedy is tried.
    pub fn examine(&self) -> Report {
        let (start, mut executor) = (Instant::now(), self.executor());
        let found = if executor.is_isolated() || self.options.declines_isolation() {
            discover(&executor)
        } else {
            Discovery::failed(Problem::new(ProblemKind::NoWorker, Severity::Error, NOT_ISOLATED))
        };
        // Drivers that are only slow to start will be as slow in each trial, and need the time.
        if start.elapsed() > executor.timeouts.joint_start && !has(&found, ProblemKind::Hang) {
            executor = self.executor();
        }
        let mut facts = Facts::read(found, &self.root, &executor);
        if facts.has_devices() || !has(&facts.found, ProblemKind::NoWorker) {
            let devices = self.devices.filter(&facts.found);
            self.investigate(&mut facts, &executor, &devices);
        }
        diagnosis::report(facts, &self.devices)
    }

    /// Diagnoses a machine that was read from a file. It runs nothing, and reads nothing else.
    ///
    /// A bug report gives the diagnosis that its machine got. Of a plain snapshot or a clinfo
    /// report, an `incomplete-report` problem says what cannot be known. No fix is taken from the
    /// file, and none that is made from it changes a file that is not OpenCL's.
    pub fn review(&self, machine: &Discovery) -> Report {
        let mut facts = Facts::of_recorded(machine);
        let chosen: HashSet<_> = self.devices.filter(machine).iter().map(Device::index).collect();
        facts.trials.retain(|trial| chosen.contains(&trial.device));
        diagnosis::report(facts, &self.devices)
    }

    /// Why `found`, a discovery of this machine, lacks devices: the errors, likeliest cause first.
    ///
    /// It opens no device, and starts no driver again once one has hung. With no worker it reads
    /// files only.
    pub fn explain(&self, found: &Discovery) -> Vec<Problem> {
        diagnosis::causes(&self.facts_without_trials(found))
    }

    /// Why `machine`, live or from a file, may lack a device that a program could use: the errors
    /// and warnings, and the notes on a GPU's driver or on what a file cannot tell.
    ///
    /// It costs what [`explain`](Self::explain) does, or for a file what [`review`](Self::review)
    /// does. So no fix is taken from a file.
    pub fn advise(&self, machine: &Discovery) -> Vec<Problem> {
        diagnosis::advice(&match machine.source() {
            Some(_) => Facts::of_recorded(machine),
            None => self.facts_without_trials(machine),
        })
    }

    fn facts_without_trials(&self, found: &Discovery) -> Facts {
        let executor = self.executor();
        let mut facts = Facts::read(found.clone(), &self.root, &executor);
        let is_in_vain = has(found, ProblemKind::Hang) || has(found, ProblemKind::NoWorker);
        if executor.is_isolated() && !is_in_vain {
            self.investigate(&mut facts, &executor, &[]);
        }
        facts
    }

    /// Adds what the drivers do, and how the remedies fare that the checks ask for.
    fn investigate(&self, facts: &mut Facts, executor: &Executor, devices: &[Device]) {
        facts.ask_drivers(executor, devices, &self.root);
        if executor.is_isolated() {
            // A remedy that fails may bring up the next. The attempts are limited in number.
            while facts.make_attempts(executor, diagnosis::wanted(facts)) {}
        }
    }

    fn executor(&self) -> Executor {
        let executor = self.options.executor().for_whole_command();
        let timeouts = executor.timeouts.for_health_check();
        Executor { timeouts, starts_twice: true, skips_unloading: false, ..executor }
    }
}

#[cfg(feature = "snapshot-files")]
impl Report {
    /// One file for a bug report: a redacted snapshot that also holds the system's facts and the
    /// trials, and has the diagnosis as its problems. [`Doctor::review`] reads it.
    pub fn to_snapshot(&self) -> Snapshot {
        let mut record = self.discovery().record().into_owned();
        record.examination = self.facts.to_json().or(record.examination);
        let machine = Discovery::from_record(record);
        Snapshot::new(&machine).with_problems(self.problems().to_vec()).redacted()
    }
}

fn has(found: &Discovery, kind: ProblemKind) -> bool {
    found.problems().iter().any(|problem| *problem.kind() == kind)
}
