//! The program does not get a driver that discovery has just seen fail.

use std::fs;

use clscout_testkit::{Device, Driver, Fault, Machine, Stage, TIMEOUT, id, stdout};

use super::{gpu, refusal, run, seen, snapshot, variable};

/// The platform query that ocl-icd does not ask by itself.
const HOST_TIMER_RESOLUTION: u32 = 0x0905;

fn beside_good(bad: Driver) -> Machine {
    Machine::builder().drivers([bad, Driver::with_devices("good", [Device::cpu("fine")])]).build()
}

fn bad(stage: Stage, fault: Fault) -> Driver {
    Driver::with_devices("bad", [gpu("big", 64)]).fault(stage, fault)
}

/// Whether the program that `run` starts with these options loads this driver.
fn loads(machine: &Machine, options: &[&str], driver: &str) -> bool {
    let output = stdout(run(machine, options).args(["sh", "-c", "echo $$; exec clinfo -l"]));
    machine.loaded_by(driver).contains(&output.lines().next().unwrap().parse().unwrap())
}

#[test]
fn a_driver_that_failed_at_any_point_is_withheld() {
    for (stage, fault) in [
        (Stage::DeviceQuery(id::NAME), Fault::Crash),
        (Stage::DeviceQuery(id::PROFILE), Fault::Exit(1)),
        (Stage::PlatformQuery(HOST_TIMER_RESOLUTION), Fault::Hang),
        (Stage::Unload, Fault::Hang),
        (Stage::Unload, Fault::Abort),
    ] {
        let machine = beside_good(bad(stage, fault));
        assert_eq!(seen(&mut run(&machine, &["--timeout", TIMEOUT])), "good: fine", "{stage}");
        assert!(!loads(&machine, &["--timeout", TIMEOUT, "-d", "gpu else cpu"], "bad"), "{stage}");
    }
}

#[test]
fn the_user_is_told_and_can_have_the_device_by_naming_it() {
    let machine = beside_good(bad(Stage::DeviceQuery(id::PROFILE), Fault::Crash));
    let told = run(&machine, &[]).arg("true").output().unwrap().stderr;
    assert!(
        String::from_utf8_lossy(&told).contains("will not see 0:0 big: its driver has just failed")
    );
    assert!(refusal(&mut run(&machine, &["-d", "gpu"]), 125).contains("name it, as 0:0,"));

    let id = stdout(machine.command(super::CLSCOUT).args(["get", "id", "-d", "0:0"]));
    for name in ["0:0", id.trim(), "name ~ big", "gpu and name == big"] {
        assert_eq!(seen(&mut run(&machine, &["-d", name])), "bad: big", "{name}");
    }
    assert_eq!(seen(&mut run(&machine, &["-d", "not 1:0 or cpu"])), "good: fine");
}

#[test]
fn a_second_file_that_names_the_same_library_is_withheld_too() {
    let machine = beside_good(bad(Stage::DeviceQuery(id::PROFILE), Fault::Hang));
    fs::copy(machine.icd("bad"), machine.vendors().join("copy.icd")).unwrap();
    assert_eq!(seen(&mut run(&machine, &["--timeout", TIMEOUT])), "good: fine");
}

#[test]
fn of_two_drivers_that_clash_the_one_with_the_worse_devices_is_withheld() {
    for (victim, other) in [("strong", "weak"), ("weak", "strong")] {
        let drivers = [("weak", 4), ("strong", 64), ("third", 2)].map(|(name, size)| {
            let driver = Driver::with_devices(name, [gpu(name, size)]);
            let clash = Fault::AbortBeside(other.into());
            if name == victim { driver.fault(Stage::PlatformList, clash) } else { driver }
        });
        let machine = Machine::builder().drivers(drivers).build();
        for (options, expected) in [
            (&[][..], "strong: strong; third: third"),
            (&["-d", "gpu"], "strong: strong; third: third"),
            (&["-d", "memory < 8GB"], "weak: weak; third: third"),
            (&["-d", "0:0 or gpu"], "weak: weak; third: third"),
        ] {
            assert_eq!(seen(&mut run(&machine, options)), expected, "{options:?}");
        }
    }
}

#[test]
fn a_layer_that_crashes_is_withheld() {
    let machine = Machine::with_devices([gpu("small", 4), gpu("large", 8)]);
    let layer = machine.root().join("layer/liblayer.so");
    Driver::new("layer").fault(Stage::Load, Fault::Crash).install(&layer);
    assert_eq!(variable(run(&machine, &[]).env("OPENCL_LAYERS", &layer), "OPENCL_LAYERS"), None);
    assert_eq!(seen(run(&machine, &["-d", "0:1"]).env("OPENCL_LAYERS", &layer)), "test: large");
}

#[test]
fn a_replay_has_no_faults_and_so_withholds_nothing() {
    let machine = beside_good(bad(Stage::DeviceQuery(id::PROFILE), Fault::Crash));
    let file = snapshot(&machine);
    assert_eq!(
        seen(&mut run(&machine, &["-d", "gpu", "--from", file.to_str().unwrap()])),
        "bad: big"
    );
}
