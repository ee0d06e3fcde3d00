//! The shared library that `clscout run` loads into other programs, and the files that it reads.
//!
//! The library is both an OpenCL driver that replays recorded [`answers`], and an OpenCL layer that
//! hides devices by a [`filter`]. It reads either from a file beside itself, so
//! copies that serve different machines load side by side.
//!
//! This crate has no dependencies, which lets its build script compile it once more with plain
//! `rustc` and embed the result: see [`library`]. Only that build exports C symbols.
//!
//! It serves the `clscout` crate, and promises no stable interface to anything else.

#![deny(unsafe_code)]
// Only the shared library calls the driver's code. Cargo compiles it too, for the lints and tests.
#![cfg_attr(not(shared_library), allow(dead_code))]

pub mod answers;
#[cfg(feature = "faults")]
pub mod faults;
pub mod filter;
mod hex;

#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
mod abi;
#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
mod device_type;
#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
mod dispatch;
#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
mod exports;
#[cfg(target_os = "linux")]
mod layer;
#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
#[cfg_attr(windows, path = "linker/windows.rs")]
#[cfg_attr(not(windows), path = "linker/linux.rs")]
mod linker;
#[cfg(any(target_os = "linux", all(windows, feature = "faults")))]
mod replay;

use std::path::{Path, PathBuf};

/// The variable that, set to `1`, makes the replay driver hand out contexts and command queues.
pub const CONTEXTS_VARIABLE: &str = "CLSCOUT_REPLAY_CONTEXTS";

/// The bytes of the shared library. It exists for Linux only.
#[cfg(not(shared_library))]
pub fn library() -> Option<&'static [u8]> {
    #[cfg(target_os = "linux")]
    return Some(include_bytes!(concat!(env!("OUT_DIR"), "/shipped.so")));
    #[cfg(not(target_os = "linux"))]
    None
}

/// The path of `library` with `.extension` appended.
fn beside(library: &Path, extension: &str) -> PathBuf {
    let mut path = library.as_os_str().to_owned();
    path.push(".");
    path.push(extension);
    path.into()
}
