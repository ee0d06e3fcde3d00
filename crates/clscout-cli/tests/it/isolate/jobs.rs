//! Work on a device runs in a worker too, and a fault fails that device only.

use std::fs;

use clscout_testkit::names::{ABORT, CRASH, registration};
use clscout_testkit::{Device, Driver, Fault, Machine, Stage, id};

use super::{HUNG, Listed, TIMEOUT, each, gpu};
use crate::binary::{Ran, clscout};

fn build(machine: &Machine, arguments: &[&str]) -> Ran {
    let file = machine.root().join("k.cl");
    fs::write(&file, "kernel void k() {}").unwrap();
    clscout(
        machine,
        &[&["build", "--timeout", TIMEOUT, file.to_str().unwrap()], arguments].concat(),
    )
}

#[test]
fn a_fault_at_any_stage_of_a_build_fails_that_device_only() {
    let faults = [
        (Fault::Crash, CRASH),
        (Fault::Abort, ABORT),
        (Fault::Exit(0), "status 0"),
        (Fault::HangIgnoringSignals, HUNG),
    ];
    let stages = [Stage::Context, Stage::Build];
    let cases: Vec<_> =
        stages.iter().flat_map(|s| faults.clone().map(|fault| (*s, fault))).collect();
    each(&cases, 8, |(stage, (fault, cause))| {
        let bad = Device::gpu("bad").fault(*stage, fault.clone());
        let machine = Machine::with_devices([bad, Device::gpu("good")]);
        let ran = build(&machine, &["--json"]).exits(1);
        let devices = &Listed::cleared(&machine, &ran).json["devices"];
        assert!(
            ran.stdout.contains(cause) && ran.stdout.contains(&registration("test")),
            "{ran:?}"
        );
        assert_eq!(ran.stdout.contains("while compiling"), *stage == Stage::Build, "{ran:?}");
        assert!(!devices[1].to_string().contains(cause), "{ran:?}");
        build(&machine, &["-d", "0:1"]).exits(0);
    });
}

#[test]
fn a_job_loads_only_its_own_driver() {
    let machine = Machine::builder().drivers([gpu("other"), gpu("mine")]).build();
    build(&machine, &["-d", "1:0"]).exits(0);
    assert_eq!((machine.loads("other"), machine.loads("mine")), (1, 2));
}

#[test]
fn a_job_runs_beside_broken_and_clashing_drivers() {
    let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
    let clashing = gpu("b").fault(Stage::Load, Fault::AbortBeside("a".into()));
    build(&Machine::builder().drivers([broken, gpu("a"), clashing]).build(), &[]).exits(0);
}

#[test]
fn a_job_does_not_ask_what_discovery_did_not_survive() {
    let hang = Stage::DeviceQuery(id::NAME);
    let driver = Driver::with_devices("bad", ["a", "b"].map(Device::gpu))
        .fault(hang, Fault::Hang)
        .fault(Stage::DeviceQuery(id::VERSION), Fault::Crash)
        .fault(Stage::Unload, Fault::Crash);
    let machine = Machine::with(driver.log_calls());
    build(&machine, &[]).exits(0);
    assert_eq!(machine.calls("bad").iter().filter(|call| call.stage == hang).count(), 1);
}

#[test]
fn a_driver_that_used_up_the_deadline_gets_no_job() {
    let hopeless = gpu("bad").fault(Stage::EveryDeviceQuery, Fault::Hang).log_calls();
    let machine = Machine::builder().drivers([hopeless, gpu("good").log_calls()]).build();
    let ran = build(&machine, &["--json"]).exits(1);
    let opened = |name| machine.calls(name).iter().any(|call| call.stage == Stage::Context);
    assert!(!opened("bad") && opened("good") && ran.stdout.contains("was not tried"), "{ran:?}");
}
