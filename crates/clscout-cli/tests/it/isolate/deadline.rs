//! One deadline covers a whole command. These tests count the hangs that it waits for.

use std::fs;

use clscout_testkit::{Device, Driver, Fault, IS_SLOW, Machine, Real, Stage};

use super::{TIMEOUT, gpu};
use crate::binary::clscout;

/// Drivers with two devices each, all of which hang at `stage`.
fn hanging(count: usize, stage: Stage) -> Vec<Driver> {
    let drivers =
        (0..count).map(|n| Driver::with_devices(&format!("d{n}"), ["a", "b"].map(Device::gpu)));
    drivers.map(|driver| driver.fault(stage, Fault::Hang).log_calls()).collect()
}

fn hangs(machine: &Machine, count: usize, stage: Stage) -> usize {
    let calls = (0..count).flat_map(|n| machine.calls(&format!("d{n}")));
    calls.filter(|call| call.stage == stage).count()
}

#[test]
fn build_stops_trying_once_hangs_have_used_up_the_time() {
    let broken = gpu("broken").fault(Stage::Load, Fault::Hang);
    let machine = Machine::builder().driver(broken).drivers(hanging(16, Stage::Build)).build();
    let file = machine.root().join("k.cl");
    fs::write(&file, "kernel void k() {}").unwrap();
    let ran = clscout(&machine, &["build", "--json", "--timeout", TIMEOUT, file.to_str().unwrap()]);
    let devices = ran.exits(1).json()["devices"].as_array().unwrap().clone();
    assert_eq!(devices.len(), 32);
    // Discovery has cost one timeout, and each eight devices cost another.
    assert!(hangs(&machine, 16, Stage::Build) <= 24);
    assert!(devices[31]["error"].as_str().unwrap().contains("was not tried"), "{}", devices[31]);
}

#[test]
fn a_driver_that_stalls_before_it_crashes_uses_up_the_time_too() {
    let devices = (0..64).map(|n| Device::gpu(&format!("gpu {n}")));
    let driver = Driver::with_devices("d0", devices).log_calls();
    let (stall, timeout) = if IS_SLOW { (2400, "3") } else { (800, "1") };
    let driver = driver.fault(Stage::Build, Fault::Sleep(stall)).fault(Stage::Build, Fault::Crash);
    let machine = Machine::builder().driver(driver).build();
    let file = machine.root().join("k.cl");
    fs::write(&file, "kernel void k() {}").unwrap();
    let ran = clscout(&machine, &["build", "--json", "--timeout", timeout, file.to_str().unwrap()]);
    assert_eq!(ran.exits(1).json()["devices"].as_array().unwrap().len(), 64);
    // Each eight devices cost 0.8 of the 3.5 timeouts.
    assert!(hangs(&machine, 1, Stage::Build) <= 40);
}

#[test]
fn bench_waits_for_many_hung_drivers_at_once_and_still_measures_the_sound_one() {
    let machine = Machine::builder().drivers(hanging(6, Stage::Context)).driver(Real::quick());
    let machine = machine.build();
    // Six workers start at once, and the sound one must have run its kernel within one timeout.
    let timeout = if IS_SLOW { "24" } else { "5" };
    let ran =
        clscout(&machine, &["bench", "--json", "--timeout", timeout, "--only", "upload-pageable"]);
    let document = ran.exits(0).json();
    assert!(document["devices"][12]["upload_pageable_gb_per_s"].is_number(), "{document}");
    // One device of each driver, side by side but for the first, and then what time is left for.
    assert!(hangs(&machine, 6, Stage::Context) <= 9);
    assert_eq!(document["problems"].as_array().unwrap().len(), 12);
}
