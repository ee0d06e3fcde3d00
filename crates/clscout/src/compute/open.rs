//! A context and a queue on one device.

#![allow(unsafe_code)]

use std::ptr;
use std::sync::Arc;

use super::info::{Subject, Target, queries};
use super::owned::{Class, Owned};
use crate::catalog::{Object, property};
use crate::error::{Code, Error, Result};
use crate::machine::Device;
use crate::opencl::{Api, Handle, LiveDevice, RawHandle};
use crate::value::Version;

const CONTEXT_PLATFORM: isize = 0x1084;
const QUEUE_PROPERTIES: u64 = 0x1093;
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
    /// Someone else's queue may hold commands that wait for them, so we must not wait for it.
    adopted: bool,
}

/// The context of a [`Compute`].
#[derive(Debug)]
#[doc(alias("cl_context", "clGetContextInfo"))]
pub struct Context {
    handle: Owned,
    target: Target,
}

/// The command queue of a [`Compute`].
#[derive(Debug)]
#[doc(alias("cl_command_queue", "clGetCommandQueueInfo"))]
pub struct Queue {
    handle: Owned,
    target: Target,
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
        let target = Target::attach(device)?;
        tracing::debug!(%device, "opening");
        let context = Context::new(target)?;
        let queue = Queue::new(&context, queue_flags)?;
        Ok(Self(Arc::new(Shared { queue, context, adopted: false })))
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
        let target = Target::attach(&unsafe { Device::from_raw_queue(queue) }?)?;
        let api = target.live.api;
        // SAFETY: passed on from the caller.
        let handle = unsafe { Owned::retain(api, Class::Queue, queue) }?;
        let queue = Queue { handle, target: target.clone() };
        if queue.get(property::queue::PROPERTIES)?.bits() & QUEUE_OUT_OF_ORDER != 0 {
            return Err(Error::invalid("the queue runs its commands out of order"));
        }
        let context = ptr::with_exposed_provenance_mut(queue.get(property::queue::CONTEXT)?);
        // SAFETY: the queue keeps its context valid.
        let handle = unsafe { Owned::retain(api, Class::Context, context) }?;
        Ok(Self(Arc::new(Shared { queue, context: Context { handle, target }, adopted: true })))
    }

    /// The device. It answers from its driver, even if a worker found it.
    pub fn device(&self) -> &Device {
        &self.target().device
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
        // SAFETY: the queue is valid.
        Error::check("clFlush", unsafe { self.api().clFlush()?(self.queue().raw()) })
    }

    /// Waits until every queued command has finished.
    ///
    /// # Errors
    ///
    /// If the driver refuses, as some do after a kernel has faulted.
    #[doc(alias("clFinish", "wait"))]
    pub fn finish(&self) -> Result<()> {
        self.queue().finish()
    }

    /// The table that this device's handles belong to.
    #[inline]
    pub(crate) fn api(&self) -> &'static Api {
        self.target().live.api
    }

    #[inline]
    pub(super) fn target(&self) -> &Target {
        &self.0.queue.target
    }

    /// Whether a function that came with `version` may be called. The loader has them all, and
    /// jumps past the end of an older driver's table.
    pub(super) fn supports(&self, version: Version) -> bool {
        self.target().supports(version)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A process that exits while a driver's threads are still compiling or running crashes.
        if !self.adopted {
            _ = self.queue.finish();
        }
    }
}

impl Target {
    fn attach(device: &Device) -> Result<Self> {
        let (device, live) = device.attach()?;
        if device.platform().opencl_version().is_some_and(|version| version < Version::new(1, 1)) {
            let reason = format!(
                "device {} is on an OpenCL 1.0 platform, which is not thread-safe; 1.1 is needed",
                device.index()
            );
            return Err(Error::Unreachable { reason });
        }
        Ok(Self { device, live })
    }

    fn supports(&self, version: Version) -> bool {
        let enough = |stated: Option<Version>| stated.is_some_and(|stated| stated >= version);
        enough(self.device.platform().opencl_version()) && enough(self.device.opencl_version())
    }
}

impl Context {
    queries!("cl_context", "context", "num_devices");

    fn new(target: Target) -> Result<Self> {
        let LiveDevice { api, platform, handle: device } = target.live;
        let create = api.clCreateContext()?;
        let list = [CONTEXT_PLATFORM, platform.0.expose_provenance().cast_signed(), 0];
        let properties = if platform == Handle::NULL { ptr::null() } else { list.as_ptr() };
        // SAFETY: the platform and the one device belong to `api`, and the list ends with 0.
        let handle = unsafe {
            Owned::create(api, Class::Context, "clCreateContext", |status| {
                create(properties, 1, &device.0, ptr::null(), ptr::null_mut(), status)
            })
        }?;
        Ok(Self { handle, target })
    }

    fn subject(&self) -> Subject<'_> {
        Subject { target: &self.target, handle: &self.handle, objects: &[Object::Context] }
    }
}

impl Queue {
    queries!("cl_command_queue", "queue", "properties");

    fn new(context: &Context, flags: u64) -> Result<Self> {
        let target = context.target.clone();
        let (api, device, context) = (target.live.api, target.live.handle.0, context.raw());
        let since_2_0 = || {
            let create = api.clCreateCommandQueueWithProperties()?;
            let list = [QUEUE_PROPERTIES, flags, 0];
            let properties = if flags == 0 { ptr::null() } else { list.as_ptr() };
            // SAFETY: the context was made for this device, and the list ends with 0.
            unsafe {
                Owned::create(api, Class::Queue, "clCreateCommandQueueWithProperties", |status| {
                    create(context, device, properties, status)
                })
            }
        };
        let before_2_0 = || {
            let create = api.clCreateCommandQueue()?;
            // SAFETY: the context was made for this device.
            unsafe {
                Owned::create(api, Class::Queue, "clCreateCommandQueue", |status| {
                    create(context, device, flags, status)
                })
            }
        };
        let handle = match target.supports(Version::new(2, 0)).then(since_2_0) {
            // A new driver may sit behind an old loader, or leave the new function a stub.
            None
            | Some(Err(
                Error::MissingFunction { .. } | Error::Call { code: Code::INVALID_OPERATION, .. },
            )) => before_2_0(),
            Some(outcome) => outcome,
        }?;
        Ok(Self { handle, target })
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        Error::check("clFinish", unsafe { self.target.live.api.clFinish()?(self.raw()) })
    }

    fn subject(&self) -> Subject<'_> {
        Subject { target: &self.target, handle: &self.handle, objects: &[Object::Queue] }
    }
}
