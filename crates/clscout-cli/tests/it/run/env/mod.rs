//! `clscout env`

mod files;
mod readers;

use std::path::PathBuf;
use std::process::Command;

use clscout_testkit::{Device, Driver, Fault, Machine, Stage, stdout};
use serde_json::json;

use super::{CLSCOUT, rig, run, seen, snapshot, variable};
use crate::binary::{self, Ran};

fn state(machine: &Machine) -> PathBuf {
    machine.root().join("state")
}

/// `clscout env OPTIONS`, with its files inside the machine's folder.
fn env(machine: &Machine, options: &[&str]) -> Command {
    let mut command = binary::command(machine, &["env"]);
    command.env("TMPDIR", machine.root()).env("XDG_STATE_HOME", state(machine)).args(options);
    command
}

/// A shell that takes in what `env` printed, and becomes the program that is added to it.
fn after(machine: &Machine, printed: &str) -> Command {
    let mut shell = machine.command("sh");
    shell.env("XDG_STATE_HOME", state(machine));
    shell.args(["-c", r#"eval "$0" && exec "$@""#, printed]);
    shell
}

#[test]
fn a_program_sees_what_run_would_show_it() {
    let machine = rig();
    let file = snapshot(&machine);
    let file = file.to_str().unwrap();
    for options in [
        &[][..],
        &["-d", "gpu"],
        &["-d", "0:1"],
        &["-d", "1:0"],
        &["-n", "2"],
        &["--from", file],
        &["--from", file, "-d", "cpu"],
    ] {
        let printed = stdout(&mut env(&machine, options));
        let expected = seen(&mut run(&machine, options));
        assert_eq!(seen(&mut after(&machine, &printed)), expected, "{options:?}");
    }
    let printed = stdout(&mut env(&machine, &["--from", file, "--contexts"]));
    let contexts = variable(&mut after(&machine, &printed), "CLSCOUT_REPLAY_CONTEXTS");
    assert_eq!(contexts.as_deref(), Some("1"));
}

#[test]
fn a_broken_driver_is_left_out_with_a_warning() {
    let bad = Driver::with_devices("bad", [Device::gpu("big")]).fault(Stage::Load, Fault::Crash);
    let good = Driver::with_devices("good", [Device::cpu("fine")]);
    let machine = Machine::builder().drivers([bad, good]).build();
    let ran = Ran::of(&mut env(&machine, &[])).exits(0).says("bad.icd");
    assert_eq!(seen(&mut after(&machine, &ran.stdout)), "good: fine");
}

#[test]
fn json_has_the_variables_and_every_device_on_one_side() {
    let machine = rig();
    let printed = Ran::of(&mut env(&machine, &["-d", "0:1", "--json"])).exits(0).json();
    assert_eq!(printed["variables"]["OCL_ICD_PLATFORM_SORT"], "none");
    assert_eq!(printed["variables"].get("PYOPENCL_CTX"), Some(&json!(null)));
    assert_eq!(printed["devices"][0]["name"], "large");
    assert_eq!(printed["rejected"].as_array().unwrap().len(), 5);
    assert_eq!(printed["problems"], json!([]));
}

#[test]
fn with_too_few_devices_no_variable_is_printed_and_the_status_is_1() {
    let machine = rig();
    for (options, cause) in [(["-d", "fp16"], "lacks fp16"), (["-n", "9"], "too few cards")] {
        for format in ["shell", "systemd", "environment-file", "desktop"] {
            let ran = Ran::of(env(&machine, &options).args(["--format", format]));
            assert_eq!(ran.exits(1).says(cause).stdout, "");
        }
        let printed = Ran::of(env(&machine, &options).arg("--json")).exits(1).json();
        assert_eq!((&printed["variables"], &printed["devices"]), (&json!({}), &json!([])));
    }
    assert!(!state(&machine).exists());
    Ran::of(&mut env(&machine, &["--reserve"])).exits(2);
}

#[test]
fn the_same_choice_inside_itself_changes_nothing() {
    let machine = rig();
    for selector in ["gpu", "name = large", "name = huge"] {
        let printed = stdout(&mut env(&machine, &["-d", selector]));
        let again = stdout(after(&machine, &printed).args([CLSCOUT, "env", "-d", selector]));
        assert_eq!(again, printed, "{selector}");
    }
}

#[test]
fn a_choice_inside_a_run_outlives_that_run() {
    let machine = rig();
    let mut outer = run(&machine, &["-d", "name = large or name = medium"]);
    outer.env("XDG_STATE_HOME", state(&machine));
    let printed = stdout(outer.args([CLSCOUT, "env", "-d", "0:1"]));
    // This deletes the files of the first.
    stdout(run(&machine, &[]).arg("true"));
    assert_eq!(seen(&mut after(&machine, &printed)), "many: medium");
}
