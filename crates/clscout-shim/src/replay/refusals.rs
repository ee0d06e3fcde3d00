//! Fails the calls that would make something in a context: memory, programs, samplers and events.
//!
//! The table's filler returns an error code, which the caller of one of these would take for an
//! object. So each needs a function of its own type, which returns `NULL` and stores the code. The
//! types are those of <https://github.com/KhronosGroup/OpenCL-Docs/blob/main/xml/cl.xml>, with
//! `usize` for pointers too. Direct3D's calls are left out, as Linux has none.

use crate::abi::{self, Code, Handle, Out};
use crate::dispatch::{EntryPoint, entries};

/// Takes rows of `slot name(the types between the first parameter and the last)`.
macro_rules! refuse {
    ($($slot:tt $name:ident($($type:ty),*),)*) => {
        entries! {$($slot $name => {
            extern "C" fn refuse(_: Handle, $(_: $type,)* code: Out<'_, Code>) -> Handle {
                abi::create(code, || Err(abi::INVALID_OPERATION))
            }
            refuse
        },)*}
    };
}

pub(super) fn entries() -> Vec<EntryPoint> {
    let mut entries = refuse! {
        14 clCreateBuffer(u64, usize, usize),
        15 clCreateImage2D(u64, usize, usize, usize, usize, usize),
        16 clCreateImage3D(u64, usize, usize, usize, usize, usize, usize, usize),
        22 clCreateSampler(u32, u32, u32),
        26 clCreateProgramWithSource(u32, usize, usize),
        27 clCreateProgramWithBinary(u32, usize, usize, usize, usize),
        56 clEnqueueMapBuffer(usize, u32, u64, usize, usize, u32, usize, usize),
        57 clEnqueueMapImage(usize, u32, u64, usize, usize, usize, usize, u32, usize, usize),
        66 clCreateFromGLBuffer(u64, u32),
        67 clCreateFromGLTexture2D(u64, u32, i32, u32),
        68 clCreateFromGLTexture3D(u64, u32, i32, u32),
        69 clCreateFromGLRenderbuffer(u64, u32),
        84 clCreateUserEvent(),
        92 clCreateEventFromGLsyncKHR(usize),
        96 clCreateImage(u64, usize, usize, usize),
        97 clCreateProgramWithBuiltInKernels(u32, usize, usize),
        99 clLinkProgram(u32, usize, usize, u32, usize, usize, usize),
        108 clCreateFromGLTexture(u64, u32, i32, u32),
        119 clCreateFromEGLImageKHR(usize, usize, u64, usize),
        122 clCreateEventFromEGLSyncKHR(usize, usize),
        124 clCreatePipe(u64, u32, u32, usize),
        133 clCreateSamplerWithProperties(usize),
        138 clCreateProgramWithIL(usize, usize),
        146 clCreateBufferWithProperties(usize, u64, usize, usize),
        147 clCreateImageWithProperties(usize, u64, usize, usize, usize),
    };
    entries.extend(entries! { 126 clSVMAlloc => no_memory, });
    entries
}

/// `clSVMAlloc` has no error code.
extern "C" fn no_memory() -> usize {
    0
}
