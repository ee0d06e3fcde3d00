//! A program to and from the driver's own binary.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr;

use crate::catalog::property::program;
use crate::compute::owned::{Class, Owned};
use crate::compute::{Compute, Program};
use crate::error::{Error, Result};

const PROGRAM_BINARIES: u32 = 0x1166;

/// A larger size is taken for a driver's mistake.
const LARGEST: usize = 1 << 30;

/// Builds a program from what [`of`] gave for the same driver.
pub(super) fn load(compute: &Compute, binary: &[u8], options: &CStr) -> Result<Program> {
    const CALL: &str = "clCreateProgramWithBinary";
    let (api, context) = (compute.api(), compute.context().raw());
    let create = api.clCreateProgramWithBinary()?;
    let (device, mut verdict) = (compute.target().live.handle.0, 0);
    // SAFETY: each list has one item, for the one device, which is the context's.
    let handle = unsafe {
        Owned::create(api, Class::Program, CALL, |status| {
            create(context, 1, &device, &binary.len(), &binary.as_ptr(), &mut verdict, status)
        })
    }?;
    Error::check(CALL, verdict)?;
    let mut program = Program::new(compute, handle);
    Error::check("clBuildProgram", program.build(options)?.number())?;
    Ok(program)
}

/// The binary of a built program.
pub(super) fn of(compute: &Compute, program: &Program) -> Result<Vec<u8>> {
    let &[size @ 1..=LARGEST] = program.get(program::BINARY_SIZES)?.as_slice() else {
        return Err(Error::invalid("the driver does not offer exactly one binary"));
    };
    let call = compute.api().clGetProgramInfo()?;
    let mut binary = vec![0_u8; size];
    let mut places = [binary.as_mut_ptr()];
    let (room, list) = (size_of_val(&places), places.as_mut_ptr().cast());
    // SAFETY: the program has one device, whose place has room for the size that was announced.
    let status = unsafe { call(program.raw(), PROGRAM_BINARIES, room, list, ptr::null_mut()) };
    Error::check("clGetProgramInfo", status).map(|()| binary)
}
