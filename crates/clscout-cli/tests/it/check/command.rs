//! A program on one machine: the page, the doctor's advice, and bad input.

use std::fs;

#[cfg(target_os = "linux")]
use clscout_testkit::system::{Pci, write};
use clscout_testkit::{Device, Driver, Machine, Platform, id};

use super::unwrapped;
use crate::binary::clscout;

fn written(machine: &Machine, name: &str, text: &str) -> String {
    let path = machine.root().join(name);
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn the_page_gives_each_device_its_fit_and_its_reasons() {
    let machine = Machine::with_devices([
        Device::gpu("Big").without_fp64(),
        Device::gpu("Small\x1b[2J").memory(2_000_000_000),
        Device::gpu("Mute").error(id::GLOBAL_MEM_SIZE, -6),
        Device::gpu("Off").set(id::AVAILABLE, false),
    ]);
    let file = "name = 'fluids'
        [[require]]
        name = 'memory'
        selector = 'memory >= 4GB'
        reason = \"the grid must fit\\u001b\"
        [[advise]]
        name = 'doubles'
        selector = 'fp64'
        reason = 'floats drift'";
    let file = written(&machine, "fluids.toml", file);
    let expected = r"fluids can use 1 of 4 devices.

usable   0:0 Big
         - advice: floats drift (lacks fp64)
refused  0:1 Small\x1b[2J
         - the grid must fit\x1b (memory is 2 GB, needs at least 4 GB)
unknown  0:2 Mute
         - the grid must fit\x1b (cannot tell: memory is unknown)
refused  0:3 Off
         - is not available, its driver says
";
    assert_eq!(clscout(&machine, &["check", &file]).exits(0).stdout, expected);

    let ran = clscout(&machine, &["check", &file, "--count", "2"]).exits(1);
    assert!(ran.stdout.starts_with("It is unknown whether fluids"), "{}", ran.stdout);
    let ran = clscout(&machine, &["check", &file, "--count", "3"]).exits(1);
    assert!(ran.stdout.starts_with("fluids does not get what it needs"), "{}", ran.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn a_gpu_without_a_driver_gets_the_doctors_advice_live_and_from_a_bug_report() {
    let machine = Machine::with_devices([Device::cpu("CPU")]);
    Pci::bus(&machine).radeon("0000:03:00.0", 16);
    let doctor = clscout(&machine, &["doctor", "--json", "-d", "gpu"]).json();
    let problems = doctor["problems"].as_array().unwrap();
    let cause = problems.iter().find(|it| it["kind"] == "no-gpu-driver").unwrap();
    let fix = format!("fix: {}", cause["fix"].as_str().unwrap());

    let report =
        written(&machine, "report.json", &clscout(&machine, &["doctor", "-o", "-"]).stdout);
    for from in [&[][..], &["--from", &report]] {
        // hashcat gets by on the processor, and its user is told all the same.
        for (program, status) in [("darktable", 1), ("hashcat", 0)] {
            let ran = clscout(&machine, &[&["check", program], from].concat()).exits(status);
            assert!(ran.stdout.contains(&fix), "{}", ran.stdout);
        }
        let ran = clscout(&machine, &[&["check", "-d", "gpu"], from].concat()).exits(1).says(&fix);
        assert!(ran.stdout.contains("03:00.0") && ran.stdout.lines().count() == 1, "{ran:?}");
    }
}

#[test]
fn a_pasted_report_with_an_empty_rusticl_gets_its_fix() {
    let clover = Device::gpu("Radeon").vendor("AMD", 0x1002).opencl(1, 1);
    let drivers = [Driver::with_devices("Clover", [clover]), Driver::with_devices("rusticl", [])];
    let machine = Machine::builder().drivers(drivers).build();
    let report = written(&machine, "clinfo.txt", &clscout(&machine, &["clinfo"]).stdout);
    let ran = clscout(&Machine::empty(), &["check", "darktable", "--from", &report]).exits(1);
    assert!(
        unwrapped(&ran.stdout).contains("darktable needs OpenCL 1.2 (opencl is 1.1"),
        "{ran:?}"
    );
    let fix = if cfg!(windows) { "$env:RUSTICL_ENABLE =" } else { "fix: export RUSTICL_ENABLE=" };
    assert!(ran.stdout.contains(fix), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_gpu_that_has_only_clover_is_offered_another_driver() {
    let clover = Device::gpu("Radeon").vendor("AMD", 0x1002).opencl(1, 1);
    let machine = Machine::with(Driver::with_devices("Clover", [clover]));
    Pci::bus(&machine).radeon("0000:03:00.0", 16);
    write(&machine.root().join("etc/os-release"), "ID=debian\nVERSION_ID=13");
    let ran = clscout(&machine, &["check", "darktable"]).exits(1);
    let text = unwrapped(&ran.stdout);
    assert!(text.contains("has no driver but Mesa's Clover"), "{text}");
    assert!(text.contains("apt install"), "{text}");
}

#[test]
fn no_device_is_explained() {
    let ran = clscout(&Machine::empty(), &["check", "darktable", "--json"]).exits(1);
    let document = ran.json();
    assert_eq!(document["machines"][0]["reasons"][0], "no OpenCL device");
    assert_eq!(document["machines"][0]["source"], serde_json::Value::Null);
    assert!(document["problems"][0]["fix"].is_string(), "{document}");
}

#[test]
fn a_fix_in_a_file_is_not_passed_on() {
    let machine =
        Machine::with(Driver::new("amd").platform(Platform::amd().device(Device::amd(3))));
    let mut snapshot = clscout(&machine, &["snapshot"]).json();
    snapshot["problems"] = serde_json::json!([
        {"kind": "crash", "severity": "error", "driver": null, "message": "boom", "fix": "forged"}
    ]);
    let file = written(&machine, "node.json", &snapshot.to_string());
    for arguments in [&["darktable"][..], &["llama.cpp"], &["--count", "1"], &["--count", "2"]] {
        let ran = clscout(&machine, &[&["check", "--from", &file], arguments].concat());
        let all = ran.stdout + &ran.stderr;
        assert!(all.contains("boom") && !all.contains("forged"), "{all}");
    }
}

#[test]
fn bad_input_has_status_2() {
    let machine = Machine::empty();
    let file = written(&machine, "bad.toml", "name = 'x'\n\n[[require]]\nselecter = 'gpu'\n");
    for (arguments, expected) in [
        (&["dartkable"][..], "did you mean `darktable`?"),
        (&["llama"], "did you mean `llama.cpp`?"),
        (&["gpu and fp64"], "a selector goes after -d"),
        (
            &["absent.toml"],
            if cfg!(windows) { "absent.toml: File not found" } else { "absent.toml: No such file" },
        ),
        (&[&file], "bad.toml: line 4: unknown key `selecter`"),
        (&["-d", "memroy > 1"], "did you mean `memory`?"),
        (&["--count", "0"], "whole number from 1"),
        (&["--working", "--from", "x"], "cannot be used with --from"),
        (&["--list", "darktable"], "cannot be used with"),
    ] {
        let ran = clscout(&machine, &[&["check"], arguments].concat()).exits(2).says(expected);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn the_list_has_each_programs_version_and_source() {
    let machine = Machine::empty();
    let text = unwrapped(&clscout(&machine, &["check", "--list"]).exits(0).stdout);
    assert!(text.contains("hashcat 7.1.2 src/backend.c"), "{text}");
    let document = clscout(&machine, &["check", "--list", "--json"]).exits(0).json();
    assert_eq!(document["programs"].as_array().unwrap().len(), 6);
}
