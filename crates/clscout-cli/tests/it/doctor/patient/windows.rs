//! On Windows, a patient has a registry of its own.

use std::ffi::OsStr;

use clscout_testkit::{Builder, Machine, pretend};

use super::Found;
use crate::binary::{Ran, command};

pub struct Patient {
    pub machine: Machine,
}

impl Patient {
    pub fn new(builder: Builder) -> Self {
        Self { machine: builder.build() }
    }

    pub fn export(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.machine.set(name, value.as_ref());
    }

    pub fn run(&self, arguments: &str) -> Ran {
        // What a test has exported comes last, since `command` removes some variables.
        Ran::of(self.machine.apply(command(&self.machine, &[]).args(words(arguments))))
    }

    /// Does what the fix of the one problem says, and checks that it leaves nothing to fix.
    #[track_caller]
    pub fn apply_fix(&mut self, found: &Found) -> Found {
        self.paste(found.fix());
        let after = self.examine();
        assert!(after.faults().is_empty(), "after `{}`: {:#}", found.fix(), after.json["problems"]);
        after
    }

    /// Wine has no PowerShell, so this knows the few commands that fixes are made of.
    #[track_caller]
    pub fn paste(&mut self, fix: &str) {
        let (commands, _) = fix.split_once("  # in PowerShell").expect(fix);
        for command in commands.split("; ") {
            let words = words(command);
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            let key =
                |path: &str| self.machine.registry().create(path.strip_prefix(r"HKLM:\").unwrap());
            match words[..] {
                [
                    "Set-ItemProperty",
                    "-LiteralPath",
                    path,
                    "-Name",
                    name,
                    "-Type",
                    "DWord",
                    "-Value",
                    number,
                ] => {
                    key(path).unwrap().set_u32(name, number.parse().unwrap()).unwrap();
                }
                ["Rename-ItemProperty", "-LiteralPath", path, "-Name", from, "-NewName", to] => {
                    let key = key(path).unwrap();
                    key.set_value(to, &key.get_value(from).unwrap()).unwrap();
                    key.remove_value(from).unwrap();
                }
                ["Remove-AppxPackage", "-Package", pretend::PACKAGE] => {
                    pretend::remove_package(&self.machine);
                }
                [variable, "=", "$null"] => {
                    self.machine.unset(variable.strip_prefix("$env:").unwrap())
                }
                [variable, "=", value] => {
                    self.export(variable.strip_prefix("$env:").unwrap(), value)
                }
                _ => panic!("cannot run `{command}`"),
            }
        }
    }
}

/// Splits at the spaces that are outside single quotes.
fn words(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (position, part) in line.split('\'').enumerate() {
        if position % 2 == 1 {
            words.push(part.to_owned());
        } else {
            words.extend(part.split_whitespace().map(str::to_owned));
        }
    }
    words
}
