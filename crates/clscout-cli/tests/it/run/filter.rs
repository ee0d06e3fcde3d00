//! Which devices a program sees under `-d`.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use clscout_testkit::{Device, Driver, Fault, IS_SLOW, Machine, Platform, Stage, id, stdout};

use super::{CLSCOUT, brief, children, gpu, refusal, rig, run, seen};

#[test]
fn only_the_matching_devices_are_seen_best_first() {
    let machine = rig();
    for (selector, expected) in [
        ("gpu", "one: huge; many: large, medium, small"),
        ("gpu and compute_units < 64", "many: large, medium, small"),
        ("0:2", "many: medium"),
        ("2:0", "host: processor"),
        ("accelerator else name ~ small or name ~ processor", "many: small; host: processor"),
    ] {
        assert_eq!(seen(&mut run(&machine, &["-d", selector])), expected, "{selector}");
    }
}

#[test]
fn with_no_selector_the_loaders_order_is_kept_and_with_one_the_best_is_first() {
    let machine = rig();
    assert_eq!(seen(&mut run(&machine, &[])), brief(&stdout(machine.command("clinfo").arg("-l"))));
    let ranked = "one: huge; many: large, medium, small, core; host: processor";
    assert_eq!(seen(&mut run(&machine, &["-d", "any"])), ranked);
}

#[test]
fn a_driver_with_no_matching_device_is_never_loaded() {
    let machine = rig();
    let script = ["sh", "-c", "echo $$; exec clinfo -l"];
    let output = stdout(run(&machine, &["-d", "name ~ large"]).args(script));
    let program: u32 = output.lines().next().unwrap().parse().unwrap();
    let loaded = |driver| machine.loaded_by(driver).contains(&program);
    assert_eq!(["many", "one", "host"].map(loaded), [true, false, false]);
}

#[test]
fn a_program_is_rescued_from_a_driver_that_would_crash_it() {
    let broken = Driver::with_devices("broken", [gpu("x", 64)]).fault(Stage::Load, Fault::Crash);
    let drivers = [broken, Driver::with_devices("fine", [gpu("a", 4), gpu("b", 8)])];
    let machine = Machine::builder().drivers(drivers).build();
    assert!(!machine.command("clinfo").output().unwrap().status.success());

    let output = run(&machine, &["-d", "gpu"]).args(["clinfo", "-l"]).output().unwrap();
    assert_eq!(brief(&String::from_utf8_lossy(&output.stdout)), "fine: b, a");
    assert!(String::from_utf8_lossy(&output.stderr).contains("broken.icd"), "{output:?}");
}

#[test]
fn a_program_is_rescued_from_a_driver_that_would_hang_it_and_inherits_no_worker() {
    let stuck = Driver::with_devices("stuck", [gpu("x", 64)]);
    let stuck = stuck.fault(Stage::DeviceList, Fault::HangIgnoringSignals);
    let drivers = [stuck, Driver::with_devices("fine", [gpu("a", 4)])];
    let machine = Machine::builder().drivers(drivers).build();
    let timeout = if IS_SLOW { "8" } else { "3" };
    assert_eq!(seen(&mut run(&machine, &["--timeout", timeout])), "fine: a");
    assert_eq!(children(&mut run(&machine, &["--timeout", timeout])), 0);
}

#[test]
fn a_driver_whose_path_is_not_utf_8_is_loaded() {
    let machine = Machine::empty();
    let library = machine.root().join(OsStr::from_bytes(b"caf\xe9/libodd.so"));
    Driver::with_devices("odd", [gpu("a", 4), gpu("b", 8)]).install(&library);
    fs::write(machine.vendors().join("odd.icd"), library.as_os_str().as_bytes()).unwrap();
    assert_eq!(seen(&mut run(&machine, &["-d", "0:1"])), "odd: b");
}

