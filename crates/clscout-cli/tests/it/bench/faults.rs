//! A device that fails costs its own figures and no others.

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage, TIMEOUT};

use super::measured;
use crate::binary::clscout;

#[test]
fn each_failure_is_named_and_the_healthy_device_is_measured() {
    let faulty = |name, stage, fault| Device::gpu(name).fault(stage, fault);
    let devices = [
        faulty("Crashing", Stage::Build, Fault::Crash),
        faulty("Exiting", Stage::Launch, Fault::Exit(3)),
        faulty("Busy", Stage::Context, Fault::Fail(-2)),
        Device::gpu("Broken").failing_build("no such \x1b[2J luck"),
        faulty("Idle", Stage::Launch, Fault::Stdout("noise".into())),
    ];
    let bad = Driver::with_devices("bad", devices);
    let machine = Machine::builder().driver(bad).driver(Real::quick()).build();
    let ran = clscout(&machine, &["bench", "--json", "--only", "fp32,upload-pageable"]).exits(0);
    let document = ran.json();

    let kinds = ["crash", "exit", "driver-error", "cannot-build", "wrong-result"];
    assert_eq!(document["problems"].as_array().unwrap().len(), kinds.len(), "{document}");
    for (at, kind) in kinds.into_iter().enumerate() {
        let (device, problem) = (&document["devices"][at], &document["problems"][at]);
        assert!(measured(device).is_empty());
        assert_eq!(problem["kind"], kind);
        assert_eq!(problem["driver"].as_str(), machine.icd("bad").to_str());
        assert!(problem["message"].as_str().unwrap().contains(device["name"].as_str().unwrap()));
    }
    assert_eq!(measured(&document["devices"][5]), ["fp32", "upload-pageable"]);
    assert!(!ran.says("luck").stderr.contains('\x1b'));
}

#[test]
fn the_bars_of_the_one_device_that_works_carry_its_name() {
    let bad = Driver::with_devices("bad", [Device::gpu("Idle")]);
    let machine = Machine::builder().driver(bad).driver(Real::quick()).unsorted().build();
    let text = clscout(&machine, &["bench", "--only", "int32,latency"]).exits(0).stdout;
    let bars: Vec<_> = text.lines().filter(|line| line.contains('█')).collect();
    assert_eq!(bars.len(), 2, "{text}");
    let name = clscout(&machine, &["get", "name", "-d", "1:0"]).stdout;
    let label = format!("1:0 {}", name.split_whitespace().next().unwrap());
    assert!(bars.iter().all(|line| line.contains(&label)), "{text}");
}

#[test]
fn a_driver_that_keeps_hanging_is_given_up() {
    let hanging = |_| Device::gpu("Stuck").fault(Stage::Launch, Fault::Hang);
    let driver = Driver::with_devices("stuck", (0..4).map(hanging)).log_calls();
    let machine = Machine::with(driver);
    // With no copies before the launch, a busy machine cannot use up the timeout first.
    let ran =
        clscout(&machine, &["bench", "--json", "--timeout", TIMEOUT, "--only", "fp32"]).exits(1);
    let document = ran.says("no device could be measured").json();
    let kinds: Vec<_> =
        document["problems"].as_array().unwrap().iter().map(|p| &p["kind"]).collect();
    assert_eq!(kinds, ["hang"; 4]);
    let calls = machine.calls("stuck");
    assert_eq!(calls.iter().filter(|call| call.stage == Stage::Launch).count(), 2);
}

/// Oclgrind, with a compiler that gets these options for every program.
fn miscompiling(options: &str) -> Machine {
    Machine::builder().driver(Real::oclgrind()).env("OCLGRIND_BUILD_OPTIONS", options).build()
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind")]
fn kernels_that_compute_the_wrong_thing_give_no_figure() {
    // Every work-item takes its group's number for its own, and so the wrong input.
    let machine = miscompiling("-Dget_local_id=get_group_id");
    let ran = clscout(&machine, &["bench", "--json", "--only", "fp32,fp64,int32,memory,latency"]);
    let document = ran.exits(0).says("cannot measure int32 on 0:0 Oclgrind").json();
    assert_eq!(measured(&document["devices"][0]), ["latency"]);
    let kinds: Vec<_> =
        document["problems"].as_array().unwrap().iter().map(|p| &p["kind"]).collect();
    assert_eq!(kinds, ["wrong-result"; 4]);
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind")]
fn a_type_that_does_not_compile_costs_only_its_own_figure() {
    let machine = miscompiling("-Dmultiply_add_double=1");
    let document = clscout(&machine, &["bench", "--json", "--only", "fp32,fp64"]).exits(0).json();
    assert_eq!(measured(&document["devices"][0]), ["fp32"]);
    assert_eq!(document["problems"][0]["kind"], "cannot-build");
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind")]
fn no_kernel_leaves_its_buffers_or_races() {
    let machine = Machine::builder().driver(Real::oclgrind()).env("OCLGRIND_DATA_RACES", "1");
    let log = tempfile::NamedTempFile::new().unwrap();
    let machine = machine.env("OCLGRIND_LOG", log.path()).build();
    let ran = clscout(&machine, &["bench", "--json", "--only", "fp32,int32,memory"]).exits(0);
    assert_eq!(measured(&ran.json()["devices"][0]), ["fp32", "int32", "memory"]);
    assert_eq!(std::fs::read_to_string(log.path()).unwrap(), "");
}
