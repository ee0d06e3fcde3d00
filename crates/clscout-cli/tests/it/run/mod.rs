//! `clscout run`, through the real binary and real clients.

mod cards;
mod clients;
mod contexts;
mod env;
mod faulty;
mod files;
mod filter;
mod layer;
mod loaders;
mod process;
mod raw;
mod replay;
mod replay_calls;
mod reserve;
mod variables;
mod working;

use std::path::PathBuf;
use std::process::{Command, Output};

use clscout_testkit::{Device, Driver, Machine, stdout};

use crate::binary::{self, CLSCOUT};

/// `clscout run OPTIONS --`, with its files inside the machine's folder.
fn run(machine: &Machine, options: &[&str]) -> Command {
    let mut command = binary::command(machine, &["run"]);
    command.env("TMPDIR", machine.root()).args(options).arg("--");
    command
}

/// What clinfo lists when `launcher` starts it, as in `first: a, b; second: c`.
#[track_caller]
fn seen(launcher: &mut Command) -> String {
    brief(&stdout(launcher.args(["clinfo", "-l"])))
}

fn brief(list: &str) -> String {
    let platform = |text: &str| {
        let mut names = text.lines().filter_map(|line| Some(line.split_once(": ")?.1));
        format!("{}: {}", names.next().unwrap(), names.collect::<Vec<_>>().join(", "))
    };
    list.split("Platform #").skip(1).map(platform).collect::<Vec<_>>().join("; ")
}

/// The message of a run that must end with `status` and not start its program.
#[track_caller]
fn refusal(launcher: &mut Command, status: i32) -> String {
    let Output { status: ended, stdout, stderr } = launcher.args(["echo", "ran"]).output().unwrap();
    let message = String::from_utf8_lossy(&stderr).into_owned();
    assert_eq!((ended.code(), &stdout[..]), (Some(status), &b""[..]), "{message}");
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The value of a variable in the program.
#[track_caller]
fn variable(launcher: &mut Command, name: &str) -> Option<String> {
    let listed = stdout(launcher.args(["env", "-0"]));
    listed.split('\0').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// How many children a program has as it starts.
#[track_caller]
fn children(launcher: &mut Command) -> usize {
    // It finds itself too, which shows that the search works.
    let script = r#"exec grep -hsx -e "PPid:.$$" -e "Pid:.$$" /proc/[0-9]*/status"#;
    let output = launcher.args(["sh", "-c", script]).output().unwrap();
    let found = String::from_utf8_lossy(&output.stdout);
    assert_eq!(found.lines().filter(|line| line.starts_with("Pid")).count(), 1, "{output:?}");
    found.matches("PPid").count()
}

/// Saves a snapshot in the machine's folder.
fn snapshot(machine: &Machine) -> PathBuf {
    let file = machine.root().join("machine.json");
    stdout(machine.command(CLSCOUT).args(["snapshot", "-o"]).arg(&file));
    file
}

/// A GPU that ranks by `size`.
fn gpu(name: &str, size: u32) -> Device {
    Device::gpu(name).units(size).memory(u64::from(size) << 30)
}

/// Three drivers, which ocl-icd lists as `many`, `one`, `host`. The best device is on the second.
fn rig() -> Machine {
    let many = [gpu("small", 4), gpu("large", 32), gpu("medium", 16), Device::cpu("core")];
    let drivers = [
        Driver::with_devices("host", [Device::cpu("processor")]),
        Driver::with_devices("one", [gpu("huge", 64)]),
        Driver::with_devices("many", many),
    ];
    Machine::builder().drivers(drivers).build()
}
