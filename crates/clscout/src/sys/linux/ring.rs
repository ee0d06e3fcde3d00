//! A stream from a child to its supervisor, through shared memory.
//!
//! It has no descriptor, so a driver that closes or writes to every descriptor cannot harm it. What
//! was written outlives a crash, and writing does not wake the reader.

use std::fs::File;
use std::io::{self, Seek as _, SeekFrom, Write};
use std::os::fd::AsFd as _;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};
use std::time::Duration;
use std::{process, ptr, thread};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, mmap_anonymous};
use rustix::process::{Signal, getppid, kill_process};

use crate::sys::process::exit_at_once;

/// A power of two, so that the counters may wrap. Only pages that are touched cost anything.
const CAPACITY: usize = 1 << 20;
const ACCESS: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);

#[repr(C)]
pub(crate) struct Ring {
    /// The process that made it, and reads it.
    reader: AtomicU32,
    written: AtomicUsize,
    read: AtomicUsize,
    /// Not zero once the writer has sent all that it will.
    closed: AtomicU8,
    bytes: [AtomicU8; CAPACITY],
}

impl Ring {
    const SIZE: usize = size_of::<Self>();

    /// A ring that this process shares with those that it forks.
    pub(crate) fn for_fork() -> io::Result<&'static Self> {
        // SAFETY: this asks for new memory.
        let memory =
            unsafe { mmap_anonymous(ptr::null_mut(), Self::SIZE, ACCESS, MapFlags::SHARED) }?;
        // SAFETY: the memory is aligned, zeroed and never unmapped, and every field is atomic.
        let ring: &Self = unsafe { &*memory.cast() };
        ring.reader.store(process::id(), Relaxed);
        Ok(ring)
    }

    /// A ring for a new program, and the file in memory that is to be that program's standard
    /// input. The file holds the ring and then `input`, which is what the program will read.
    pub(crate) fn for_spawn(input: &[u8]) -> io::Result<(&'static Self, File)> {
        let mut file = File::from(memfd_create("clscout", MemfdFlags::CLOEXEC)?);
        let after_ring = SeekFrom::Start(Self::SIZE as u64);
        file.seek(after_ring)?;
        file.write_all(input)?;
        file.seek(after_ring)?;
        let ring = Self::in_file(&file)?;
        ring.reader.store(process::id(), Relaxed);
        Ok((ring, file))
    }

    /// In the new program, the ring of [`for_spawn`](Self::for_spawn).
    pub(crate) fn from_standard_input() -> io::Result<&'static Self> {
        Self::in_file(&io::stdin().as_fd().try_clone_to_owned()?.into())
    }

    fn in_file(file: &File) -> io::Result<&'static Self> {
        if file.metadata()?.len() < Self::SIZE as u64 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // SAFETY: this asks for a new mapping, of a file that is long enough.
        let memory =
            unsafe { mmap(ptr::null_mut(), Self::SIZE, ACCESS, MapFlags::SHARED, file, 0) }?;
        // SAFETY: the memory is aligned and never unmapped, and every field is an atomic integer.
        Ok(unsafe { &*memory.cast() })
    }

    /// The id of the process that reads it.
    pub(crate) fn reader(&self) -> u32 {
        self.reader.load(Relaxed)
    }

    /// Takes all that has been written.
    pub(crate) fn take(&self) -> Vec<u8> {
        let start = self.read.load(Relaxed);
        let length = self.written.load(Acquire).wrapping_sub(start).min(CAPACITY);
        let bytes = (0..length).map(|offset| self.at(start, offset).load(Relaxed)).collect();
        self.read.store(start.wrapping_add(length), Release);
        bytes
    }

    /// Says that nothing more will be written, and wakes the reader, which is waiting for `SIGCHLD`.
    pub(crate) fn close(&self) {
        self.closed.store(1, Release);
        // The reader is the parent. Its number in the ring is not used, as a driver could overwrite it.
        if let Some(reader) = getppid() {
            // If this fails, the reader sees it at its next look.
            let _ = kill_process(reader, Signal::CHILD);
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Acquire) != 0
    }

    pub(crate) fn writer(&'static self) -> Writer {
        Writer { ring: self, owner: process::id() }
    }

    fn at(&self, start: usize, offset: usize) -> &AtomicU8 {
        &self.bytes[start.wrapping_add(offset) % CAPACITY]
    }
}

pub(crate) struct Writer {
    ring: &'static Ring,
    owner: u32,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if process::id() != self.owner {
            // A driver forked, and returned in both processes.
            exit_at_once(0);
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
        let (ring, mut got) = (Ring::for_fork().unwrap(), Vec::new());
        thread::scope(|scope| {
            scope.spawn(|| ring.writer().write_all(&sent).unwrap());
            while got.len() < sent.len() {
                got.extend(ring.take());
            }
        });
        assert!(got == sent);
    }
}
