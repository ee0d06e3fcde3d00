//! Writes a fix for PowerShell 5.1 and later.
//!
//! Only cmdlets and methods are given outside text, so it never passes through the quoting of a
//! second program. Their parameters are in
//! <https://github.com/MicrosoftDocs/PowerShell-Docs/tree/03eab02f/reference/5.1>, and `-Type` is in
//! <https://github.com/PowerShell/PowerShell/blob/046af595/src/System.Management.Automation/namespaces/RegistryProvider.cs>.

use std::ffi::OsStr;

use super::Fix;
use crate::text::escape;

/// Each of these opens and closes a string:
/// <https://github.com/PowerShell/PowerShell/blob/02b5f357/src/System.Management.Automation/engine/parser/CharTraits.cs>
const SINGLE_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];

/// The line to paste. It says which shell it is for, since the Command Prompt would misread it.
pub(super) fn line(fix: &Fix) -> String {
    let parts = fix.parts();
    let shell = if parts.iter().all(|it| matches!(it, Fix::Advice(_) | Fix::Text(_))) {
        None
    } else if parts.iter().any(|it| matches!(it, Fix::SetDword { .. } | Fix::RenameValue { .. })) {
        Some("in PowerShell, run as administrator")
    } else {
        Some("in PowerShell")
    };
    match commands(fix) {
        Some(commands) => fix.with_comments(commands, shell),
        None => "# There is no command for this on Windows".to_owned(),
    }
}

/// `None` for a fix that belongs to other systems.
fn commands(fix: &Fix) -> Option<String> {
    Some(match fix {
        Fix::Set(name, value) => format!("$env:{name} = {}", word(value)),
        Fix::Unset(name) => format!("$env:{name} = $null"),
        Fix::SearchFirst(name, folder) => {
            format!("$env:{name} = {} + ';' + $env:{name}", word(folder))
        }
        Fix::SetForUser(name, value) => {
            format!("[Environment]::SetEnvironmentVariable('{name}', {}, 'User')", word(value))
        }
        Fix::SetDword { key, name, data } => {
            format!("Set-ItemProperty {} -Type DWord -Value {data}", value_in(key, name))
        }
        Fix::RenameValue { key, from, to } => {
            format!("Rename-ItemProperty {} -NewName {}", value_in(key, from), word(to))
        }
        // <https://github.com/MicrosoftDocs/windows-powershell-docs/blob/32cce65c/docset/winserver2022-ps/appx/Remove-AppxPackage.md>
        Fix::RemovePackage(name) => format!("Remove-AppxPackage -Package {}", word(name)),
        Fix::Run { command, arguments, sudo: false } => {
            arguments.iter().fold((*command).to_owned(), |line, it| line + " " + &word(it))
        }
        // `&&` came with PowerShell 7.
        Fix::Steps(steps) => {
            let steps = each(steps)?.into_iter().rev();
            steps.reduce(|rest, step| format!("{step}; if ($?) {{ {rest} }}")).unwrap_or_default()
        }
        Fix::All(parts) => each(parts)?.join("; "),
        Fix::Advice(_) => String::new(),
        Fix::Text(text) => text.clone(),
        _ => return None,
    })
}

fn each(fixes: &[Fix]) -> Option<Vec<String>> {
    let mut all = fixes.iter().map(commands).collect::<Option<Vec<_>>>()?;
    all.retain(|commands| !commands.is_empty());
    Some(all)
}

fn value_in(key: &str, name: &str) -> String {
    format!("-LiteralPath {} -Name {}", word(format!(r"HKLM:\{key}")), word(name))
}

/// An argument that PowerShell reads back as `text`. It holds no control character, so it is still
/// right after a terminal has shown it. A redacted path starts with `~\`, for the user's folder.
fn word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    let in_home = text.strip_prefix('~').filter(|rest| rest.starts_with('\\'));
    let mut word = String::from(if in_home.is_some() { "$HOME + '" } else { "'" });
    let mut is_sum = in_home.is_some();
    for c in in_home.unwrap_or(&text).chars() {
        if SINGLE_QUOTES.contains(&c) {
            word.extend([c, c]);
        } else if escape(&c.to_string()).chars().eq([c]) {
            word.push(c);
        } else {
            word += &format!("' + [char]{:#x} + '", u32::from(c));
            is_sum = true;
        }
    }
    if is_sum { format!("({word}')") } else { word + "'" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_outside_stays_text() {
        assert_eq!(word(r"C:\$(a) `b"), r"'C:\$(a) `b'");
        assert_eq!(word("a'; b\u{2019}; c"), "'a''; b\u{2019}\u{2019}; c'");
        assert_eq!(word("a\nb\u{202e}"), "('a' + [char]0xa + 'b' + [char]0x202e + '')");
        assert_eq!(word(r"~\a.dll"), r"($HOME + '\a.dll')");
    }

    #[test]
    fn a_command_names_its_shell_and_advice_does_not() {
        let edit = Fix::SetDword { key: "K".into(), name: "N".into(), data: 1 };
        let set = r"Set-ItemProperty -LiteralPath 'HKLM:\K' -Name 'N' -Type DWord -Value 1";
        assert_eq!(
            line(&edit.commented("or not")),
            format!("{set}  # in PowerShell, run as administrator; or not")
        );
        assert_eq!(line(&Fix::unset("A")), "$env:A = $null  # in PowerShell");
        assert_eq!(line(&Fix::Advice("Wait".into())), "# Wait");
    }

    #[test]
    fn steps_stop_at_a_failure_and_a_posix_command_is_not_given() {
        let steps = Fix::Steps(vec![Fix::unset("A"), Fix::unset("B")]);
        assert_eq!(commands(&steps).unwrap(), "$env:A = $null; if ($?) { $env:B = $null }");
        assert!(line(&Fix::on_files(true, "mv", ["a", "b"])).starts_with("# There is no"));
    }
}
