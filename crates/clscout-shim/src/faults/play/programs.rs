//! Programs and kernels. The binary of a program is its source, and its kernels are the names that
//! follow `kernel void` there.
//!
//! Each `unsafe` function has the contract of the OpenCL call that it implements.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};

use super::objects::{self, Object, check, lock};
use super::{reach_device, verdict};
use crate::abi::{self, Code, Handle, InfoOut, ListOut, Out};
use crate::dispatch::{EntryPoint, entries};
use crate::faults::{Fault, Stage};
use crate::replay::calls;

const PROGRAM_NUM_DEVICES: u32 = 0x1162;
const PROGRAM_DEVICES: u32 = 0x1163;
const PROGRAM_BINARY_SIZES: u32 = 0x1165;
const PROGRAM_BINARIES: u32 = 0x1166;
const PROGRAM_NUM_KERNELS: u32 = 0x1167;
const PROGRAM_KERNEL_NAMES: u32 = 0x1168;
const PROGRAM_BUILD_STATUS: u32 = 0x1181;
const PROGRAM_BUILD_LOG: u32 = 0x1183;
const KERNEL_FUNCTION_NAME: u32 = 0x1190;
const KERNEL_NUM_ARGS: u32 = 0x1191;
const KERNEL_WORK_GROUP_SIZE: u32 = 0x11B0;
const KERNEL_COMPILE_WORK_GROUP_SIZE: u32 = 0x11B1;
const KERNEL_LOCAL_MEM_SIZE: u32 = 0x11B2;
const KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: u32 = 0x11B3;
const KERNEL_PRIVATE_MEM_SIZE: u32 = 0x11B4;
const BUILD_SUCCESS: i32 = 0;
const BUILD_NONE: i32 = -1;
const BUILD_ERROR: i32 = -2;
const INVALID_KERNEL_NAME: Code = -46;

pub(super) fn entries() -> Vec<EntryPoint> {
    entries! {
        26 clCreateProgramWithSource => create_from_source,
        27 clCreateProgramWithBinary => create_from_binary,
        28 clRetainProgram => check,
        29 clReleaseProgram => check,
        30 clBuildProgram => build,
        32 clGetProgramInfo => program_info,
        33 clGetProgramBuildInfo => build_info,
        34 clCreateKernel => create_kernel,
        35 clCreateKernelsInProgram => create_kernels,
        36 clRetainKernel => check,
        37 clReleaseKernel => check,
        38 clSetKernelArg => check,
        39 clGetKernelInfo => kernel_info,
        40 clGetKernelWorkGroupInfo => work_group_info,
        101 clGetKernelArgInfo => calls::unsupported,
    }
}

fn kernel_names(program: &Object) -> Vec<String> {
    let source = String::from_utf8_lossy(&lock(&program.bytes)).into_owned();
    let name = |rest: &str| Some(rest.split_once('(')?.0.trim().to_owned());
    source.split("kernel void").skip(1).filter_map(name).collect()
}

fn terminated(text: &[u8]) -> Vec<u8> {
    [text, &[0]].concat()
}

unsafe extern "C" fn create_from_source(
    context: Handle,
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes `count` strings, each with a length or else a NUL at its end.
    let parts: Vec<&[u8]> = unsafe {
        let lengths = abi::array(lengths, count as usize);
        let part = |(index, &string): (usize, &*const c_char)| match lengths.get(index) {
            None | Some(0) => CStr::from_ptr(string).to_bytes(),
            Some(&length) => abi::array(string.cast(), length),
        };
        abi::array(strings, count as usize).iter().enumerate().map(part).collect()
    };
    abi::create(code, || objects::create(context, &objects::find(context)?.devices, parts.concat()))
}

unsafe extern "C" fn create_from_binary(
    context: Handle,
    count: u32,
    devices: *const Handle,
    length: &usize,
    binary: &*const u8,
    statuses: *mut Code,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes `count` devices and binaries, and room for as many statuses or none.
    let (devices, binary) = unsafe {
        if !statuses.is_null() {
            statuses.write_bytes(0, count as usize);
        }
        (abi::array(devices, count as usize), abi::array(*binary, *length))
    };
    abi::create(code, || objects::create(context, devices, binary.to_vec()))
}

