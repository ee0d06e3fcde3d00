//! Finds what is broken, and how to mend it.
//!
//! A [`Doctor`] follows the chain from the loader through each `.icd` file and library to each
//! device, runs a tiny kernel there, and looks for GPUs that have no device. It changes nothing.
//! Drivers run only in workers, so `main` must call [`isolate::init`] first.
//!
//! ```standalone_crate
//! use clscout::doctor::Doctor;
//!
//! fn main() {
//!     clscout::isolate::init();
//!
//!     let report = Doctor::new(clscout::Options::new()).examine();
//!     for problem in report.problems() {
//!         eprintln!("{}: {problem}", problem.severity());
//!         if let Some(fix) = problem.fix() {
//!             eprintln!("    {fix}");
//!         }
//!     }
//! }
//! ```

mod chain;
mod checks;
mod facts;
mod known;
mod packages;
mod report;
mod trial;

use std::env;
use std::path::PathBuf;

use facts::{Facts, Root, Workers};
pub use report::{Link, LinkKind, Report};
pub(crate) use trial::TrialJob;

use crate::discover::Options;
use crate::isolate;
use crate::machine::Discovery;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Origin, Record};
use crate::select::Selector;

/// The variable that stands in for [`Doctor::root`].
const ROOT: &str = "CLSCOUT_ROOT";

/// Examines this machine's OpenCL; see the [module](self).
///
/// The checks of hardware, permissions and packages are for Linux, and find nothing elsewhere.
#[derive(Clone, Debug)]
pub struct Doctor {
    options: Options,
    root: Root,
    devices: Selector,
}

impl Doctor {
    /// A doctor that uses the loader and the timeout of `options`.
    pub fn new(options: Options) -> Self {
        let root = env::var_os(ROOT).filter(|root| !root.is_empty()).unwrap_or_else(|| "/".into());
        Self { options, root: Root(root.into()), devices: Selector::any() }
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

    /// Follows the whole chain. With drivers that hang, it ends within three timeouts and a second.
    ///
    /// Without [`isolate::init`] it loads nothing, and reports one problem: `no-worker`.
    pub fn examine(&self) -> Report {
        if !isolate::is_on() {
            let message =
                "doctor runs drivers only in workers: call clscout::isolate::init() first";
            let problems = vec![Problem::new(ProblemKind::NoWorker, Severity::Error, message)];
            let record = Record { problems: problems.clone(), ..Record::new(Origin::Host) };
            return Report { chain: Vec::new(), problems, found: Discovery::from_record(record) };
        }
        let workers = Workers::new(&self.options);
        let mut facts = Facts::read(self.options.discover(), &self.root);
        let devices = self.devices.filter(&facts.found);
        workers.complete(&mut facts, devices);
        let problems = checks::run(&facts);
        Report { chain: chain::of(&facts, &problems), problems, found: facts.found }
    }

    /// Why `found`, a discovery of this machine, lacks devices: the errors, likeliest cause first.
    ///
    /// It opens no device, and starts no driver again once one has hung. Without
    /// [`isolate::init`] it reads files only.
    pub fn explain(&self, found: &Discovery) -> Vec<Problem> {
        let mut facts = Facts::read(found.clone(), &self.root);
        let hung = found.problems().iter().any(|problem| *problem.kind() == ProblemKind::Hang);
        if isolate::is_on() && !hung {
            Workers::new(&self.options).complete(&mut facts, Vec::new());
        }
        let mut causes = checks::run(&facts);
        causes.retain(|problem| {
            problem.severity() == Severity::Error || found.problems().contains(problem)
        });
        // Programs that read these look for discovery's own verdict, whatever its cause.
        for verdict in found.problems().iter().filter(|problem| checks::is_verdict(problem)) {
            if causes.iter().all(|cause| cause.kind() != verdict.kind()) {
                causes.push(Problem { fix: None, ..verdict.clone() });
            }
        }
        causes
    }
}
