//! The symbols that let the test library stand in for a loader: enough to list, query and open.

#![allow(unsafe_code, non_snake_case)]

use std::ffi::c_void;

use super::{objects, queries, queues};
use crate::abi::{Code, Handle, Out};
use crate::exports::export;
use crate::replay::calls;

export! {
    clGetPlatformIDs(capacity: u32, platforms: *mut Handle, count: Out<'_, u32>) -> Code
        = queries::platform_ids;
    clGetDeviceIDs(
        platform: Handle, kind: u64, capacity: u32, devices: *mut Handle, count: Out<'_, u32>
    ) -> Code = queries::device_ids;
    clGetDeviceInfo(
        device: Handle, id: u32, capacity: usize, value: *mut c_void, size: Out<'_, usize>
    ) -> Code = queries::device_info;
    clRetainDevice(device: Handle) -> Code = calls::check_device;
    clReleaseDevice(device: Handle) -> Code = calls::check_device;
    clCreateContext(
        properties: *const usize, count: u32, devices: *const Handle, callback: usize,
        user_data: usize, code: Out<'_, Code>
    ) -> Handle = queues::create_context;
    clReleaseContext(context: Handle) -> Code = objects::check;
    clCreateCommandQueue(context: Handle, device: Handle, flags: u64, code: Out<'_, Code>) -> Handle
        = queues::create_queue;
    clGetCommandQueueInfo(
        queue: Handle, id: u32, capacity: usize, value: *mut c_void, size: Out<'_, usize>
    ) -> Code = queues::info;
    clReleaseCommandQueue(queue: Handle) -> Code = objects::check;
}
