//! Contexts, queues and buffers. A launch succeeds and changes nothing; there are no events.
//!
//! Each `unsafe` function has the contract of the OpenCL call that it implements.

#![allow(unsafe_code)]

use std::ffi::c_void;

use super::objects::{self, check, lock};
use super::{reach_device, verdict};
use crate::abi::{self, Code, Handle, InfoOut, Out, Result};
use crate::dispatch::{EntryPoint, entries};
use crate::faults::Stage;
use crate::replay::calls;

const CONTEXT_DEVICES: u32 = 0x1081;
const CONTEXT_NUM_DEVICES: u32 = 0x1083;
const QUEUE_CONTEXT: u32 = 0x1090;
const QUEUE_DEVICE: u32 = 0x1091;
const MEM_OBJECT_ALLOCATION_FAILURE: Code = -4;
const LARGEST_BUFFER: usize = 64 << 20;

pub(super) fn entries() -> Vec<EntryPoint> {
    entries! {
        4 clCreateContext => create_context,
        5 clCreateContextFromType => create_context_from_type,
        6 clRetainContext => check,
        7 clReleaseContext => check,
        8 clGetContextInfo => info,
        9 clCreateCommandQueue => create_queue,
        10 clRetainCommandQueue => check,
        11 clReleaseCommandQueue => check,
        12 clGetCommandQueueInfo => info,
        14 clCreateBuffer => create_buffer,
        17 clRetainMemObject => check,
        18 clReleaseMemObject => check,
        19 clGetSupportedImageFormats => calls::unsupported,
        46 clFlush => check,
        47 clFinish => check,
        48 clEnqueueReadBuffer => read_buffer,
        49 clEnqueueWriteBuffer => write_buffer,
        59 clEnqueueNDRangeKernel => launch,
        123 clCreateCommandQueueWithProperties => create_queue_with_properties,
    }
}

fn reach_devices(stage: Stage, devices: &[Handle]) -> Result {
    devices.iter().try_for_each(|&device| verdict(&reach_device(stage, device)?))
}

pub(super) unsafe extern "C" fn create_context(
    properties: *const usize,
    count: u32,
    devices: *const Handle,
    callback: usize,
    user_data: usize,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes a property list and `count` devices.
    let (properties, devices) =
        unsafe { (abi::properties(properties), abi::array(devices, count as usize)) };
    abi::create(code, || {
        calls::check_context(properties, devices, callback, user_data)?;
        reach_devices(Stage::Context, devices)?;
        objects::create(0, devices, Vec::new())
    })
}

unsafe extern "C" fn create_context_from_type(
    properties: *const usize,
    kind: u64,
    _callback: usize,
    _user_data: usize,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes a property list.
    let properties = unsafe { abi::properties(properties) };
    abi::create(code, || {
        let devices = calls::context_devices(properties, kind)?;
        reach_devices(Stage::Context, &devices)?;
        objects::create(0, &devices, Vec::new())
    })
}

pub(super) unsafe extern "C" fn info(
    object: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| {
        let object = objects::find(object)?;
        match id {
            CONTEXT_DEVICES | QUEUE_DEVICE => out.write(&abi::word_bytes(object.devices.clone())),
            CONTEXT_NUM_DEVICES => out.write(&(object.devices.len() as u32).to_ne_bytes()),
            QUEUE_CONTEXT => out.write(&object.parent.to_ne_bytes()),
            _ => Err(abi::INVALID_VALUE),
        }
    })
}

pub(super) extern "C" fn create_queue(
    context: Handle,
    device: Handle,
    _flags: u64,
    code: Out<'_, Code>,
) -> Handle {
    abi::create(code, || {
        if !objects::find(context)?.devices.contains(&device) {
            return Err(abi::INVALID_DEVICE);
        }
        reach_devices(Stage::Queue, &[device])?;
        objects::create(context, &[device], Vec::new())
    })
}

extern "C" fn create_queue_with_properties(
    context: Handle,
    device: Handle,
    _properties: *const u64,
    code: Out<'_, Code>,
) -> Handle {
    create_queue(context, device, 0, code)
}

unsafe extern "C" fn create_buffer(
    context: Handle,
    _flags: u64,
    size: usize,
    host: *const u8,
    code: Out<'_, Code>,
) -> Handle {
    abi::create(code, || {
        if size > LARGEST_BUFFER {
            return Err(MEM_OBJECT_ALLOCATION_FAILURE);
        }
        // SAFETY: the caller passes `size` bytes, or none.
        let mut bytes = unsafe { abi::array(host, size) }.to_vec();
        bytes.resize(size, 0);
        objects::create(context, &objects::find(context)?.devices, bytes)
    })
}

fn with_range(
    buffer: Handle,
    offset: usize,
    size: usize,
    action: impl FnOnce(&mut [u8]) -> Result,
) -> Code {
    abi::status(|| {
        let mut bytes = lock(&objects::find(buffer)?.bytes);
        action(bytes.get_mut(offset..offset.saturating_add(size)).ok_or(abi::INVALID_VALUE)?)
    })
}

unsafe extern "C" fn read_buffer(
    _queue: Handle,
    buffer: Handle,
    _blocking: u32,
    offset: usize,
    size: usize,
    host: *mut c_void,
) -> Code {
    // SAFETY: the caller has room for `size` bytes.
    let out = unsafe { InfoOut::new(size, host, None) };
    with_range(buffer, offset, size, |bytes| out.write(bytes))
}

unsafe extern "C" fn write_buffer(
    _queue: Handle,
    buffer: Handle,
    _blocking: u32,
    offset: usize,
    size: usize,
    host: *const u8,
) -> Code {
    // SAFETY: the caller passes `size` bytes.
    let source = unsafe { abi::array(host, size) };
    with_range(buffer, offset, source.len(), |bytes| {
        bytes.copy_from_slice(source);
        Ok(())
    })
}

extern "C" fn launch(queue: Handle) -> Code {
    abi::status(|| reach_devices(Stage::Launch, &objects::find(queue)?.devices))
}
