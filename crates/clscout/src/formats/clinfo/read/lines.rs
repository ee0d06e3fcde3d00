//! Splits a text into lines, and undoes what terminals, mail, HTML and Markdown did to each.
//!
//! ```text
//! > `  Device Name&nbsp;&nbsp;gfx1100`<br>      becomes      Device Name  gfx1100
//! ```
//!
//! What is removed is sometimes evidence, such as a line end that shows that a value was not cut.
//! [`Line`] keeps that beside the text. A line of plain ASCII is borrowed and not copied.

use std::borrow::Cow;
use std::iter::{from_fn, repeat};

use super::margin::Margin;

/// A line that has some text.
#[derive(Debug)]
pub(super) struct Line<'a> {
    /// The line's number in the input, from 1.
    pub number: usize,
    /// The trimmed text. Its only white space is spaces and tabs.
    pub text: Cow<'a, str>,
    /// How many spaces were before the text.
    pub indent: usize,
    pub has_trailing_space: bool,
    /// Whether a line end or closing markup followed the text, which shows that it was not cut.
    pub is_terminated: bool,
}

const ENTITIES: [(&str, &str); 5] =
    [("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
const OPENING_MARKUP: [&str; 9] = [">", "`", "|", "*", "# ", "#\t", "//", "<pre>", "<code>"];
const CLOSING_MARKUP: [&str; 10] =
    ["`", "**", "[/code]", "^M", "<br>", "<br/>", "<br />", "</pre>", "</code>", "</details>"];

/// The lines of `text` that are not empty once they are cleaned.
pub(super) fn cleaned(text: &str) -> impl Iterator<Item = Line<'_>> {
    // A text with no line feed may still have the line ends of old Macs.
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.split_inclusive(end).zip(1..);
    // A carriage return inside a line starts a new one that keeps the same number.
    let parts = lines.flat_map(|(line, number)| line.split_inclusive('\r').zip(repeat(number)));
    let mut parts = parts.filter(|(part, _)| !part.trim_ascii().is_empty()).peekable();
    let mut margin = Margin::default();
    from_fn(move || {
        let (part, number) = parts.next()?;
        let next = parts.peek().map_or("", |(next, _)| next);
        Some(clean(number, part, &mut margin, next))
    })
    .flatten()
}

fn clean<'a>(
    number: usize,
    original: &'a str,
    margin: &mut Margin,
    next: &str,
) -> Option<Line<'a>> {
    let content = original.trim_end_matches(['\r', '\n']);
    let plain: Cow<str> =
        if content.bytes().all(is_plain) { content.into() } else { to_plain(content).into() };
    let inner = margin.strip(&plain, next);
    if is_fence(inner.trim()) {
        return None;
    }
    let opened = strip_opening_markup(inner);
    let text = strip_closing_markup(opened);
    if text.is_empty() {
        return None;
    }
    let start = plain.len() - opened.len();
    let range = start..start + text.len();
    let after = &opened[text.len()..];
    Some(Line {
        number,
        indent: plain[..start].bytes().filter(|byte| *byte == b' ').count(),
        has_trailing_space: after.starts_with(' '),
        is_terminated: content.len() < original.len() || !after.trim().is_empty(),
        text: match &plain {
            Cow::Borrowed(plain) => Cow::Borrowed(&plain[range]),
            Cow::Owned(plain) => Cow::Owned(plain[range].to_owned()),
        },
    })
}

fn strip_opening_markup(text: &str) -> &str {
    let mut text = text.trim_start();
    while let Some(rest) = OPENING_MARKUP.iter().find_map(|markup| text.strip_prefix(markup)) {
        text = rest.trim_start();
    }
    text
}

fn strip_closing_markup(text: &str) -> &str {
    let mut text = text.trim_end();
    while let Some(rest) = CLOSING_MARKUP.iter().find_map(|markup| text.strip_suffix(markup)) {
        text = rest.trim_end();
    }
    text
}

/// Whether `text` is nothing but a code fence, with or without a language.
fn is_fence(text: &str) -> bool {
    let language = text.strip_prefix("```").or_else(|| text.strip_prefix("~~~"));
    language.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Whether [`to_plain`] is sure to leave this byte as it is.
fn is_plain(byte: u8) -> bool {
    byte == b'\t' || ((b' '..=b'~').contains(&byte) && byte != b'&')
}

/// The text without colour codes, invisible characters, odd spaces and HTML's entities.
fn to_plain(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(c) = rest.chars().next() {
        let taken = match c {
            '\x1b' => escape_sequence_len(rest),
            '\0' | '\u{feff}' | '\u{200b}' => c.len_utf8(),
            '&' => {
                let entity = ENTITIES.iter().find(|(name, _)| rest.starts_with(name));
                let (name, meaning) = entity.unwrap_or(&("&", "&"));
                plain.push_str(meaning);
                name.len()
            }
            _ => {
                plain.push(if c.is_whitespace() && c != '\t' { ' ' } else { c });
                c.len_utf8()
            }
        };
        rest = &rest[taken..];
    }
    plain
}

/// The length of the terminal's escape sequence that `text` starts with.
fn escape_sequence_len(text: &str) -> usize {
    let last = match text.as_bytes() {
        [_, b'[' | b'(', body @ ..] => body.iter().position(|byte| (b'@'..=b'~').contains(byte)),
        [_, b']', body @ ..] => end_of_title(body),
        _ => return 1,
    };
    last.map_or(text.len(), |at| 2 + at + 1)
}

/// Where a window title ends: at a bell, or at a backslash after an escape. Any other backslash is
/// part of the title, as in a Windows path.
fn end_of_title(title: &[u8]) -> Option<usize> {
    (0..title.len()).find(|&at| title[at] == b'\x07' || title[..=at].ends_with(b"\x1b\\"))
}
