//! The library's integration tests, in one binary.

mod bench;
mod catalog;
mod catalog_answers;
mod catalog_bindings;
mod catalog_docs;
mod catalog_recording;
mod catalog_registry;
mod clinfo;
mod compute;
mod doctor;
mod isolate;
mod run;
mod snapshot;
