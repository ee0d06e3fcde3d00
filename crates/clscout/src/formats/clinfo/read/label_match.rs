//! Finds labels in a line, however the spaces in and around them were changed.

use std::borrow::Cow;

use super::value::single_spaced;
use crate::catalog::{Kind, Property};
use crate::formats::clinfo::table::{self, Dialect, Label, Meaning, VALUE_COLUMN};

/// How far into a line a label may start, in bytes: after a time stamp, say, or a build log that
/// had no line end.
const FARTHEST: usize = 1024;
/// How many labels of one line are tried. Each try may read the whole line.
const TRIES: usize = 4;

#[derive(Debug)]
pub(super) struct LabelMatch<'a> {
    pub label: Label,
    pub value: Cow<'a, str>,
    pub tag: Option<RawTag>,
    /// The value is set off by more than one space, as it is in a table and not in a sentence.
    pub wide: bool,
}

/// The raw form's `[NV/0]`, or `[NV/*]` for the platform itself.
#[derive(Clone, Debug)]
pub(super) struct RawTag {
    pub suffix: String,
    pub device: Option<usize>,
}

/// The labels in `line`, leftmost first.
pub(super) fn within(line: &str) -> impl Iterator<Item = LabelMatch<'_>> {
    // A label that is not first is set off by a wide gap or by a tag, which prose has not.
    let is_tabular = line.contains(['\t', ']']) || line.contains("  ") || line.contains("NULL");
    let starts = line
        .bytes()
        .take(if is_tabular { FARTHEST } else { 0 })
        .enumerate()
        .filter(|(_, byte)| is_space(byte));
    let starts = starts.map(|(at, _)| at + 1).filter(|at| !line[*at..].starts_with([' ', '\t']));
    std::iter::once(0).chain(starts).filter_map(|start| at(line, start)).take(TRIES)
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn at(line: &str, start: usize) -> Option<LabelMatch<'_>> {
    let (before, text) = line.split_at(start);
    let labels = table::starting_with(text.split([' ', '\t']).next()?);
    let (label, after) =
        labels.iter().find_map(|label| Some((*label, strip(text, label.text)?)))?;
    let value = after.trim_start();
    let gap = &after[..after.len() - value.len()];
    let wide = gap.len() > 1 || gap == "\t";
    let tag = tag(before);
    let is_set_off = start == 0 || tag.is_some() || wide || value.is_empty();
    let is_end = matches!(label.meaning, Meaning::Trailer);
    // Other programs put a colon or an equals sign after the same words.
    let is_foreign = value.starts_with(": ") || value.starts_with("= ");
    let is_cut_label = !value.is_empty() && labels.iter().any(|it| it.text.starts_with(text));
    let is_other = is_foreign
        || is_cut_label
        || (!wide && takes_any_text(label) && has_longer_label(text, value));
    if !is_end && (!is_set_off || is_other) {
        return None;
    }
    let column = text.len() - value.len();
    let value = match is_as_printed(label.dialect, &text[..column], gap) {
        true if !value.contains('\t') => value.into(),
        _ => single_spaced(value).into(),
    };
    Some(LabelMatch { label, value, tag, wide })
}

/// Whether a label and its gap are as the program wrote them. If not, the spaces inside the value
/// may have changed too, and only single ones are kept.
fn is_as_printed(dialect: Dialect, head: &str, gap: &str) -> bool {
    let is_padded = gap.len() >= 2 && !gap.contains('\t');
    !head.trim_end().contains("  ")
        && match dialect {
            // Tabs and a space, or what a terminal makes of them after a label indented by two.
            Dialect::Amd => {
                gap.ends_with("\t ") || (is_padded && matches!(2 + head.len(), 49 | 57))
            }
            _ => is_padded && head.len() == VALUE_COLUMN - 2,
        }
}

/// What follows `label`, if `text` starts with its words.
fn strip<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    label.split(' ').try_fold(text, |rest, word| {
        let rest = rest.trim_ascii_start().strip_prefix(word)?;
        rest.as_bytes().first().is_none_or(is_space).then_some(rest)
    })
}

fn takes_any_text(label: Label) -> bool {
    let Meaning::Row { row, .. } = label.meaning else { return false };
    matches!(row.property.map(Property::kind), Some(Kind::Text | Kind::Words | Kind::Semicolons))
}

/// Whether `value` holds the gap before the column of values: the label is then one that a later
/// clinfo added, and only starts like ours.
fn has_longer_label(text: &str, value: &str) -> bool {
    let column = VALUE_COLUMN - 2;
    let around = text.as_bytes().get(column - 3..=column);
    text.len() - value.len() < column - 3
        && matches!(around, Some([b' ', b' ', b' ', c]) if *c != b' ')
}

fn tag(before: &str) -> Option<RawTag> {
    let (_, inner) = before.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    let (suffix, device) = inner.rsplit_once('/')?;
    // Markdown takes the asterisk for emphasis, and offline devices count down from 0.
    let number = device.trim_start_matches('-').parse().ok();
    (number.is_some() || matches!(device, "*" | "\\*" | ""))
        .then(|| RawTag { suffix: suffix.to_owned(), device: number })
}
