//! Finds labels in a line, however the spaces in and around them were changed.
//!
//! ```text
//! [NV/0]    CL_DEVICE_NAME          NVIDIA H200
//! ^ tag     ^ label       ^ gap     ^ value
//! ```
//!
//! Labels are ordinary words, such as `Device Name`, that prose and other programs use too. So a
//! label that does not start its line counts only with a tag before it, a wide gap after it, or no
//! value. Whether the value suits the label is for the caller to decide.

use std::borrow::Cow;

use super::value::single_spaced;
use crate::catalog::Kind;
use crate::formats::clinfo::table::{self, Dialect, Label, Meaning, VALUE_COLUMN};

/// How far into a line a label may start, in bytes: after a time stamp, say, or a build log that
/// had no line end.
const MAX_LABEL_OFFSET: usize = 1024;
/// How many labels of one line are tried. Each try may read the whole line.
const MAX_MATCHES: usize = 4;
/// The indentation of a row's label, which trimming has removed.
const LABEL_INDENT: usize = 2;
/// The columns at which AMD's values start once a terminal has expanded the tabs before them.
const AMD_VALUE_COLUMNS: [usize; 2] = [49, 57];

#[derive(Debug)]
pub(super) struct LabelMatch<'a> {
    pub label: Label,
    pub value: Cow<'a, str>,
    pub tag: Option<RawTag>,
    /// Whether the gap is more than one space, as it is in a table and not in a sentence.
    pub has_wide_gap: bool,
    /// Whether the label and the gap are exactly as the program writes them.
    pub has_original_spacing: bool,
}

/// The raw form's `[NV/0]` for a device, or `[NV/*]` for the platform itself.
#[derive(Clone, Debug)]
pub(super) struct RawTag {
    /// The platform's ICD suffix, such as `NV`.
    pub suffix: String,
    pub device: Option<usize>,
}

/// The labels in `line`, leftmost first.
pub(super) fn find_all(line: &str) -> impl Iterator<Item = LabelMatch<'_>> {
    // Prose has no wide gap, tag or call on the NULL platform, so only its first word is tried.
    let is_tabular = line.contains(['\t', ']']) || line.contains("  ") || line.contains("NULL");
    let limit = if is_tabular { line.len().min(MAX_LABEL_OFFSET) } else { 0 };
    let later_words = (1..limit + 1).filter(|at| starts_word(line.as_bytes(), *at));
    std::iter::once(0).chain(later_words).filter_map(|at| match_at(line, at)).take(MAX_MATCHES)
}

fn starts_word(line: &[u8], at: usize) -> bool {
    is_space(&line[at - 1]) && !line.get(at).is_some_and(is_space)
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn match_at(line: &str, start: usize) -> Option<LabelMatch<'_>> {
    let (before, text) = line.split_at(start);
    let (label, after) = label_at(text)?;
    let value = after.trim_start();
    let gap = &after[..after.len() - value.len()];
    let has_wide_gap = gap.len() > 1 || gap == "\t";
    let tag = parse_tag(before);

    let stands_out = start == 0 || tag.is_some() || has_wide_gap || value.is_empty();
    // Other programs put a colon or an equals sign after the same words.
    let is_foreign = value.starts_with(": ") || value.starts_with("= ");
    // In `Platform Extensions with`, the last word is no value but part of a label that was cut.
    let is_cut_label =
        !value.is_empty() && candidates(text).iter().any(|it| it.text.starts_with(text));
    let is_false_match = is_foreign
        || is_cut_label
        || (accepts_any_text(label) && has_another_row(value, label.dialect))
        || (!has_wide_gap && accepts_any_text(label) && has_unknown_longer_label(text, value));
    // The trailer's values are not read, and some of its labels are only the start of their line.
    let is_trailer = matches!(label.meaning, Meaning::Trailer);
    if !is_trailer && (!stands_out || is_false_match) {
        return None;
    }

    let label_and_gap = &text[..text.len() - value.len()];
    let has_original_spacing = has_original_spacing(label.dialect, label_and_gap, gap);
    let is_intact = has_original_spacing && !value.contains('\t');
    let value = if is_intact { value.into() } else { single_spaced(value).into() };
    Some(LabelMatch { label, value, tag, has_wide_gap, has_original_spacing })
}

/// The longest label that `text` starts with, and what follows it.
fn label_at(text: &str) -> Option<(Label, &str)> {
    candidates(text).iter().find_map(|label| Some((*label, strip_label(text, label.text)?)))
}

fn candidates(text: &str) -> &'static [Label] {
    table::starting_with(text.split([' ', '\t']).next().unwrap_or_default())
}

/// Whether a label and its gap are as the program wrote them. If not, the spaces inside the value
/// may have changed too, and only single ones are kept.
fn has_original_spacing(dialect: Dialect, label_and_gap: &str, gap: &str) -> bool {
    if label_and_gap.trim_end().contains("  ") {
        return false;
    }
    let is_padded = gap.len() >= 2 && !gap.contains('\t');
    let column = LABEL_INDENT + label_and_gap.len();
    match dialect {
        // AMD's program ends each label with tabs and one space.
        Dialect::Amd => gap.ends_with("\t ") || (is_padded && AMD_VALUE_COLUMNS.contains(&column)),
        Dialect::Human | Dialect::Raw => is_padded && column == VALUE_COLUMN,
    }
}

/// What follows `label`, if `text` starts with its words.
fn strip_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let mut rest = text;
    for word in label.split(' ') {
        rest = rest.trim_ascii_start().strip_prefix(word)?;
        if !rest.as_bytes().first().is_none_or(is_space) {
            return None;
        }
    }
    Some(rest)
}

fn accepts_any_text(label: Label) -> bool {
    let Meaning::Row { row, .. } = label.meaning else { return false };
    matches!(row.kind(), Some(Kind::Text | Kind::Words | Kind::Semicolons))
}

/// Whether `value` runs on into other rows, as where a reply quotes a report on one line.
fn has_another_row(value: &str, dialect: Dialect) -> bool {
    let mut words = (1..value.len()).filter(|at| starts_word(value.as_bytes(), *at));
    // An error in angle brackets names its query, and one plain word may be part of a name.
    let is_row = |label: Label| label.dialect == dialect && label.text.contains([' ', '_', ':']);
    !value.starts_with('<') && words.any(|at| label_at(&value[at..]).is_some_and(|it| is_row(it.0)))
}

/// Whether `value` spans the gap before the column of values. The real label is then one that a
/// later clinfo added, and only starts like a known one.
fn has_unknown_longer_label(text: &str, value: &str) -> bool {
    let column = VALUE_COLUMN - LABEL_INDENT;
    let around = text.as_bytes().get(column - 3..=column);
    text.len() - value.len() < column - 3
        && matches!(around, Some([b' ', b' ', b' ', c]) if *c != b' ')
}

/// The tag that `before` ends with.
fn parse_tag(before: &str) -> Option<RawTag> {
    let (_, inner) = before.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    let (suffix, index) = inner.rsplit_once('/')?;
    // Offline devices count down from 0
    // (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3860>).
    let device = index.trim_start_matches('-').parse().ok();
    // Markdown takes the asterisk for emphasis, so it may be escaped or lost.
    if device.is_none() && !matches!(index, "*" | "\\*" | "") {
        return None;
    }
    Some(RawTag { suffix: suffix.to_owned(), device })
}
