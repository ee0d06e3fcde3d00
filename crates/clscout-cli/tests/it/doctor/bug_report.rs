//! `doctor -o`, and `doctor --from` on each kind of file.

use std::fs;

use clscout_testkit::Machine;
#[cfg(target_os = "linux")]
use clscout_testkit::{Device, Driver, Fault, Platform, Stage, id};
#[cfg(target_os = "linux")]
use serde_json::{Value, json};

#[cfg(target_os = "linux")]
use super::patient::{AMD, NVIDIA, passing, sound, when};
use super::patient::{Found, Patient, text};
use crate::binary::{Ran, clscout};

/// Written by the first version that could. It must never be changed.
pub const FROZEN: &str = include_str!("bug_report.json");

/// A machine with a hidden GPU, one with no driver, a crash, a bad file and a device that fails.
/// It is made of `.icd` files and sysfs, so its tests are for Linux; `windows_chain` has their like.
#[cfg(target_os = "linux")]
fn troubled() -> Patient {
    let mut patient = Patient::new(Machine::builder().driver(sound("good")));
    let hidden = Driver::with_devices("nv", [passing(Device::nvidia(1))])
        .fault(Stage::PlatformList, when("CUDA_VISIBLE_DEVICES", Fault::Fail(-1001)));
    patient.add("nvidia.icd", "libnvidia-opencl.so.1", &hidden);
    patient.export("CUDA_VISIBLE_DEVICES", "7");
    patient.card(1, NVIDIA, 0x2684, "nvidia");
    patient.card(3, AMD, 0x67df, "amdgpu");
    patient.add("crash.icd", "libcrash.so", &sound("crash").fault(Stage::Load, Fault::Crash));
    patient.add("wrong.icd", "libwrong.so", &Driver::with_devices("wrong", [Device::gpu("Wrong")]));
    patient.write(
        "vendors/x.icd",
        format!("{}\r\n", text(&patient.install("lib/libx.so", &sound("x")))),
    );
    patient
}

/// Runs the command on a file, on a machine that has nothing.
pub fn elsewhere(arguments: &[&str], file: &str) -> Ran {
    let machine = Machine::empty();
    let path = machine.root().join("file");
    fs::write(&path, file).unwrap();
    clscout(&machine, &[arguments, &["--from", text(&path)]].concat())
}

pub fn review(file: &str) -> Found {
    Found::of(elsewhere(&["doctor", "--json"], file))
}

#[cfg(target_os = "linux")]
fn saved(patient: &Patient) -> String {
    patient.run("doctor -o -").stdout
}

