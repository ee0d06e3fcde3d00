//! Finds the platforms and devices of this machine.

use std::path::PathBuf;

use crate::catalog::{Object, property};
use crate::error::Query;
use crate::machine::Discovery;
use crate::opencl::{Api, Handle, Live, LivePlatform, list, loader};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{DeviceRecord, Origin, PlatformRecord, Record};
use crate::value::Layout;

/// Finds every platform and device, through the system's OpenCL loader.
///
/// It never fails. With no loader, no driver or a driver that returns errors, the result lists
/// what works, and its [`problems`](Discovery::problems) say what does not.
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
        self.discover_in_process()
    }

    pub(crate) fn discover_in_process(&self) -> Discovery {
        let mut record = Record::new(Origin::Host);
        let live = match loader::load(self.loader.as_deref()) {
            Ok(loader) => {
                record.loader = Some(loader.name.to_string_lossy().into_owned());
                enumerate(&loader.api, &mut record.problems)
            }
            Err(problem) => {
                record.problems.push(problem);
                Live::default()
            }
        };
        record.platforms = outline(&live);
        Discovery::from_live(record, live)
    }
}

/// Lists what `api` has. A platform whose devices cannot be listed keeps its place, empty.
#[allow(unsafe_code)]
fn enumerate(api: &'static Api, problems: &mut Vec<Problem>) -> Live {
    let error = |kind, message| Problem::new(kind, Severity::Error, message);
    let listed = list::platforms(api);
    let mut platforms = Vec::new();
    for &handle in listed.iter().flatten() {
        let mut platform = LivePlatform { api, handle, devices: Vec::new() };
        // SAFETY: `api` has just listed this platform.
        match unsafe { list::devices(api, handle) } {
            Ok(devices) => platform.devices = devices,
            Err(cause) => {
                let (index, name) = (platforms.len(), name(&platform));
                let message = format!("platform {index} ({name}) cannot list its devices: {cause}");
                problems.push(error(ProblemKind::DriverError, message));
            }
        }
        platforms.push(platform);
    }
    if platforms.is_empty() {
        tracing::debug!("no platform is listed; trying the NULL platform");
        // SAFETY: the specification allows a null platform.
        let devices = unsafe { list::devices(api, Handle::NULL) }.unwrap_or_default();
        if !devices.is_empty() {
            platforms.push(LivePlatform { api, handle: Handle::NULL, devices });
        }
    }
    if platforms.is_empty() {
        problems.push(match listed {
            Ok(_) => error(ProblemKind::NoDrivers, "the OpenCL loader found no driver".to_owned()),
            Err(cause) => {
                error(ProblemKind::DriverError, format!("no platform is listed: {cause}"))
            }
        });
    } else if problems.is_empty() && platforms.iter().all(|platform| platform.devices.is_empty()) {
        let names = platforms.iter().map(name).collect::<Vec<_>>().join(", ");
        problems.push(error(ProblemKind::NoDevices, format!("no platform has a device ({names})")));
    }
    Live { platforms }
}

fn name(platform: &LivePlatform) -> String {
    let id = property::platform::NAME.property().id();
    let name = platform.ask(id).decode(Query::new(Object::Platform, id), Layout::HOST);
    name.map_or_else(|_| "unnamed".to_owned(), |name| name.to_string())
}

/// The shape of a live machine, with no answers: those are asked when they are wanted.
pub(crate) fn outline(live: &Live) -> Vec<PlatformRecord> {
    let platform = |(index, platform): (usize, &LivePlatform)| {
        let device = |index| DeviceRecord { index, ..DeviceRecord::default() };
        let devices = (0..platform.devices.len()).map(device).collect();
        PlatformRecord { index, devices, ..PlatformRecord::default() }
    };
    live.platforms.iter().enumerate().map(platform).collect()
}
