//! What a loader says of itself, and what it does for a program that names no platform.
//!
//! The specification leaves the `NULL` platform to the implementation
//! (<https://github.com/KhronosGroup/OpenCL-Docs/blob/1fb076bc/api/opencl_platform_layer.asciidoc#L152>),
//! and every call here allows it.

use std::ffi::c_void;
use std::{mem, ptr};

use super::error::{CallError, Result};
use super::{Handle, LiveDevice, Loader, RawHandle, live, query};
use crate::record::{Answer, MAX_ANSWER};

const CONTEXT_DEVICES: u32 = 0x1081;
const TYPE_ALL: u64 = 0xFFFF_FFFF;

impl Loader {
    /// The answer to a query of `cl_loader_info`, if the loader has that extension.
    pub(crate) fn describe(&self, id: u32) -> Option<Answer> {
        type Describe = unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;
        let find = self.api.clGetExtensionFunctionAddress().ok()?;
        // SAFETY: the name is a C string. Where a loader has this function, that is its signature,
        // and null becomes `None`.
        let describe = unsafe {
            let address = find(c"clGetICDLoaderInfoOCLICD".as_ptr());
            mem::transmute::<*mut c_void, Option<Describe>>(address)
        }?;
        // SAFETY: `fetch` passes a buffer with the room that it states.
        Some(query::fetch(|room, value, size| unsafe { describe(id, room, value, size) }))
    }

    pub(crate) fn ask_null_platform(&self, id: u32) -> Answer {
        live::ask_platform(&self.api, Handle::NULL, id, MAX_ANSWER)
    }

    pub(crate) fn first_device_of_null_platform(&self) -> Result<RawHandle> {
        let (call, mut device) = (self.api.clGetDeviceIDs()?, ptr::null_mut());
        // SAFETY: there is room for one device.
        let status = unsafe { call(ptr::null_mut(), TYPE_ALL, 1, &mut device, ptr::null_mut()) };
        CallError::check("clGetDeviceIDs", status).map(|()| device)
    }

    /// Makes a context for a type of device, and gives its answer to `CL_CONTEXT_DEVICES`.
    pub(crate) fn devices_in_context_of_type(&self, device_type: u64) -> Result<Answer> {
        let (create, info) = (self.api.clCreateContextFromType()?, self.api.clGetContextInfo()?);
        let (release, mut status) = (self.api.clReleaseContext()?, 0);
        // SAFETY: the properties and the callback may be null.
        let context =
            unsafe { create(ptr::null(), device_type, ptr::null(), ptr::null_mut(), &mut status) };
        CallError::check("clCreateContextFromType", status)?;
        if context.is_null() {
            return Err(CallError::NoObject("clCreateContextFromType"));
        }
        // SAFETY: the context was just made, and `fetch` states its buffer's room.
        let devices = query::fetch(|room, value, size| unsafe {
            info(context, CONTEXT_DEVICES, room, value, size)
        });
        // SAFETY: the context is not used again.
        unsafe { release(context) };
        Ok(devices)
    }
}

impl LiveDevice {
    /// The same device, for a context that names no platform.
    pub(crate) fn without_platform(self) -> Self {
        Self { platform: Handle::NULL, ..self }
    }
}
