//! What the loader says of itself, and what it does when a program names no platform.
//!
//! These are the last two sections of clinfo's report. They cannot be made from a record, since
//! only the loader knows the answers. The calls with the `NULL` platform start the drivers, so they
//! run as a task, and a driver that discovery saw fail is kept from the loader where that is
//! possible.

use std::ffi::CStr;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::catalog::property::platform;
use crate::exec::{Executor, Listener, Step, Task, TaskContext};
use crate::install::{LoaderFile, Restriction, Variables, library_name};
use crate::machine::{Device, Discovery, Platform};
use crate::opencl::{CallError, Loader, RawHandle, objects};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::Answer;
use crate::value::Code;

/// For each version of OpenCL, a function that it added.
const ADDED: [(&str, &CStr); 6] = [
    ("1.1", c"clCreateSubBuffer"),
    ("1.2", c"clCreateImage"),
    ("2.0", c"clSVMAlloc"),
    ("2.1", c"clGetHostTimer"),
    ("2.2", c"clSetProgramSpecializationConstant"),
    ("3.0", c"clSetContextDestructorCallback"),
];

/// The result of a call, or the status code that it failed with.
pub(crate) type Reply<T> = Result<T, i32>;

/// What to ask the loader.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LoaderQuestions {
    /// Queries of `cl_loader_info`.
    pub ids: Vec<u32>,
    /// If the `NULL` platform is wanted too, the types of device to make a context for.
    pub null_platform: Option<Vec<u64>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LoaderAnswers {
    /// One for each id, or none if the loader does not describe itself.
    pub rows: Vec<Reply<String>>,
    /// The newest version of OpenCL whose functions it exports.
    pub exports: String,
    pub null_platform: Option<NullAnswers>,
}

