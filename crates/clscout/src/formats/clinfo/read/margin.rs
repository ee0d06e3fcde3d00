//! Removes the margin: what a log, a pager or a diff puts before every line, or prose before the
//! first.
//!
//! ```text
//! app-1  | 12:00:09 Number of platforms       1
//! app-1  | 12:00:10   Platform Name           rusticl
//! ```
//!
//! A margin can be any text, but the first line of a report is known. Whatever precedes that line
//! is taken for the margin, and is removed from the later lines that start like it.

use crate::formats::clinfo::table::PLATFORM_COUNT;

const MAX_MARGIN_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Margin {
    /// What preceded the latest first line of a report.
    sample: String,
}

impl Margin {
    /// `line` without the margin. `next` is the line after it.
    pub fn strip<'a>(&mut self, line: &'a str, next: &str) -> &'a str {
        if let Some(start) = report_start(line, next) {
            line[..start].trim_start().clone_into(&mut self.sample);
            return &line[start..];
        }
        self.strip_like_sample(line).unwrap_or(line)
    }

    /// What follows the margin, if `line` starts like the sample. Numbers and runs of spaces may
    /// differ from the sample's.
    fn strip_like_sample<'a>(&self, line: &'a str) -> Option<&'a str> {
        let mut sample = self.sample.trim_end();
        if sample.is_empty() {
            return None;
        }
        let needs_space = sample.len() < self.sample.len();
        let mut rest = line.trim_start();
        while let Some(expected) = sample.chars().next() {
            sample = strip_like(sample, expected)?;
            rest = strip_like(rest, expected)?;
        }
        if needs_space && rest.starts_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        Some(rest)
    }
}

/// Strips any number if `expected` is a digit, any white space if it is that, and otherwise itself.
fn strip_like(text: &str, expected: char) -> Option<&str> {
    let rest = if expected.is_ascii_digit() {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    } else if expected.is_whitespace() {
        text.trim_start()
    } else {
        text.strip_prefix(expected)?
    };
    (rest.len() < text.len()).then_some(rest)
}

/// The offset at which a report starts, if `line` is its first line. Other programs' logs and
/// people's sentences have the same words, so each form must show more than those.
fn report_start(line: &str, next: &str) -> Option<usize> {
    // This rules out most lines cheaply. The word's first letter may be of either case.
    if !line.contains("latform") && !line.contains(PLATFORM_COUNT.raw) {
        return None;
    }
    let start = count_start(line, PLATFORM_COUNT.human)
        .or_else(|| count_start(line, PLATFORM_COUNT.raw))
        .or_else(|| list_start(line, next))
        .or_else(|| indented_json_start(line))?;
    (start <= MAX_MARGIN_BYTES).then_some(start)
}

/// Finds `label` with a number after it. Where the gap between them is a single space, a colon or a
/// count of 0 is taken for another program's message.
fn count_start(line: &str, label: &str) -> Option<usize> {
    let start = line.find(label)?;
    let after = &line[start + label.len()..];
    let value = after.strip_prefix(':').unwrap_or(after);
    let count: u8 = value.trim().parse().ok()?;
    let has_wide_gap = value.starts_with("  ") || value.starts_with('\t');
    (has_wide_gap || (count > 0 && !after.starts_with(':'))).then_some(start)
}

fn list_start(line: &str, next: &str) -> Option<usize> {
    let start = line.find("Platform #0:")?;
    next.contains("-- Device #0:").then_some(start)
}

fn indented_json_start(line: &str) -> Option<usize> {
    let start = line.find("\"platforms\":")?;
    (!line[..start].contains(['"', '{']) && line.trim_end().ends_with('[')).then_some(start)
}
