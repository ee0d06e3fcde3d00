//! Runs the real binary under a machine, and checks what it gives.

use std::path::PathBuf;
use std::process::Command;

use clscout_testkit::Machine;

pub const CLSCOUT: &str = env!("CARGO_BIN_EXE_clscout");

/// The command, with none of the user's settings.
pub fn command(machine: &Machine, arguments: &[&str]) -> Command {
    let mut command = machine.command(CLSCOUT);
    for variable in ["COLUMNS", "CLICOLOR_FORCE", "NO_COLOR"] {
        command.env_remove(variable);
    }
    command.args(arguments);
    command
}

pub fn clscout(machine: &Machine, arguments: &[&str]) -> Ran {
    Ran::of(&mut command(machine, arguments))
}

/// The binary under another name, in the machine's folder.
pub fn called(machine: &Machine, name: &str) -> PathBuf {
    let path = machine.root().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    #[cfg(unix)]
    std::os::unix::fs::symlink(CLSCOUT, &path).unwrap();
    #[cfg(windows)]
    std::fs::copy(CLSCOUT, &path).unwrap();
    path
}

/// What a finished command gave. Both streams are UTF-8.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the output is not UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Checks that stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.stdout))
    }
}
