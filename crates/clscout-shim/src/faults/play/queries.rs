//! The replay driver's lists and queries, with faults.
//!
//! Each `unsafe` function has the contract of the OpenCL call that it implements.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;

use super::{Pending, reach, reach_device, verdict};
use crate::abi::{self, Code, Handle, InfoOut, ListOut, Out, Result};
use crate::dispatch::{EntryPoint, entries};
use crate::faults::{Fault, Stage};
use crate::replay::MACHINE;

const JUNK: u32 = 0xDEAD_BEEF;

pub(super) fn entries() -> Vec<EntryPoint> {
    entries! {
        _ clIcdGetPlatformIDsKHR => platform_ids,
        0 clGetPlatformIDs => platform_ids,
        1 clGetPlatformInfo => platform_info,
        2 clGetDeviceIDs => device_ids,
        3 clGetDeviceInfo => device_info,
    }
}

pub(crate) unsafe extern "C" fn platform_ids(
    capacity: u32,
    platforms: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, platforms, count) };
    abi::status(|| {
        let pending = reach(Stage::PlatformList, None, None);
        list(&pending, &MACHINE.platform_handles(), abi::PLATFORM_NOT_FOUND, out?)
    })
}

pub(crate) unsafe extern "C" fn platform_info(
    platform: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| {
        let platform = MACHINE.platform(platform)?;
        let pending = reach(Stage::PlatformQuery(id), Some(platform.index), None);
        reply(&pending, platform.answer(id).map(Cow::from), out)
    })
}

pub(super) unsafe extern "C" fn device_ids(
    platform: Handle,
    kind: u64,
    capacity: u32,
    devices: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, devices, count) };
    abi::status(|| {
        let platform = MACHINE.platform(platform)?;
        let pending = reach(Stage::DeviceList, Some(platform.index), None);
        list(&pending, &MACHINE.devices_of_type(platform, kind)?, abi::DEVICE_NOT_FOUND, out?)
    })
}

pub(super) unsafe extern "C" fn device_info(
    device: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| {
        let pending = reach_device(Stage::DeviceQuery(id), device)?;
        reply(&pending, MACHINE.device_answer(MACHINE.device(device)?, id), out)
    })
}

fn list(pending: &Pending, handles: &[Handle], if_empty: Code, mut out: ListOut<'_>) -> Result {
    for (fault, _) in pending {
        match fault {
            Fault::FailWithJunk(_) => abi::set(out.count.take(), JUNK),
            Fault::ClaimSize(count) => {
                abi::set(out.count.take(), u32::try_from(*count).unwrap_or(u32::MAX));
            }
            _ => {}
        }
    }
    verdict(pending)?;
    out.write(handles, if_empty)
}

fn reply(pending: &Pending, mut answer: Result<Cow<'_, [u8]>>, mut out: InfoOut<'_>) -> Result {
    let size_call = out.capacity().is_none();
    for (fault, counter) in pending {
        match fault {
            Fault::FailWithJunk(_) => abi::set(out.size.take(), JUNK as usize),
            Fault::ClaimSize(size) if size_call => {
                abi::set(out.size.take(), *size);
                answer = Ok(Cow::default());
            }
            Fault::EmptyThenFail if size_call => answer = Ok(Cow::default()),
            Fault::EmptyThenFail => answer = Err(abi::INVALID_VALUE),
            Fault::RefuseSizeCall if size_call => answer = Err(abi::INVALID_VALUE),
            Fault::Shrink(step) if out.capacity() >= answer.as_ref().ok().map(|a| a.len()) => {
                if let Some(first) = answer.as_mut().ok().and_then(|a| a.to_mut().first_chunk_mut())
                {
                    let used = step.saturating_mul(counter.fetch_add(1, SeqCst));
                    *first = u64::from_ne_bytes(*first).saturating_sub(used).to_ne_bytes();
                }
            }
            _ => {}
        }
    }
    verdict(pending)?;
    out.write(&answer?)
}
