//! Finds the snapshot in a text that may hold other things around it.
//!
//! People paste snapshots into mail and bug reports, or save them with other output. So the search
//! is for the name of the format, and from there back to the `{` that opens its object. Quoting
//! marks at the start of each line are taken off first.

use serde::de::IgnoredAny;

use super::parse::parse;
use super::{Malformed, NAME};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::Record;
use crate::text::line_of;

/// A key of clscout's own JSON that comes early even once the keys are sorted.
const OUR_KEY: &str = "\"board_name\"";
const NO_BREAK_SPACE: char = '\u{a0}';
const NO_FORMAT: &str = "it has no `format` key, so it is part of a snapshot or the output of \
                         another command; make a whole one with `clscout snapshot`";

/// The last snapshot in `text`, or `None` if it has none.
pub(crate) fn find(text: &str, name: &str) -> Result<Option<Record>, Malformed> {
    let marker = format!("\"{NAME}\"");
    let Some(first) = text.find(&marker) else {
        return match text.find(OUR_KEY) {
            Some(at) => Err(Malformed { line: Some(line_of(text, at)), reason: NO_FORMAT.into() }),
            None => Ok(None),
        };
    };
    let line_start = text[..first].rfind('\n').map_or(0, |end| end + 1);
    if text[line_start..].trim_start_matches([' ', '\t']).starts_with(['>', NO_BREAK_SPACE]) {
        last_of(&unquoted(text), &marker, name)
    } else {
        last_of(text, &marker, name)
    }
}

fn last_of(text: &str, marker: &str, name: &str) -> Result<Option<Record>, Malformed> {
    let (mut last, mut count, mut at) = (None, 0, 0);
    while let Some(start) = next_start(text, at, marker) {
        let (record, length) = parse(&text[start..], name).map_err(|error| Malformed {
            line: error.line.map(|line| line + line_of(text, start) - 1),
            ..error
        })?;
        (last, count, at) = (Some(record), count + 1, start + length);
    }
    if let Some(record) = last.as_mut().filter(|_| count > 1) {
        let message = format!("the file holds {count} snapshots; only the last was read");
        record.problems.push(Problem::new(ProblemKind::IgnoredValue, Severity::Warning, message));
    }
    Ok(last)
}

/// Where the next JSON object with `marker` in it starts. Objects before it are skipped.
fn next_start(text: &str, from: usize, marker: &str) -> Option<usize> {
    let mut start = opening(text, from)?;
    let marked = start + text[start..].find(marker)?;
    if let Some(start) = start_by_format_key(&text[..marked]) {
        return Some(start);
    }
    // The keys have been put in another order.
    loop {
        let before = text.get(start..marked)?;
        let mut values = serde_json::Deserializer::from_str(before).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { return Some(start) };
        start = opening(text, start + values.byte_offset())?;
    }
}

/// Where the `{` is, if `text` ends in `{"format":` with any spaces between the three.
fn start_by_format_key(mut text: &str) -> Option<usize> {
    for token in [":", "\"format\"", "{"] {
        text = text.trim_end().strip_suffix(token)?;
    }
    Some(text.len())
}

/// The next `{` that a key follows.
fn opening(text: &str, from: usize) -> Option<usize> {
    let mut braces = text.get(from..)?.match_indices('{').map(|(at, _)| from + at);
    braces.find(|at| text[at + 1..].trim_start().starts_with('"'))
}

/// Takes off what mail, Markdown and web pages put before each line.
fn unquoted(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| line.trim_start_matches(['>', ' ', '\t', NO_BREAK_SPACE]))
        .collect()
}
