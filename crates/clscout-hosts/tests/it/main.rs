//! Isolation for code that does not own `main`. This test program never turns it on for itself.

mod in_a_test;
mod programs;
mod unfit_workers;

use std::fs;

use clscout_testkit::{Builder, Device, Driver, Fault, Machine, Stage};

const WORKER: &str = env!("CARGO_BIN_EXE_small-worker");

/// A driver with one GPU, both of this name.
fn gpu(name: &str) -> Driver {
    Driver::with_devices(name, [Device::gpu(name)])
}

/// A driver that crashes as it loads, and one that works.
fn crash_beside_good() -> Builder {
    Machine::builder().drivers([gpu("bad").fault(Stage::Load, Fault::Crash), gpu("good")])
}

/// The lines of the file `starts` in the machine's folder.
fn starts(machine: &Machine) -> Vec<String> {
    let log = fs::read_to_string(machine.root().join("starts")).unwrap();
    log.lines().map(|line| line.trim().to_owned()).collect()
}
