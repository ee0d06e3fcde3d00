//! Host memory that a command is still reading or writing.
//!
//! A borrow could be ended early by `mem::forget`, so the memory is owned. Forgetting it then only
//! leaks it.

use std::mem;

use super::{Event, Result};

/// An owner of host memory.
///
/// # Safety
///
/// The bytes are initialised and may be given any value. They stay where they are when the owner
/// is moved, last until it is dropped, and can be reached only through it.
pub unsafe trait Host: Send + 'static {
    /// All of the memory. A bound of `HostMemory` can reach it, but it is no part of the API.
    #[doc(hidden)]
    fn bytes(&mut self) -> *mut [u8];
}

/// Dropping it waits for the command.
pub(crate) struct InFlight<H> {
    /// Taken when the command has ended.
    host: Option<H>,
    event: Event,
}

impl<H> InFlight<H> {
    /// No command uses `host` after the one of `event`.
    pub(crate) fn new(host: H, event: Event) -> Self {
        Self { host: Some(host), event }
    }

    pub(crate) fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the command, and gives the memory back.
    pub(crate) fn wait(mut self) -> Result<Option<H>> {
        self.event.wait()?;
        Ok(self.host.take())
    }
}

impl<H> Drop for InFlight<H> {
    fn drop(&mut self) {
        if self.host.is_some() && self.event.wait().is_err() && !self.event.has_ended() {
            // The driver may still be using it.
            mem::forget(self.host.take());
        }
    }
}
