//! The tiny kernel.

use std::process::Stdio;

#[cfg(target_os = "linux")]
use clscout_testkit::Real;
#[cfg(target_os = "linux")]
use clscout_testkit::system::Pci;
use clscout_testkit::system::write;
use clscout_testkit::{Device, Driver, Fault, Machine, Nvml, Stage, id, names};

use super::patient::{Found, Patient, passing, sound};
use crate::binary::command;

/// Under Wine, starting the workers alone can take a second.
const IMPATIENT: &str =
    if cfg!(windows) { "doctor --json --timeout 5" } else { "doctor --json --timeout 1" };

fn with(device: Device) -> Patient {
    Patient::new(Machine::builder().drivers([sound("good"), Driver::with_devices("bad", [device])]))
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_that_fails_a_step_is_named_with_that_step() {
    let gpu = || Device::gpu("Bad");
    for (device, kind, words) in [
        (gpu().fault(Stage::Context, Fault::Fail(-30)), "cannot-build", "cannot be opened"),
        (gpu().failing_build("no libclc\nat all"), "cannot-build", "log:\nno libclc\nat all"),
        (gpu().fault(Stage::Launch, Fault::Fail(-5)), "cannot-build", "CL_OUT_OF_RESOURCES"),
        (gpu(), "cannot-build", "item 0 is 1000, not 3000"),
        (gpu().fault(Stage::Build, Fault::Abort), "crash", "SIGABRT"),
        (gpu().fault(Stage::Launch, Fault::Hang), "hang", "longer timeout"),
    ] {
        let mut patient = with(device);
        let found = Found::of(patient.run("doctor --json --timeout 2"));
        let found = found.only("error", kind, &["Bad", words]);
        let is_harmful = kind != "cannot-build" || words.contains("not 3000");
        assert_eq!(
            found.json["problems"].to_string().contains("last resort"),
            is_harmful,
            "{words}"
        );
        assert_eq!(patient.apply_fix(&found).devices(), 1);
        assert!(patient.machine.icd("bad").exists());
    }
}

/// An NVIDIA card that refuses a context, beside NVML.
fn refusing(code: i32) -> Patient {
    let card = Device::nvidia(1).fault(Stage::Context, Fault::Fail(code));
    let patient =
        Patient::new(Machine::builder().nvml().driver(Driver::with_devices("nv", [card])));
    Nvml::of(&patient.machine).card(0, 1).set(0, "pid", 4321).set(0, "held", 23_u64 << 30);
    write(&patient.machine.root().join("proc/4321/comm"), "python3");
    patient
}

#[test]
fn a_full_card_is_told_with_who_holds_it() {
    let patient = refusing(-6);
    Nvml::of(&patient.machine).set(0, "free", 199 << 20);
    let words = ["is full", "199 MiB free", "process 4321 (python3) with 23 GiB"];
    patient.examine().only("error", "busy", &words).never(&["reinstall", "OCL_ICD_VENDORS", "mv "]);
}

#[test]
fn a_card_that_admits_one_process_is_busy() {
    const EXCLUSIVE_PROCESS: u32 = 3;
    let patient = refusing(-33);
    Nvml::of(&patient.machine).set(0, "mode", EXCLUSIVE_PROCESS);
    patient.examine().only("error", "busy", &["compute mode", "process 4321"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_radeon_is_told_with_its_clients() {
    let card = Device::amd(3).fault(Stage::Context, Fault::Fail(-6));
    let patient = Patient::new(Machine::builder().driver(Driver::with_devices("amd", [card])));
    Pci::bus(&patient.machine)
        .radeon("0000:03:00.0", 16)
        .set("mem_info_vram_used", (16_u64 << 30) - 4096);
    let client =
        |card| format!("drm-pdev:\t{card}\ndrm-client-id:\t7\ndrm-memory-vram:\t15728640 KiB\n");
    for (file, card) in [
        ("77/fdinfo/5", "0000:03:00.0"),
        ("77/fdinfo/6", "0000:03:00.0"),
        ("88/fdinfo/5", "0000:04:00.0"),
    ] {
        patient.write(format!("proc/{file}"), client(card));
    }
    patient
        .examine()
        .only("error", "busy", &["held by process 77 with 15 GiB"])
        .never(&["process 88"]);
}

#[test]
fn a_card_whose_memory_is_unknown_may_be_full() {
    let patient = with(Device::gpu("Bad").fault(Stage::Context, Fault::Fail(-6)));
    patient
        .examine()
        .only("error", "cannot-build", &["full or busy"])
        .never(&["OCL_ICD_VENDORS", "mv "]);
}

#[test]
fn a_compiler_that_stays_silent_first_gets_more_time() {
    let patient = with(Device::gpu("Bad").fault(Stage::Build, Fault::Hang));
    let found = Found::of(patient.run(IMPATIENT));
    found
        .only(
            "error",
            "hang",
            &[
                "slow to compile",
                if cfg!(windows) { "doctor --timeout '600'" } else { "doctor --timeout 600" },
            ],
        )
        .never(&["mv "]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_compiler_that_is_at_work_is_slow_and_has_not_hung() {
    let mut patient = Patient::new(Machine::builder().driver(Real::pocl()));
    patient.put_on_path("ld", "while :; do :; done");
    patient.export("POCL_CACHE_DIR", patient.path("cold"));
    let found = Found::of(patient.run("doctor --json --timeout 3"));
    found.only("warning", "slow", &["still at work", "--timeout"]).never(&["hung", "mv "]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_that_passes_a_second_try_is_only_a_warning() {
    let mut patient = Patient::new(Machine::builder().driver(Real::pocl()));
    patient.put_on_path("ld", r#"mkdir "$0.once" && exit 1; exec /usr/bin/ld "$@""#);
    patient.export("POCL_CACHE_DIR", patient.path("cold"));
    patient.examine().only("warning", "crash", &["a second try passed"]).tried(false);
}

#[test]
fn a_driver_with_a_device_that_works_is_kept() {
    let driver = Driver::with_devices("both", [passing(Device::gpu("Good")), Device::gpu("Bad")]);
    let mut patient = Patient::new(Machine::builder().driver(driver));
    let found = patient.examine().only("error", "cannot-build", &["CLSCOUT_DEVICE"]);
    patient.paste(found.fix());
    assert_eq!(patient.run("select").stdout, "0:0\n");
}

#[test]
fn only_the_chosen_devices_are_tried() {
    let patient = with(Device::gpu("Bad"));
    assert_eq!(Found::of(patient.run("doctor --json -d 'name ~ sound'")).healthy().devices(), 1);
    patient.run("doctor -d 'name ~ none'").exits(1).says("no device matches");
    patient.run("doctor -d 'name ~'").exits(2);
}

#[cfg(target_os = "linux")]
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
    let mut doctor = command(&patient.machine, &["doctor"]).stdout(Stdio::null()).spawn().unwrap();
    assert!(doctor.wait().unwrap().success());
    let loaded_by = patient.machine.loaded_by("good");
    assert!(!loaded_by.is_empty() && !loaded_by.contains(&doctor.id()));
}

#[test]
fn a_fault_in_a_query_is_an_error_only_where_every_program_asks_it() {
    let crashing =
        |id| with(passing(Device::gpu("Bad")).fault(Stage::DeviceQuery(id), Fault::Crash));
    crashing(id::DRIVER_VERSION).examine().only("warning", "crash", &["CL_DRIVER_VERSION"]);

    let mut patient = crashing(id::NAME);
    let found =
        patient.examine().only("error", "crash", &["CL_DEVICE_NAME", &names::registration("bad")]);
    assert_eq!(patient.apply_fix(&found).devices(), 1);
}

#[test]
fn a_driver_that_answers_nothing_is_not_healthy() {
    let patient = with(Device::gpu("Bad").fault(Stage::EveryDeviceQuery, Fault::Hang));
    Found::of(patient.run(IMPATIENT)).has("error", "hang", &[&names::registration("bad")]);
}

#[test]
fn a_large_card_is_full_long_before_its_last_gibibyte() {
    let patient = refusing(-6);
    Nvml::of(&patient.machine).set(0, "free", 1500 << 20);
    patient.examine().only("error", "busy", &["process 4321"]);
}

#[test]
fn a_driver_that_hangs_in_a_query_and_in_use_is_an_error() {
    let hanging = Device::gpu("Bad")
        .fault(Stage::DeviceQuery(id::DRIVER_VERSION), Fault::Hang)
        .fault(Stage::DeviceQuery(id::VENDOR), Fault::Hang)
        .fault(Stage::Context, Fault::Hang);
    Found::of(with(hanging).run(IMPATIENT)).has("error", "hang", &["Bad"]);
}
