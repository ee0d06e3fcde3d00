//! Makes locks last exactly as long as this process, whatever program it becomes.
//!
//! An inherited descriptor alone would end too early if the program closed it, and too late if a
//! daemon inherited it in turn. So a small process keeps a copy, waits for this one to end, and then
//! unlocks the file for every copy. It is forked twice, so that the program has no child that it did
//! not start, and it has a session of its own, so that the terminal's signals pass it by.

use std::os::fd::{AsFd as _, AsRawFd as _, OwnedFd, RawFd};
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, PidfdFlags, WaitOptions, chdir, getpid, pidfd_open, setsid, waitpid};

use super::locks::LockFile;
use crate::sys::unix::signals;

/// Starts the watcher. It fails before Linux 5.3, which has no descriptors for processes:
/// <https://man7.org/linux/man-pages/man2/pidfd_open.2.html>
pub(super) fn start(locks: &LockFile) -> io::Result<()> {
    let program = pidfd_open(getpid(), PidfdFlags::empty())?;
    let mut unwanted = open_descriptors()?;
    unwanted.retain(|&it| it != program.as_raw_fd() && it != locks.as_fd().as_raw_fd());

    // SAFETY: other threads may hold locks, so the copies make only system calls, and never return.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    let Some(child) = Pid::from_raw(child) else {
        leave_surroundings(&unwanted);
        // SAFETY: as above.
        if unsafe { libc::fork() } == 0 {
            unlock_after(&program, locks);
        }
        // SAFETY: this ends the process, and runs none of its exit handlers.
        unsafe { libc::_exit(0) }
    };
    // Where `SIGCHLD` is ignored, this waits all the same, and then finds no child.
    let _ = retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
    Ok(())
}

fn open_descriptors() -> io::Result<Vec<RawFd>> {
    let entries = fs::read_dir("/proc/self/fd")?.flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

/// The watcher must keep no pipe open and no file system busy, and outlast a `pkill clscout`.
fn leave_surroundings(descriptors: &[RawFd]) {
    let _ = setsid();
    let _ = chdir(c"/");
    signals::mask(libc::SIG_BLOCK, &[libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM]);
    for &descriptor in descriptors {
        // SAFETY: this process never returns to the owners of the descriptors.
        unsafe { libc::close(descriptor) };
    }
}

fn unlock_after(program: &OwnedFd, locks: &LockFile) {
    let mut ended = [PollFd::new(program, PollFlags::IN)];
    if retry_on_intr(|| poll(&mut ended, None)).is_ok() {
        locks.unlock_all();
    }
}
