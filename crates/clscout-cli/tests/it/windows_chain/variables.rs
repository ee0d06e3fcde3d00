//! The loader's variables, in an elevated process and in an ordinary one.

use clscout_testkit::pretend;

use super::{Patient, crashing, sound, text};

#[test]
fn an_elevated_process_ignores_them_and_so_does_the_doctor() {
    let mut patient = Patient::empty();
    let library = patient.dll("listed.dll", &sound("listed"));
    patient.export("OCL_ICD_FILENAMES", &library);
    patient.run("list").exits(1).says("ignores that variable in an elevated process");
    let words = ["OCL_ICD_FILENAMES", "listed.dll", "not run as administrator"];
    patient.diagnose().only("error", "ignored-variable", &words);
    let log = patient.machine.root().join("listed.dll.log");
    assert!(!log.exists(), "it was loaded");

    pretend::ordinary_user(&patient.machine);
    assert_eq!(patient.diagnose().healthy().devices(), 1);
    assert!(log.exists());
}

#[test]
fn what_they_name_there_is_blamed_for_nothing() {
    let mut patient = Patient::working();
    patient.export("OCL_ICD_FILENAMES", patient.dll("bad.dll", &crashing("bad")));
    patient.export("OPENCL_LAYERS", pretend::layer(&patient.machine, "crash.dll"));
    let found = patient.diagnose().has("warning", "ignored-variable", &["OCL_ICD_FILENAMES"]);
    found.has("warning", "ignored-variable", &["OPENCL_LAYERS"]).never(&["crashed"]);
}

#[test]
fn in_an_ordinary_process_the_fix_changes_the_list() {
    let mut patient = Patient::empty();
    pretend::ordinary_user(&patient.machine);
    let (good, bad) = (patient.dll("a.dll", &sound("a")), patient.dll("b.dll", &crashing("b")));
    patient.export("OCL_ICD_FILENAMES", format!("{};{}", text(&bad), text(&good)));
    let found = patient.diagnose().only("error", "crash", &["b.dll"]).never(&["administrator"]);
    assert_eq!(found.fix(), format!("$env:OCL_ICD_FILENAMES = '{}'  # in PowerShell", text(&good)));
    assert!(found.other_fix("last").starts_with("[Environment]::SetEnvironmentVariable("));
    patient.apply_fix(&found);

    patient.export("OPENCL_LAYERS", pretend::layer(&patient.machine, "crash.dll"));
    patient.apply_fix(&patient.diagnose().only("error", "crash", &["$env:OPENCL_LAYERS = $null"]));
}

#[test]
fn a_variable_of_linuxs_loaders_is_told_to_do_nothing() {
    let mut patient = Patient::working();
    patient.export("OCL_ICD_VENDORS", r"C:\vendors");
    patient.apply_fix(&patient.diagnose().only("warning", "ignored-variable", &["ignores it"]));
}
