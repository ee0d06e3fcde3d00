//! What would fix a problem, and the shell command that says so. Nothing here runs one.
//!
//! Names and values come from files and variables, so each is quoted as the command is written.
//! A comment runs to the end of the line, so all comments come after all commands.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use super::powershell;
use super::quote::quote;
use crate::text::escape;

/// The shell that a fix is written for: that of the machine which has the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    pub(crate) const HOST: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };
}

/// One remedy. `Display` gives it as a line that can be pasted into a POSIX shell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "doctor"), expect(dead_code, reason = "most remedies are the doctor's"))]
pub(crate) enum Fix {
    /// Sets a variable.
    Set(&'static str, OsString),
    /// Sets a variable to a new, private folder inside this one.
    SetToNewFolder(&'static str, PathBuf),
    /// Removes a variable. Its name has only letters, digits and `_`.
    Unset(String),
    /// Puts a folder first in a variable that lists folders, such as `PATH`.
    SearchFirst(&'static str, PathBuf),
    /// Makes an `.icd` file hold the name of `library` and nothing else.
    WriteIcd { file: PathBuf, library: OsString, sudo: bool },
    /// Adds a line to a file, whose name is our own text.
    Append { line: String, file: &'static str, sudo: bool },
    /// Windows: sets a variable for all that the user starts from now on.
    SetForUser(&'static str, OsString),
    /// Windows: makes a value a DWORD. Its key lies under `HKEY_LOCAL_MACHINE`.
    SetDword { key: String, name: String, data: u32 },
    /// Windows: renames such a value.
    RenameValue { key: String, from: String, to: String },
    /// Windows: removes the user's app package of this full name.
    RemovePackage(String),
    /// Adds the user to a group.
    JoinGroup { group: String, sudo: bool },
    /// Starts a shell in a group that the user has joined.
    EnterGroup(String),
    /// Runs `command`, which is our own text, on these files.
    OnFiles { command: &'static str, files: Vec<PathBuf>, sudo: bool },
    /// Runs `command`, which is our own text, with arguments that are no files.
    Run { command: &'static str, arguments: Vec<OsString>, sudo: bool },
    /// What no command can do, as a comment.
    Advice(String),
    /// Each step runs only if the one before it worked.
    Steps(Vec<Fix>),
    /// Every part runs.
    All(Vec<Fix>),
    /// A line that is ready: from a file, from the caller, or all our own.
    Text(String),
}

impl Fix {
    pub(crate) fn unset(variable: &str) -> Self {
        Self::Unset(variable.to_owned())
    }

    #[cfg(feature = "doctor")]
    pub(crate) fn set(variable: &'static str, value: impl Into<OsString>) -> Self {
        Self::Set(variable, value.into())
    }

    #[cfg(feature = "doctor")]
    pub(crate) fn run(
        sudo: bool,
        command: &'static str,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Self {
        Self::Run { command, arguments: arguments.into_iter().map(Into::into).collect(), sudo }
    }

    #[cfg(any(test, feature = "isolate"))]
    pub(crate) fn on_files(
        sudo: bool,
        command: &'static str,
        files: impl IntoIterator<Item: Into<PathBuf>>,
    ) -> Self {
        Self::OnFiles { command, files: files.into_iter().map(Into::into).collect(), sudo }
    }

    #[cfg(any(test, feature = "isolate"))]
    pub(crate) fn commented(self, comment: &str) -> Self {
        Self::Steps(vec![self, Self::Advice(comment.to_owned())])
    }

    /// The single commands and comments that it is made of, in their order.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Steps(parts) | Self::All(parts) => parts.iter().flat_map(Self::parts).collect(),
            single => vec![single],
        }
    }

    pub(super) fn line(&self, shell: Shell) -> String {
        match shell {
            Shell::Posix => self.to_string(),
            Shell::PowerShell => powershell::line(self),
        }
    }

    /// `commands`, and then `first` and each advice as one comment.
    pub(super) fn with_comments(&self, commands: String, first: Option<&str>) -> String {
        let advice = self.parts().into_iter().filter_map(|part| match part {
            Self::Advice(advice) => Some(advice.as_str()),
            _ => None,
        });
        // A line break would end the comment.
        let comments: Vec<_> = first.into_iter().chain(advice).map(escape).collect();
        if comments.is_empty() {
            return commands;
        }
        let gap = if commands.is_empty() { "" } else { "  " };
        format!("{commands}{gap}# {}", comments.join("; "))
    }

    /// The line for a POSIX shell, without its comments.
    fn commands(&self) -> String {
        match self {
            Self::Set(name, value) => format!("export {name}={}", word(value)),
            Self::SetToNewFolder(name, parent) => {
                // Not `join`, which on Windows would put a backslash into a fix for Linux.
                let mut template = parent.components().as_path().as_os_str().to_owned();
                template.push("/opencl.XXXXXX");
                format!(r#"export {name}="$(mktemp -d {})""#, word(template))
            }
            Self::Unset(name) => format!("unset {name}"),
            Self::SearchFirst(name, folder) => {
                format!(r#"export {name}={}"${{{name}:+:${name}}}""#, word(folder))
            }
            Self::WriteIcd { file, library, sudo } => {
                let into = if *sudo { "| sudo tee" } else { ">" };
                format!(r"printf '%s\n' {} {into} {}", word(library), word(file))
            }
            Self::Append { line, file, sudo } => {
                let into = if *sudo { "| sudo tee -a" } else { ">>" };
                format!(r"printf '%s\n' {} {into} {file}", quote(line))
            }
            Self::JoinGroup { group, sudo } => {
                format!(r#"{} "$(id -un)""#, command_line(*sudo, "usermod -aG", &[group]))
            }
            Self::EnterGroup(group) => command_line(false, "newgrp", &[group]),
            Self::OnFiles { command, files, sudo } => command_line(*sudo, command, files),
            Self::Run { command, arguments, sudo } => command_line(*sudo, command, arguments),
            Self::SetForUser(..)
            | Self::SetDword { .. }
            | Self::RenameValue { .. }
            | Self::RemovePackage(_)
            | Self::Advice(_) => String::new(),
            Self::Steps(steps) => join(steps, " && "),
            Self::All(parts) => join(parts, "; "),
            Self::Text(text) => text.clone(),
        }
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_comments(self.commands(), None))
    }
}

fn command_line(sudo: bool, command: &str, arguments: &[impl AsRef<OsStr>]) -> String {
    let start = format!("{}{command}", if sudo { "sudo " } else { "" });
    arguments.iter().fold(start, |line, argument| line + " " + &word(argument))
}

/// A redacted path starts with `~/`, which in quotes would be a folder called `~`.
fn word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref();
    match text.to_str().and_then(|text| text.strip_prefix("~/")) {
        Some(rest) => format!(r#""$HOME"/{}"#, quote(rest)),
        None => quote(text),
    }
}

fn join(fixes: &[Fix], separator: &str) -> String {
    let commands = fixes.iter().map(Fix::commands).filter(|commands| !commands.is_empty());
    commands.collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_outside_stays_text() {
        let moved = Fix::on_files(true, "mv", ["a; rm b", "$(c)", "~/$(d)"]);
        assert_eq!(moved.to_string(), r#"sudo mv 'a; rm b' '$(c)' "$HOME"/'$(d)'"#);
        assert_eq!(Fix::Advice("a\nrm b".into()).to_string(), r"# a\nrm b");
    }

    #[test]
    fn steps_stop_at_a_failure_and_parts_do_not() {
        let both = vec![Fix::unset("A"), Fix::unset("B")];
        assert_eq!(Fix::Steps(both.clone()).to_string(), "unset A && unset B");
        assert_eq!(Fix::All(both).to_string(), "unset A; unset B");
    }

    #[test]
    fn no_command_ends_up_inside_a_comment() {
        let steps =
            vec![Fix::Advice("one".into()), Fix::unset("A").commented("two"), Fix::unset("B")];
        assert_eq!(Fix::Steps(steps).to_string(), "unset A && unset B  # one; two");
    }
}
