//! Quotes any name as one word of a shell command.

use std::ffi::OsStr;

use crate::text::escape;

/// One word that a POSIX shell reads back as `word`.
///
/// It holds no control character, so it is still right after a terminal has shown it. That rules
/// out `shlex`, which leaves them as they are.
pub(crate) fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    match word.to_str().filter(|text| escape(text) == *text) {
        Some(text) if !text.is_empty() && text.bytes().all(is_plain) => text.to_owned(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => printed(word.as_encoded_bytes()),
    }
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/._-+,:@".contains(&byte)
}

/// Has `printf` spell the bytes out: dash lacks `$'…'`. Only newlines at the very end need that
/// form, since `$(…)` drops them.
fn printed(word: &[u8]) -> String {
    let newlines = word.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let mut format = String::new();
    for (at, &byte) in word[..word.len() - newlines].iter().enumerate() {
        // `printf` would take a dash at the start for an option.
        if is_plain(byte) && (at, byte) != (0, b'-') {
            format.push(char::from(byte));
        } else {
            format += &format!(r"\{byte:03o}");
        }
    }
    format!(r#""$(printf '{format}')"{}"#, r"$'\n'".repeat(newlines))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::ffi::OsStrExt as _;
    use std::process::Command;

    use super::*;

    fn read_back(shell: &str, word: &[u8]) -> Vec<u8> {
        let quoted = quote(OsStr::from_bytes(word));
        assert_eq!(escape(&quoted), quoted);
        Command::new(shell).args(["-c", &format!("printf %s {quoted}")]).output().unwrap().stdout
    }

    #[test]
    fn a_shell_reads_every_byte_back() {
        let every_byte: Vec<u8> = (1..=255).collect();
        let printable: Vec<u8> = (b' '..=b'~').collect();
        for word in [&every_byte[..], &printable, b"", b"~", b"-n\t%s", "é\u{202e}".as_bytes()] {
            assert_eq!(read_back("sh", word), word);
            assert_eq!(read_back("bash", word), word);
        }
        assert_eq!(read_back("bash", b"a\n\n"), b"a\n\n");
    }

    #[test]
    fn an_ordinary_path_stays_as_it_is() {
        assert_eq!(
            quote("/etc/OpenCL/vendors/amdocl64_6.icd"),
            "/etc/OpenCL/vendors/amdocl64_6.icd"
        );
    }
}
