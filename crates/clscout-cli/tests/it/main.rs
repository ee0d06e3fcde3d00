//! Tests that drive the real binary, in one test program.
//!
//! They run on Linux and, under Wine, on Windows. One that is about a single system is compiled only
//! there, and one that needs a Linux program says which.
#![cfg(any(target_os = "linux", windows))]

mod bench;
mod binary;
mod check;
mod clinfo;
mod cluster;
mod compute;
mod doctor;
mod frame;
mod isolate;
#[cfg(target_os = "linux")]
mod run;
mod select;
mod snapshot;
mod state;
#[cfg(windows)]
mod windows;
mod windows_chain;
