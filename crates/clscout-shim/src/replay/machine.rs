//! The platform and device objects, and their answers.
//!
//! A loader calls through the pointer at the start of each handle, so handles must be the addresses
//! of real objects. A handle that a program passes in is only looked up among those addresses, so a
//! wrong one gives an error and no crash.

use std::borrow::Cow;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::AtomicUsize;

use crate::abi::{self, Handle, Result};
use crate::answers::{self, Answers, HANDLE_QUERIES, STRING_ARRAY_QUERIES};
use crate::{device_type, filter};

/// What a loader expects at the start of every object.
#[repr(C)]
pub(crate) struct Header {
    pub(crate) table: usize,
    /// The loader's own word, under cl_khr_icd 2.
    pub(crate) dispatch_data: AtomicUsize,
}

impl Header {
    fn new(table: usize) -> Self {
        Self { table, dispatch_data: AtomicUsize::new(0) }
    }
}

#[repr(C)]
pub(crate) struct Platform {
    pub(crate) header: Header,
    pub(crate) index: usize,
    devices: Range<usize>,
    answers: Answers,
}

#[repr(C)]
pub(crate) struct Device {
    pub(crate) header: Header,
    pub(crate) platform: usize,
    pub(crate) index: usize,
    answers: Answers,
}

/// Never changes once it is made, so the address of each object can be its handle.
pub(crate) struct Machine {
    platforms: Vec<Platform>,
    devices: Vec<Device>,
}

impl Machine {
    pub(crate) fn new(recorded: Vec<answers::Platform>, table: usize) -> Self {
        let (mut platforms, mut devices) = (Vec::new(), Vec::new());
        for (platform, recorded) in recorded.into_iter().enumerate() {
            let first = devices.len();
            for (index, answers) in recorded.devices.into_iter().enumerate() {
                devices.push(Device { header: Header::new(table), platform, index, answers });
            }
            platforms.push(Platform {
                header: Header::new(table),
                index: platform,
                devices: first..devices.len(),
                answers: recorded.answers,
            });
        }
        Self { platforms, devices }
    }

    pub(crate) fn platform_handles(&self) -> Vec<Handle> {
        self.platforms.iter().map(handle).collect()
    }

    /// The specification leaves the meaning of `NULL` to the driver: here, the first platform.
    pub(crate) fn platform(&self, handle: Handle) -> Result<&Platform> {
        let found = if handle == 0 { self.platforms.first() } else { at(&self.platforms, handle) };
        found.ok_or(abi::INVALID_PLATFORM)
    }

    pub(crate) fn device(&self, handle: Handle) -> Result<&Device> {
        at(&self.devices, handle).ok_or(abi::INVALID_DEVICE)
    }

    pub(crate) fn devices(&self, platform: &Platform) -> &[Device] {
        self.devices.get(platform.devices.clone()).unwrap_or_default()
    }

    pub(crate) fn devices_of_type(&self, platform: &Platform, wanted: u64) -> Result<Vec<Handle>> {
        let devices: Vec<_> =
            self.devices(platform).iter().map(|device| (handle(device), device.kind())).collect();
        device_type::matching(&devices, wanted)
    }

    /// A device's answer, with live pointers in place of their portable forms.
    pub(crate) fn device_answer<'a>(&self, device: &'a Device, id: u32) -> Result<Cow<'a, [u8]>> {
        if id == abi::DEVICE_PLATFORM && !device.answers.contains_key(&id) {
            return Ok(abi::word_bytes(self.platforms.get(device.platform).map(handle)).into());
        }
        let bytes = stored(&device.answers, id)?;
        Ok(if HANDLE_QUERIES.contains(&id) {
            abi::word_bytes(abi::words(bytes).map(|word| self.resolve(word).unwrap_or(0))).into()
        } else if STRING_ARRAY_QUERIES.contains(&id) {
            let strings = bytes.split_inclusive(|&byte| byte == 0).filter(|s| s.ends_with(&[0]));
            abi::word_bytes(strings.map(|string| string.as_ptr().expose_provenance())).into()
        } else {
            bytes.into()
        })
    }

    fn resolve(&self, portable: usize) -> Option<Handle> {
        let (platform, device) = answers::indices(portable)?;
        let platform = self.platforms.get(platform)?;
        match device {
            Some(device) => self.devices(platform).get(device).map(handle),
            None => Some(handle(platform)),
        }
    }
}

impl Platform {
    pub(crate) fn answer(&self, id: u32) -> Result<&[u8]> {
        stored(&self.answers, id)
    }
}

impl Device {
    fn kind(&self) -> u64 {
        filter::device_type(stored(&self.answers, abi::DEVICE_TYPE).unwrap_or_default())
    }
}

fn stored(answers: &Answers, id: u32) -> Result<&[u8]> {
    answers.get(&id).ok_or(abi::INVALID_VALUE)?.as_deref().map_err(|&code| code)
}

pub(crate) fn handle<T>(object: &T) -> Handle {
    ptr::from_ref(object).expose_provenance()
}

/// The object at an address. The address is never followed, so a foreign handle is harmless.
fn at<T>(objects: &[T], address: Handle) -> Option<&T> {
    let offset = address.checked_sub(objects.as_ptr().addr())?;
    objects.get(offset / size_of::<T>()).filter(|&object| handle(object) == address)
}
