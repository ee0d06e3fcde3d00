//! How a driver harms its process on Linux.

#![allow(unsafe_code)]

use std::ffi::c_int;
pub(super) use std::process::exit;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::{fs, process};

use super::linger;
use crate::faults::play::reach;
use crate::faults::{Fault, Stage};

const SIGSEGV: c_int = 11;
/// `SIGHUP`, `SIGINT`, `SIGQUIT`, `SIGUSR1`, `SIGPIPE`, `SIGALRM` and `SIGTERM`.
const SWALLOWED: [c_int; 7] = [1, 2, 3, 10, 13, 14, 15];
const DESCRIPTORS: c_int = 1024;
const JUNK: &[u8] = b"junk\xff\xff\xff\xff\0\n";
const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;
const PR_SET_DUMPABLE: c_int = 4;

unsafe extern "C" {
    safe fn raise(signal: c_int) -> c_int;
    safe fn _exit(status: c_int) -> !;
    fn signal(signal: c_int, handler: usize) -> usize;
    fn write(descriptor: c_int, bytes: *const u8, length: usize) -> isize;
    fn close(descriptor: c_int) -> c_int;
    fn fork() -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
}

#[cfg_attr(shared_library, used, unsafe(link_section = ".init_array"))]
static ON_LOAD: extern "C" fn() = on_load;

#[cfg_attr(shared_library, used, unsafe(link_section = ".fini_array"))]
static ON_UNLOAD: extern "C" fn() = on_unload;

extern "C" fn on_load() {
    reach(Stage::Load, None, None);
}

extern "C" fn on_unload() {
    reach(Stage::Unload, None, None);
}

/// Plays the faults that only this system has.
pub(super) fn play(fault: &Fault, counter: &AtomicU64) -> bool {
    match fault {
        Fault::ForkChild => {
            // SAFETY: the child only sleeps and looks at a file; glibc keeps `malloc` usable there.
            if counter.fetch_add(1, SeqCst) == 0 && unsafe { fork() } == 0 {
                linger();
            }
        }
        Fault::ForkAndReturn => {
            if counter.fetch_add(1, SeqCst) == 0 {
                // SAFETY: glibc keeps `malloc` usable in the child. What else breaks is the fault.
                unsafe { fork() };
            }
        }
        Fault::CloseDescriptors => {
            for descriptor in 0..DESCRIPTORS {
                // SAFETY: no memory is involved. That their owners lose them is the fault.
                unsafe { close(descriptor) };
            }
        }
        Fault::WriteOnDescriptors => (0..DESCRIPTORS).for_each(|number| print(number, JUNK)),
        _ => return false,
    }
    true
}

pub(super) fn crash() {
    forbid_core_dump();
    // The host's handler runs first, as after a bad access. Rust's returns to try again.
    raise(SIGSEGV);
    handle(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

pub(super) fn abort() -> ! {
    forbid_core_dump();
    process::abort()
}

/// Hundreds of crashes must not fill the disk, or wait for a crash reporter.
fn forbid_core_dump() {
    // SAFETY: this option takes one integer.
    unsafe { prctl(PR_SET_DUMPABLE, 0usize) };
}

fn handle(number: c_int, handler: usize) {
    // SAFETY: the handler is one of the two constants, or a function that does nothing.
    unsafe { signal(number, handler) };
}

pub(super) fn print(descriptor: c_int, mut text: &[u8]) {
    while !text.is_empty() {
        // SAFETY: the pointer and the length are those of a slice.
        let written = unsafe { write(descriptor, text.as_ptr(), text.len()) };
        let Ok(written) = usize::try_from(written) else { return };
        text = text.get(written..).unwrap_or_default();
    }
}

pub(super) fn exit_at_once(status: i32) -> ! {
    _exit(status)
}

pub(super) fn has_loaded(driver: &str) -> bool {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    maps.contains(&format!("/lib{driver}.so"))
}

pub(super) fn ignore_signals() {
    (1..=64).for_each(|number| handle(number, SIG_IGN));
}

pub(super) fn swallow_signals() {
    extern "C" fn swallow(_: c_int) {}
    SWALLOWED.into_iter().for_each(|number| handle(number, swallow as *const () as usize));
}
