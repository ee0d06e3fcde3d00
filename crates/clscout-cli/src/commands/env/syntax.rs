//! Writes variables as each of their readers wants them. No value holds a control character.

use super::Variables;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Syntax {
    /// Commands for a POSIX shell
    Shell,
    /// Lines for the Service section of a systemd unit
    Systemd,
    /// A file for systemd's EnvironmentFile, which cannot remove a variable
    EnvironmentFile,
    /// The start of a desktop file's Exec line, before the program
    Desktop,
}

impl Syntax {
    pub fn lines(self, variables: &Variables<'_>) -> Vec<String> {
        let (mut lines, mut removed) = (Vec::new(), Vec::new());
        for (name, value) in variables {
            match value {
                Some(value) => lines.push(self.assignment(name, value)),
                None => removed.push(*name),
            }
        }
        if !removed.is_empty() {
            lines.insert(0, self.removal(&removed));
        }
        match self {
            Self::Desktop if !lines.is_empty() => vec![format!("env {}", lines.join(" "))],
            _ => lines,
        }
    }

    fn removal(self, names: &[&str]) -> String {
        match self {
            Self::Shell => format!("unset {}", names.join(" ")),
            Self::Systemd => format!("UnsetEnvironment={}", names.join(" ")),
            // An empty value is no substitute: with an empty `OCL_ICD_DEFAULT_PLATFORM`, ocl-icd has
            // no default platform. See `getDefaultPlatformID` in
            // <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
            Self::EnvironmentFile => format!("# For the unit: {}", Self::Systemd.removal(names)),
            Self::Desktop => format!("-u {}", names.join(" -u ")),
        }
    }

    fn assignment(self, name: &str, value: &str) -> String {
        let is_plain =
            value.bytes().all(|it| it.is_ascii_alphanumeric() || b"/._-,:".contains(&it));
        match self {
            Self::Shell if is_plain => format!("export {name}={value}"),
            Self::Shell => format!("export {name}='{}'", value.replace('\'', r"'\''")),
            // `Environment=` in systemd.exec(5), and "Quoting" in systemd.syntax(7): C's escapes
            // and `%` specifiers apply, and `$` is plain.
            Self::Systemd if is_plain => format!("Environment={name}={value}"),
            Self::Systemd => {
                format!(r#"Environment="{name}={}""#, escaped(value, r#""\"#).replace('%', "%%"))
            }
            Self::EnvironmentFile | Self::Desktop if is_plain => format!("{name}={value}"),
            // `EnvironmentFile=` in systemd.exec(5): double quotes are as in a shell.
            Self::EnvironmentFile => format!(r#"{name}="{}""#, escaped(value, r#""\`$"#)),
            // The same quotes, inside a string that has escapes of its own, and `%` field codes:
            // <https://specifications.freedesktop.org/desktop-entry/latest/exec-variables.html>
            Self::Desktop => {
                let argument = format!(r#""{name}={}""#, escaped(value, r#""\`$"#));
                escaped(&argument, r"\").replace('%', "%%")
            }
        }
    }
}

/// `text` with a backslash before each of the `special` characters.
fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
