//! Undoes what terminals, mail and Markdown do to a line.

use std::borrow::Cow;
use std::iter::{from_fn, repeat};

use super::margin::Margin;

/// A line that has some text.
#[derive(Debug)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Trimmed. Its only white space is spaces and tabs.
    pub text: Cow<'a, str>,
    /// The width of the spaces that were before it.
    pub indent: usize,
    /// It had a space after it.
    pub padded: bool,
    /// It had a line end or other markup after it, so it was not cut in the middle.
    pub terminated: bool,
}

const ENTITIES: [(&str, &str); 5] =
    [("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
const OPENERS: [&str; 9] = [">", "`", "|", "*", "# ", "#\t", "//", "<pre>", "<code>"];
const CLOSERS: [&str; 10] =
    ["`", "**", "[/code]", "^M", "<br>", "<br/>", "<br />", "</pre>", "</code>", "</details>"];

pub(super) fn of(text: &str) -> impl Iterator<Item = Line<'_>> {
    // A text with no line feed may still have the line ends of old Macs.
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.split_inclusive(end).zip(1..);
    let parts = lines.flat_map(|(line, number)| line.split_inclusive('\r').zip(repeat(number)));
    let mut parts = parts.filter(|(part, _)| !part.trim_ascii().is_empty()).peekable();
    let mut margin = Margin::default();
    from_fn(move || {
        let (part, number) = parts.next()?;
        Some(clean(number, part, &mut margin, parts.peek().map_or("", |(next, _)| next)))
    })
    .flatten()
}

fn clean<'a>(
    number: usize,
    original: &'a str,
    margin: &mut Margin,
    next: &str,
) -> Option<Line<'a>> {
    let bare = original.trim_end_matches(['\r', '\n']);
    let is_plain = |byte: u8| byte == b'\t' || ((b' '..=b'~').contains(&byte) && byte != b'&');
    let plain = if bare.bytes().all(is_plain) { Cow::Borrowed(bare) } else { plain(bare).into() };
    let inner = margin.strip(&plain, next);
    if is_fence(inner.trim()) {
        return None;
    }
    let opened =
        peel(inner, str::trim_start, |text| OPENERS.iter().find_map(|it| text.strip_prefix(it)));
    let text =
        peel(opened, str::trim_end, |text| CLOSERS.iter().find_map(|it| text.strip_suffix(it)));
    let start = plain.len() - opened.len();
    let (range, after) = (start..start + text.len(), &opened[text.len()..]);
    let line = Line {
        number,
        indent: plain[..start].bytes().filter(|byte| *byte == b' ').count(),
        padded: after.starts_with(' '),
        terminated: bare.len() < original.len() || !after.trim().is_empty(),
        text: match &plain {
            Cow::Borrowed(plain) => Cow::Borrowed(&plain[range]),
            Cow::Owned(plain) => Cow::Owned(plain[range].to_owned()),
        },
    };
    (!line.text.is_empty()).then_some(line)
}

fn peel(mut text: &str, trim: fn(&str) -> &str, layer: fn(&str) -> Option<&str>) -> &str {
    while let Some(inner) = layer(trim(text)) {
        text = inner;
    }
    trim(text)
}

/// A code fence on a line of its own, with or without a language.
fn is_fence(text: &str) -> bool {
    let language = text.strip_prefix("```").or_else(|| text.strip_prefix("~~~"));
    language.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The text without colour codes, invisible characters, odd spaces and HTML's entities.
fn plain(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(c) = rest.chars().next() {
        let entity = || ENTITIES.iter().find(|(name, _)| rest.starts_with(name));
        let taken = match c {
            '\x1b' => escape_sequence(rest),
            '\0' | '\u{feff}' | '\u{200b}' => c.len_utf8(),
            '&' => {
                let (name, meaning) = entity().unwrap_or(&("&", "&"));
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
fn escape_sequence(text: &str) -> usize {
    let body = text.as_bytes().get(2..).unwrap_or_default();
    let through =
        |is_last: fn(&u8) -> bool| body.iter().position(is_last).map_or(text.len(), |at| at + 3);
    match text.as_bytes().get(1) {
        Some(b'[' | b'(') => through(|byte| (b'@'..=b'~').contains(byte)),
        // A window title, up to a bell or to the backslash of a terminator.
        Some(b']') => through(|byte| matches!(byte, b'\x07' | b'\\')),
        _ => 1,
    }
}
