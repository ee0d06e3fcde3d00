//! The calls that a program can reach with only a platform or a device.
//!
//! Each `unsafe` function has the contract of the OpenCL call that it implements.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};

use super::contexts::new_context;
use super::{ENTRIES, MACHINE};
use crate::abi::{self, Code, Handle, InfoOut, ListOut, Out, Result};
use crate::dispatch::{self, EntryPoint, entries};

const GLOBAL_FREE_MEMORY_AMD: u32 = 0x4039;

pub(crate) fn entries() -> Vec<EntryPoint> {
    entries! {
        _ clIcdGetPlatformIDsKHR => platform_ids,
        0 clGetPlatformIDs => platform_ids,
        1 clGetPlatformInfo => platform_info,
        2 clGetDeviceIDs => device_ids,
        3 clGetDeviceInfo => device_info,
        4 clCreateContext => create_context,
        5 clCreateContextFromType => create_context_from_type,
        65 clGetExtensionFunctionAddress => function_address,
        89 clCreateSubDevicesEXT => create_sub_devices,
        90 clRetainDeviceEXT => check_device,
        91 clReleaseDeviceEXT => check_device,
        93 clCreateSubDevices => create_sub_devices,
        94 clRetainDevice => check_device,
        95 clReleaseDevice => check_device,
        100 clUnloadPlatformCompiler => check_platform,
        107 clGetExtensionFunctionAddressForPlatform => function_address_for_platform,
    }
}

/// Stands in for every other call. Those that can be reached all return a code, and on Linux a
/// function may ignore the arguments that it is given.
pub(crate) extern "C" fn unsupported() -> Code {
    abi::INVALID_OPERATION
}

pub(crate) unsafe extern "C" fn function_address(name: *const c_char) -> usize {
    if name.is_null() {
        return 0;
    }
    // SAFETY: the caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    abi::guard(|| Ok(dispatch::address(&ENTRIES, name))).unwrap_or(0)
}

pub(crate) unsafe extern "C" fn function_address_for_platform(
    _platform: Handle,
    name: *const c_char,
) -> usize {
    // SAFETY: the same contract.
    unsafe { function_address(name) }
}

pub(crate) unsafe extern "C" fn platform_ids(
    capacity: u32,
    platforms: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, platforms, count) };
    abi::status(|| out?.write(&MACHINE.platform_handles(), abi::PLATFORM_NOT_FOUND))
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
    abi::status(|| out.write(MACHINE.platform(platform)?.answer(id)?))
}

unsafe extern "C" fn device_ids(
    platform: Handle,
    kind: u64,
    capacity: u32,
    devices: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, devices, count) };
    abi::status(|| {
        let devices = MACHINE.devices_of_type(MACHINE.platform(platform)?, kind)?;
        out?.write(&devices, abi::DEVICE_NOT_FOUND)
    })
}

unsafe extern "C" fn device_info(
    device: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| {
        let answer = MACHINE.device_answer(MACHINE.device(device)?, id)?;
        // AMD gives as many of its two numbers as fit, and programs rely on that:
        // <https://github.com/ROCm/clr/blob/f9f995c6/opencl/amdocl/cl_device.cpp#L386-L399>
        let one_number = id == GLOBAL_FREE_MEMORY_AMD && out.capacity() == Some(size_of::<usize>());
        out.write(answer.get(..size_of::<usize>()).filter(|_| one_number).unwrap_or(&answer))
    })
}

unsafe extern "C" fn create_context(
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
        check_context(properties, devices, callback, user_data)?;
        new_context(properties, devices.to_vec())
    })
}

unsafe extern "C" fn create_context_from_type(
    properties: *const usize,
    kind: u64,
    callback: usize,
    user_data: usize,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes a property list.
    let properties = unsafe { abi::properties(properties) };
    abi::create(code, || {
        let devices = context_devices(properties, kind)?;
        check_context(properties, &devices, callback, user_data)?;
        new_context(properties, devices)
    })
}

/// The devices that `clCreateContextFromType` would use.
pub(crate) fn context_devices(properties: &[[usize; 2]], kind: u64) -> Result<Vec<Handle>> {
    let platform = MACHINE.platform(abi::named_platform(properties).unwrap_or(0))?;
    let devices = MACHINE.devices_of_type(platform, kind)?;
    if devices.is_empty() { Err(abi::DEVICE_NOT_FOUND) } else { Ok(devices) }
}

/// The errors in a request for a context that a real driver would report first.
pub(crate) fn check_context(
    properties: &[[usize; 2]],
    devices: &[Handle],
    callback: usize,
    user_data: usize,
) -> Result {
    let named = abi::named_platform(properties).map(|named| MACHINE.platform(named)).transpose()?;
    let first = *devices.first().ok_or(abi::INVALID_VALUE)?;
    if callback == 0 && user_data != 0 {
        return Err(abi::INVALID_VALUE);
    }
    let platform = named.map_or(MACHINE.device(first)?.platform, |named| named.index);
    for &device in devices {
        if MACHINE.device(device)?.platform != platform {
            return Err(abi::INVALID_DEVICE);
        }
    }
    Ok(())
}

extern "C" fn create_sub_devices(device: Handle) -> Code {
    abi::status(|| MACHINE.device(device).and(Err(abi::DEVICE_PARTITION_FAILED)))
}

pub(crate) extern "C" fn check_device(device: Handle) -> Code {
    abi::status(|| MACHINE.device(device).map(drop))
}

extern "C" fn check_platform(platform: Handle) -> Code {
    abi::status(|| MACHINE.platform(platform).map(drop))
}
