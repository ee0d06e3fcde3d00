//! Tests of the test driver itself, through the real loader and clinfo.
#![cfg(target_os = "linux")]

mod faults;
mod machines;
