//! Faults that harm the whole process.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "linux.rs")]
mod os;

use std::sync::atomic::AtomicU64;
use std::thread;
use std::time::Duration;

use crate::faults::{Fault, Script};
use crate::linker;

/// Plays `fault` if it is of this kind, and says whether it was.
pub(super) fn play(fault: &Fault, counter: &AtomicU64) -> bool {
    match fault {
        Fault::Crash => os::crash(),
        &Fault::CrashLater(milliseconds) => {
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(milliseconds));
                os::crash();
            });
        }
        Fault::Abort => os::abort(),
        Fault::AbortBeside(name) => {
            if os::has_loaded(name) {
                os::abort();
            }
        }
        Fault::Exit(status) => os::exit(*status),
        Fault::Hang => linger(),
        Fault::HangIgnoringSignals => {
            os::ignore_signals();
            linger();
        }
        Fault::Sleep(milliseconds) => thread::sleep(Duration::from_millis(*milliseconds)),
        Fault::Stdout(text) => os::print(1, text),
        Fault::Stderr(text) => os::print(2, text),
        Fault::ChangeSignalHandlers => os::swallow_signals(),
        _ => return os::play(fault, counter),
    }
    true
}

/// Waits until the test deletes this library's script, then ends the process.
fn linger() -> ! {
    let script = Script::path(&linker::library().unwrap_or_default());
    while script.exists() {
        thread::sleep(Duration::from_millis(100));
    }
    os::exit_at_once(99)
}
