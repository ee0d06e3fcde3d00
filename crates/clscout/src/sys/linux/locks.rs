//! Locks on ranges of a file's bytes, which belong to an open file and not to a process.
//!
//! They are the "open file description locks" of
//! <https://man7.org/linux/man-pages/man2/fcntl.2.html>. Two threads that each open the file exclude
//! one another, every copy of a descriptor shares its locks, and the kernel drops them when the last
//! copy is closed. No call here waits.

use std::fs::File;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd as _, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::Path;
use std::{io, mem};

use libc::{F_OFD_GETLK, F_OFD_SETLK, F_RDLCK, F_UNLCK, F_WRLCK, c_int};

/// On a 32-bit system, plain `fcntl` has offsets of 32 bits.
#[cfg(target_pointer_width = "32")]
const FCNTL: libc::c_long = libc::SYS_fcntl64;
#[cfg(target_pointer_width = "64")]
const FCNTL: libc::c_long = libc::SYS_fcntl;

/// A file that is open only to be locked. Ranges must not be empty, and must end below 2⁶³.
#[derive(Debug)]
pub(crate) struct LockFile(File);

impl LockFile {
    /// Creates nothing, follows no link in the last place, and does not wait for a FIFO or a device.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY;
        File::options().read(true).write(true).custom_flags(flags).open(path).map(Self)
    }

    /// Takes an exclusive lock, and says whether that worked.
    pub(crate) fn try_lock(&self, bytes: &Range<u64>) -> io::Result<bool> {
        self.try_set(F_WRLCK, bytes)
    }

    /// Takes a shared lock, and says whether that worked.
    pub(crate) fn try_lock_shared(&self, bytes: &Range<u64>) -> io::Result<bool> {
        self.try_set(F_RDLCK, bytes)
    }

    /// Whether another open file has a lock on any of the bytes.
    pub(crate) fn is_locked(&self, bytes: &Range<u64>) -> io::Result<bool> {
        Ok(c_int::from(self.call(F_OFD_GETLK, F_WRLCK, bytes)?.l_type) != F_UNLCK)
    }

    pub(crate) fn unlock(&self, bytes: &Range<u64>) -> io::Result<()> {
        self.call(F_OFD_SETLK, F_UNLCK, bytes).map(drop)
    }

    /// Drops every lock, also for the processes that have a copy of the descriptor. It allocates
    /// nothing, so it may follow a `fork`.
    pub(crate) fn unlock_all(&self) {
        // A length of 0 means all that follows. If this fails, the last `close` does the same.
        let _ = self.unlock(&(0..0));
    }

    fn try_set(&self, kind: c_int, bytes: &Range<u64>) -> io::Result<bool> {
        match self.call(F_OFD_SETLK, kind, bytes) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn call(&self, command: c_int, kind: c_int, bytes: &Range<u64>) -> io::Result<libc::flock64> {
        // SAFETY: all zeros is a valid `flock64`, which counts from the start of the file.
        let mut lock: libc::flock64 = unsafe { mem::zeroed() };
        lock.l_type = kind as libc::c_short;
        lock.l_start = bytes.start.cast_signed();
        lock.l_len = bytes.end.saturating_sub(bytes.start).cast_signed();
        // SAFETY: these commands take a pointer to a `flock64`, and keep it no longer than the call.
        let result = unsafe { libc::syscall(FCNTL, self.0.as_raw_fd(), command, &raw mut lock) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(lock) }
    }
}

impl AsFd for LockFile {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        self.unlock_all();
    }
}
