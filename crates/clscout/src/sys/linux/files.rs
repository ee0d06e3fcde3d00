//! What `run` has to know of a folder before it puts a library there.

use std::fs::File;
use std::{io, ptr};

use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

/// The user that new files belong to.
pub(crate) fn effective_user() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Maps a file as the dynamic linker will, which fails on a file system that is mounted `noexec`
/// (<https://man7.org/linux/man-pages/man2/mmap.2.html>).
pub(crate) fn check_executable(file: &File) -> io::Result<()> {
    let access = ProtFlags::READ | ProtFlags::EXEC;
    // SAFETY: this makes a new mapping, which nothing uses before it is removed.
    unsafe { Ok(munmap(mmap(ptr::null_mut(), 1, access, MapFlags::PRIVATE, file, 0)?, 1)?) }
}
