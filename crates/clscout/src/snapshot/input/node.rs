//! Makes a machine of what one node of a cluster printed, or says why it gave none.

use super::text::too_large;
use super::{MAX_FILE_BYTES, ReadError, machine};
use crate::formats::cluster::{NodeOutput, has_machine};
use crate::formats::snapshot;
use crate::machine::Discovery;
use crate::problem::ProblemKind;
use crate::text::decode;

/// The name that a node's machine goes by, in a text that is called `file`.
///
/// A report with the same label on every line is one machine with a margin, as in a log.
pub(super) fn name<'a>(output: &'a NodeOutput, file: &'a str) -> &'a str {
    let text = output.text.as_deref().filter(|_| output.is_alone).map(decode);
    let is_report = text.is_some_and(|it| has_machine(&it) && !it.contains(snapshot::NAME));
    if is_report { file } else { &output.node }
}

pub(super) fn read(output: &NodeOutput, name: &str) -> Result<Discovery, ReadError> {
    let bytes = output.text.as_deref().ok_or_else(|| too_large(name, MAX_FILE_BYTES))?;
    let text = decode(bytes);
    let error = match machine(&text, name).or_else(|it| without_messages(&text, name).ok_or(it)) {
        // Its first devices would pass for all that the node has.
        Ok(machine) if output.failure.is_some() && is_incomplete(&machine) => {
            ReadError::new(name, None, "its report is cut short")
        }
        Ok(machine) => return Ok(machine),
        Err(error) if has_machine(&text) => error,
        // ssh and the shell print their warnings first.
        Err(_) => match text.lines().map(str::trim).rfind(|line| !line.is_empty()) {
            Some(line) => ReadError::new(name, None, &format!("it answered `{line}`")),
            None => ReadError::new(name, None, "it gave no answer"),
        },
    };
    Err(match &output.failure {
        Some(failure) => error.with_remark(failure),
        None => error,
    })
}

fn is_incomplete(machine: &Discovery) -> bool {
    machine.problems().iter().any(|problem| *problem.kind() == ProblemKind::IncompleteReport)
}

/// The snapshot in `text`, where lines from standard error have come between its own. The tools read
/// a node's two streams apart, and give both the same label.
fn without_messages(text: &str, name: &str) -> Option<Discovery> {
    let json: Vec<&str> = text.lines().filter(|line| is_json(line)).collect();
    let json = Some(json.join("\n")).filter(|json| json.contains(snapshot::NAME))?;
    machine(&json, name).ok()
}

/// Whether a line is one of a snapshot's. Of those, only the outer braces are not indented.
fn is_json(line: &str) -> bool {
    matches!(line.trim_end(), "{" | "}")
        || (line.starts_with("  ") && line.trim_start().starts_with(['"', '{', '}', '[', ']']))
}
