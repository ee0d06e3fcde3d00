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

/// Writes the control characters in a JSON text as `\uXXXX`, which leaves its value as it is.
///
/// JSON requires escapes only below U+0020, but terminals obey other characters too.
///
/// ```
/// assert_eq!(clscout::text::escape_json("[\n\"a\u{202e}\"]"), "[\n\"a\\u202e\"]");
/// ```
pub fn escape_json(json: &str) -> Cow<'_, str> {
    // Below the space, valid JSON has only the white space between its tokens.
    let needs_escape = |c: char| c > '~' && is_control(c);
    if !json.contains(needs_escape) {
        return Cow::Borrowed(json);
    }
    let mut escaped = String::with_capacity(json.len() + 8);
    for c in json.chars() {
        if needs_escape(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `1 bit`, `2 bits`.
pub(crate) fn counted(number: u128, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The line of the byte at `offset`, from 1.
#[cfg(any(feature = "check", feature = "snapshot-files"))]
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

/// A key that sorts `node2` before `node10`: each number follows its count of digits.
#[cfg(feature = "snapshot-files")]
pub(crate) fn natural_order(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let number = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', u8::try_from(number.len()).unwrap_or(u8::MAX)]);
            key.extend(number);
        } else {
            key.extend(run);
        }
    }
    key
}

/// Unicode's line and paragraph separators, and the characters with its property `Bidi_Control`,
/// mislead as well as C0 and C1 codes do.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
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

/// The text of a file: UTF-16 where a byte order mark says so, and otherwise UTF-8. The mark is
/// dropped, and bytes that are no character become U+FFFD.
#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The same rule for builds without those features, which read nothing but kernel sources:
/// `encoding_rs` and its dependencies would take the default build from 10 crates to 16.
#[cfg(any(test, not(any(feature = "isolate", feature = "snapshot-files"))))]
pub(crate) fn decode_with_std(bytes: &[u8]) -> Cow<'_, str> {
    let (unit, text): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xFF, 0xFE, text @ ..] => (u16::from_le_bytes, text),
        [0xFE, 0xFF, text @ ..] => (u16::from_be_bytes, text),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => return String::from_utf8_lossy(text),
    };
    let units = text.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit));
    String::from_utf16_lossy(&units.collect::<Vec<_>>()).into()
}

#[cfg(not(any(feature = "isolate", feature = "snapshot-files")))]
pub(crate) use decode_with_std as decode;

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
        assert_eq!(escape("\u{61c}\u{200e}\u{200f}"), r"\u{61c}\u{200e}\u{200f}");
    }

    #[test]
    fn a_byte_order_mark_decides_the_encoding() {
        let marked = "\u{feff}é😀";
        let cases: [(Vec<u8>, &str); 6] = [
            (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), "é😀"),
            (marked.encode_utf16().flat_map(u16::to_be_bytes).collect(), "é😀"),
            (marked.into(), "é😀"),
            (b"caf\xe9".into(), "caf\u{fffd}"),
            (b"\xff\xfe\x00\xd8a\0b".into(), "\u{fffd}a\u{fffd}"),
            (b"a\0b\0".into(), "a\0b\0"),
        ];
        for (bytes, text) in cases {
            assert_eq!((decode(&bytes), decode_with_std(&bytes)), (text.into(), text.into()));
        }
    }

    #[test]
    fn logs_keep_their_lines() {
        assert_eq!(escape_lines("a\n\tb\r\x07"), "a\n\tb\\r\\x07");
    }
}
