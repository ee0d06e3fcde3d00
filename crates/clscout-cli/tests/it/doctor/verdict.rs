//! The first lines of the report, its last, and the exit status.

use clscout_testkit::{Device, Driver, Machine};
use serde_json::json;

use super::patient::{Patient, sound};

#[cfg(target_os = "linux")]
fn with_a_gpu_that_has_no_opencl() -> Patient {
    let patient = Patient::new(Machine::builder().driver(clscout_testkit::Real::pocl()));
    patient.card(0, super::patient::INTEL, 0x9a49, "i915");
    patient
}

#[cfg(target_os = "linux")]
#[test]
fn a_gpu_without_opencl_opens_and_ends_the_report() {
    let patient = with_a_gpu_that_has_no_opencl();
    let report = patient.run("doctor").exits(0).stdout;
    let lines: Vec<_> = report.lines().collect();
    assert_eq!(lines[0], "The GPU has no OpenCL: 1 device, 1 warning.");
    assert_eq!(lines.last(), lines.first());
    assert!(lines[1].starts_with("  works   0:0 "), "{report}");
    assert_eq!(lines[2], "  missing 0000:00:00.0 Intel 9a49");
    assert!(lines[4].starts_with("  fix: ") && lines[4].contains("intel-opencl-icd"), "{report}");

    let report = patient.run("doctor -d gpu").exits(1).stdout;
    assert!(report.starts_with("No device matches `gpu`, and the GPU has no OpenCL"), "{report}");
    assert!(!report.contains("OpenCL works"), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn strict_fails_on_a_warning_and_not_on_a_note() {
    let ran = with_a_gpu_that_has_no_opencl().run("doctor --strict --json").exits(1);
    assert_eq!(ran.json()["healthy"], true);
    let found = Patient::working().run("doctor --strict --json").exits(0).json();
    assert_eq!(found["problems"][0]["severity"], "note");
}

#[test]
fn each_device_has_its_line() {
    let bad = Driver::with_devices("bad", [Device::gpu("Bad")]);
    let found = Patient::new(Machine::builder().drivers([bad, sound("good")])).examine();
    let findings = json!([
        {"health": "fails", "device": "0:0", "name": "0:0 Bad"},
        {"health": "works", "device": "1:0", "name": "1:0 Sound"},
    ]);
    let summary = "1 device does not work: 2 devices, 1 error, 1 note.";
    let verdict = json!({"summary": summary, "findings": findings, "first_fix": found.fix()});
    assert_eq!(found.json["verdict"], verdict);
}

#[cfg(target_os = "linux")]
#[test]
fn the_versions_are_shown() {
    let patient = Patient::working();
    patient.write("etc/os-release", "ID=debian\nPRETTY_NAME=\"Debian GNU/Linux 13 (trixie)\"\n");
    patient.write("proc/sys/kernel/osrelease", "6.12.48+deb13-amd64\n");
    patient.write("sys/module/nvidia/version", "550.163.01\n");
    let report = patient.run("doctor").exits(0).stdout;
    let own = concat!("clscout ", env!("CARGO_PKG_VERSION"));
    for part in [own, "13 (trixie)", "kernel 6.12.48+deb13", "good 1.0", "module 550.163.01"] {
        assert!(report.contains(part), "no {part} in:\n{report}");
    }
}
