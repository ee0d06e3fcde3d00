//! The reasons why a text cannot be read as a report.

use super::lines::Line;
use crate::text::escape;

/// How much of a line is quoted, in characters.
const MAX_QUOTED_CHARS: usize = 60;

/// Why a text was refused, as a clause that names the line.
#[derive(Debug)]
pub(crate) struct ReportError(pub String);

impl ReportError {
    /// `first` is the first line that has any text. People often send another program's output, so
    /// the message says what to ask them for.
    pub(super) fn not_a_report(first: &Line) -> Self {
        let (line, start) = (first.number, escape(start_of(&first.text, MAX_QUOTED_CHARS)));
        Self(format!(
            "line {line} is `{start}`, and no platform or device of a clinfo report follows; ask \
             for the output of `clscout snapshot` or `clinfo` on that machine"
        ))
    }

    pub(super) fn empty() -> Self {
        Self("it holds no text, from line 1 to its end".to_owned())
    }

    pub(super) fn past_limit(line: usize, limit: usize, things: &str) -> Self {
        Self(format!("line {line}: the report is past the limit of {limit} {things}"))
    }
}

pub(super) fn start_of(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}
