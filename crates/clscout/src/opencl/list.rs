//! Lists platforms and devices, without trusting the counts that drivers give.

use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

use super::{Api, CallError, Handle, RawHandle};
use crate::record::{MAX_DEVICES, MAX_PLATFORMS};
use crate::value::Code;

const TYPE_ALL: u64 = 0xFFFF_FFFF;
const TYPE_CUSTOM: u64 = 1 << 4;

/// How long a list may be.
#[derive(Clone, Copy)]
struct Limit {
    /// The most handles that a machine keeps.
    kept: usize,
    /// A larger count is junk.
    fetched: usize,
}

/// More platforms are fetched than kept, to find the driver that has too many.
const PLATFORMS: Limit = Limit { kept: MAX_PLATFORMS, fetched: 1 << 16 };
const DEVICES: Limit = Limit { kept: MAX_DEVICES, fetched: MAX_DEVICES };

/// Some drivers answer "no device" to a second thread while the first is still starting them
/// (<https://github.com/cogciprocate/ocl/issues/189>).
static LISTING: Mutex<()> = Mutex::new(());

/// Why there is no list.
#[derive(Debug)]
pub(super) enum ListError {
    Failed(CallError),
    TooMany { call: &'static str, count: u32, limit: usize },
}

impl From<CallError> for ListError {
    fn from(error: CallError) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for ListError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(error) => error.fmt(f),
            Self::TooMany { call, count, limit } => {
                write!(f, "{call} counted {count}, past the limit of {limit}")
            }
        }
    }
}

/// `clGetPlatformIDs`, or a driver's `clIcdGetPlatformIDsKHR`.
pub(super) type PlatformIds = unsafe extern "system" fn(u32, *mut RawHandle, *mut u32) -> i32;

/// The platforms of a loader, in its order.
pub(super) fn platforms(api: &Api) -> Result<Vec<Handle>, ListError> {
    platforms_by(api.clGetPlatformIDs()?)
}

pub(super) fn platforms_by(call: PlatformIds) -> Result<Vec<Handle>, ListError> {
    handles("clGetPlatformIDs", Code::PLATFORM_NOT_FOUND_KHR, PLATFORMS, |room, list, count| {
        // SAFETY: `handles` passes room for `room` handles, or null and zero.
        unsafe { call(room, list, count) }
    })
}

/// The devices of a platform in its order, then the custom ones, which "all" may leave out.
/// The specification used to ask for that
/// (<https://github.com/KhronosGroup/OpenCL-Docs/commit/92c3de30>).
///
/// # Safety
///
/// `platform` is null or one of the platforms of `api`.
pub(super) unsafe fn devices(api: &Api, platform: Handle) -> Result<Vec<Handle>, ListError> {
    // SAFETY: passed on from the caller.
    let mut devices = unsafe { devices_of_type(api, platform, TYPE_ALL) }?;
    // SAFETY: passed on from the caller.
    let customs = unsafe { devices_of_type(api, platform, TYPE_CUSTOM) };
    // Drivers older than OpenCL 1.2 refuse this type, which only means that they have none.
    for custom in customs.unwrap_or_default() {
        if devices.len() < MAX_DEVICES && !devices.contains(&custom) {
            devices.push(custom);
        }
    }
    Ok(devices)
}

/// # Safety
///
/// As for [`devices`].
unsafe fn devices_of_type(
    api: &Api,
    platform: Handle,
    device_type: u64,
) -> Result<Vec<Handle>, ListError> {
    let call = api.clGetDeviceIDs()?;
    handles("clGetDeviceIDs", Code::DEVICE_NOT_FOUND, DEVICES, |room, list, count| {
        // SAFETY: the caller vouches for the platform, and `handles` for the pointers.
        unsafe { call(platform.0, device_type, room, list, count) }
    })
}

/// The numbers of GPUs, CPUs and devices, as ocl-icd counts them to sort its platforms, in
/// `_count_devices`: <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>
///
/// # Safety
///
/// As for [`devices`].
#[cfg(feature = "isolate")]
pub(super) unsafe fn counts(api: &Api, platform: Handle) -> [u32; 3] {
    const TYPE_CPU: u64 = 1 << 1;
    const TYPE_GPU: u64 = 1 << 2;
    [TYPE_GPU, TYPE_CPU, TYPE_ALL].map(|device_type| {
        let mut count = 0;
        if let Ok(call) = api.clGetDeviceIDs() {
            // SAFETY: the caller vouches for the platform. Like ocl-icd, we ignore the status.
            unsafe { call(platform.0, device_type, 0, ptr::null_mut(), &mut count) };
        }
        count
    })
}

/// Counts, then fills. `none` is the code by which `call` says that the list is empty.
fn handles(
    call: &'static str,
    none: Code,
    limit: Limit,
    ask: impl Fn(u32, *mut RawHandle, *mut u32) -> i32,
) -> Result<Vec<Handle>, ListError> {
    let _one_at_a_time = LISTING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut count = 0;
    let status = ask(0, ptr::null_mut(), &mut count);
    tracing::debug!(status, count, "{call}");
    if status == none.number() {
        return Ok(Vec::new());
    }
    CallError::check(call, status)?;
    if count as usize > limit.fetched {
        return Err(ListError::TooMany { call, count, limit: limit.kept });
    }
    let mut list = vec![Handle::NULL; count as usize];
    if count > 0 {
        CallError::check(call, ask(count, list.as_mut_ptr().cast(), &mut count))?;
    }
    list.truncate(count as usize);
    list.retain(|handle| *handle != Handle::NULL);
    Ok(list)
}