unsafe extern "C" fn build(program: Handle, count: u32, devices: *const Handle) -> Code {
    // SAFETY: the caller passes `count` devices.
    let devices = unsafe { abi::array(devices, count as usize) };
    abi::status(|| {
        let program = objects::find(program)?;
        let mut outcome = Ok(());
        for &device in if devices.is_empty() { &program.devices } else { devices } {
            let pending = reach_device(Stage::Build, device)?;
            let log = pending.iter().find_map(|(fault, _)| match fault {
                Fault::BuildLog(log) => Some(log.clone()),
                _ => None,
            });
            let result = verdict(&pending);
            lock(&program.builds).insert(device, (result.is_ok(), log.unwrap_or_default()));
            outcome = outcome.and(result);
        }
        outcome
    })
}

unsafe extern "C" fn program_info(
    program: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    abi::status(|| {
        let program = objects::find(program)?;
        let binary = lock(&program.bytes).clone();
        let answer = match id {
            PROGRAM_NUM_DEVICES => (program.devices.len() as u32).to_ne_bytes().to_vec(),
            PROGRAM_DEVICES => abi::word_bytes(program.devices.clone()),
            PROGRAM_BINARY_SIZES => abi::word_bytes(program.devices.iter().map(|_| binary.len())),
            PROGRAM_NUM_KERNELS => abi::word_bytes([kernel_names(program).len()]),
            PROGRAM_KERNEL_NAMES => terminated(kernel_names(program).join(";").as_bytes()),
            PROGRAM_BINARIES => {
                let count = program.devices.len().min(capacity / size_of::<usize>());
                // SAFETY: for this query the buffer holds a pointer for each device.
                for &target in unsafe { abi::array(value.cast::<*mut c_void>(), count) } {
                    // SAFETY: each is null, or has room for the size that the program reported.
                    unsafe { InfoOut::new(binary.len(), target, None) }.write(&binary)?;
                }
                abi::set(size, size_of_val(program.devices.as_slice()));
                return Ok(());
            }
            _ => return Err(abi::INVALID_VALUE),
        };
        // SAFETY: the caller has room for `capacity` bytes.
        unsafe { InfoOut::new(capacity, value, size) }.write(&answer)
    })
}

unsafe extern "C" fn build_info(
    program: Handle,
    device: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| match (id, lock(&objects::find(program)?.builds).get(&device)) {
        (PROGRAM_BUILD_STATUS, None) => out.write(&BUILD_NONE.to_ne_bytes()),
        (PROGRAM_BUILD_STATUS, Some((true, _))) => out.write(&BUILD_SUCCESS.to_ne_bytes()),
        (PROGRAM_BUILD_STATUS, Some((false, _))) => out.write(&BUILD_ERROR.to_ne_bytes()),
        (PROGRAM_BUILD_LOG, build) => out.write(&terminated(build.map_or(&[], |(_, log)| log))),
        _ => Err(abi::INVALID_VALUE),
    })
}

unsafe extern "C" fn create_kernel(
    program: Handle,
    name: *const c_char,
    code: Out<'_, Code>,
) -> Handle {
    // SAFETY: the caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    abi::create(code, || {
        let object = objects::find(program)?;
        // Macros may make any name, as clinfo's do.
        let has_macros = String::from_utf8_lossy(&lock(&object.bytes)).contains("#define");
        if !has_macros && !kernel_names(object).iter().any(|known| known.as_bytes() == name) {
            return Err(INVALID_KERNEL_NAME);
        }
        objects::create(program, &object.devices, name.to_vec())
    })
}

unsafe extern "C" fn create_kernels(
    program: Handle,
    capacity: u32,
    kernels: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, kernels, count) };
    abi::status(|| {
        let object = objects::find(program)?;
        let create = |name: String| objects::create(program, &object.devices, name.into_bytes());
        let kernels: abi::Result<Vec<_>> = kernel_names(object).into_iter().map(create).collect();
        out?.write(&kernels?, abi::SUCCESS)
    })
}

unsafe extern "C" fn kernel_info(
    kernel: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| match id {
        KERNEL_FUNCTION_NAME => out.write(&terminated(&lock(&objects::find(kernel)?.bytes))),
        KERNEL_NUM_ARGS => out.write(&0u32.to_ne_bytes()),
        _ => Err(abi::INVALID_VALUE),
    })
}

unsafe extern "C" fn work_group_info(
    _kernel: Handle,
    _device: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| match id {
        KERNEL_WORK_GROUP_SIZE => out.write(&abi::word_bytes([256])),
        KERNEL_COMPILE_WORK_GROUP_SIZE => out.write(&abi::word_bytes([0; 3])),
        KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => out.write(&abi::word_bytes([32])),
        KERNEL_LOCAL_MEM_SIZE | KERNEL_PRIVATE_MEM_SIZE => out.write(&0u64.to_ne_bytes()),
        _ => Err(abi::INVALID_VALUE),
    })
}
