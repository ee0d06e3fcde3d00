//! Makes text from a driver or a file safe to print.
//!
//! Names and logs are returned as the driver gave them. Pass them through these functions before
//! they reach a terminal, where a control character could move the cursor or forge a line.

use std::borrow::Cow;
use std::fmt::Write as _;

/// Escapes every control character, so that the text stays on one line.
///
/// ```
/// assert_eq!(clscout::text::escape("GPU\x1b[2J\n"), r"GPU\x1b[2J\n");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, is_control)
}

/// Like [`escape`], but keeps line feeds and tabs: for build logs and other text of many lines.
pub fn escape_lines(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| is_control(c) && !matches!(c, '\n' | '\t'))
}

/// Unicode's line separators and direction overrides mislead as well as C0 and C1 codes do.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_where(text: &str, unsafe_to_print: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&unsafe_to_print) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        // Writing to a `String` cannot fail.
        let _ = match c {
            _ if !unsafe_to_print(c) => escaped.write_char(c),
            '\n' | '\r' | '\t' => write!(escaped, "{}", c.escape_default()),
            '\0'..='\u{ff}' => write!(escaped, "\\x{:02x}", u32::from(c)),
            _ => write!(escaped, "{}", c.escape_unicode()),
        };
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_untouched() {
        assert!(matches!(escape(r"Radeon™ C:\drivers 显卡"), Cow::Borrowed(_)));
    }

    #[test]
    fn every_kind_of_control_is_escaped() {
        assert_eq!(escape("a\0\t\r\x7f\u{9b}\u{202e}"), r"a\x00\t\r\x7f\x9b\u{202e}");
    }

    #[test]
    fn logs_keep_their_lines() {
        assert_eq!(escape_lines("a\n\tb\r\x07"), "a\n\tb\\r\\x07");
    }
}