#[test]
fn a_hidden_device_is_asked_nothing() {
    let touchy = gpu("touchy", 4).fault(Stage::DeviceQuery(id::TYPE), Fault::Crash);
    let machine = Machine::with_devices([touchy, gpu("fine", 8)]);
    assert_eq!(seen(&mut run(&machine, &["-d", "name ~ fine"])), "test: fine");
}

#[test]
fn the_platforms_of_one_driver_are_hidden_and_ordered_too() {
    // ocl-icd sorts the GPUs' platforms first, and nothing but their devices tells these apart.
    let devices = [Device::cpu("processor"), gpu("small", 4), gpu("large", 32)];
    let platforms = devices.map(|device| Platform::new("same").device(device));
    let machine = Machine::with(platforms.into_iter().fold(Driver::new("all"), Driver::platform));
    for (selector, expected) in [
        ("cpu", "same: processor"),
        ("name ~ small", "same: small"),
        ("name ~ large", "same: large"),
        ("any", "same: large; same: small; same: processor"),
    ] {
        assert_eq!(seen(&mut run(&machine, &["-d", selector])), expected, "{selector}");
    }
}

#[test]
fn drivers_that_look_alike_are_told_apart() {
    let driver = |name: &str, size| {
        let devices = [gpu(&format!("{name}0"), size), gpu(&format!("{name}1"), 2 * size)];
        Driver::new(name).platform(Platform::new("same").devices(devices))
    };
    let machine = Machine::builder().drivers([driver("a", 2), driver("b", 16)]).build();
    let both = || run(&machine, &["-d", "gpu"]);
    assert_eq!(seen(&mut both()), "same: b1, b0; same: a1, a0");
    assert_eq!(seen(both().args([CLSCOUT, "run", "-d", "1:1", "--"])), "same: a0");
}

#[test]
fn either_registration_of_one_library_can_be_chosen() {
    let machine = Machine::with_devices([gpu("a", 4), gpu("b", 8)]);
    fs::copy(machine.icd("test"), machine.vendors().join("again.icd")).unwrap();
    for selector in ["0:1", "1:1"] {
        assert_eq!(seen(&mut run(&machine, &["-d", selector])), "test: b", "{selector}");
    }
}

#[test]
fn a_driver_named_by_a_relative_path_survives_a_change_of_folder() {
    let machine = Machine::with_devices([gpu("a", 4), gpu("b", 8)]);
    fs::write(machine.icd("test"), "drivers/libtest.so\n").unwrap();
    let mut launcher = run(&machine, &["-d", "0:1"]);
    assert_eq!(seen(launcher.current_dir(machine.root()).args(["env", "-C", "/"])), "test: b");
}

#[test]
fn a_run_within_a_run_chooses_from_what_the_outer_one_shows() {
    let machine = rig();
    for (inner, expected) in
        [("1:1", "many: medium"), ("0:0", "one: huge"), ("any", "one: huge; many: large, medium")]
    {
        let mut outer = run(&machine, &["-d", "compute_units >= 16"]);
        assert_eq!(seen(outer.args([CLSCOUT, "run", "-d", inner, "--"])), expected, "{inner}");
    }
    refusal(run(&machine, &["-d", "gpu"]).args([CLSCOUT, "run", "-d", "cpu", "--"]), 125);
}

#[test]
fn clscout_itself_sees_what_other_programs_see() {
    let machine = rig();
    let listed = stdout(run(&machine, &["-d", "gpu"]).args([CLSCOUT, "get", "index", "name"]));
    assert_eq!(listed, "0:0\thuge\n1:0\tlarge\n1:1\tmedium\n1:2\tsmall\n");
}

#[test]
fn with_no_match_it_gives_the_reasons_and_does_not_start_the_program() {
    let message = refusal(&mut run(&rig(), &["-d", "memory > 100GB"]), 125);
    for wanted in ["huge", "small", "processor", "memory"] {
        assert!(message.contains(wanted), "no {wanted} in {message}");
    }
    let message = refusal(&mut run(&Machine::empty(), &[]), 125);
    assert!(message.contains("driver"), "{message}");
}
