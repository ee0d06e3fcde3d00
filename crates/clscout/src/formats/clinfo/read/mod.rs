//! Reads a report as people paste it.
//!
//! Every line is cleaned and offered to one reader for each form. Each collects runs of clinfo
//! on its own, so that noise that looks like one form cannot break a run of another. The last run
//! then becomes a record, with a problem that lists what it lacks.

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
use lines::Line;
use run::FoundRuns;

/// How much of a line that was not understood is logged, in characters.
const LOGGED: usize = 200;

/// Reads a report in any form. `source` is the file's name as the user gave it.
pub(crate) fn read(text: &str, source: &str) -> Result<Record, ReportError> {
    let mut labelled =
        [Dialect::Human, Dialect::Raw, Dialect::Amd].map(labelled::LabelledReader::new);
    let (mut list, mut json) = (list::ListReader::default(), json::JsonReader::default());
    let mut first = None;
    for line in lines::of(&wrapping::undo(text)) {
        first.get_or_insert_with(|| ReportError::not_a_report(&line));
        let in_json = json.take(&line);
        if !offer(&mut labelled, &line)? && !list.take(&line)? && !in_json {
            not_understood(source, line.number, &line.text);
        }
    }
    let mut runs = FoundRuns::default();
    for reader in labelled {
        runs.merge(reader.finish()?);
    }
    runs.merge(list.finish());
    runs.merge(json.finish(source)?);
    match runs.last() {
        Some((run, count)) => assemble::record(run, count, source),
        None => Err(first.unwrap_or(ReportError::Empty)),
    }
}

/// Offers a line to the readers. The one that takes a label moves to the front, and only that one
/// may take a line that has none.
fn offer(readers: &mut [labelled::LabelledReader; 3], line: &Line) -> Result<bool, ReportError> {
    if readers[0].hides_labels() && readers[0].continues(line) {
        return Ok(true);
    }
    for found in label_match::within(&line.text) {
        for at in 0..readers.len() {
            if readers[at].take(&found, line)? {
                readers.swap(0, at);
                return Ok(true);
            }
        }
    }
    let continues = readers[0].continues(line);
    if !continues {
        readers.iter_mut().for_each(|reader| reader.skip(line));
    }
    Ok(continues)
}

fn not_understood(source: &str, number: usize, text: &str) {
    if text.contains(char::is_alphanumeric) {
        let (source, text) = (escape(source), error::start_of(text, LOGGED));
        tracing::debug!("{source}: line {number} was not understood: {}", escape(text));
    }
}
