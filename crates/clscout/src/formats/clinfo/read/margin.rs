//! Removes what a log, a pager or a diff puts before every line, or prose before the first.
//!
//! A report's first line is known, so whatever precedes it there is the margin.

use crate::formats::clinfo::table::PLATFORM_COUNT;

/// The widest margin, in bytes.
const WIDEST: usize = 200;

#[derive(Default)]
pub(super) struct Margin(String);

impl Margin {
    /// `line` without the margin. `next` is the line after it.
    pub fn strip<'a>(&mut self, line: &'a str, next: &str) -> &'a str {
        if let Some((margin, rest)) = split_first_line(line, next) {
            margin.trim_start().clone_into(&mut self.0);
            return rest;
        }
        self.after(line).unwrap_or(line)
    }

    /// What follows a margin like this one, whose numbers and spaces may differ.
    fn after<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (mut margin, mut rest) = (self.0.trim_end(), line.trim_start());
        let is_spaced = margin.len() < self.0.len();
        margin.chars().next()?;
        while let Some(mark) = margin.chars().next() {
            let is_alike = |c: char| {
                c == mark
                    || (c.is_ascii_digit() && mark.is_ascii_digit())
                    || (c.is_whitespace() && mark.is_whitespace())
            };
            (margin, rest) = (margin.strip_prefix(is_alike)?, rest.strip_prefix(is_alike)?);
            if mark.is_ascii_digit() || mark.is_whitespace() {
                (margin, rest) =
                    (margin.trim_start_matches(is_alike), rest.trim_start_matches(is_alike));
            }
        }
        (!is_spaced || rest.chars().next().is_none_or(char::is_whitespace)).then_some(rest)
    }
}

/// The margin and the rest, if `line` is the first of a report. Other programs' logs and people's
/// sentences have the same words, so each form must show more than those.
fn split_first_line<'a>(line: &'a str, next: &str) -> Option<(&'a str, &'a str)> {
    if !line.contains("latform") && !line.contains(PLATFORM_COUNT.raw) {
        return None;
    }
    let split = |start: &str| line.find(start).map(|at| line.split_at(at));
    let counted = |start: &str| {
        split(start).filter(|(_, rest)| {
            let after = &rest[start.len()..];
            let gap = after.strip_prefix(':').unwrap_or(after);
            let is_wide = gap.starts_with("  ") || gap.starts_with('\t');
            gap.trim().parse::<u8>().is_ok_and(|count| is_wide || (count > 0 && gap == after))
        })
    };
    let listed = || split("Platform #0:").filter(|_| next.contains("-- Device #0:"));
    let indented_json = || {
        split("\"platforms\":")
            .filter(|(margin, rest)| !margin.contains(['"', '{']) && rest.trim_end().ends_with('['))
    };
    let found = counted(PLATFORM_COUNT.human).or_else(|| counted(PLATFORM_COUNT.raw));
    found.or_else(listed).or_else(indented_json).filter(|(margin, _)| margin.len() <= WIDEST)
}
