//! The library's integration tests, in one binary.

mod bench;
mod catalog;
mod clinfo;
mod compute;
mod doctor;
mod isolate;
mod run;
mod snapshot;
mod discovery;
mod select;
