//! The key `Vendors`.

use clscout_testkit::{Machine, Real};

use super::{AS_ADMINISTRATOR, Patient, VENDORS, crashing, sound, text};

#[test]
fn intels_runtime_has_no_problem_and_the_chain_has_every_link() {
    let patient = Patient::new(Machine::builder().driver(Real::cpu()));
    let found = patient.diagnose();
    assert_eq!(found.json["problems"], serde_json::json!([]));
    let kinds: Vec<_> =
        found.json["chain"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert!(kinds.ends_with(&[&"package".into(), &"key".into(), &"driver".into()]), "{kinds:?}");
    let report = patient.run("doctor").exits(0).stdout;
    for part in ["Windows; kernel ", "Khronos loader", VENDORS, "builds and runs a kernel"] {
        assert!(report.contains(part), "no {part} in:\n{report}");
    }
}

#[test]
fn with_no_driver_it_says_what_to_install() {
    let words = ["graphics driver", "runtime for the CPU", "Compatibility Pack"];
    Patient::empty().diagnose().only("error", "no-drivers", &words);
}

#[test]
fn the_only_driver_is_named_where_it_is_switched_off() {
    let mut patient = Patient::working();
    let library = patient.machine.library("good").to_owned();
    patient.set_dword(VENDORS, &library, 1);
    patient
        .run("list")
        .exits(1)
        .says(text(&library))
        .says("is switched off")
        .says(AS_ADMINISTRATOR);
    let found = patient.diagnose().only("error", "unregistered-driver", &[VENDORS, "has 1 device"]);
    assert_eq!(patient.apply_fix(&found).devices(), 1);
}

#[test]
fn a_driver_that_is_switched_off_beside_another_is_left_alone() {
    let patient = Patient::new(Machine::builder().drivers([sound("good"), sound("off")]));
    patient.set_dword(VENDORS, patient.machine.library("off"), 1);
    let found = patient.diagnose().healthy().never(&["off.dll"]);
    assert!(found.json["chain"].to_string().contains("switched off"));
    assert_eq!(patient.machine.loads("off"), 0);
}

#[test]
fn one_that_crashes_is_switched_off_and_not_on_again() {
    let mut patient = Patient::new(Machine::builder().drivers([sound("good"), crashing("bad")]));
    patient.list().1.only("error", "crash", &["bad.dll", VENDORS, "-Value 1", AS_ADMINISTRATOR]);
    let found = patient.diagnose().only("error", "crash", &["bad.dll", "0xC0000005"]);
    assert_eq!(patient.apply_fix(&found).devices(), 1);

    patient.machine.unregister("good");
    patient.diagnose().only("error", "unregistered-driver", &["Leave it so"]).never(&["-Value 0"]);
    patient.run("doctor --no-isolation").exits(1);
}

#[test]
fn a_value_of_another_type_is_corrected() {
    let mut patient = Patient::working();
    let library = patient.dll("typed.dll", &sound("typed"));
    patient.machine.registry().create(VENDORS).unwrap().set_string(text(&library), "0").unwrap();
    assert_eq!(patient.list().0, [patient.machine.library("good")]);
    let found =
        patient.diagnose().only("warning", "unregistered-driver", &["typed.dll", "no DWORD"]);
    assert_eq!(patient.apply_fix(&found).devices(), 2);
}

#[test]
fn a_long_value_ends_the_list() {
    let mut patient = Patient::working();
    // Wine lists values by name, so these come first.
    let vendors = patient.machine.registry().create(VENDORS).unwrap();
    vendors.set_string("A remark", "installed on Monday").unwrap();
    let words = ["stops reading", "A remark", "good.dll"];
    let found = patient.diagnose().only("error", "unregistered-driver", &words);
    assert_eq!((found.devices(), patient.apply_fix(&found).devices()), (0, 1));

    vendors.set_u64(text(&patient.dll("a.dll", &sound("a"))), 0).unwrap();
    let found = patient.diagnose().only("error", "unregistered-driver", &["a.dll", "-Value 0"]);
    assert_eq!((found.devices(), patient.apply_fix(&found).devices()), (0, 2));
}
