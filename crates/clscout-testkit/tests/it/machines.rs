use std::{env, fs};

use clscout_testkit::*;

fn list(machine: &Machine) -> String {
    stdout(machine.command("clinfo").arg("-l"))
}

#[test]
fn drivers_load_side_by_side_in_the_order_given() {
    let names = ["e", "a", "d", "b", "c", "f"];
    let drivers = names.map(|name| Driver::with_devices(name, [Device::gpu(name)]));
    let listed = list(&Machine::builder().drivers(drivers).build());
    let platforms = listed.lines().filter(|line| line.starts_with("Platform"));
    assert_eq!(Vec::from_iter(platforms.filter_map(|line| line.rsplit(' ').next())), names);
}

#[test]
fn the_generic_presets_answer_all_that_clinfo_asks() {
    let machine = Machine::with_devices([Device::gpu("Big").pci(0, 3, 0, 0), Device::cpu("Small")]);
    let report = stdout(machine.command("clinfo").arg("--raw"));
    assert!(report.contains("Small") && report.contains("0000:03:00.0"), "{report}");
    assert!(!report.contains("error") && !report.contains("mismatch"), "{report}");
}

#[test]
fn the_vendor_presets_answer_their_own_queries() {
    let driver = Driver::new("both")
        .platform(Platform::amd().device(Device::amd(3)))
        .platform(Platform::nvidia().device(Device::nvidia(0x41)));
    let report = stdout(&mut Machine::with(driver).command("clinfo"));
    for wanted in ["AMD Radeon RX 6800", "03:00.0", "41:00.0", "c2a7903b6441"] {
        assert!(report.contains(wanted), "no {wanted} in {report}");
    }
}

#[test]
fn every_real_driver_gives_a_platform() {
    let listed = list(&Machine::builder().drivers(Real::all()).build());
    assert_eq!(listed.matches("Platform #").count(), 4, "{listed}");
    assert_eq!(listed.matches("Device #").count(), 3, "{listed}");
}

#[test]
fn an_icd_2_driver_still_serves_an_older_loader() {
    let driver = Driver::with_devices("new", [Device::gpu("Tagged")]).icd(Icd::V2);
    assert!(list(&Machine::with(driver)).contains("Tagged"));
}

#[test]
#[ignore = "needs the conda prefixes in CLSCOUT_CONDA"]
fn condas_newer_loader_builds_the_table_of_an_icd_2_driver() {
    let driver = Driver::with_devices("new", [Device::gpu("Tagged")]).icd(Icd::V2Only);
    let machine = Machine::builder().driver(driver).conda_loader().build();
    assert!(stdout(&mut machine.command("clinfo")).contains("Tagged"));
}

#[test]
fn a_recording_becomes_a_driver() {
    let text = "0 0902 0 5000\n0 0904 0 636c5f6b68725f69636400\n0 0920 0 5800\n0 2038 0 \n\
                0.0 102b 0 4400\n0.0 1031 0 e0876db043560000\n";
    let listed = list(&Machine::with(Driver::from_recording("recorded", text)));
    assert_eq!(listed, "Platform #0: P\n `-- Device #0: D\n");
}

#[test]
#[ignore = "needs the recordings in CLSCOUT_RECORDINGS"]
fn the_recorded_h200_is_listed() {
    let text = fs::read_to_string(recording_path("h200.answers.txt")).unwrap();
    assert!(list(&Machine::with(Driver::from_recording("h200", &text))).contains("NVIDIA H200"));
}

#[test]
fn each_child_sees_its_own_machine() {
    for name in ["first", "second"] {
        let machine = || Machine::builder().env("WHICH", name).build();
        in_child(machine, || assert_eq!(env::var("WHICH").unwrap(), name));
    }
}

#[test]
#[should_panic = "did not pass"]
fn a_child_that_leaves_early_fails_the_test() {
    in_child(Machine::empty, || std::process::exit(0));
}
