//! The tiny kernel.

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage, id};

use super::patient::{Found, Patient, passing, sound};
use crate::binary::Ran;

fn with(device: Device) -> Patient {
    Patient::new(Machine::builder().drivers([sound("good"), Driver::with_devices("bad", [device])]))
}

#[test]
fn a_device_that_fails_a_step_is_named_with_that_step() {
    let gpu = || Device::gpu("Bad");
    for (device, kind, words) in [
        (gpu().fault(Stage::Context, Fault::Fail(-2)), "cannot-build", "cannot be opened"),
        (gpu().failing_build("no libclc\nat all"), "cannot-build", "log:\nno libclc\nat all"),
        (gpu().fault(Stage::Launch, Fault::Fail(-5)), "cannot-build", "CL_OUT_OF_RESOURCES"),
        (gpu(), "cannot-build", "item 0 is 1000, not 3000"),
        (gpu().fault(Stage::Build, Fault::Abort), "crash", "SIGABRT"),
        (gpu().fault(Stage::Launch, Fault::Hang), "hang", "longer timeout"),
    ] {
        let mut patient = with(device);
        let found = Found::of(patient.run("doctor --json --timeout 2"));
        assert_eq!(patient.apply_fix(&found.only("error", kind, &["Bad", words])).devices(), 1);
    }
}

#[test]
fn a_driver_with_a_device_that_works_is_kept() {
    let driver = Driver::with_devices("both", [passing(Device::gpu("Good")), Device::gpu("Bad")]);
    let mut patient = Patient::new(Machine::builder().driver(driver));
    let found = patient.examine().only("error", "cannot-build", &["CLSCOUT_DEVICE"]);
    patient.setup += &format!("{}\n", found.fix());
    assert_eq!(patient.run("select").stdout, "0:0\n");
}

#[test]
fn only_the_chosen_devices_are_tried() {
    let patient = with(Device::gpu("Bad"));
    assert_eq!(Found::of(patient.run("doctor --json -d 'name ~ sound'")).healthy().devices(), 1);
    patient.run("doctor -d 'name ~ none'").exits(1).says("no device matches");
    patient.run("doctor -d 'name ~'").exits(2);
}

#[test]
fn options_that_break_a_real_compiler_are_found() {
    let mut patient = Patient::new(Machine::builder().driver(Real::pocl()));
    patient.export("POCL_EXTRA_BUILD_FLAGS", "-Dvalues=broken+");
    patient.apply_fix(&patient.examine().only(
        "error",
        "cannot-build",
        &["error: ", "POCL_EXTRA_BUILD_FLAGS"],
    ));
}

#[test]
fn no_driver_is_loaded_in_the_command_itself() {
    let patient = Patient::working();
    let ran = Ran::of(&mut patient.shell("echo $$; exec \"$0\" doctor"));
    let command: u32 = ran.exits(0).stdout.lines().next().unwrap().parse().unwrap();
    let loaded_by = patient.machine.loaded_by("good");
    assert!(!loaded_by.is_empty() && !loaded_by.contains(&command));
}

#[test]
fn a_fault_in_a_query_is_an_error_only_where_every_program_asks_it() {
    let crashing =
        |id| with(passing(Device::gpu("Bad")).fault(Stage::DeviceQuery(id), Fault::Crash));
    crashing(id::DRIVER_VERSION).examine().only("warning", "crash", &["CL_DRIVER_VERSION"]);

    let mut patient = crashing(id::NAME);
    let found = patient.examine().only("error", "crash", &["CL_DEVICE_NAME", "bad.icd"]);
    assert_eq!(patient.apply_fix(&found).devices(), 1);
}

#[test]
fn a_driver_that_answers_nothing_is_not_healthy() {
    let patient = with(Device::gpu("Bad").fault(Stage::EveryDeviceQuery, Fault::Hang));
    Found::of(patient.run("doctor --json --timeout 1")).has("error", "hang", &["bad.icd"]);
}