#[cfg(target_os = "linux")]
#[test]
fn another_machine_gives_the_same_diagnosis() {
    let mut patient = troubled();
    // Nothing is to be redacted, so that every word can be compared.
    patient.export("HOME", "/dev/null");
    let file = patient.path("report.json");
    let here = Found::of(patient.run(&format!("doctor --json -o {}", text(&file))));
    let mut there = review(&fs::read_to_string(&file).unwrap());
    for problem in there.json["problems"].as_array_mut().unwrap() {
        assert!(problem["source"].take().is_string());
    }
    assert_eq!(here.faults().len(), 5, "{:#}", here.json["problems"]);
    for key in ["problems", "verdict", "chain", "versions", "healthy"] {
        assert_eq!(there.json[key], here.json[key], "{key}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn its_fixes_can_be_pasted_one_after_another() {
    let mut patient = troubled();
    let found = patient.examine();
    for problem in found.problems().iter().filter(|problem| problem["tried"] == true) {
        patient.setup += &format!("{}\n", problem["fix"].as_str().unwrap());
    }
    assert_eq!(patient.examine().only("warning", "no-gpu-driver", &["AMD"]).devices(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_redacted_home_does_not_change_the_diagnosis() {
    let mut patient = troubled();
    patient.export("HOME", patient.path("me").parent().unwrap());
    let outline = |found: Found| -> Vec<_> {
        found.problems().iter().map(|it| json!([it["kind"], it["severity"], it["tried"]])).collect()
    };
    let there = review(&saved(&patient));
    assert!(there.fix().ends_with(r#"> "$HOME"/vendors/x.icd"#), "{}", there.fix());
    assert_eq!(outline(there), outline(patient.examine()));
}

#[cfg(target_os = "linux")]
#[test]
fn every_command_reads_it_as_a_snapshot_that_shows_the_problems() {
    let file = saved(&troubled());
    let listed = elsewhere(&["list", "--json"], &file).exits(0).json();
    assert!(listed["problems"].to_string().contains("no-gpu-driver"));
    assert_eq!(listed["devices"].as_array().unwrap().len(), 2);
    assert_eq!(elsewhere(&["snapshot"], &file).exits(0).stdout, file);

    let machine = Machine::empty();
    let path = machine.root().join("report.json");
    fs::write(&path, &file).unwrap();
    clscout(&machine, &["diff", text(&path), text(&path)]).exits(0);
    let replayed = clscout(&machine, &["run", "--from", text(&path), "--", "clinfo", "-l"]);
    assert!(replayed.exits(0).stdout.contains("Wrong"));
}

#[cfg(target_os = "linux")]
#[test]
fn it_names_no_user_host_home_uuid_or_other_variable() {
    let mut patient = Patient::new(
        Machine::builder().driver(Driver::with_devices("nv", [passing(Device::nvidia(1))])),
    );
    let words = "carol@node17: /home/users/carol/.cache GPU-5f1c9a2e-7b40-4d63-8e15-c2a7903b6401\n";
    let loud = sound("loud").fault(Stage::Load, Fault::Stderr(words.into()));
    patient.register("loud.icd", patient.install("data/carol/libloud.so", &loud));
    patient.write("proc/sys/kernel/hostname", "node17.example.org\n");
    for (name, value) in [
        ("USER", "carol"),
        ("HOME", "/srv/people/ann"),
        ("LD_LIBRARY_PATH", "/srv/people/ann/lib:/scratch/dave/lib"),
        ("CUDA_VISIBLE_DEVICES", "GPU-5f1c9a2e"),
        ("ROCR_VISIBLE_DEVICES", "GPU-4b2c1a9f8d3e6f7a"),
        ("API_TOKEN", "hunter2"),
    ] {
        patient.export(name, value);
    }
    let file = saved(&patient);
    for secret in [
        "carol",
        "node17",
        "/ann",
        "dave",
        "5f1c9a2e",
        "c2a7903b",
        "4b2c1a9f",
        "hunter2",
        "API_TOKEN",
    ] {
        assert!(!file.contains(secret), "{secret} is in:\n{file}");
    }
    assert!(review(&file).healthy().json["chain"].to_string().contains("USER@HOST"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_user_may_be_named_like_one_of_our_words() {
    for name in ["crash", "error", "missing", "nvidia", "compute", "debian", "profile"] {
        let mut patient = troubled();
        patient.export("USER", name);
        assert_eq!(review(&saved(&patient)).faults().len(), 5, "{name}");
    }
}

#[test]
fn a_file_that_cannot_be_written_does_not_cost_the_diagnosis() {
    let ran = Patient::working().run("doctor -o /no/such/folder/report.json");
    assert!(ran.exits(2).says("cannot write /no/such/folder").stdout.starts_with("OpenCL works"));
}

#[test]
fn the_frozen_example_keeps_its_diagnosis() {
    (review(FROZEN).tried(true).has("error", "icd-malformed", &["x.icd", "CRLF"]))
        .has("error", "crash", &["crash.icd", "SIGSEGV", "OCL_ICD_VENDORS"])
        .has("error", "cannot-build", &["Wrong", "not 3000"])
        .has("warning", "no-devices", &["unset CUDA_VISIBLE_DEVICES", "RTX 4090 appears"])
        .has("warning", "no-gpu-driver", &["0000:03:00.0", "apt install mesa-opencl-icd"])
        .never(&["incomplete-report"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_plain_snapshot_and_a_clinfo_report_tell_what_they_cannot() {
    let rusticl =
        Driver::new("mesa").platform(Platform::new("rusticl").set(id::PLATFORM_VENDOR, "Mesa"));
    let patient = Patient::new(Machine::builder().driver(rusticl));
    let clinfo = Ran::of(&mut patient.shell("clinfo")).stdout;
    let found = review(&clinfo).has("error", "no-devices", &["likely", "export RUSTICL_ENABLE="]);
    assert!(found.fix().contains("RUSTICL_ENABLE"));
    found.tried(false).has(
        "note",
        "incomplete-report",
        &["clinfo report", "cannot know", "doctor -o"],
    );

    let patient = Patient::working();
    patient.card(3, AMD, 0x67df, "amdgpu");
    let found =
        review(&patient.run("snapshot").stdout).only("warning", "no-gpu-driver", &["0000:03:00.0"]);
    let health: Vec<&Value> = found.json["verdict"]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["health"])
        .collect();
    assert_eq!(health, ["untried", "missing"]);
    found.has("note", "incomplete-report", &["plain snapshot"]);
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_public_report_gets_a_diagnosis() {
    let folder = std::env::var_os("CLSCOUT_REPORTS").expect("CLSCOUT_REPORTS is not set");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let reports: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|it| it == "txt")).collect();
    assert!(reports.len() > 30);
    let machine = Machine::empty();
    for report in reports {
        let found = Found::of(clscout(&machine, &["doctor", "--json", "--from", text(&report)]));
        found.has("note", "incomplete-report", &["cannot know"]);
    }
}
