//! A context and a queue on one device.

#![allow(unsafe_code)]

use std::ptr;
use std::sync::Arc;

use super::info::queries;
use crate::catalog::property;
use crate::machine::{Device, Error, Result};
use crate::opencl::{CallError, LiveDevice, RawHandle, objects};
use crate::value::{Code, Version};

const QUEUE_OUT_OF_ORDER: u64 = 1 << 0;
const QUEUE_PROFILING: u64 = 1 << 1;

/// An open device: a context, and a queue that runs commands in order. Clones share both.
///
/// When the last clone, and the last object made from it, is dropped, it waits for the queue.
///
/// ```
/// let compute = clscout::discover().select("any")?.open()?;
/// let buffer = compute.buffer_from(&[1_u32, 2, 3])?;
/// assert_eq!(buffer.to_vec()?, [1, 2, 3]);
/// assert_eq!(compute.context().query_text("num_devices")?, "1");
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compute(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    queue: Queue,
    context: Context,
    live: LiveDevice,
    /// Someone else's queue may hold commands that wait for them, so we must not wait for it.
    adopted: bool,
}

/// The context of a [`Compute`].
#[derive(Debug)]
#[doc(alias("cl_context", "clGetContextInfo"))]
pub struct Context {
    handle: objects::Context,
    device: Device,
}

/// The command queue of a [`Compute`].
#[derive(Debug)]
#[doc(alias("cl_command_queue", "clGetCommandQueueInfo"))]
pub struct Queue {
    handle: objects::Queue,
    device: Device,
}

impl Device {
    /// Makes a context and a queue on this device.
    ///
    /// # Errors
    ///
    /// If the device was read from a file, if its platform is older than OpenCL 1.1, or if the
    /// driver refuses.
    #[doc(alias("clCreateContext", "clCreateCommandQueue", "clCreateCommandQueueWithProperties"))]
    pub fn open(&self) -> Result<Compute> {
        Compute::open(self, 0)
    }

    /// Like [`open`](Self::open), with a queue whose events know their [`times`](super::Event::times).
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    #[doc(alias = "CL_QUEUE_PROFILING_ENABLE")]
    pub fn open_with_profiling(&self) -> Result<Compute> {
        Compute::open(self, QUEUE_PROFILING)
    }
}

impl Compute {
    fn open(device: &Device, queue_flags: u64) -> Result<Self> {
        let (device, live) = attach(device)?;
        tracing::debug!(%device, "opening");
        let context = Context { handle: objects::Context::new(live)?, device: device.clone() };
        let queue = Queue { handle: new_queue(&context, queue_flags)?, device };
        Ok(Self(Arc::new(Shared { queue, context, live, adopted: false })))
    }

    /// Works with a queue that other code made, and with its context and device.
    ///
    /// # Errors
    ///
    /// If the queue is null or runs its commands out of order.
    ///
    /// # Safety
    ///
    /// `queue` is null or a valid host command queue of the system's OpenCL loader.
    pub unsafe fn from_raw(queue: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let (device, live) = attach(&unsafe { Device::from_raw_queue(queue) }?)?;
        // SAFETY: passed on from the caller.
        let handle = unsafe { objects::Queue::retain(live, queue) }?;
        let queue = Queue { handle, device: device.clone() };
        if queue.get(property::queue::PROPERTIES)?.bits() & QUEUE_OUT_OF_ORDER != 0 {
            return Err(Error::invalid("the queue runs its commands out of order"));
        }
        let context = ptr::with_exposed_provenance_mut(queue.get(property::queue::CONTEXT)?);
        // SAFETY: the queue keeps its context valid.
        let handle = unsafe { objects::Context::retain(live, context) }?;
        let context = Context { handle, device };
        Ok(Self(Arc::new(Shared { queue, context, live, adopted: true })))
    }

    /// The device. It answers from its driver, even if a worker found it.
    pub fn device(&self) -> &Device {
        &self.0.context.device
    }

    /// The context, for its queries and its raw handle.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The queue, for its queries and its raw handle.
    #[inline]
    pub fn queue(&self) -> &Queue {
        &self.0.queue
    }

    /// Sends the queued commands to the device, and does not wait for them.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clFlush")]
    pub fn flush(&self) -> Result<()> {
        Ok(self.queue_handle().flush()?)
    }

    /// Waits until every queued command has finished.
    ///
    /// # Errors
    ///
    /// If the driver refuses, as some do after a kernel has faulted.
    #[doc(alias("clFinish", "wait"))]
    pub fn finish(&self) -> Result<()> {
        Ok(self.queue_handle().finish()?)
    }

    pub(super) fn live(&self) -> LiveDevice {
        self.0.live
    }

    #[inline]
    pub(crate) fn context_handle(&self) -> &objects::Context {
        &self.0.context.handle
    }

    #[inline]
    pub(crate) fn queue_handle(&self) -> &objects::Queue {
        &self.0.queue.handle
    }

    pub(super) fn supports(&self, version: Version) -> bool {
        supports(self.device(), version)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A process that exits while a driver's threads are still compiling or running crashes.
        if !self.adopted {
            _ = self.queue.handle.finish();
        }
    }
}

impl Context {
    queries!("cl_context", "context", "num_devices");

    fn device(&self) -> &Device {
        &self.device
    }
}

impl Queue {
    queries!("cl_command_queue", "queue", "properties");

    fn device(&self) -> &Device {
        &self.device
    }
}

/// The device with its handles, unless it is too old to be shared between threads. Calls are
/// thread-safe from OpenCL 1.1 on
/// (<https://github.com/KhronosGroup/OpenCL-Docs/blob/1fb076bc/api/appendix_e.asciidoc#L63>).
fn attach(device: &Device) -> Result<(Device, LiveDevice)> {
    let (device, live) = device.attach()?;
    if device.platform().opencl_version().is_some_and(|version| version < Version::new(1, 1)) {
        let reason = format!(
            "device {} is on an OpenCL 1.0 platform, which is not thread-safe; 1.1 is needed",
            device.index()
        );
        return Err(Error::Unreachable { reason });
    }
    Ok((device, live))
}

/// Whether a function that came with `version` may be called. The loader has them all, and jumps
/// past the end of an older driver's table
/// (<https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd_dispatch_generated.c#L4076>).
fn supports(device: &Device, version: Version) -> bool {
    device.platform().opencl_version().is_some_and(|own| own >= version)
        && device.opencl_version().is_some_and(|own| own >= version)
}

fn new_queue(context: &Context, flags: u64) -> Result<objects::Queue> {
    if supports(&context.device, Version::new(2, 0)) {
        match objects::Queue::with_properties(&context.handle, flags) {
            // A new driver may sit behind an old loader, or leave the new function a stub.
            Err(CallError::Missing(_) | CallError::Failed(_, Code::INVALID_OPERATION)) => {}
            outcome => return Ok(outcome?),
        }
    }
    Ok(objects::Queue::new(&context.handle, flags)?)
}
