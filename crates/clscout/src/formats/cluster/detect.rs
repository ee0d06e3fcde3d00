//! Tells the output of many nodes from that of one machine.
//!
//! A word and a colon prove nothing, since AMD's clinfo, logs and prose all have them. So only the
//! lines that belong to a snapshot or a report are counted: with a label before them, or without.

use super::line::{Line, LineReader, is_doubtful, is_task};
use crate::formats::clinfo;

/// How many lines of machines decide.
const ENOUGH: usize = 16;

/// What the first lines of a text show.
#[derive(Default)]
pub(crate) struct Evidence {
    /// Each label, and the text after it.
    labelled: Vec<(String, String)>,
    failures: usize,
    unlabelled: usize,
}

impl Evidence {
    pub(crate) fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        let mut reader = LineReader::default();
        for line in lines {
            match reader.read(line.as_bytes()) {
                Line::Output { nodes, text } if is_of_machine(&String::from_utf8_lossy(text)) => {
                    // It may be a log's margin, or a node of that name.
                    if !is_doubtful(nodes) {
                        let text = String::from_utf8_lossy(text).into_owned();
                        evidence.labelled.push((nodes.to_owned(), text));
                    }
                }
                Line::Failure { .. } => evidence.failures += 1,
                _ => evidence.unlabelled += usize::from(is_of_machine(line)),
            }
            if evidence.is_enough() {
                break;
            }
        }
        evidence
    }

    /// Whether more of the text would change nothing.
    pub(crate) fn is_enough(&self) -> bool {
        self.labelled.len() + self.failures + self.unlabelled >= ENOUGH
    }

    pub(crate) fn shows_labels(&self) -> bool {
        self.labelled.len() + self.failures > self.unlabelled && !self.shows_line_numbers()
    }

    /// Tasks all start with the same line, and then their numbers repeat. Line numbers only rise.
    fn shows_line_numbers(&self) -> bool {
        let [(_, first), (_, second), ..] = self.labelled.as_slice() else { return false };
        let numbers: Option<Vec<u32>> = (self.labelled.iter())
            .map(|(label, _)| label.parse().ok().filter(|_| is_task(label)))
            .collect();
        numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
            && second.starts_with(' ')
            && first.split_whitespace().next() != second.split_whitespace().next()
    }
}

/// Whether some line of `text` could be part of a snapshot or of a clinfo report.
pub(crate) fn has_machine(text: &str) -> bool {
    text.lines().any(is_of_machine)
}

fn is_of_machine(line: &str) -> bool {
    let line = line.trim();
    let key = line.trim_start_matches(['{', ' ']).strip_prefix('"');
    let after_key = key.and_then(|key| key.split_once('"')).map(|(_, after)| after.trim_start());
    after_key.is_some_and(|after| after.starts_with(':')) || clinfo::is_row(line)
}
