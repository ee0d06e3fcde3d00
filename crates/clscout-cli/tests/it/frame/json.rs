//! No command's JSON can steer a terminal.

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Platform, id};

use super::help::commands;
use crate::binary::{Ran, command};

/// An escape, DEL, a C1 code, a line separator, and direction overrides, isolates and marks.
const HOSTILE: &str = "a\x1b\x7f\u{9b}\u{2028}\u{202e}\u{2066}\u{200f}\u{61c}z";
const ESCAPED: &str = r"a\u001b\u007f\u009b\u2028\u202e\u2066\u200f\u061cz";

#[test]
fn every_command_escapes_control_and_bidirectional_characters() {
    let device = Device::gpu(HOSTILE).set(id::DRIVER_VERSION, HOSTILE).failing_build(HOSTILE);
    let machine = Machine::with(Driver::new("odd").platform(Platform::new(HOSTILE).device(device)));
    let run = |words: &str| {
        let mut command = command(&machine, &Vec::from_iter(words.split(' ')));
        Ran::of(command.current_dir(machine.root()).env("XDG_STATE_HOME", machine.root()))
    };
    fs::write(machine.root().join("k.cl"), "kernel void k() {}").unwrap();
    fs::create_dir(machine.root().join("fleet")).unwrap();
    fs::write(machine.root().join("fleet/empty"), "Number of platforms  0\n").unwrap();
    run("snapshot -o fleet/odd").exits(0);

    let mut untested = commands();
    untested.retain(|name| !["run", "completions", "man"].contains(&name.as_str()));
    for words in [
        "list --json",
        "list --json --from fleet",
        "show --json",
        "status --json",
        "get name --json",
        "select --json",
        "select cpu --json",
        "build k.cl --json",
        "check --json",
        "check hashcat --json",
        "doctor --json",
        "doctor -o -",
        "snapshot",
        "diff fleet/empty --json",
        "diff fleet --json",
        "env --json",
        "clinfo --json",
        "bench --json --only latency",
    ] {
        untested.retain(|name| words.split(' ').next() != Some(name));
        if words.starts_with("env") && !cfg!(target_os = "linux") {
            continue;
        }
        let ran = run(words);
        ran.json();
        assert!(ran.stdout.contains(ESCAPED), "{words}: {}", ran.stdout);
        let is_raw = |c: char| HOSTILE.contains(c) && !c.is_ascii_alphabetic();
        assert!(!ran.stdout.contains(is_raw) && !ran.stderr.contains(is_raw), "{words}: {ran:?}");
    }
    assert_eq!(untested, [""; 0]);
    assert_eq!(run("get name --json").json()["devices"][0]["name"], HOSTILE);
}
