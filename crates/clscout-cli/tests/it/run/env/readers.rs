//! Each format, read back by the program that it is for.

use std::fs;
use std::path::{Path, PathBuf};

use clscout_testkit::{Machine, stdout};

use super::{after, env, rig, seen, variable};
use crate::binary::Ran;
use crate::run::brief;

/// Each character that some reader treats specially.
const AWKWARD: &str = r#"a b'c"d\e$HOME`f`%h%%;#~*é\"#;

/// The folders to keep the files in: one that needs no quotes, and one that needs every kind.
fn places(machine: &Machine) -> [PathBuf; 2] {
    ["plain", AWKWARD].map(|name| machine.root().join(name))
}

fn printed(machine: &Machine, place: &Path, format: &str) -> String {
    stdout(env(machine, &["-d", "0:1", "--format", format]).env("XDG_STATE_HOME", place))
}

#[test]
fn a_shell_sets_and_removes_the_variables() {
    let machine = rig();
    for place in places(&machine) {
        let shell = || after(&machine, &printed(&machine, &place, "shell"));
        assert_eq!(seen(&mut shell()), "many: large");
        assert_eq!(variable(shell().env("PYOPENCL_CTX", "1"), "PYOPENCL_CTX"), None);
    }
}

/// systemd.exec(5) defines the file's quotes as those of a shell.
#[test]
fn an_environment_file_has_a_shells_quotes() {
    let machine = rig();
    for place in places(&machine) {
        let file = printed(&machine, &place, "environment-file");
        assert!(file.lines().all(|line| line.starts_with(['#', 'O'])), "{file}");
        assert_eq!(seen(&mut after(&machine, &format!("set -a\n{file}"))), "many: large");
    }
}

#[test]
fn systemd_reads_the_lines_of_a_unit() {
    let machine = rig();
    for place in places(&machine) {
        let unit = machine.root().join("example.service");
        let lines = printed(&machine, &place, "systemd");
        assert!(lines.starts_with("UnsetEnvironment=OCL_ICD_DEFAULT_PLATFORM "), "{lines}");
        fs::write(&unit, format!("[Service]\n{lines}ExecStart=/bin/true\n")).unwrap();
        // At this level it prints the unit as it has understood it.
        let mut verify = machine.command("systemd-analyze");
        verify.env("SYSTEMD_LOG_LEVEL", "debug").args(["verify", "--man=no"]).arg(&unit);
        let understood = stdout(&mut verify);
        let mut program = machine.command("env");
        program.args(understood.lines().filter_map(|it| it.trim().strip_prefix("Environment: ")));
        assert_eq!(seen(&mut program), "many: large", "{understood}");
    }
}

#[test]
fn glib_launches_a_desktop_file() {
    let machine = rig();
    for place in places(&machine) {
        let file = machine.root().join("example.desktop");
        let start = printed(&machine, &place, "desktop");
        let exec = format!("Exec={} clinfo -l", start.trim_end());
        fs::write(&file, format!("[Desktop Entry]\nType=Application\nName=Example\n{exec}\n"))
            .unwrap();
        // With no bus, gio tells no desktop of the launch.
        let mut gio = machine.command("gio");
        gio.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").arg("launch").arg(&file);
        assert_eq!(brief(&stdout(&mut gio)), "many: large", "{exec}");
    }
}

#[test]
fn a_value_that_cannot_be_printed_is_refused() {
    let machine = rig();
    let ran = Ran::of(env(&machine, &[]).env("XDG_STATE_HOME", machine.root().join("a\x1b[2J")));
    assert_eq!(ran.exits(2).says(r"a\x1b[2J").stdout, "");
}
