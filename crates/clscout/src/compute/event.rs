//! The progress and the times of one command.

#![allow(unsafe_code)]

use std::time::Duration;

use super::Compute;
use super::info::{check_context, queries};
use crate::catalog::property::event;
use crate::machine::{Device, Error, Result};
use crate::opencl::{RawHandle, objects};
use crate::value::Code;

/// A command in a queue. Dropping it does not stop the command.
///
/// ```
/// let compute = clscout::discover().select("any")?.open_with_profiling()?;
/// let idle = compute.program("kernel void idle() {}").build()?.kernel("idle")?;
/// // SAFETY: the kernel takes nothing and does nothing.
/// let event = unsafe { idle.launch(1, ()) }?;
/// println!("it ran for {:?}", event.times()?.running());
/// assert_eq!(event.status()?, clscout::compute::Status::Complete);
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("cl_event", "clGetEventInfo"))]
pub struct Event {
    pub(super) handle: objects::Event,
    pub(super) compute: Compute,
}

/// How far a command has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It waits in the queue.
    Queued,
    /// It has been sent to the device.
    Submitted,
    /// The device is running it.
    Running,
    /// It has finished.
    Complete,
    /// It ended with this error.
    Failed(Code),
}

/// When a command reached each stage, in nanoseconds on the device's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Times {
    /// When it was put in the queue.
    pub queued: u64,
    /// When it was sent to the device.
    pub submitted: u64,
    /// When it began to run.
    pub started: u64,
    /// When it had run.
    pub ended: u64,
}

impl Times {
    /// How long the command waited before it began to run.
    pub fn waiting(&self) -> Duration {
        Duration::from_nanos(self.started.saturating_sub(self.queued))
    }

    /// How long the command ran.
    pub fn running(&self) -> Duration {
        Duration::from_nanos(self.ended.saturating_sub(self.started))
    }
}

impl Event {
    queries!("cl_event", "event", "command_type");

    /// Works with an event that other code made.
    ///
    /// # Errors
    ///
    /// If it is null or of another context.
    ///
    /// # Safety
    ///
    /// `event` is null or a valid event of the library that `compute` calls.
    pub unsafe fn from_raw(compute: &Compute, event: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let handle = unsafe { objects::Event::retain(compute.live(), event) }?;
        let adopted = Self { handle, compute: compute.clone() };
        check_context(compute.device(), &adopted.handle, event::CONTEXT, compute.context().raw())?;
        Ok(adopted)
    }

    /// Waits until the command has finished.
    ///
    /// # Errors
    ///
    /// If the command failed.
    #[doc(alias = "clWaitForEvents")]
    pub fn wait(&self) -> Result<()> {
        Ok(self.handle.wait()?)
    }

    /// How far the command has come. It may stay queued until [`Compute::flush`] or a wait.
    ///
    /// # Errors
    ///
    /// If the driver refuses, or gives a status that OpenCL does not have.
    pub fn status(&self) -> Result<Status> {
        let key = event::COMMAND_EXECUTION_STATUS;
        match i32::try_from(self.get(key)?.value()) {
            Ok(0) => Ok(Status::Complete),
            Ok(1) => Ok(Status::Running),
            Ok(2) => Ok(Status::Submitted),
            Ok(3) => Ok(Status::Queued),
            Ok(code @ ..0) => Ok(Status::Failed(Code::new(code))),
            _ => Err(Error::Malformed { query: key.property().into(), cause: None }),
        }
    }

    /// Waits until the command has finished, and gives its times.
    ///
    /// # Errors
    ///
    /// If the command failed, or with [`Code::PROFILING_INFO_NOT_AVAILABLE`] unless the device was
    /// opened by [`open_with_profiling`](crate::Device::open_with_profiling).
    #[doc(alias = "clGetEventProfilingInfo")]
    pub fn times(&self) -> Result<Times> {
        self.wait()?;
        Ok(Times {
            queued: self.get(event::COMMAND_QUEUED)?,
            submitted: self.get(event::COMMAND_SUBMIT)?,
            started: self.get(event::COMMAND_START)?,
            ended: self.get(event::COMMAND_END)?,
        })
    }

    fn device(&self) -> &Device {
        self.compute.device()
    }
}
