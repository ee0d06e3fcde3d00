//! `clscout doctor`, through the real binary and the real loader.

mod devices;
mod hardware;
mod icd_files;
mod libraries;
mod loaders;
mod patient;
mod permissions;
mod report;
