//! A fault in a query costs that property, and no more than the deadline forces.

use std::collections::HashSet;

use clscout_testkit::{Device, Driver, Fault, IS_SLOW, Machine, Stage, id};
use serde_json::json;

use super::{Listed, TIMEOUT, gpu};
use crate::binary::clscout;

fn get(machine: &Machine, names: &[&str]) -> String {
    clscout(machine, &[&["get", "--timeout", TIMEOUT], names].concat()).exits(0).stdout
}

#[test]
fn a_crash_costs_that_property_of_that_device() {
    let crash = |device: Device, id| device.fault(Stage::DeviceQuery(id), Fault::Crash);
    let devices = [
        crash(crash(Device::gpu("a"), id::MAX_COMPUTE_UNITS), id::NAME),
        Device::gpu("b"),
        crash(Device::gpu("c"), id::MAX_CLOCK_FREQUENCY),
    ];
    let machine =
        Machine::builder().drivers([Driver::with_devices("bad", devices), gpu("good")]).build();
    assert_eq!(
        get(&machine, &["name", "compute_units", "max_clock_frequency", "CL_DEVICE_PLATFORM"]),
        "-\t-\t1500\t0\nb\t32\t1500\t0\nc\t32\t-\t0\ngood\t32\t1500\t1\n"
    );
    let listed = Listed::on(&machine);
    assert_eq!(listed.problems(), ["crash bad"]);
    listed.says(
        0,
        &["CL_DEVICE_NAME", "CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_MAX_CLOCK_FREQUENCY"],
    );
}

#[test]
fn a_device_that_crashes_in_every_query_spares_the_others() {
    let hopeless = Device::gpu("a").fault(Stage::EveryDeviceQuery, Fault::Crash);
    let bad = Driver::with_devices("bad", [hopeless, Device::gpu("b")]);
    let machine = Machine::builder().drivers([bad, gpu("good")]).build();
    // Each of some 200 crashes costs a new worker.
    let patience: &[_] = if IS_SLOW { &["--timeout", "100"] } else { &[] };
    let ran = clscout(&machine, &[&["list", "--json"], patience].concat()).exits(0);
    let listed = Listed::checked(&machine, &ran);
    assert_eq!(listed.devices(), ["0:0 -", "0:1 b", "1:0 good"]);
    assert_eq!(listed.problems(), ["crash bad"]);
    assert_eq!(machine.loads("good"), 2, "the good driver is not started for each crash");
}

#[test]
fn one_crash_on_each_of_many_devices_leaves_every_device() {
    let devices = (0..40).map(|n| Device::gpu(&format!("gpu{n}")));
    let bad =
        Driver::with_devices("bad", devices).fault(Stage::DeviceQuery(id::VENDOR), Fault::Abort);
    let listed = Listed::on(&Machine::with(bad));
    assert_eq!(listed.problems(), ["crash bad"]);
    for (n, device) in listed.json["devices"].as_array().unwrap().iter().enumerate() {
        let got = json!([device["name"], device["vendor"], device["memory"]]);
        assert_eq!(got, json!([format!("gpu{n}"), null, 8_u64 << 30]));
    }
    assert_eq!(listed.devices().len(), 40);
}

#[test]
fn a_query_that_hung_is_not_asked_of_that_driver_again() {
    let hang = Stage::DeviceQuery(id::MAX_COMPUTE_UNITS);
    let bad = Driver::with_devices("bad", ["a", "b", "c"].map(Device::gpu));
    let machine =
        Machine::builder().drivers([bad.fault(hang, Fault::Hang).log_calls(), gpu("good")]).build();
    assert_eq!(
        get(&machine, &["name", "compute_units", "max_clock_frequency"]),
        "a\t-\t1500\nb\t-\t1500\nc\t-\t1500\ngood\t32\t1500\n"
    );
    assert_eq!(machine.calls("bad").iter().filter(|call| call.stage == hang).count(), 1);
}

#[test]
fn the_deadline_ends_a_driver_that_hangs_in_every_query() {
    let hopeless = |name| {
        let devices = ["a", "b"].map(Device::gpu);
        Driver::with_devices(name, devices).fault(Stage::EveryDeviceQuery, Fault::Hang).log_calls()
    };
    let machine =
        Machine::builder().drivers([hopeless("one"), hopeless("two"), gpu("good")]).build();
    let listed = Listed::impatiently_on(&machine);
    assert_eq!(listed.devices(), ["0:0 -", "0:1 -", "1:0 -", "1:1 -", "2:0 good"]);
    assert_eq!(
        listed.problems(),
        ["hang one", "incomplete-report one", "hang two", "incomplete-report two"]
    );
    // Two timeouts, and one wait that is cut short.
    let asked =
        machine.calls("one").into_iter().filter(|c| matches!(c.stage, Stage::DeviceQuery(_)));
    let asked: Vec<_> = asked.map(|call| call.stage.to_string()).collect();
    assert!(
        asked.len() <= 3 && asked.iter().collect::<HashSet<_>>().len() == asked.len(),
        "{asked:?}"
    );
}

#[test]
fn a_driver_that_hangs_in_its_first_two_queries_still_gives_the_rest() {
    let hang = |device: Device, id| device.fault(Stage::DeviceQuery(id), Fault::Hang);
    let machine = Machine::with_devices([hang(hang(Device::gpu("a"), id::NAME), id::TYPE)]);
    // The third worker has a quarter of the timeout, in which it must also start.
    let timeout = if IS_SLOW { "10" } else { TIMEOUT };
    let ran = clscout(&machine, &["get", "--timeout", timeout, "name", "compute_units"]);
    assert_eq!(ran.exits(0).stdout, "-\t32\n");
}

#[test]
fn the_essentials_are_in_before_the_deadline_cuts_the_rest() {
    let rare =
        [id::IMAGE_SUPPORT, id::LOCAL_MEM_SIZE, id::PROFILE, id::AVAILABLE, id::BUILT_IN_KERNELS];
    let driver = Driver::with_devices("bad", ["a", "b"].map(Device::gpu));
    let hang = |driver: Driver, id| driver.fault(Stage::DeviceQuery(id), Fault::Hang);
    let listed =
        Listed::impatiently_on(&Machine::with(rare.into_iter().fold(driver.clone(), hang)));
    assert_eq!(listed.json["devices"], Listed::on(&Machine::with(driver)).json["devices"]);
    assert_eq!(listed.problems(), ["hang bad", "incomplete-report bad"]);
}

#[test]
fn a_long_answer_arrives_whole() {
    let name = "x".repeat(3 << 20);
    let machine = Machine::with_devices([Device::gpu("big").set(id::DRIVER_VERSION, &*name)]);
    assert!(clscout(&machine, &["get", "driver_version"]).exits(0).stdout.trim_end() == name);
}
