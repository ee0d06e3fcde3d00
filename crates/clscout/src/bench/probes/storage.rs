//! Memory that only a benchmark wants: left uninitialised, or pinned on the host.

#![allow(unsafe_code)]

use std::ptr::{self, NonNull};
use std::slice;

use crate::compute::{Buffer, Compute, Element};
use crate::error::{Error, Result};

const READ_WRITE: u64 = 1 << 0;
const ALLOC_HOST_PTR: u64 = 1 << 4;
const MAP_READ_AND_WRITE: u64 = 0b11;
const BLOCKING: u32 = 1;

/// A buffer that is not cleared first, which would be one long command on a slow device.
///
/// # Safety
///
/// No element is read before it is written.
pub(super) unsafe fn uninitialised<T: Element>(compute: &Compute, len: usize) -> Result<Buffer<T>> {
    // SAFETY: passed on from the caller.
    unsafe { create(compute, READ_WRITE, len * size_of::<T>()) }
}

/// # Safety
///
/// `flags` need no host pointer, and no element is read before it is written.
unsafe fn create<T: Element>(compute: &Compute, flags: u64, bytes: usize) -> Result<Buffer<T>> {
    let (create, release) = (compute.api().clCreateBuffer()?, compute.api().clReleaseMemObject()?);
    let mut status = 0;
    // SAFETY: the context is valid, and these flags take a null host pointer.
    let raw =
        unsafe { create(compute.context().raw(), flags, bytes, ptr::null_mut(), &mut status) };
    Error::check("clCreateBuffer", status)?;
    if raw.is_null() {
        return Err(Error::NoObject { call: "clCreateBuffer" });
    }
    // SAFETY: `raw` is a new buffer of this context. `from_raw` takes a reference of its own, so
    // the one from its creation is given back.
    unsafe {
        let buffer = Buffer::from_raw(compute, raw);
        release(raw);
        buffer
    }
}

/// Host memory that the driver allocated. Mapping such a buffer is OpenCL's way to pinned memory.
pub(super) struct Pinned<'a> {
    compute: &'a Compute,
    buffer: Buffer<u8>,
    start: NonNull<u8>,
    len: usize,
}

impl<'a> Pinned<'a> {
    /// `len` zero bytes.
    pub fn new(compute: &'a Compute, len: usize) -> Result<Self> {
        // SAFETY: the buffer is reached only through the mapping, which is cleared below.
        let buffer = unsafe { create(compute, READ_WRITE | ALLOC_HOST_PTR, len) }?;
        let (map, queue) = (compute.api().clEnqueueMapBuffer()?, compute.queue().raw());
        let (mut status, no_events, no_event) = (0, ptr::null(), ptr::null_mut());
        // SAFETY: the call blocks, and the buffer has `len` bytes.
        let start = unsafe {
            map(
                queue,
                buffer.raw(),
                BLOCKING,
                MAP_READ_AND_WRITE,
                0,
                len,
                0,
                no_events,
                no_event,
                &mut status,
            )
        };
        Error::check("clEnqueueMapBuffer", status)?;
        let start: NonNull<u8> =
            NonNull::new(start.cast()).ok_or(Error::NoObject { call: "clEnqueueMapBuffer" })?;
        // SAFETY: the mapping has `len` writable bytes.
        unsafe { start.write_bytes(0, len) };
        Ok(Self { compute, buffer, start, len })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping is initialised, lasts until `drop`, and is lent only through `self`.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        if let Ok(unmap) = self.compute.api().clEnqueueUnmapMemObject() {
            let (queue, start) = (self.compute.queue().raw(), self.start.as_ptr().cast());
            // SAFETY: `start` is this buffer's mapping, and every copy through it has ended.
            unsafe { unmap(queue, self.buffer.raw(), start, 0, ptr::null(), ptr::null_mut()) };
            // The memory is released with the buffer whether or not this works.
            let _ = self.compute.finish();
        }
    }
}
