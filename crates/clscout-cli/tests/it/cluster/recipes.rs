//! Runs the manual's recipes in a shell.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use clscout_testkit::Machine;

use crate::binary::{CLSCOUT, Ran};

pub(super) const MANUAL: &str = include_str!("../../../../../docs/clusters.md");

/// The line of the manual that starts with `start` and holds `part`.
pub(super) fn recipe(start: &str, part: &str) -> String {
    let mut lines = MANUAL.lines();
    let found = lines.find(|line| line.starts_with(start) && line.contains(part));
    found.unwrap_or_else(|| panic!("the manual has no `{start} … {part}`")).to_owned()
}

/// Runs a shell's command in the machine's folder, with clscout on the path.
pub(super) fn shell(machine: &Machine, line: &str) -> Ran {
    let folder = folder_of_clscout();
    let mut shell = machine.command("sh");
    shell.env("PATH", format!("{folder}:{}", env::var("PATH").unwrap())).env_remove("COLUMNS");
    Ran::of(shell.current_dir(machine.root()).args(["-c", line]))
}

pub(super) fn folder_of_clscout() -> String {
    Path::new(CLSCOUT).parent().unwrap().display().to_string()
}

/// The lines that make a shell's script run on `machine`.
pub(super) fn exports(machine: &Machine) -> String {
    let line = |(name, value): (&OsStr, Option<&OsStr>)| match value {
        Some(value) => format!("export {}='{}'\n", name.display(), value.display()),
        None => format!("unset {}\n", name.display()),
    };
    machine.env().map(line).collect()
}
