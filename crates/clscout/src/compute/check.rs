//! Whether a program builds on a device, found out where a compiler can do no harm.

use serde::{Deserialize, Serialize};

use super::source::{Source, Text, Unit};
use super::{Program, options};
use crate::discover::Options;
use crate::error::{Code, Error, Result};
use crate::job::{Hangs, Job, side_by_side};
use crate::machine::Device;
use crate::problem::Problem;

/// How many compilers run side by side. Each may take hundreds of megabytes.
const AT_ONCE: usize = 8;

/// A trial build, as `clscout build` makes it. It passes if the program builds and has a kernel.
///
/// Where the [`Options`] isolate drivers, a compiler that crashes or hangs fails that device only.
///
/// ```
/// use clscout::compute::{Check, Source};
///
/// let source = Source::named("idle.cl", "kernel void idle() {}");
/// let check = Check::new([source], "-Werror")?.require("idle");
/// let options = clscout::Options::new();
/// let report = check.run(&options, &options.discover().select("any")?);
/// assert_eq!((report.failure(), report.kernels()), (None, &["idle".to_owned()][..]));
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check(BuildJob);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BuildJob {
    sources: Vec<Text>,
    options: String,
    required: Vec<String>,
}

/// How a [`Check`] went on one device. Pass its texts through [`text`](crate::text) to print them.
#[derive(Clone, Debug)]
pub struct Report {
    outcome: Outcome,
    problem: Option<Problem>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    kernels: Vec<String>,
    log: String,
    failure: Option<String>,
    code: Option<i32>,
}

impl Check {
    /// A check of these sources as one program, with these options for the compiler.
    ///
    /// # Errors
    ///
    /// If no compiler could be given them: there is no source, a text holds a NUL, or an option
    /// lacks its value.
    pub fn new(sources: impl IntoIterator<Item: Into<Source>>, options: &str) -> Result<Self> {
        let sources: Vec<Source> = sources.into_iter().map(Into::into).collect();
        Unit::join(&sources, options)?;
        options::for_driver(options)?;
        let sources = sources.into_iter().map(|source| source.0).collect();
        Ok(Self(BuildJob { sources, options: options.to_owned(), required: Vec::new() }))
    }

    /// Fails the check unless a kernel of this name can be loaded.
    #[must_use]
    pub fn require(mut self, kernel: impl Into<String>) -> Self {
        self.0.required.push(kernel.into());
        self
    }

    /// Builds on `device`, which `options` found.
    pub fn run(&self, options: &Options, device: &Device) -> Report {
        self.run_unless_hung(options, device, &Hangs::default())
    }

    /// Builds on `devices`, several at a time, and gives their reports in the same order.
    ///
    /// Once a driver has hung on two devices, those that are still to come fail with no wait.
    pub fn run_all(&self, options: &Options, devices: &[Device]) -> impl Iterator<Item = Report> {
        let hangs = Hangs::default();
        devices.chunks(AT_ONCE).flat_map(move |devices| {
            let run = |device| self.run_unless_hung(options, device, &hangs);
            side_by_side(devices.iter(), AT_ONCE, run)
        })
    }

    fn run_unless_hung(&self, options: &Options, device: &Device, hangs: &Hangs) -> Report {
        match hangs.guard(device, || options.run_job(device, self.0.clone(), &mut |()| {})) {
            Ok(outcome) => Report { outcome, problem: None },
            Err(problem) => {
                let failure = Some(problem.message().to_owned());
                Report {
                    outcome: Outcome { failure, ..Outcome::default() },
                    problem: Some(problem),
                }
            }
        }
    }
}

impl Report {
    /// Why the check failed, or `None` if it passed.
    pub fn failure(&self) -> Option<&str> {
        self.outcome.failure.as_deref()
    }

    /// The OpenCL error code behind the failure, if there is one.
    pub fn code(&self) -> Option<Code> {
        self.outcome.code.map(Code::new)
    }

    /// The names of the program's kernels, sorted. Empty if it did not build.
    pub fn kernels(&self) -> &[String] {
        &self.outcome.kernels
    }

    /// What the compiler said, also of a good build.
    pub fn log(&self) -> &str {
        &self.outcome.log
    }

    /// The driver's crash, exit or hang, where that is the failure.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }
}

impl Job for BuildJob {
    const NAME: &'static str = "build";
    type Progress = ();
    type Output = Outcome;

    fn run(self, device: &Device, _: &mut dyn FnMut(())) -> Outcome {
        let Self { sources, options, required } = self;
        let build = || {
            let compute = device.open()?;
            compute.program_from(sources.into_iter().map(Source)).options(options).build()
        };
        build().and_then(|program| inspect(&program, &required)).unwrap_or_else(|mut error| {
            let log = match &mut error {
                Error::Build { log, .. } => std::mem::take(log),
                _ => String::new(),
            };
            let (failure, code) = (Some(error.to_string()), error.code().map(Code::number));
            Outcome { kernels: Vec::new(), log, failure, code }
        })
    }
}

fn inspect(program: &Program, required: &[String]) -> Result<Outcome> {
    let kernels = program.kernel_names()?;
    let missing: Vec<_> = required.iter().filter(|name| !kernels.contains(name)).cloned().collect();
    let error = if kernels.is_empty() {
        Some(Error::invalid("the program builds, but has no kernel"))
    } else if missing.is_empty() {
        required.iter().find_map(|name| program.kernel(name).err())
    } else {
        Some(Error::UnknownKernel { name: missing.join("` or `"), kernels: kernels.clone() })
    };
    let code = error.as_ref().and_then(Error::code).map(Code::number);
    let failure = error.as_ref().map(Error::to_string);
    Ok(Outcome { kernels, log: program.log().to_owned(), failure, code })
}
