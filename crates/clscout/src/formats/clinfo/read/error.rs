//! The reasons why a text cannot be read as a report.

use std::fmt;

use super::lines::Line;
use crate::record::{MAX_DEVICES, MAX_PLATFORMS};
use crate::text::escape;

/// How much of a line is quoted, in characters.
const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ReportError {
    Empty,
    /// Holds the number and the start of the first line that has any text.
    NotAReport {
        line: usize,
        start: String,
    },
    TooManyPlatforms {
        line: usize,
    },
    TooManyDevices {
        line: usize,
    },
}

impl ReportError {
    pub(super) fn not_a_report(first: &Line) -> Self {
        Self::NotAReport {
            line: first.number,
            start: start_of(&first.text, MAX_QUOTED_CHARS).to_owned(),
        }
    }
}

pub(super) fn start_of(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

impl fmt::Display for ReportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("it holds no text, from line 1 to its end"),
            Self::NotAReport { line, start } => write!(
                f,
                "line {line} is `{}`, and no platform or device of a clinfo report follows",
                escape(start)
            ),
            Self::TooManyPlatforms { line } => {
                write!(f, "line {line}: the report is past the limit of {MAX_PLATFORMS} platforms")
            }
            Self::TooManyDevices { line } => write!(
                f,
                "line {line}: the report is past the limit of {MAX_DEVICES} devices on a platform"
            ),
        }
    }
}

impl std::error::Error for ReportError {}
