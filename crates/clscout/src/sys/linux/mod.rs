//! What only Linux can do.

pub(crate) mod busy;
pub(crate) mod child;
#[cfg(feature = "run")]
pub(crate) mod exec;
#[cfg(feature = "run")]
pub(crate) mod files;
#[cfg(feature = "run")]
pub(crate) mod locks;
pub(crate) mod orphans;
pub(crate) mod prefault;
pub(super) mod program;
pub(crate) mod ring;
#[cfg(feature = "run")]
mod watcher;

use std::fs;
use std::str::FromStr;

/// A field of `/proc/PID/stat`, by its number from 3 on:
/// <https://man7.org/linux/man-pages/man5/proc_pid_stat.5.html>
fn stat_field<T: FromStr>(pid: &str, number: usize) -> Option<T> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The second field is the program's name in brackets, which may hold anything.
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    str::from_utf8(after_name).ok()?.split_whitespace().nth(number - 3)?.parse().ok()
}

/// When a process started, which tells it from a later one with the same id. `exec` keeps it.
#[cfg(feature = "run")]
pub(crate) fn start_time(pid: u32) -> Option<u64> {
    stat_field(&pid.to_string(), 22)
}