/// The results of calls that leave the platform out.
#[derive(Serialize, Deserialize)]
pub(crate) struct NullAnswers {
    pub name: Reply<String>,
    /// The platform whose devices are listed.
    pub listed: Reply<PlatformName>,
    /// A context on the first device of that platform.
    pub context: Reply<PlatformName>,
    /// A context on a device of another platform, where that is worth trying.
    pub other_context: Option<Reply<PlatformName>>,
    /// For each type that was asked, the platform of such a context and the names of its devices.
    pub by_type: Vec<Reply<(PlatformName, Vec<String>)>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlatformName {
    pub name: String,
    pub suffix: String,
}

/// Asks the loader that listed `found`. Drivers that crash together over the `NULL` platform cost
/// those answers and add a problem, and the loader is then asked again without them.
pub(crate) fn ask(
    executor: &Executor,
    found: &Discovery,
    questions: LoaderQuestions,
    problems: &mut Vec<Problem>,
) -> LoaderAnswers {
    let variables = restriction(found, questions.null_platform.is_some()).unwrap_or_default();
    let task = LoaderTask { questions: questions.clone(), variables };
    let mut answers = None;
    let fault = executor.run(task, &mut executor.job_budget(), &mut answers).fault;
    if let Some(answers) = answers {
        return answers;
    }
    if let Some(fault) = fault {
        problems.push(fault.problem("the loader", Severity::Error));
    }
    if questions.null_platform.is_none() {
        return LoaderAnswers::default();
    }
    ask(executor, found, LoaderQuestions { null_platform: None, ..questions }, problems)
}

/// Keeps from the loader the drivers that it does not need. Where a driver has harmed its process,
/// it gets only the driver of the first platform, which is the one that serves the `NULL` platform.
fn restriction(found: &Discovery, needs_drivers: bool) -> Option<Variables> {
    let loader = Path::new(found.loader()?);
    let mut kinds = found.problems().iter().map(Problem::kind);
    let is_harmed = kinds.any(|kind| kind.is_fault() || *kind == ProblemKind::Clash);
    let mut only = None;
    if needs_drivers && let Some(first) = found.platforms().next() {
        if !is_harmed {
            return None;
        }
        only = Some(library_name(first.driver()?, Some(loader)));
    }
    Restriction::of(LoaderFile::read(loader).as_ref()).to(only.as_deref())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LoaderTask {
    questions: LoaderQuestions,
    #[serde(skip)]
    variables: Variables,
}

impl Task for LoaderTask {
    const NAME: &'static str = "loader";
    type Message = LoaderAnswers;

    fn variables(&self) -> Variables {
        self.variables.clone()
    }

    fn run(self, context: &mut TaskContext<'_, LoaderAnswers>) {
        let Ok(loader) = context.load_loader() else {
            return context.send(LoaderAnswers::default());
        };
        context.announce(Step::ListPlatforms);
        let LoaderQuestions { ids, null_platform } = self.questions;
        let null_platform =
            null_platform.and_then(|types| NullPlatform::of(loader)?.ask(&types).into());
        let rows: Option<_> = ids.into_iter().map(|id| loader.describe(id).map(text)).collect();
        let exported = ADDED.iter().take_while(|(_, function)| loader.exports(function));
        let exports = exported.last().map_or("1.0", |(version, _)| version).to_owned();
        context.send(LoaderAnswers { rows: rows.unwrap_or_default(), exports, null_platform });
    }
}

impl Listener<LoaderAnswers> for Option<LoaderAnswers> {
    fn on_message(&mut self, answers: LoaderAnswers) {
        *self = Some(answers);
    }

    fn waiting_for(&self) -> String {
        "the loader".to_owned()
    }
}

struct NullPlatform {
    loader: &'static Loader,
    /// What that loader lists.
    found: Discovery,
}

impl NullPlatform {
    /// `None` where the loader has no platform.
    fn of(loader: &'static Loader) -> Option<Self> {
        let found = Discovery::live(None, loader.platforms().with_devices(|| {}), Vec::new());
        (found.platforms().len() > 0).then_some(Self { loader, found })
    }

    fn ask(&self, device_types: &[u64]) -> NullAnswers {
        let first = self.loader.first_device_of_null_platform().map_err(number);
        let first = first.and_then(|handle| self.listed(handle));
        let default_platform = first.as_ref().ok().map(Device::platform);
        let other = self.found.devices().find(|device| Some(device.platform()) != default_platform);
        let other_context = (default_platform.is_none() || self.found.platforms().len() > 1)
            .then(|| context_on(&other.ok_or(Code::DEVICE_NOT_FOUND.number())?));
        NullAnswers {
            name: text(self.loader.ask_null_platform(platform::NAME.property().id())),
            listed: first.clone().map(|device| platform_name(device.platform())),
            context: first.and_then(|device| context_on(&device)),
            other_context,
            by_type: device_types.iter().map(|bits| self.context_of_type(*bits)).collect(),
        }
    }

    fn listed(&self, handle: RawHandle) -> Reply<Device> {
        let found = self.found.devices().find(|device| device.raw() == Some(handle));
        found.ok_or(Code::INVALID_DEVICE.number())
    }

    fn context_of_type(&self, bits: u64) -> Reply<(PlatformName, Vec<String>)> {
        let handles = bytes(self.loader.devices_in_context_of_type(bits).map_err(number)?)?;
        let handles = handles.as_chunks().0.iter().map(|it| usize::from_ne_bytes(*it) as RawHandle);
        let devices = handles.map(|handle| self.listed(handle)).collect::<Reply<Vec<_>>>()?;
        let platform = devices.first().ok_or(Code::DEVICE_NOT_FOUND.number())?.platform();
        let names = devices.iter().map(|device| device.name().unwrap_or_default());
        Ok((platform_name(platform), names.collect()))
    }
}

/// Makes a context on a device without naming its platform.
fn context_on(device: &Device) -> Reply<PlatformName> {
    let live = device.live().ok_or(Code::INVALID_DEVICE.number())?;
    objects::Context::new(live.without_platform()).map_err(number)?;
    Ok(platform_name(device.platform()))
}

fn platform_name(platform: &Platform) -> PlatformName {
    let suffix = platform.get(platform::ICD_SUFFIX_KHR);
    let suffix = suffix.unwrap_or_else(|_| format!("P{}", platform.index()));
    PlatformName { name: platform.name().unwrap_or_default(), suffix }
}

fn bytes(answer: Answer) -> Reply<Vec<u8>> {
    match answer {
        Answer::Bytes(bytes) => Ok(bytes),
        Answer::Failed(code) => Err(code.number()),
        // These have no code of their own.
        Answer::TooLarge(_) | Answer::Silent(_) => Err(Code::INVALID_OPERATION.number()),
    }
}

fn text(answer: Answer) -> Reply<String> {
    let bytes = bytes(answer)?;
    Ok(String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into())
}

fn number(error: CallError) -> i32 {
    error.code().number()
}
