//! How the report reads, what `list` borrows from it, and its page in the manual.

#[cfg(target_os = "linux")]
use std::process::Command;

use clscout::ProblemKind;
#[cfg(target_os = "linux")]
use clscout_testkit::stdout;
use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage};

use super::patient::Patient;
#[cfg(target_os = "linux")]
use super::patient::{NVIDIA, sound, text};

#[cfg(target_os = "linux")]
#[test]
fn a_healthy_machine_gets_a_short_report() {
    let drivers = [Real::pocl(), Real::clover(), Real::rusticl()];
    let patient = Patient::new(Machine::builder().drivers(drivers).env("RUSTICL_ENABLE", ""));
    patient.examine().notes("no-devices", &["Clover"]).notes("no-devices", &["=llvmpipe"]);

    let report = patient.run("doctor").exits(0).stdout;
    assert!(report.lines().count() <= 36, "{report}");
    for part in ["ocl-icd", "pocl.icd", "libpocl.so", "builds and runs a kernel", "OpenCL works"] {
        assert!(report.contains(part), "no {part} in:\n{report}");
    }
}

#[test]
fn one_sound_driver_gives_no_problem_at_all() {
    let found = Patient::new(Machine::builder().driver(Real::cpu())).examine();
    assert_eq!(found.json["problems"], serde_json::json!([]));
    let driver = found.json["chain"].as_array().unwrap().last().unwrap();
    assert_eq!(driver["links"][1]["links"][0]["detail"], "builds and runs a kernel");
}

#[test]
fn the_report_fits_the_width_and_escapes_what_drivers_say() {
    let loud =
        Driver::with_devices("loud", [Device::gpu("A\x1b[2JB").failing_build("bad\x07\nfix: rm")])
            .fault(Stage::Load, Fault::Stdout("hello\x1b[31m\n".into()));
    let mut patient = Patient::new(Machine::builder().driver(loud).icd_file("gone", "libgone.so"));
    #[cfg(target_os = "linux")]
    patient.card(1, NVIDIA, 0x2335, "nouveau");
    for width in [80, 120] {
        patient.export("COLUMNS", width.to_string());
        let report = patient.run("doctor").exits(1).stdout;
        for line in report.lines().filter(|line| !line.starts_with("  fix: ")) {
            // A path is never broken, and those under Wine are wider than the page.
            let fits = line.chars().count() <= width || (cfg!(windows) && line.contains(":\\"));
            assert!(fits && !line.contains(char::is_control), "{line}");
        }
        assert!(
            report.contains(r"output hello\x1b[31m") && report.contains("  | fix: rm"),
            "{report}"
        );
    }
}

/// What it must leave alone here is the vendors folder.
#[cfg(target_os = "linux")]
#[test]
fn it_changes_nothing_and_logs_to_stderr() {
    let patient =
        Patient::new(Machine::builder().driver(sound("good")).icd_file("bad", "libx.so\r\n"));
    let vendors = patient.machine.vendors();
    let state = || stdout(Command::new("find").arg(&vendors).args(["-printf", "%p %s %m %T@\n"]));
    let before = state();
    patient.run("doctor --json -v").exits(1).says("trying a kernel").json();
    assert_eq!(state(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn list_gives_the_likeliest_cause() {
    let patient = Patient::empty();
    let icd = patient.write(
        "vendors/x.icd",
        format!("{}\r\n", text(&patient.install("lib/libx.so", &sound("x")))),
    );
    let ran = patient.run("list").exits(1).says("fix: printf").says("clscout doctor");
    assert!(ran.stderr.lines().next().unwrap().contains("CRLF"), "{}", ran.stderr);

    let problems = &patient.run("list --json").exits(1).json()["problems"];
    assert_eq!(
        (&problems[0]["kind"], &problems[0]["driver"]),
        (&"icd-malformed".into(), &text(&icd).into())
    );
    assert_eq!(problems[1]["kind"], "no-drivers");
}

#[test]
fn the_manual_has_every_kind_of_problem() {
    let page = include_str!("../../../../../docs/troubleshooting.md");
    let headings: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    let mut kinds: Vec<_> = ProblemKind::ALL.iter().map(|kind| format!("`{kind}`")).collect();
    for section in page.split("\n### ").skip(1) {
        assert!(section.contains("| Cause | Fix |"), "no cause and fix for {section}");
    }
    kinds.sort_by_key(|kind| headings.iter().position(|heading| heading == kind));
    assert_eq!(headings, kinds);
}
