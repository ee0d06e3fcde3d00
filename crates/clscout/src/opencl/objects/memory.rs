//! `cl_mem`, as a buffer of bytes. A driver refuses a range that lies outside it.

use std::ptr;

use super::{CallError, Class, Context, Owned, Queue, Result, object};

pub(super) const READ_WRITE: u64 = 1 << 0;
const COPY_HOST_PTR: u64 = 1 << 5;
pub(super) const BLOCKING: u32 = 1;

object!(Memory);

impl Memory {
    /// A buffer of `size` bytes, which hold whatever was there before.
    pub(crate) fn new(context: &Context, size: usize) -> Result<Self> {
        Self::create(context, READ_WRITE, size, None)
    }

    /// A buffer that holds a copy of `bytes`.
    pub(crate) fn copy_of(context: &Context, bytes: &[u8]) -> Result<Self> {
        Self::create(context, READ_WRITE | COPY_HOST_PTR, bytes.len(), Some(bytes))
    }

    /// `contents` has `size` bytes, and is given exactly where `flags` say to copy it.
    pub(super) fn create(
        context: &Context,
        flags: u64,
        size: usize,
        contents: Option<&[u8]>,
    ) -> Result<Self> {
        let create = context.api().clCreateBuffer()?;
        let host = contents.map_or(ptr::null(), <[u8]>::as_ptr).cast_mut().cast();
        // SAFETY: the driver only reads `size` bytes from `host`, and only during the call.
        let memory = unsafe {
            Owned::create(context.device, Class::Memory, "clCreateBuffer", |status| {
                create(context.raw(), flags, size, host, status)
            })
        };
        memory.map(Self)
    }

    /// Fills `bytes` from `offset` on, and waits for that.
    pub(crate) fn read(&self, queue: &Queue, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let (read, queue) = (self.api().clEnqueueReadBuffer()?, queue.raw());
        let (size, host) = (bytes.len(), bytes.as_mut_ptr().cast());
        // SAFETY: the call blocks, and `host` has room for `size` bytes.
        CallError::check("clEnqueueReadBuffer", unsafe {
            read(queue, self.raw(), BLOCKING, offset, size, host, 0, ptr::null(), ptr::null_mut())
        })
    }

    /// Writes `bytes` from `offset` on, and waits for that.
    pub(crate) fn write(&self, queue: &Queue, offset: usize, bytes: &[u8]) -> Result<()> {
        let (write, queue) = (self.api().clEnqueueWriteBuffer()?, queue.raw());
        let (size, host) = (bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the call blocks, and `host` has `size` bytes.
        CallError::check("clEnqueueWriteBuffer", unsafe {
            write(queue, self.raw(), BLOCKING, offset, size, host, 0, ptr::null(), ptr::null_mut())
        })
    }

    /// Queues the zeroing of the first `size` bytes, on a driver of OpenCL 1.2 or later.
    pub(crate) fn fill_with_zeros(&self, queue: &Queue, size: usize) -> Result<()> {
        static ZEROS: u128 = 0;
        // A wide pattern is faster, and must divide the size.
        let width = 1 << size.trailing_zeros().min(size_of_val(&ZEROS).ilog2());
        let (fill, zeros) = (self.api().clEnqueueFillBuffer()?, ptr::from_ref(&ZEROS).cast());
        // SAFETY: the pattern has at least `width` bytes, and lasts for good.
        CallError::check("clEnqueueFillBuffer", unsafe {
            fill(queue.raw(), self.raw(), zeros, width, 0, size, 0, ptr::null(), ptr::null_mut())
        })
    }
}
