//! Reads and writes that do not block.
//!
//! A transfer owns its host memory and gives it back when it has ended, so that nothing can touch
//! the memory too early. One that is dropped before then leaves the memory with its queue, which
//! frees it later. So neither a panic nor a cancelled future has to wait for the device.

use std::fmt;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, ready};

use super::{Buffer, Element, Event, EventFuture, HostMemory, View};
use crate::machine::{Error, Result};
use crate::opencl::objects::{InFlight, lock};

/// A read or a write under way, which owns its host memory. Wait for it, or await it, to get that
/// back. Dropping it neither waits nor stops the transfer.
///
/// ```
/// let compute = clscout::discover().select("any")?.open()?;
/// let buffer = compute.buffer::<u32>(3)?;
/// buffer.write_async(vec![1, 2, 3])?;
/// let reading = buffer.read_async(vec![0; 3])?;
/// assert_eq!(reading.wait()?, [1, 2, 3]);
/// # Ok::<(), clscout::Error>(())
/// ```
pub struct Transfer<H: Send + 'static> {
    /// `None` once the memory has been given back.
    host: Option<InFlight<H>>,
    event: Event,
}

/// A [`Transfer`] that is being awaited. It gives the host memory.
#[must_use = "futures do nothing unless they are awaited"]
pub struct TransferFuture<H: Send + 'static> {
    ended: EventFuture,
    transfer: Transfer<H>,
}

/// The transfers of one queue that were dropped before they ended. Dropping it waits for them.
#[derive(Default)]
pub(super) struct Abandoned(Mutex<Vec<Box<dyn Unfinished>>>);

/// An [`InFlight`] of any type.
trait Unfinished: Send {
    fn has_ended(&self) -> bool;
}

impl<T: Element> View<'_, T> {
    /// Begins to replace the elements with those of `host`, and does not wait.
    ///
    /// # Errors
    ///
    /// If `host` is not as long as the view, or the driver refuses.
    pub fn write_async<H: HostMemory<T>>(&self, host: H) -> Result<Transfer<H>> {
        self.transfer(host, |host| {
            let allocation = self.allocation();
            allocation.writing(self.compute, self.span, None, |turn| {
                Ok(allocation.memory.start_write(turn, self.span.offset, host)?)
            })
        })
    }

    /// Begins to copy the elements into `host`, and does not wait.
    ///
    /// # Errors
    ///
    /// If `host` is not as long as the view, or the driver refuses.
    pub fn read_async<H: HostMemory<T>>(&self, host: H) -> Result<Transfer<H>> {
        self.transfer(host, |host| {
            let allocation = self.allocation();
            allocation.reading(self.compute, |turn| {
                Ok(allocation.memory.start_read(turn, self.span.offset, host)?)
            })
        })
    }

    fn transfer<H: HostMemory<T>>(
        &self,
        host: H,
        start: impl FnOnce(H) -> Result<InFlight<H>>,
    ) -> Result<Transfer<H>> {
        self.check_len("host memory", host.len())?;
        self.compute.abandoned().free_ended();
        let host = if self.is_empty() {
            InFlight::new(host, self.compute.marker()?.handle)
        } else {
            start(host)?
        };
        self.compute.flush()?;
        Ok(Transfer { event: self.compute.event(host.event().try_clone()?), host: Some(host) })
    }
}

impl<T: Element> Buffer<T> {
    /// Begins to replace the whole contents with those of `host`, and does not wait.
    ///
    /// # Errors
    ///
    /// If `host` is not as long as the buffer, or the driver refuses.
    pub fn write_async<H: HostMemory<T>>(&self, host: H) -> Result<Transfer<H>> {
        View::from(self).write_async(host)
    }

    /// Begins to copy the whole contents into `host`, and does not wait.
    ///
    /// # Errors
    ///
    /// If `host` is not as long as the buffer, or the driver refuses.
    pub fn read_async<H: HostMemory<T>>(&self, host: H) -> Result<Transfer<H>> {
        View::from(self).read_async(host)
    }
}

impl<H: Send + 'static> Transfer<H> {
    /// The command, for its status and its times, or for another queue to wait for.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits until the transfer has finished, and gives the host memory back.
    ///
    /// # Errors
    ///
    /// If the transfer failed.
    pub fn wait(mut self) -> Result<H> {
        self.take_host()
    }

    fn take_host(&mut self) -> Result<H> {
        let taken = self.host.take().map(InFlight::wait).transpose()?.flatten();
        taken.ok_or_else(|| Error::invalid("the transfer has given its memory back already"))
    }
}

impl<H: Send + 'static> Drop for Transfer<H> {
    fn drop(&mut self) {
        if let Some(host) = self.host.take().filter(|host| !host.has_ended()) {
            lock(&self.event.compute.abandoned().0).push(Box::new(host));
        }
    }
}

impl<H: Send + 'static> IntoFuture for Transfer<H> {
    type Output = Result<H>;
    type IntoFuture = TransferFuture<H>;

    fn into_future(self) -> TransferFuture<H> {
        TransferFuture { ended: (&self.event).into_future(), transfer: self }
    }
}

/// The memory is never pinned through the future.
impl<H: Send + 'static> Unpin for TransferFuture<H> {}

impl<H: Send + 'static> Future for TransferFuture<H> {
    type Output = Result<H>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<H>> {
        ready!(Pin::new(&mut self.ended).poll(context))?;
        Poll::Ready(self.transfer.take_host())
    }
}

impl<H: Send + 'static> Unfinished for InFlight<H> {
    fn has_ended(&self) -> bool {
        self.event().has_ended()
    }
}

impl Abandoned {
    /// They end in about the order in which they came, so this stops at the first that has not.
    pub(super) fn free_ended(&self) {
        let mut transfers = lock(&self.0);
        let count = transfers.iter().take_while(|transfer| transfer.has_ended()).count();
        let ended: Vec<_> = transfers.drain(..count).collect();
        drop(transfers);
        drop(ended);
    }
}

impl fmt::Debug for Abandoned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Abandoned").finish_non_exhaustive()
    }
}

impl<H: Send + 'static> fmt::Debug for Transfer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transfer").field(&self.event.handle).finish()
    }
}

impl<H: Send + 'static> fmt::Debug for TransferFuture<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TransferFuture").field(&self.transfer).finish()
    }
}
