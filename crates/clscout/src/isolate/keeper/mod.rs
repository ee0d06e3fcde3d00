//! The half of a worker that loads no driver, and so can be trusted.
//!
//! The keeper reads a request from its standard input and starts the runner. On its standard output
//! it relays what the runner says and what drivers print, and at last how the runner ended. When its
//! input closes, because the caller gave up or died, it kills the runner and all that it started.

#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(target_os = "linux")]
mod ring;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, IsTerminal as _};
use std::time::Duration;
use std::{env, process};

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use portable as system;

use super::wire::{Request, frame};

/// The only argument of a keeper.
pub(super) const ARGUMENT: &str = "--clscout-worker";

/// How long a killed runner may take to go. One that is stuck in the kernel is left behind.
pub(super) const TIME_TO_DIE: Duration = Duration::from_millis(250);

/// How often a keeper looks for what cannot wake it.
const TICK: Duration = Duration::from_millis(10);

/// The most that is relayed in one frame.
const PIECE: usize = 1 << 16;

/// Never returns if this process was started as a worker.
pub(super) fn serve_if_worker() {
    let mut arguments = env::args_os().skip(1);
    let (Some(role), None) = (arguments.next(), arguments.next()) else { return };
    if io::stdin().is_terminal() || is_privileged() {
        return;
    }
    if role == ARGUMENT {
        #[cfg(unix)]
        unix::close_inherited();
        system::keep(read_request());
    }
    #[cfg(not(target_os = "linux"))]
    if role == portable::RUNNER {
        portable::run(read_request());
    }
}

fn read_request() -> Request {
    let read = || serde_json::from_slice(&frame::read(&mut io::stdin().lock()).ok()?.1).ok();
    read().unwrap_or_else(|| {
        eprintln!("{ARGUMENT} is for the program's own use");
        process::exit(2)
    })
}

/// Whether this process may do more than the user who started it.
pub(super) fn is_privileged() -> bool {
    #[cfg(unix)]
    return unix::is_privileged();
    #[cfg(not(unix))]
    false
}
