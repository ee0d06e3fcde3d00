//! Reads a report as people paste it: quoted, re-spaced, filtered by grep, cut short, or mixed with
//! the output of other programs.
//!
//! The form of a text is not known beforehand, and one text may hold several *runs* of clinfo in
//! different forms. So it is read in these steps:
//!
//! 1. `wrapping` joins the lines that a terminal broke, and `lines` removes markup from each line.
//! 2. Each line is offered to the reader of each form: `labelled` (human, raw and AMD's), `list`
//!    and `json`. Each collects its own runs (see `run`), so that noise that looks like one form
//!    cannot break a run of another. They parse values with `notation` and `value`.
//! 3. `assemble` turns the last run into a record, and `problems` says what that lacks.

mod assemble;
#[cfg(feature = "diff")]
mod equivalence;
mod error;
mod json;
mod label_match;
mod labelled;
mod lines;
mod list;
mod margin;
mod notation;
mod pending_row;
mod problems;
mod run;
mod run_builder;
mod truncation;
mod value;
mod wrapping;

#[cfg(feature = "diff")]
pub(crate) use equivalence::agrees;
pub(crate) use error::ReportError;

use super::table::Dialect;
use crate::record::Record;
use crate::text::escape;
use json::JsonReader;
use labelled::LabelledReader;
use lines::Line;
use list::ListReader;
use run::FoundRuns;

/// How much of a line that was not understood is logged, in characters.
const MAX_LOGGED_CHARS: usize = 200;

/// Reads a report in any form. `source` is the file's name as the user gave it.
pub(crate) fn read(text: &str, source: &str) -> Result<Record, ReportError> {
    let mut labelled = [Dialect::Human, Dialect::Raw, Dialect::Amd].map(LabelledReader::new);
    let mut list = ListReader::default();
    let mut json = JsonReader::default();
    let mut not_a_report = None;
    for line in lines::cleaned(&wrapping::rejoin(text)) {
        if not_a_report.is_none() {
            not_a_report = Some(ReportError::not_a_report(&line));
        }
        let is_json = json.accept(&line);
        let is_understood = offer(&mut labelled, &line)? || list.accept(&line)? || is_json;
        if !is_understood {
            log_not_understood(source, line.number, &line.text);
        }
    }
    let mut runs = FoundRuns::default();
    for reader in labelled {
        runs.merge(reader.finish()?);
    }
    runs.merge(list.finish());
    runs.merge(json.finish(source)?);
    let run_count = runs.count;
    match runs.into_best() {
        Some(run) => assemble::record(run, run_count, source),
        None => Err(not_a_report.unwrap_or_else(ReportError::empty)),
    }
}

/// Whether a trimmed line looks like a row of a report, in any form but JSON.
pub(crate) fn is_row(line: &str) -> bool {
    line.starts_with("Platform #")
        || line.contains("-- Device #")
        || label_match::find_all(line).next().is_some()
}

/// Offers a line to the readers of the labelled forms, and returns whether one accepted it.
///
/// The reader that accepts a label moves to the front. Only that one may accept a line without a
/// label, because such a line continues the row above it.
fn offer(readers: &mut [LabelledReader; 3], line: &Line) -> Result<bool, ReportError> {
    if readers[0].is_in_queue_families() && readers[0].accept_continuation(line) {
        return Ok(true);
    }
    for found in label_match::find_all(&line.text) {
        for at in 0..readers.len() {
            if readers[at].accept(&found, line)? {
                readers.swap(0, at);
                return Ok(true);
            }
        }
    }
    if readers[0].accept_continuation(line) {
        return Ok(true);
    }
    for reader in readers {
        reader.note_skipped(line);
    }
    Ok(false)
}

fn log_not_understood(source: &str, number: usize, text: &str) {
    if text.contains(char::is_alphanumeric) {
        let (source, text) = (escape(source), error::start_of(text, MAX_LOGGED_CHARS));
        tracing::debug!("{source}: line {number} was not understood: {}", escape(text));
    }
}
