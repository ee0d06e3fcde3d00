//! Host memory that the driver allocated. Mapping such a buffer is OpenCL's way to pinned memory.

use std::ptr::{self, NonNull};
use std::slice;

use super::memory::{BLOCKING, READ_WRITE};
use super::{CallError, Context, Memory, Queue, Result};
use crate::value::Code;

const ALLOC_HOST_PTR: u64 = 1 << 4;
const MAP_READ_AND_WRITE: u64 = 0b11;

pub(crate) struct Mapping<'a> {
    queue: &'a Queue,
    /// It is reached only through the mapping.
    memory: Memory,
    start: NonNull<u8>,
    len: usize,
}

impl<'a> Mapping<'a> {
    /// `len` zero bytes.
    pub(crate) fn pinned(context: &Context, queue: &'a Queue, len: usize) -> Result<Self> {
        const CALL: &str = "clEnqueueMapBuffer";
        let memory = Memory::create(context, READ_WRITE | ALLOC_HOST_PTR, len, None)?;
        let (map, flags) = (memory.api().clEnqueueMapBuffer()?, MAP_READ_AND_WRITE);
        // We write through the pointer, so it counts only if the driver says that it succeeded.
        let mut status = Code::INVALID_OPERATION.number();
        let (buffer, no_events, no_event) = (memory.raw(), ptr::null(), ptr::null_mut());
        // SAFETY: the call blocks, and the buffer has `len` bytes.
        let start = unsafe {
            map(queue.raw(), buffer, BLOCKING, flags, 0, len, 0, no_events, no_event, &mut status)
        };
        CallError::check(CALL, status)?;
        let start: NonNull<u8> = NonNull::new(start.cast()).ok_or(CallError::NoObject(CALL))?;
        // SAFETY: the mapping has `len` writable bytes.
        unsafe { start.write_bytes(0, len) };
        Ok(Self { queue, memory, start, len })
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping is initialised, lasts until `drop`, and is lent only through `self`.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl Drop for Mapping<'_> {
    fn drop(&mut self) {
        if let Ok(unmap) = self.memory.api().clEnqueueUnmapMemObject() {
            let (queue, start) = (self.queue.raw(), self.start.as_ptr().cast());
            // SAFETY: `start` is this buffer's mapping, and every copy through it has ended.
            unsafe { unmap(queue, self.memory.raw(), start, 0, ptr::null(), ptr::null_mut()) };
            // The memory is released with the buffer whether or not this works.
            let _ = self.queue.finish();
        }
    }
}
