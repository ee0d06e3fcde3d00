//! Display adapters, their software components, and the package that brings OpenCLOn12.

use std::fs;

use clscout_testkit::pretend::{self, PnpDevice};
use clscout_testkit::{Device, Driver, Fault, Stage};

use super::{AS_ADMINISTRATOR, Patient, crashing, geforce, passing, sound, text};
use crate::doctor::patient::{INTEL, NVIDIA, when};

fn card(patient: &Patient) -> PnpDevice<'_> {
    PnpDevice::adapter(&patient.machine, "NVIDIA GeForce RTX 4090", (NVIDIA, 0x2684), 1)
}

#[test]
fn a_driver_under_an_adapter_or_its_component_is_followed() {
    let patient = Patient::empty();
    let (nvidia, intel) = (patient.dll("nv.dll", &geforce()), patient.dll("in.dll", &sound("in")));
    let shadowed = patient.dll("shadowed.dll", &crashing("shadowed"));
    card(&patient).register(&nvidia).component().register(&shadowed);
    let second = PnpDevice::adapter(&patient.machine, "Another", (0x1414, 0x5353), 2);
    second.component();
    second.component().register(&intel);
    second.component().register(&shadowed);

    assert_eq!(patient.list().0, [nvidia, intel]);
    let chain = patient.diagnose().healthy().json["chain"].to_string();
    assert!(chain.contains("01:00.0 NVIDIA GeForce RTX 4090") && chain.contains("device 0:0"));
}

#[test]
fn the_fix_for_a_crash_names_that_key() {
    for is_component in [false, true] {
        let mut patient = Patient::working();
        let adapter = card(&patient);
        let owner = if is_component { adapter.component() } else { adapter };
        let key = owner.register(&patient.dll("nv.dll", &crashing("nv"))).key.clone();
        let words = ["nv.dll", &key, "-Name 'OpenCLDriverName'", AS_ADMINISTRATOR];
        patient.list().1.only("error", "crash", &words).never(&["Vendors"]);
        let found = patient.diagnose().only("error", "crash", &words).never(&["Vendors"]);

        patient.paste(found.fix());
        patient.list().1.healthy();
        patient.diagnose().only("warning", "unregistered-driver", &["switched off", "Leave it so"]);
    }
}

#[test]
fn a_driver_that_two_cards_name_is_one_problem_with_both_keys() {
    let mut patient = Patient::working();
    let library = patient.dll("nv.dll", &crashing("nv"));
    let keys = [1, 2].map(|_| card(&patient).register(&library).key.clone());
    let found = patient.diagnose().only("error", "crash", &[&keys[0], &keys[1]]);
    patient.paste(found.fix());
    patient.list().1.healthy();

    // After an update it is switched on again, at one card for a start.
    geforce().install(&library);
    let found = patient.diagnose().has("warning", "unregistered-driver", &["has 1 device"]);
    patient.paste(found.fix());
    assert_eq!(patient.list().0[0], library);
}

#[test]
fn an_adapter_that_was_taken_out_does_not_count() {
    let patient = Patient::working();
    card(&patient).register(&patient.dll("old.dll", &crashing("old"))).remove();
    let found = patient.diagnose().healthy();
    assert!(!found.json.to_string().contains("old.dll"));
}

#[test]
fn an_adapter_without_opencl_is_listed_with_what_to_install() {
    let patient = Patient::working();
    PnpDevice::adapter(&patient.machine, "Microsoft Basic Display Adapter", (INTEL, 0x9a49), 0);
    PnpDevice::adapter(&patient.machine, "A server's display chip", (0x1a03, 0x2000), 4);
    let words = ["Intel GPU at 00:00.0", "Install the newest graphics driver from Intel"];
    let found = patient.diagnose().only("warning", "no-gpu-driver", &words);
    assert!(found.other_fix("Direct3D").contains("Compatibility Pack"));
    assert_eq!(found.json["verdict"]["findings"][1]["health"], "missing");
    assert!(found.json["chain"].to_string().contains("display chip; no OpenCLDriverName"));
}

#[test]
fn device_managers_word_on_an_adapter_is_passed_on() {
    for (code, severity, kind, words) in [
        (14, "warning", "unregistered-driver", "Restart Windows"),
        (22, "note", "no-gpu-driver", "Enable it in Device Manager"),
        (43, "warning", "no-gpu-driver", "code 43"),
    ] {
        let patient = Patient::working();
        let driver = if code == 14 { crashing("nv") } else { geforce().declining(-1001) };
        card(&patient).register(&patient.dll("nv.dll", &driver)).problem(code);
        let found = patient.diagnose().has(severity, kind, &[words]);
        assert_eq!(found.faults().len(), usize::from(code != 22));
    }
}

#[test]
fn a_library_that_is_gone_asks_for_the_graphics_driver() {
    let patient = Patient::working();
    let key = card(&patient).register(r"C:\gone\nvopencl64.dll".as_ref()).key.clone();
    patient.diagnose().only("error", "library-missing", &["Reinstall", "from NVIDIA", &key]);
}

#[test]
fn a_variable_that_hides_the_card_is_found() {
    let mut patient = Patient::working();
    let hidden =
        geforce().fault(Stage::PlatformList, when("CUDA_VISIBLE_DEVICES", Fault::Fail(-1001)));
    card(&patient).register(&patient.dll("nv.dll", &hidden));
    patient.export("cuda_visible_devices", "7");
    let words = ["$env:CUDA_VISIBLE_DEVICES = $null  # in PowerShell"];
    patient.diagnose().only("warning", "no-devices", &words).tried(true);
}

#[test]
fn a_loader_from_before_adapters_is_named() {
    let mut patient = Patient::empty();
    card(&patient).register(&patient.dll("nv.dll", &geforce()));
    let mut loader = fs::read(r"C:\windows\system32\opencl.dll").unwrap();
    let at = loader.windows(16).position(|it| it == b"OpenCLDriverName").unwrap();
    loader[at] = b'X';
    let old = patient.machine.root().join("OldCL.dll");
    fs::write(&old, loader).unwrap();
    patient.export("CLSCOUT_LOADER", &old);
    let words = [text(&old), "too old to read", "nv.dll", "Take that loader away"];
    patient.diagnose().only("error", "unregistered-driver", &words);
}

#[test]
fn openclon12_is_named_for_its_crash_and_not_the_gpus_driver() {
    let mut patient = Patient::empty();
    let nvidia = patient.dll("nv.dll", &geforce());
    card(&patient).register(&nvidia);
    pretend::package(&patient.machine, &crashing("on12"));
    let words = ["OpenCLOn12.dll", "Remove-AppxPackage", pretend::PACKAGE, "# in PowerShell"];

    let (drivers, listed) = patient.list();
    assert_eq!(drivers, [nvidia]);
    listed.only("error", "crash", &words).never(&["nv.dll", "administrator"]);
    let found = patient.diagnose().only("error", "crash", &words);
    assert!(!found.faults()[0].to_string().contains("nv.dll"));
    assert_eq!(patient.apply_fix(&found).devices(), 1);
}

#[test]
fn openclon12_gives_an_adapter_its_device() {
    let patient = Patient::empty();
    card(&patient);
    let device = passing(Device::gpu("NVIDIA GeForce RTX 4090").vendor("Microsoft", NVIDIA));
    let library = pretend::package(&patient.machine, &Driver::with_devices("OpenCLOn12", [device]));
    assert_eq!(patient.list().0, [library]);
    patient.diagnose().healthy();
}
