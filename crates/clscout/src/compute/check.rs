//! A trial build and its report, as data. `Check::run` hands the build to an executor.

use serde::{Deserialize, Serialize};

use super::source::{Source, Text, TranslationUnit};
use super::{Compute, Program, options};
use crate::machine::{Device, Error, Result};
use crate::problem::Problem;
use crate::value::Code;

/// A trial build, as `clscout build` makes it. It passes if the program builds and has a kernel.
///
/// Where the [`Options`](crate::Options) isolate drivers, a compiler that crashes or hangs fails that device only.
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
pub struct Check(pub(crate) CheckInput);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CheckInput {
    sources: Vec<Text>,
    options: String,
    required: Vec<String>,
}

/// How a [`Check`] went on one device. Pass its texts through [`text`](crate::text) to print them.
#[derive(Clone, Debug)]
pub struct Report {
    device: Device,
    outcome: CheckOutcome,
    problem: Option<Problem>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CheckOutcome {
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
        TranslationUnit::join(&sources, options)?;
        options::for_driver(options)?;
        let sources = sources.into_iter().map(|source| source.0).collect();
        Ok(Self(CheckInput { sources, options: options.to_owned(), required: Vec::new() }))
    }

    /// Fails the check unless a kernel of this name can be loaded.
    #[must_use]
    pub fn require(mut self, kernel: impl Into<String>) -> Self {
        self.0.required.push(kernel.into());
        self
    }
}

impl Report {
    /// `result` is the outcome, or how the driver failed before it gave one.
    pub(crate) fn new(device: Device, result: Result<CheckOutcome, Problem>) -> Self {
        match result {
            Ok(outcome) => Self { device, outcome, problem: None },
            Err(problem) => {
                let failure = Some(problem.message().to_owned());
                Self {
                    device,
                    outcome: CheckOutcome { failure, ..CheckOutcome::default() },
                    problem: Some(problem),
                }
            }
        }
    }

    /// The device that it was built on.
    pub fn device(&self) -> &Device {
        &self.device
    }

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

/// The device as it serialises, with `ok`, `kernels`, `error`, `code` and `log` added.
impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            device: &'a Device,
            ok: bool,
            kernels: &'a [String],
            error: Option<&'a str>,
            code: Option<i32>,
            log: &'a str,
        }
        let CheckOutcome { kernels, log, failure, code } = &self.outcome;
        let (device, error) = (&self.device, failure.as_deref());
        Json { device, ok: error.is_none(), kernels, error, code: *code, log }.serialize(serializer)
    }
}

impl CheckInput {
    pub(crate) fn build(&self, compute: &Compute) -> Result<Program> {
        compute
            .program_from(self.sources.iter().cloned().map(Source))
            .options(&self.options)
            .build()
    }

    /// The outcome of the check, from what [`build`](Self::build) gave.
    pub(crate) fn judge(&self, built: Result<Program>) -> CheckOutcome {
        built
            .and_then(|program| inspect(&program, &self.required))
            .unwrap_or_else(CheckOutcome::failed)
    }
}

impl CheckOutcome {
    fn failed(mut error: Error) -> Self {
        let log = match &mut error {
            Error::Build { log, .. } => std::mem::take(log),
            _ => String::new(),
        };
        let (failure, code) = (Some(error.to_string()), error.code().map(Code::number));
        Self { kernels: Vec::new(), log, failure, code }
    }
}

fn inspect(program: &Program, required: &[String]) -> Result<CheckOutcome> {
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
    Ok(CheckOutcome { kernels, log: program.log().to_owned(), failure, code })
}
