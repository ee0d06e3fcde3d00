//! The operating system, behind safe functions.
//!
//! `unix` and `windows` offer the same modules, and the rest of the crate uses whichever is built.
//! `linux`, and the rest of `windows`, have what only that system can do. Calls go through `rustix`
//! where it has them. The rest, such as `fork`, `dladdr` and signal masks, belong to the C library,
//! and go through `libc`.

#![allow(unsafe_code)]

mod exit;
#[cfg(feature = "doctor")]
mod folder;
#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) mod identity;
mod library;
#[cfg(feature = "isolate")]
mod limits;
#[cfg(all(target_os = "linux", feature = "isolate"))]
pub(crate) mod linux;
#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) mod pool;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
pub(crate) mod windows;

use std::env;
use std::ffi::OsString;

pub(crate) use exit::at_exit;
#[cfg(feature = "doctor")]
pub(crate) use folder::FolderFault;
pub(crate) use library::{Library, Mapped};
#[cfg(feature = "isolate")]
pub(crate) use limits::{Resource, spare_address_space};
#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) use os::files;
pub(crate) use os::is_privileged;
#[cfg(feature = "isolate")]
pub(crate) use os::process;
#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

/// A variable that chooses code or files, unless it is empty or must not be trusted.
///
/// Whoever starts a set-user-ID program sets its variables, so such a program ignores them, as
/// [`secure_getenv`](https://man7.org/linux/man-pages/man3/secure_getenv.3.html) does.
pub(crate) fn trusted_variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty() && !is_privileged())
}

/// How a process ended.
#[cfg(feature = "isolate")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Exit {
    Status(i32),
    /// The signal that killed it, or on Windows the exception.
    Signal(i32),
}
