//! `cl_command_queue`

use std::ptr;

use super::{CallError, Class, Context, Owned, Result, object};

const QUEUE_PROPERTIES: u64 = 0x1093;

object!(Queue);

impl Queue {
    /// A queue by the function of OpenCL 1.0.
    pub(crate) fn new(context: &Context, flags: u64) -> Result<Self> {
        let (create, device) = (context.api().clCreateCommandQueue()?, context.device);
        // SAFETY: the context was made for this device.
        let queue = unsafe {
            Owned::create(device, Class::Queue, "clCreateCommandQueue", |status| {
                create(context.raw(), device.raw(), flags, status)
            })
        };
        queue.map(Self)
    }

    /// A queue by the function of OpenCL 2.0, for a driver of at least that version.
    pub(crate) fn with_properties(context: &Context, flags: u64) -> Result<Self> {
        let (create, device) =
            (context.api().clCreateCommandQueueWithProperties()?, context.device);
        let list = [QUEUE_PROPERTIES, flags, 0];
        let properties = if flags == 0 { ptr::null() } else { list.as_ptr() };
        // SAFETY: the context was made for this device, and the list ends with 0.
        let queue = unsafe {
            Owned::create(device, Class::Queue, "clCreateCommandQueueWithProperties", |status| {
                create(context.raw(), device.raw(), properties, status)
            })
        };
        queue.map(Self)
    }

    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        CallError::check("clFlush", unsafe { self.api().clFlush()?(self.raw()) })
    }

    pub(crate) fn finish(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        CallError::check("clFinish", unsafe { self.api().clFinish()?(self.raw()) })
    }
}
