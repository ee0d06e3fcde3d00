//! An `export` ends with its shell, and reaches no program that is started from a menu. This adds
//! the form that lasts.

use crate::collect::facts::{Facts, Sandbox, StartupFile};
use crate::install::variable;
use crate::problem::{Fix, Problem, Severity};
use crate::text::list;

const PURPOSE: &str = "To make it last";
/// <https://github.com/systemd/systemd/blob/v257.13/man/environment.d.xml>
const ENVIRONMENT_D: &str = "~/.config/environment.d/60-opencl.conf";

pub(super) fn add(facts: &Facts, mut problem: Problem) -> Problem {
    let parts = problem.remedy().map(Fix::parts).unwrap_or_default();
    let changes: Vec<_> = parts.into_iter().filter(|part| variable_of(part).is_some()).collect();
    if changes.is_empty() {
        return problem;
    }
    let sets_one = changes.iter().any(|change| !matches!(change, Fix::Unset(_)));
    let lasting = Fix::Steps(changes.into_iter().map(|it| lasting_form(facts, it)).collect());
    let is_plain_unix = facts.system.sandbox.is_none() && !facts.system.is_windows();
    if sets_one && is_plain_unix && problem.severity() > Severity::Note {
        problem = problem.adding(
            ". An export lasts for one shell; to keep the setting, add it to ~/.profile or \
             ~/.config/environment.d",
        );
    }
    problem.first_or_else(PURPOSE, lasting)
}

fn variable_of(fix: &Fix) -> Option<&str> {
    Some(match fix {
        Fix::Set(name, _) | Fix::SetToNewFolder(name, _) | Fix::SearchFirst(name, _) => name,
        Fix::Unset(name) => name,
        _ => return None,
    })
}

fn lasting_form(facts: &Facts, change: &Fix) -> Fix {
    let name = variable_of(change).unwrap_or_default();
    if facts.system.is_windows() {
        return on_windows(name, change);
    }
    let advice = |place: &str| Fix::Advice(format!("set {name} in {place}"));
    let value = if let Fix::Set(_, value) = change { value.to_str() } else { None };
    // Temporary files are cleared away, and anyone may then make a folder of that name.
    let is_temporary = matches!(change, Fix::SetToNewFolder(..))
        || (name == variable::VENDORS && value.is_some() && !facts.surroundings.has_home);
    match (&facts.system.sandbox, change, value) {
        _ if is_temporary => Fix::Advice(format!(
            "choose a folder of your own that stays, and set {name} to it in ~/.profile, \
             /etc/environment or the job's script"
        )),
        (Some(flatpak @ Sandbox::Flatpak { .. }), Fix::Unset(_), _) => {
            super::checks::flatpak_override(flatpak, &format!("--unset-env={name}"))
        }
        (Some(flatpak @ Sandbox::Flatpak { .. }), _, Some(value)) => {
            super::checks::flatpak_override(flatpak, &format!("--env={name}={value}"))
        }
        (Some(sandbox), Fix::Unset(_), _) if !sandbox.is_sealed() => {
            Fix::Advice(format!("take {name} out of the container's options, or out of its image"))
        }
        (_, Fix::Unset(_), _) => {
            let places = list(["~/.profile", "~/.config/environment.d", "/etc/environment"]);
            Fix::Advice(format!("remove the line that sets {name}; look in {places}"))
        }
        (Some(sandbox), ..) if !sandbox.is_sealed() => {
            advice("the container's options or its image, or in ~/.profile there")
        }
        (Some(_), ..) => advice("the environment of the host's session"),
        // <https://github.com/NixOS/nixpkgs/blob/04c6f4f1/nixos/modules/config/system-environment.nix>
        _ if facts.system.distribution().is_nixos() => {
            advice("the option environment.sessionVariables")
        }
        _ => in_startup_file(facts.surroundings.startup_file, change, value).unwrap_or_else(|| {
            advice("your shell's startup file, the job's script or /etc/environment")
        }),
    }
}

/// <https://github.com/MicrosoftDocs/PowerShell-Docs/blob/03eab02f/reference/5.1/Microsoft.PowerShell.Core/About/about_Environment_Variables.md>
fn on_windows(name: &str, change: &Fix) -> Fix {
    const DIALOG: &str = "under Environment Variables in the Advanced System Settings";
    match change {
        Fix::Set(name, value) => Fix::SetForUser(name, value.clone()),
        Fix::Unset(_) => Fix::Advice(format!("delete {name} {DIALOG}")),
        _ => Fix::Advice(format!("add the folder to {name} {DIALOG}")),
    }
}

fn in_startup_file(file: StartupFile, change: &Fix, value: Option<&str>) -> Option<Fix> {
    let append = |line, file| Fix::Append { line, file, sudo: false };
    // systemd's files have a quoting of their own, and know no commands.
    let plain = value.filter(|it| it.chars().all(|c| c.is_alphanumeric() || "/.,:_-".contains(c)));
    let fix = match (file, plain) {
        (StartupFile::Unknown, _) => return None,
        (StartupFile::EnvironmentD, Some(value)) => Fix::Steps(vec![
            Fix::run(false, "mkdir -p ~/.config/environment.d", [""; 0]),
            append(format!("{}={value}", variable_of(change)?), ENVIRONMENT_D),
        ]),
        (StartupFile::BashProfile, _) => append(change.to_string(), "~/.bash_profile"),
        _ => append(change.to_string(), "~/.profile"),
    };
    Some(fix.commented("from the next login on"))
}
