//! Becomes another program, and gives it what this process was started with.
//!
//! Before `main`, Rust ignores `SIGPIPE` and opens `/dev/null` for each standard stream that is
//! closed. So how they were is noted earlier still.

use std::fs::{self, File};
use std::os::fd::{AsFd as _, AsRawFd as _, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt as _;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, mem, ptr};

use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};

use super::locks::LockFile;
use super::watcher;

/// Above the descriptors that shell scripts pick for themselves.
const LOCK_DESCRIPTOR: i32 = 100;

static SIGPIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);
static STREAM_WAS_CLOSED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

#[used]
// SAFETY: the section holds functions of this type, and this one needs nothing from Rust's runtime.
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = note_inheritance;

extern "C" fn note_inheritance() {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    let handler = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGPIPE, ptr::null(), &mut action);
        action.sa_sigaction
    };
    SIGPIPE_WAS_IGNORED.store(handler == libc::SIG_IGN, Relaxed);
    for (stream, was_closed) in (0..).zip(&STREAM_WAS_CLOSED) {
        // SAFETY: this only reads the flags of a descriptor, open or not.
        was_closed.store(unsafe { libc::fcntl(stream, libc::F_GETFD) } < 0, Relaxed);
    }
}

/// Replaces this process with `command`, and returns only if that fails.
///
/// The lock on `folder` lasts while any descendant of the program does, and `cards` while the program
/// itself does.
pub(crate) fn exec(command: &mut Command, folder: &File, cards: Option<&LockFile>) -> io::Error {
    if let Some(Err(cause)) = cards.map(watcher::start) {
        tracing::debug!(%cause, "no watcher: the reservation lasts as long as its descriptor");
    }
    // The program's own copy keeps the cards if the watcher is killed.
    let _inherited = (pass_on(folder.as_fd()), cards.map(|cards| pass_on(cards.as_fd())));
    let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
    let streams = [input.as_fd(), output.as_fd(), errors.as_fd()];
    for (stream, was_closed) in streams.into_iter().zip(&STREAM_WAS_CLOSED) {
        if was_closed.load(Relaxed) && is_null_device(stream.as_raw_fd()) {
            // The descriptor stays open in this program. The flag closes it in the next.
            let _ = fcntl_setfd(stream, FdFlags::CLOEXEC);
        }
    }
    if SIGPIPE_WAS_IGNORED.load(Relaxed) {
        // SAFETY: `signal` is async-signal-safe, and ignoring a signal runs no code.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGPIPE, libc::SIG_IGN);
                Ok(())
            });
        }
    }
    command.exec()
}

/// Keeps a file open across `exec`, while the result lives. Where the limit on descriptors allows no
/// high one, the file keeps its own number.
fn pass_on(file: BorrowedFd<'_>) -> Option<OwnedFd> {
    let copy = fcntl_dupfd_cloexec(file, LOCK_DESCRIPTOR).ok();
    let _ = fcntl_setfd(copy.as_ref().map_or(file, |copy| copy.as_fd()), FdFlags::empty());
    copy
}

fn is_null_device(stream: i32) -> bool {
    fs::read_link(format!("/proc/self/fd/{stream}")).is_ok_and(|to| to == Path::new("/dev/null"))
}
