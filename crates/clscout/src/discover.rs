//! Finds the platforms and devices of this machine.

use std::path::PathBuf;

use crate::catalog::{Object, property};
use crate::error::Query;
use crate::machine::Discovery;
use crate::opencl::{Live, LivePlatform, loader};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Answer, DeviceRecord, Origin, PlatformRecord, Record};
use crate::value::Layout;

/// Finds every platform and device, through the system's OpenCL loader.
///
/// It never fails. With no loader, no driver or a driver that returns errors, the result lists
/// what works, and its [`problems`](Discovery::problems) say what does not.
///
/// The drivers run in this process, and one that crashes takes it along, unless `main` has called
/// `clscout::isolate::init` (feature `isolate`).
///
/// ```
/// let found = clscout::discover();
/// for device in found.devices() {
///     println!("{device}");
/// }
/// for problem in found.problems() {
///     eprintln!("{problem}");
/// }
/// ```
#[doc(alias("clGetPlatformIDs", "clGetDeviceIDs"))]
pub fn discover() -> Discovery {
    Options::new().discover()
}

/// Settings for discovery, where [`discover`]'s defaults do not fit.
///
/// ```
/// let found = clscout::Options::new().loader("/no/such/libOpenCL.so.1").discover();
/// assert_eq!(found.problems()[0].kind(), &clscout::ProblemKind::NoLoader);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) loader: Option<PathBuf>,
    #[cfg(feature = "isolate")]
    pub(crate) waiting: crate::isolate::Waiting,
}

impl Options {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this OpenCL library in place of the system's. The variable `CLSCOUT_LOADER` does the
    /// same for programs that do not call this.
    #[must_use]
    pub fn loader(mut self, path: impl Into<PathBuf>) -> Self {
        self.loader = Some(path.into());
        self
    }

    /// Finds every platform and device; see [`discover`].
    pub fn discover(&self) -> Discovery {
        #[cfg(feature = "isolate")]
        if crate::isolate::is_on() {
            return self.survey();
        }
        self.discover_in_process()
    }

    pub(crate) fn discover_in_process(&self) -> Discovery {
        let mut record = Record::new(Origin::Host);
        let loader = match loader::load(self.loader.as_deref()) {
            Ok(loader) => loader,
            Err(problem) => {
                record.problems.push(problem);
                return Discovery::from_live(record, Live::default());
            }
        };
        let (live, error) = Live::list(&loader.api, &mut || {});
        record.loader = Some(loader.path.to_string_lossy().into_owned());
        record.platforms = live.platforms.iter().map(outline).collect();
        #[cfg(feature = "isolate")]
        {
            let registered = crate::install::registrations(Some(&loader.path));
            let drivers = crate::opencl::owner::drivers(&live, &registered);
            record.platforms.iter_mut().zip(drivers).for_each(|(one, driver)| one.driver = driver);
        }
        let errors: Vec<_> = live.platforms.iter().map(|one| one.error.as_deref()).collect();
        let ask = |position: usize, id| Some(live.platforms[position].ask(id));
        record.problems = explain_gaps(&record.platforms, &errors, error.as_deref(), ask);
        Discovery::from_live(record, live)
    }
}

/// Says why platforms or devices are missing. `errors` has, for each platform, the error of listing
/// its devices, and `error` that of listing the platforms. `ask` asks the platform at a position.
pub(crate) fn explain_gaps(
    platforms: &[PlatformRecord],
    errors: &[Option<&str>],
    error: Option<&str>,
    ask: impl Fn(usize, u32) -> Option<Answer>,
) -> Vec<Problem> {
    let problem = |kind, message| Problem::new(kind, Severity::Error, message);
    let name = |position| {
        let id = property::platform::NAME.property().id();
        let name = ask(position, id)?.decode(Query::new(Object::Platform, id), Layout::HOST);
        Some(name.ok()?.to_string())
    };
    let name = |position| name(position).unwrap_or_else(|| "unnamed".to_owned());

    let mut problems = Vec::new();
    for (position, (platform, error)) in platforms.iter().zip(errors).enumerate() {
        let Some(cause) = error else { continue };
        let (index, name) = (platform.index, name(position));
        let message = format!("platform {index} ({name}) cannot list its devices: {cause}");
        problems.push(problem(ProblemKind::DriverError, message).blaming(platform.driver.as_ref()));
    }
    if platforms.is_empty() {
        problems.push(match error {
            None => problem(ProblemKind::NoDrivers, "the OpenCL loader found no driver".to_owned()),
            Some(cause) => {
                problem(ProblemKind::DriverError, format!("no platform is listed: {cause}"))
            }
        });
    } else if problems.is_empty() && platforms.iter().all(|platform| platform.devices.is_empty()) {
        let names = (0..platforms.len()).map(name).collect::<Vec<_>>().join(", ");
        let message = format!("no platform has a device ({names})");
        problems.push(problem(ProblemKind::NoDevices, message));
    }
    problems
}

/// The shape of a live platform, with no answers: those are asked when they are wanted.
pub(crate) fn outline(platform: &LivePlatform) -> PlatformRecord {
    PlatformRecord { index: platform.index, ..blank_platform(platform.devices.len()) }
}

/// A platform with this many devices, of which nothing is known.
pub(crate) fn blank_platform(devices: usize) -> PlatformRecord {
    let device = |index| DeviceRecord { index, ..DeviceRecord::default() };
    PlatformRecord { devices: (0..devices).map(device).collect(), ..PlatformRecord::default() }
}
