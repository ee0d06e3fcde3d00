//! What would fix a problem, and the shell command that says so. Nothing here runs one.
//!
//! Names and values come from files and variables, so each is quoted as the command is written.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use super::quote::quote;
use crate::text::escape;

/// One remedy. `Display` gives it as a command that can be pasted into a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "doctor"), expect(dead_code, reason = "most remedies are the doctor's"))]
pub(crate) enum Fix {
    /// Sets a variable.
    Set(&'static str, OsString),
    /// Removes a variable. Its name has only letters, digits and `_`.
    Unset(String),
    /// Puts a folder first on the dynamic linker's path.
    SearchFirst(PathBuf),
    /// Makes an `.icd` file hold the name of `library` and nothing else.
    WriteIcd { file: PathBuf, library: OsString, sudo: bool },
    /// Takes a library off the list of drivers in the Windows registry.
    #[cfg(windows)]
    Unregister(OsString),
    /// Adds the user to a group.
    JoinGroup { group: String, sudo: bool },
    /// Runs `command`, which is our own text, with these arguments.
    Run { command: &'static str, arguments: Vec<OsString>, sudo: bool },
    /// What no command can do, as a comment.
    Advice(String),
    /// A command, and a comment after it.
    Commented(Box<Fix>, &'static str),
    /// Each step runs only if the one before it worked.
    Steps(Vec<Fix>),
    /// Every part runs.
    All(Vec<Fix>),
    /// A fix that came as text, from a file or from the caller.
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

    #[cfg(any(test, feature = "isolate"))]
    pub(crate) fn run(
        sudo: bool,
        command: &'static str,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Self {
        Self::Run { command, arguments: arguments.into_iter().map(Into::into).collect(), sudo }
    }

    #[cfg(feature = "isolate")]
    pub(crate) fn commented(self, comment: &'static str) -> Self {
        Self::Commented(Box::new(self), comment)
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set(name, value) if cfg!(windows) => write!(f, "$env:{name} = {}", quote(value)),
            Self::Set(name, value) => write!(f, "export {name}={}", quote(value)),
            Self::Unset(name) if cfg!(windows) => write!(f, "$env:{name} = $null"),
            Self::Unset(name) => write!(f, "unset {name}"),
            Self::SearchFirst(folder) => {
                let rest = r#""${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}""#;
                write!(f, "export LD_LIBRARY_PATH={}{rest}", quote(folder))
            }
            Self::WriteIcd { file, library, sudo } => {
                let into = if *sudo { "| sudo tee" } else { ">" };
                write!(f, r"printf '%s\n' {} {into} {}", quote(library), quote(file))
            }
            #[cfg(windows)]
            Self::Unregister(library) => {
                write!(f, r"reg delete HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v {}", quote(library))
            }
            Self::JoinGroup { group, sudo } => {
                write!(f, r#"{}usermod -aG {} "$(id -un)""#, prefix(*sudo), quote(group))
            }
            Self::Run { command, arguments, sudo } => {
                write!(f, "{}{command}", prefix(*sudo))?;
                arguments.iter().try_for_each(|argument| write!(f, " {}", quote(argument)))
            }
            // A line break would end the comment.
            Self::Advice(advice) => write!(f, "# {}", escape(advice)),
            Self::Commented(fix, comment) => write!(f, "{fix}  # {comment}"),
            Self::Steps(steps) => f.write_str(&join(steps, " && ")),
            Self::All(parts) => f.write_str(&join(parts, "; ")),
            Self::Text(text) => f.write_str(text),
        }
    }
}

fn prefix(sudo: bool) -> &'static str {
    if sudo { "sudo " } else { "" }
}

fn join(fixes: &[Fix], separator: &str) -> String {
    fixes.iter().map(Fix::to_string).collect::<Vec<_>>().join(separator)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn text_from_outside_stays_text() {
        let moved = Fix::run(true, "mv", ["a; rm b", "$(c)"]);
        assert_eq!(moved.to_string(), "sudo mv 'a; rm b' '$(c)'");
        assert_eq!(Fix::Advice("a\nrm b".into()).to_string(), r"# a\nrm b");
    }

    #[test]
    fn steps_stop_at_a_failure_and_parts_do_not() {
        let both = vec![Fix::unset("A"), Fix::unset("B")];
        assert_eq!(Fix::Steps(both.clone()).to_string(), "unset A && unset B");
        assert_eq!(Fix::All(both).to_string(), "unset A; unset B");
    }
}
