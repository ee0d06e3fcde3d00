//! The key `Layers`.

use clscout_testkit::{Fault, Stage, pretend};

use super::{AS_ADMINISTRATOR, LAYERS, Patient, sound, text};

#[test]
fn a_layer_that_crashes_is_named_and_not_the_driver() {
    let mut patient = Patient::working();
    patient.set_dword(LAYERS, &pretend::layer(&patient.machine, "crash.dll"), 5);
    let words = ["the layer", "crash.dll", LAYERS, AS_ADMINISTRATOR];
    let (drivers, listed) = patient.list();
    assert_eq!(drivers, [patient.machine.library("good")]);
    listed.only("error", "crash", &words).never(&["good.dll"]);
    let found = patient.diagnose().only("error", "crash", &words);
    assert!(!found.faults()[0].to_string().contains("good.dll"));
    assert_eq!(patient.apply_fix(&found).devices(), 1);
}

#[test]
fn it_is_named_where_there_is_no_driver() {
    let patient = Patient::empty();
    patient.set_dword(LAYERS, &pretend::layer(&patient.machine, "crash.dll"), 0);
    patient.list().1.has("error", "crash", &["the layer", "crash.dll"]);
}

#[test]
fn one_that_fails_as_it_loads_is_told_from_the_others() {
    let mut patient = Patient::working();
    patient.set_dword(LAYERS, &pretend::layer(&patient.machine, "fine.dll"), 1);
    patient.set_dword(
        LAYERS,
        &patient.dll("bad.dll", &sound("bad").fault(Stage::Load, Fault::Exit(3))),
        2,
    );
    let found =
        patient.diagnose().has("error", "exit", &["the layer", "bad.dll"]).never(&["fine.dll"]);
    patient.apply_fix(&found);
}

#[test]
fn a_sound_layer_is_not_blamed_for_a_driver() {
    let patient = Patient::working();
    patient.set_dword(LAYERS, &pretend::layer(&patient.machine, "fine.dll"), 1);
    patient.diagnose().healthy();
    super::crashing("good").install(patient.machine.library("good"));
    patient.diagnose().only("error", "crash", &["the driver", "good.dll"]).never(&["fine.dll"]);
}

#[test]
fn what_is_missing_no_layer_or_no_dword_is_skipped() {
    for (name, words) in [("gone.dll", "does not exist"), ("driver.dll", "is no layer")] {
        let mut patient = Patient::working();
        patient.dll("driver.dll", &sound("driver"));
        patient.set_dword(LAYERS, &patient.machine.root().join(name), 0);
        patient.apply_fix(&patient.diagnose().only("warning", "bad-layer", &[LAYERS, words]));
    }
    let patient = Patient::working();
    let layer = pretend::layer(&patient.machine, "crash.dll");
    patient.machine.registry().create(LAYERS).unwrap().set_string(text(&layer), "0").unwrap();
    patient.diagnose().only("warning", "bad-layer", &["crash.dll", "no DWORD"]);
}
