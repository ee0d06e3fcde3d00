//! Reads `--json`.
//!
//! ```text
//! { "platforms" : [ { "CL_PLATFORM_NAME" : "rusticl" } ],
//!   "devices" : [ { "online" : [ { "CL_DEVICE_NAME" : "llvmpipe" } ] } ],
//!   "icd_loader" : { "CL_ICDL_NAME" : "OpenCL ICD Loader" } }
//! ```
//!
//! A JSON parser would refuse many real reports, because they are cut, invalid, or mixed with a
//! driver's messages. So this module gathers the lines that look like JSON and goes from one quoted
//! key to the next, skipping whatever lies between. `scan` reads the value after a key, `member`
//! turns it into answers, and `document` decides which platform or device they belong to.

mod document;
mod member;
mod scan;

use std::mem;

use super::lines::Line;
use super::run::FoundRuns;
use super::{ReportError, log_not_understood, value, wrapping};
use document::DocumentParser;
use scan::Scanner;

/// A line with one of these is taken for JSON, whatever else it has.
const KNOWN_KEYS: [&str; 4] = ["\"CL_", "\"platforms\"", "\"devices\"", "\"online\""];

#[derive(Default)]
pub(super) struct JsonReader {
    /// The lines that were accepted.
    text: String,
    lines: Vec<LineStart>,
    /// Whether spaces were added around colons, and so inside strings too.
    is_respaced: bool,
}

struct LineStart {
    /// The line's offset in [`JsonReader::text`].
    offset: usize,
    /// The line's number in the input.
    number: usize,
}

impl JsonReader {
    /// Keeps `line` if it looks like JSON, and returns whether it does.
    pub fn accept(&mut self, line: &Line) -> bool {
        let text = &*line.text;
        let has_key = KNOWN_KEYS.iter().any(|key| text.contains(key));
        let is_json = has_key || (!self.text.is_empty() && could_be_json(text));
        if !is_json {
            return false;
        }
        self.lines.push(LineStart { offset: self.text.len(), number: line.number });
        if has_key && (text.contains("\":  ") || text.contains("\"  :")) {
            self.is_respaced = true;
        }
        if self.is_respaced || text.contains('\t') {
            self.text += &value::single_spaced(text);
        } else {
            self.text += text;
        }
        self.text.push('\n');
        true
    }

    pub fn finish(self, source: &str) -> Result<FoundRuns, ReportError> {
        let mut runs = FoundRuns::default();
        let mut document = DocumentParser::default();
        let mut scanner = Scanner { rest: &self.text };
        let mut understood_to = 0;
        while let Some(quote) = scanner.rest.find('"') {
            let at = self.offset_of(&scanner) + quote;
            scanner.rest = &self.text[at..];
            let Some(key) = scanner.key() else {
                scanner.rest = &self.text[at + 1..];
                continue;
            };
            let is_first_key = self.text[..at].trim_end().ends_with('{');
            if document.is_ended_by(key, is_first_key) {
                mem::take(&mut document).finish(&mut runs);
            }
            if document.accept_member(key, is_first_key, &mut scanner, self.line_at(at))? {
                self.log_skipped(source, understood_to, at);
                understood_to = self.offset_of(&scanner);
            }
        }
        self.log_skipped(source, understood_to, self.text.len());
        document.finish(&mut runs);
        Ok(runs)
    }

    fn offset_of(&self, scanner: &Scanner) -> usize {
        self.text.len() - scanner.rest.len()
    }

    fn line_at(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|line| line.offset <= offset);
        self.lines.get(after.saturating_sub(1)).map_or(1, |line| line.number)
    }

    fn log_skipped(&self, source: &str, mut from: usize, to: usize) {
        for part in self.text[from..to].split_inclusive('\n') {
            log_not_understood(source, self.line_at(from), part.trim());
            from += part.len();
        }
    }
}

/// Tells the lines of an indented document from a driver's messages between them.
fn could_be_json(line: &str) -> bool {
    let start = line.trim_start_matches(is_punctuation);
    start.starts_with('"')
        || (line.starts_with('}') && scan::strip_device_index(start).is_some())
        || line.ends_with("\",")
        || (line.starts_with("cl_") && wrapping::is_extension_list(line))
        || line.split(is_punctuation).all(is_literal_or_empty)
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "{}[],".contains(c)
}

fn is_literal_or_empty(word: &str) -> bool {
    matches!(word, "" | "true" | "false") || value::number(word).is_some()
}
