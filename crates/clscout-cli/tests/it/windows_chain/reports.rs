//! A bug report from Windows.

use clscout_testkit::pretend::{self, PnpDevice};

use super::{LAYERS, Patient, VENDORS, crashing, sound};
use crate::doctor::bug_report::review;
use crate::doctor::patient::{INTEL, NVIDIA};

/// `doctor/windows_report.json` was saved on this machine.
fn troubled() -> Patient {
    let mut patient = Patient::working();
    let machine = &patient.machine;
    PnpDevice::adapter(machine, "NVIDIA GeForce RTX 4090", (NVIDIA, 0x2684), 1)
        .register(&patient.dll("nvopencl64.dll", &crashing("nv")));
    PnpDevice::adapter(machine, "Microsoft Basic Display Adapter", (INTEL, 0x9a49), 0);
    pretend::package(machine, &crashing("on12"));
    patient.set_dword(VENDORS, r"C:\gone\old.dll".as_ref(), 0);
    patient.set_dword(VENDORS, &patient.dll("off.dll", &sound("off")), 1);
    patient.set_dword(LAYERS, r"C:\gone\layer.dll".as_ref(), 3);
    patient.export("OCL_ICD_FILENAMES", r"C:\one.dll;C:\two.dll");
    patient
}

#[test]
fn it_is_redacted_and_gives_the_same_diagnosis() {
    let mut patient = troubled();
    patient.export("USERNAME", "carol");
    patient.set_dword(VENDORS, r"D:\carol\driver.dll".as_ref(), 1);
    let file = patient.run("doctor -o -").stdout;
    assert!(!file.contains("carol") && !file.to_lowercase().contains(r"c:\\users"), "{file}");

    let (here, there) = (patient.diagnose(), review(&file));
    assert_eq!(here.faults().len(), 6, "{:#}", here.json["problems"]);
    assert_eq!(here.problems().len(), there.problems().len());
    for (here, there) in here.problems().iter().zip(there.problems()) {
        assert_eq!((&here["kind"], &here["severity"]), (&there["kind"], &there["severity"]));
        if here["fix"].as_str().is_some_and(|fix| !fix.contains(r"C:\users")) {
            assert_eq!(here["fix"], there["fix"]);
        }
    }
    assert_eq!(here.json["verdict"]["findings"], there.json["verdict"]["findings"]);
}
