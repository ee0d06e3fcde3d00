//! A stream from the runner to its keeper, through shared memory.
//!
//! It has no descriptor, so a driver that closes or writes to every descriptor cannot harm it. What
//! was written outlives a crash, and writing does not wake the reader.

use std::io::{self, Write};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::time::Duration;
use std::{process, ptr, thread};

/// A power of two, so that the counters may wrap. Only pages that are touched cost anything.
const CAPACITY: usize = 1 << 20;

#[repr(C)]
pub(super) struct Ring {
    written: AtomicUsize,
    read: AtomicUsize,
    bytes: [AtomicU8; CAPACITY],
}

impl Ring {
    /// A ring that this process shares with those that it forks.
    pub(super) fn shared() -> io::Result<&'static Self> {
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: this asks for new memory.
        let memory = unsafe { libc::mmap(ptr::null_mut(), size_of::<Self>(), access, kind, -1, 0) };
        if memory == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the memory is aligned, zeroed and never unmapped, and every field is atomic.
        Ok(unsafe { &*memory.cast() })
    }

    /// Takes all that has been written.
    pub(super) fn take(&self) -> Vec<u8> {
        let start = self.read.load(Relaxed);
        let length = self.written.load(Acquire).wrapping_sub(start).min(CAPACITY);
        let bytes = (0..length).map(|offset| self.at(start, offset).load(Relaxed)).collect();
        self.read.store(start.wrapping_add(length), Release);
        bytes
    }

    pub(super) fn writer(&'static self) -> Writer {
        Writer { ring: self, owner: process::id() }
    }

    fn at(&self, start: usize, offset: usize) -> &AtomicU8 {
        &self.bytes[start.wrapping_add(offset) % CAPACITY]
    }
}

pub(super) struct Writer {
    ring: &'static Ring,
    owner: u32,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if process::id() != self.owner {
            // A driver forked, and returned in both processes.
            // SAFETY: this ends the copy, and runs nothing.
            unsafe { libc::_exit(0) };
        }
        let start = self.ring.written.load(Relaxed);
        let room = loop {
            match CAPACITY.saturating_sub(start.wrapping_sub(self.ring.read.load(Acquire))) {
                0 => thread::sleep(Duration::from_millis(1)),
                room => break room,
            }
        };
        let length = bytes.len().min(room);
        for (offset, byte) in bytes[..length].iter().enumerate() {
            self.ring.at(start, offset).store(*byte, Relaxed);
        }
        self.ring.written.store(start.wrapping_add(length), Release);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_fits_arrives_whole() {
        let sent: Vec<u8> = (0..CAPACITY * 5 / 2).map(|at| (at % 251) as u8).collect();
        let (ring, mut got) = (Ring::shared().unwrap(), Vec::new());
        thread::scope(|scope| {
            scope.spawn(|| ring.writer().write_all(&sent).unwrap());
            while got.len() < sent.len() {
                got.extend(ring.take());
            }
        });
        assert!(got == sent);
    }
}
