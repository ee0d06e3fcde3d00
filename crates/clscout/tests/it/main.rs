//! The library's integration tests, in one binary.

mod bench;
mod catalog;
mod check;
mod clinfo;
mod compute;
mod discovery;
mod doctor;
mod isolate;
mod layers;
mod problem;
mod run;
mod select;
mod snapshot;
