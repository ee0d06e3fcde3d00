//! Joins the lines that a terminal broke at its right edge.

use std::borrow::Cow;
use std::{iter, mem};

use super::label_match;
use crate::formats::clinfo::table::VALUE_COLUMN;

/// `text` with each broken line whole, and blank lines after it so that all keep their numbers.
pub(super) fn undo(text: &str) -> Cow<'_, str> {
    let Some(width) = width(text) else { return text.into() };
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let bare = line.trim_end_matches(['\r', '\n']);
        match lines.peek().and_then(|next| glue(bare, next, width)) {
            Some(glue) => {
                joined.extend([bare, glue]);
                owed += 1;
            }
            None => {
                joined.push_str(line);
                joined.extend(iter::repeat_n('\n', mem::take(&mut owed)));
            }
        }
    }
    joined.into()
}

/// The terminal's width. It shows where JSON or a list of extensions fills one line and the next,
/// with a word split between them.
fn width(text: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_json = |line: &str| line.contains("\" : ");
    let is_mid_list =
        |line: &str| !line.starts_with("cl") && line.contains(" cl_") && is_extensions(line);
    let mut last = "";
    text.lines().find_map(|next| {
        let line = mem::replace(&mut last, next);
        let is_split = line.len() == next.len()
            && line.len() > VALUE_COLUMN
            && line.ends_with(is_in_name)
            && next.starts_with(is_in_name)
            && (is_json(line) && is_json(next) || is_mid_list(next));
        is_split.then_some(line.len())
    })
}

/// Whether `text` is from a list of extensions, but for the ends of its first and last name.
pub(super) fn is_extensions(text: &str) -> bool {
    let is_name = |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    is_name(first)
        && !first.starts_with("CL_")
        && words.all(|word| is_name(word) && (word.starts_with("cl") || word == "c"))
}

/// What was between `line` and `next`, if they were one line.
fn glue(line: &str, next: &str, width: usize) -> Option<&'static str> {
    let starts_anew = || {
        next.bytes().take_while(|byte| *byte == b' ').count() >= VALUE_COLUMN
            || label_match::within(next.trim()).next().is_some()
    };
    match width.checked_sub(line.chars().count())? {
        0 if !starts_anew() => Some(""),
        // Copying drops a space in the last column.
        1 if next.starts_with("cl_") => Some(" "),
        _ => None,
    }
}
