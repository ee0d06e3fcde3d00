//! Tests that drive the real binary, in one test program.
#![cfg(target_os = "linux")]

mod bench;
mod binary;
mod check;
mod clinfo;
mod cluster;
mod compute;
mod doctor;
mod frame;
mod isolate;
mod run;
mod select;
mod snapshot;
mod state;
