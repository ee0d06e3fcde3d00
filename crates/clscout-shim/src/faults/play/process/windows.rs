//! How a driver harms its process on Windows.

#![allow(unsafe_code, non_snake_case)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::{process, ptr};

use crate::faults::play::reach;
use crate::faults::{Fault, Stage};

const DLL_PROCESS_DETACH: u32 = 0;
const DLL_PROCESS_ATTACH: u32 = 1;
const ACCESS_VIOLATION: u32 = 0xC000_0005;
const NONCONTINUABLE: u32 = 1;

type ConsoleHandler = extern "system" fn(u32) -> i32;

unsafe extern "system" {
    safe fn GetCurrentProcess() -> isize;
    safe fn TerminateProcess(process: isize, status: u32) -> i32;
    safe fn SetConsoleCtrlHandler(handler: Option<ConsoleHandler>, add: i32) -> i32;
    fn GetModuleHandleW(name: *const u16) -> *const c_void;
    fn RaiseException(code: u32, flags: u32, count: u32, arguments: *const usize);
}

unsafe extern "C" {
    fn _write(descriptor: c_int, bytes: *const u8, length: u32) -> c_int;
}

/// Windows catches an exception in `DllMain`, and `ExitProcess` cannot be called again from there.
/// So while it runs, a fault that is meant to end the process does so directly.
static IS_IN_DLL_MAIN: AtomicBool = AtomicBool::new(false);

#[cfg_attr(shared_library, unsafe(no_mangle))]
extern "system" fn DllMain(_module: *const c_void, reason: u32, _: *const c_void) -> i32 {
    let stage = match reason {
        DLL_PROCESS_ATTACH => Stage::Load,
        DLL_PROCESS_DETACH => Stage::Unload,
        _ => return 1,
    };
    IS_IN_DLL_MAIN.store(true, SeqCst);
    reach(stage, None, None);
    IS_IN_DLL_MAIN.store(false, SeqCst);
    1
}

/// Plays the faults that only this system has.
pub(super) fn play(fault: &Fault, _: &AtomicU64) -> bool {
    let Fault::Raise(code) = fault else { return false };
    raise(*code);
    true
}

pub(super) fn crash() {
    if IS_IN_DLL_MAIN.load(SeqCst) {
        exit_at_once(ACCESS_VIOLATION.cast_signed());
    }
    raise(ACCESS_VIOLATION);
}

fn raise(code: u32) {
    // SAFETY: the exception has no arguments.
    unsafe { RaiseException(code, NONCONTINUABLE, 0, ptr::null()) };
}

pub(super) fn abort() -> ! {
    process::abort()
}

pub(super) fn exit(status: i32) -> ! {
    if IS_IN_DLL_MAIN.load(SeqCst) { exit_at_once(status) } else { process::exit(status) }
}

pub(super) fn exit_at_once(status: i32) -> ! {
    TerminateProcess(GetCurrentProcess(), status.cast_unsigned());
    abort()
}

pub(super) fn has_loaded(driver: &str) -> bool {
    let name: Vec<u16> = format!("{driver}.dll\0").encode_utf16().collect();
    // SAFETY: the name ends with a NUL.
    !unsafe { GetModuleHandleW(name.as_ptr()) }.is_null()
}

pub(super) fn ignore_signals() {
    SetConsoleCtrlHandler(None, 1);
}

pub(super) fn swallow_signals() {
    extern "system" fn swallow(_: u32) -> i32 {
        1
    }
    SetConsoleCtrlHandler(Some(swallow), 1);
}

/// Writes through the C runtime, as a driver's `printf` does.
pub(super) fn print(descriptor: c_int, text: &[u8]) {
    // SAFETY: the pointer and the length are those of a slice.
    unsafe { _write(descriptor, text.as_ptr(), text.len() as u32) };
}
