//! A list of extensions, searched as the text that it is.

use std::sync::OnceLock;

use crate::catalog::text;
use crate::record::Answer;

/// Most programs ask for a few names, so the list is split only for those that want all.
#[derive(Clone, Debug)]
pub(super) struct Extensions {
    text: String,
    names: OnceLock<Vec<String>>,
}

impl Extensions {
    /// `None` where the answer holds no list.
    pub(super) fn of(answer: &Answer) -> Option<Self> {
        match answer {
            Answer::Bytes(bytes) => Some(Self { text: text(bytes), names: OnceLock::new() }),
            _ => None,
        }
    }

    pub(super) fn names(&self) -> &[String] {
        self.names.get_or_init(|| self.text.split_whitespace().map(str::to_owned).collect())
    }

    /// Whether `name` is one of the names, whole.
    pub(super) fn contains(&self, name: &str) -> bool {
        let is_a_name = !name.is_empty() && !name.contains(char::is_whitespace);
        is_a_name && self.text.match_indices(name).any(|(at, _)| self.is_word(at, at + name.len()))
    }

    /// Whether the text from `start` to `end` has a space, or nothing, on each side.
    fn is_word(&self, start: usize, end: usize) -> bool {
        self.text[..start].chars().next_back().is_none_or(char::is_whitespace)
            && self.text[end..].chars().next().is_none_or(char::is_whitespace)
    }
}
