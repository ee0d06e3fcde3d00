//! Joins the lines that a terminal broke at its right edge.
//!
//! ```text
//!   Device Extensions        cl_khr_fp64 cl_khr_byte_add
//! ressable_store cl_khr_icd cl_khr_gl_sharing cl_khr_int
//! 64_base_atomics
//! ```
//!
//! The text does not say how wide the terminal was. A list of extensions or a line of JSON is long
//! enough to fill two lines in a row, which shows the width. Every line of that width is then
//! joined to the next, unless the next starts a row or an item of its own.

use std::borrow::Cow;
use std::iter;

use super::label_match;
use crate::formats::clinfo::table::VALUE_COLUMN;

/// `text` with its broken lines joined. Blank lines follow each joined line, so that the later
/// lines keep their numbers.
pub(super) fn rejoin(text: &str) -> Cow<'_, str> {
    let Some(width) = terminal_width(text) else { return text.into() };
    let mut joined = String::with_capacity(text.len());
    let mut removed_line_ends = 0;
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let content = line.trim_end_matches(['\r', '\n']);
        match lines.peek().and_then(|next| separator(content, next, width)) {
            Some(separator) => {
                joined.extend([content, separator]);
                removed_line_ends += 1;
            }
            None => {
                joined.push_str(line);
                joined.extend(iter::repeat_n('\n', removed_line_ends));
                removed_line_ends = 0;
            }
        }
    }
    joined.into()
}

/// The length of the first two lines that are equally long and have a word split between them.
fn terminal_width(text: &str) -> Option<usize> {
    let mut previous = "";
    for line in text.lines() {
        if previous.len() == line.len()
            && line.len() > VALUE_COLUMN
            && previous.ends_with(is_name_char)
            && line.starts_with(is_name_char)
            && ((is_json(previous) && is_json(line)) || starts_inside_extension(line))
        {
            return Some(line.len());
        }
        previous = line;
    }
    None
}

fn is_json(line: &str) -> bool {
    line.contains("\" : ")
}

fn starts_inside_extension(line: &str) -> bool {
    !line.starts_with("cl") && line.contains(" cl_") && is_extension_list(line)
}

/// Whether `text` is part of a list of extensions. Its first name may lack its start, and its last
/// name its end.
pub(super) fn is_extension_list(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    is_name(first)
        && !first.starts_with("CL_")
        && words.all(|word| is_name(word) && (word.starts_with("cl") || word == "c"))
}

fn is_name(word: &str) -> bool {
    word.bytes().all(|byte| is_name_char(byte.into()))
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What was between `line` and `next`, if they were one line.
fn separator(line: &str, next: &str, width: usize) -> Option<&'static str> {
    match width.checked_sub(line.chars().count())? {
        0 if !starts_row_or_item(next) => Some(""),
        // Copying from a terminal drops a space in the last column.
        1 if next.starts_with("cl_") => Some(" "),
        _ => None,
    }
}

fn starts_row_or_item(line: &str) -> bool {
    line.bytes().take_while(|byte| *byte == b' ').count() >= VALUE_COLUMN
        || label_match::find_all(line.trim()).next().is_some()
}
