//! Contexts and command queues, for programs that open a device before they list it.
//!
//! They can be made, asked about and released, and `refusals` fails all that would put them to use.
//! Each `unsafe` function has the contract of the OpenCL call that it implements:
//! <https://registry.khronos.org/OpenCL/sdk/latest/docs/man/html/clGetCommandQueueInfo.html> and the
//! pages beside it.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;

use super::objects::{self, Kind};
use super::{HAS_CONTEXTS, MACHINE};
use crate::abi::{self, Code, Handle, InfoOut, Out, Result};
use crate::dispatch::{EntryPoint, entries};

const DEVICE_QUEUE_ON_HOST_PROPERTIES: u32 = 0x102A;
const CONTEXT_DEVICES: u32 = 0x1081;
const CONTEXT_PROPERTIES: u32 = 0x1082;
const CONTEXT_NUM_DEVICES: u32 = 0x1083;
const QUEUE_CONTEXT: u32 = 0x1090;
const QUEUE_DEVICE: u32 = 0x1091;
const QUEUE_PROPERTIES: u32 = 0x1093;
const QUEUE_DEVICE_DEFAULT: u32 = 0x1095;
const QUEUE_PROPERTIES_ARRAY: u32 = 0x1098;

/// Out-of-order execution and profiling: all that a queue on the host can ask for.
const HOST_QUEUE_FLAGS: u64 = 0b11;

pub(super) fn entries() -> Vec<EntryPoint> {
    entries! {
        6 clRetainContext => retain_context,
        7 clReleaseContext => release_context,
        8 clGetContextInfo => context_info,
        9 clCreateCommandQueue => create_queue,
        10 clRetainCommandQueue => retain_queue,
        11 clReleaseCommandQueue => release_queue,
        12 clGetCommandQueueInfo => queue_info,
        46 clFlush => check_queue,
        47 clFinish => check_queue,
        123 clCreateCommandQueueWithProperties => create_queue_with_properties,
        _ clCreateCommandQueueWithPropertiesKHR => create_queue_with_properties,
    }
}

pub(super) fn new_context(properties: &[[usize; 2]], mut devices: Vec<Handle>) -> Result<Handle> {
    if !*HAS_CONTEXTS {
        return Err(abi::DEVICE_NOT_AVAILABLE);
    }
    let mut seen = BTreeSet::new();
    devices.retain(|&device| seen.insert(device));
    let first = MACHINE.device(*devices.first().ok_or(abi::INVALID_VALUE)?)?;
    let answers = BTreeMap::from([
        (CONTEXT_NUM_DEVICES, (devices.len() as u32).to_ne_bytes().into()),
        (CONTEXT_DEVICES, abi::word_bytes(devices)),
        (CONTEXT_PROPERTIES, abi::word_bytes(with_end(properties))),
    ]);
    objects::all().create(first, None, answers)
}

extern "C" fn create_queue(
    context: Handle,
    device: Handle,
    flags: u64,
    code: Out<'_, Code>,
) -> Handle {
    abi::create(code, || new_queue(context, device, flags, &[]))
}

unsafe extern "C" fn create_queue_with_properties(
    context: Handle,
    device: Handle,
    properties: *const u64,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes a property list.
    let properties = unsafe { abi::properties(properties) };
    let flags = properties.iter().find(|[name, _]| *name == u64::from(QUEUE_PROPERTIES));
    abi::create(code, || new_queue(context, device, flags.map_or(0, |[_, it]| *it), properties))
}

fn new_queue(context: Handle, device: Handle, flags: u64, list: &[[u64; 2]]) -> Result<Handle> {
    let mut objects = objects::all();
    let members = objects.answer(Kind::Context, context, CONTEXT_DEVICES)?;
    if !abi::words(&members).any(|member| member == device) {
        return Err(abi::INVALID_DEVICE);
    }
    if flags & !supported_flags(device) != 0 {
        return Err(abi::INVALID_QUEUE_PROPERTIES);
    }
    let answers = BTreeMap::from([
        (QUEUE_CONTEXT, abi::word_bytes([context])),
        (QUEUE_DEVICE, abi::word_bytes([device])),
        (QUEUE_PROPERTIES, flags.to_ne_bytes().into()),
        (QUEUE_DEVICE_DEFAULT, abi::word_bytes([0])),
        (QUEUE_PROPERTIES_ARRAY, with_end(list).into_iter().flat_map(u64::to_ne_bytes).collect()),
    ]);
    objects.create(MACHINE.device(device)?, Some(context), answers)
}

/// A record that does not say what the device's queues can do forbids nothing.
fn supported_flags(device: Handle) -> u64 {
    let recorded = MACHINE
        .device(device)
        .and_then(|device| MACHINE.device_answer(device, DEVICE_QUEUE_ON_HOST_PROPERTIES));
    let bytes = recorded.ok().and_then(|bytes| bytes.first_chunk().copied());
    bytes.map_or(HOST_QUEUE_FLAGS, u64::from_ne_bytes) & HOST_QUEUE_FLAGS
}

/// A property list as a query returns it: with the zero that ends it, or empty.
fn with_end<T: Copy + Default>(properties: &[[T; 2]]) -> Vec<T> {
    let mut list = properties.as_flattened().to_vec();
    if !list.is_empty() {
        list.push(T::default());
    }
    list
}

unsafe extern "C" fn context_info(
    context: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| out.write(&objects::all().answer(Kind::Context, context, id)?))
}

unsafe extern "C" fn queue_info(
    queue: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| out.write(&objects::all().answer(Kind::Queue, queue, id)?))
}

extern "C" fn retain_context(context: Handle) -> Code {
    abi::status(|| objects::all().retain(Kind::Context, context))
}

extern "C" fn release_context(context: Handle) -> Code {
    abi::status(|| objects::all().release(Kind::Context, context))
}

extern "C" fn retain_queue(queue: Handle) -> Code {
    abi::status(|| objects::all().retain(Kind::Queue, queue))
}

extern "C" fn release_queue(queue: Handle) -> Code {
    abi::status(|| objects::all().release(Kind::Queue, queue))
}

/// Flush and finish have nothing to do, as no command is ever queued.
extern "C" fn check_queue(queue: Handle) -> Code {
    abi::status(|| objects::all().check(Kind::Queue, queue))
}
