//! One thing that differs between two platforms or devices.

use std::collections::HashSet;
use std::fmt;

use crate::catalog::{Property, Unit};
use crate::text::escape;
use crate::value::Value;

/// A value that differs. It prints as `Driver version: 550.54 -> 560.28`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    name: &'static str,
    label: &'static str,
    property: Option<&'static Property>,
    before: Side,
    after: Side,
    pub(super) added: Vec<String>,
    pub(super) removed: Vec<String>,
}

/// A value, or why there is none.
pub(super) type Side = Result<Value, String>;

impl Change {
    pub(super) fn of_property(property: &'static Property, before: Side, after: Side) -> Self {
        let (name, label) = (property.name(), property.label());
        Self { property: Some(property), ..Self::new(name, label, before, after) }
    }

    pub(super) fn new(name: &'static str, label: &'static str, before: Side, after: Side) -> Self {
        Self { name, label, property: None, before, after, added: Vec::new(), removed: Vec::new() }
    }

    /// The change as one of two sets of names, or `None` if they are the same set.
    pub(super) fn between_sets(self, before: &[String], after: &[String]) -> Option<Self> {
        let (added, removed) = (beyond(after, before), beyond(before, after));
        (!added.is_empty() || !removed.is_empty()).then_some(Self { added, removed, ..self })
    }

    /// Whether the change is told as names that came and went.
    pub(super) fn is_of_sets(&self) -> bool {
        !self.added.is_empty() || !self.removed.is_empty()
    }

    /// Whether the values are numbers of bytes within 1% of each other.
    pub(super) fn is_of_close_sizes(&self) -> bool {
        let sizes = self.before().and_then(Value::as_u64).zip(self.after().and_then(Value::as_u64));
        self.property.is_some_and(|property| property.unit() == Unit::Bytes)
            && sizes.is_some_and(|(a, b)| a.abs_diff(b) < a / 100)
    }

    /// A registry name, or one of `pci`, `kernel_work_group_multiple` and `image_formats`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in a few plain words.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The catalogue's row, if the value is the answer to one query.
    pub fn property(&self) -> Option<&'static Property> {
        self.property
    }

    /// The first side's value, unless it does not support the query or failed it.
    pub fn before(&self) -> Option<&Value> {
        self.before.as_ref().ok()
    }

    /// The second side's value, unless it does not support the query or failed it.
    pub fn after(&self) -> Option<&Value> {
        self.after.as_ref().ok()
    }

    /// The first side's value in readable units, or why it has none. It is not escaped.
    pub fn before_text(&self) -> String {
        let (before, _) = self.texts();
        before
    }

    /// The second side's value in readable units, or why it has none. It is not escaped.
    pub fn after_text(&self) -> String {
        let (_, after) = self.texts();
        after
    }

    /// Where the value is a set of names, such as extensions or flags: those that came.
    pub fn added(&self) -> &[String] {
        &self.added
    }

    /// Where the value is a set of names: those that went.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    fn texts(&self) -> (String, String) {
        let (before, after) = (text(&self.before, self.property), text(&self.after, self.property));
        if before != after && !self.is_of_close_sizes() {
            return (before, after);
        }
        // Readable units would round the difference away.
        (
            format!("{before} ({})", text(&self.before, None)),
            format!("{after} ({})", text(&self.after, None)),
        )
    }
}

/// One side as text. With a property, a value is in that property's readable units.
fn text(side: &Side, property: Option<&Property>) -> String {
    match (side, property) {
        (Ok(value), Some(property)) => property.format(value),
        (Ok(value), None) => value.to_string(),
        (Err(reason), _) => format!("({reason})"),
    }
}

/// The names that `others` lacks, each once.
fn beyond(names: &[String], others: &[String]) -> Vec<String> {
    let mut seen: HashSet<&String> = others.iter().collect();
    names.iter().filter(|name| seen.insert(name)).cloned().collect()
}

/// Control characters are escaped.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let removed = self.removed.iter().map(|name| format!("-{name}"));
        let added = self.added.iter().map(|name| format!("+{name}"));
        let names: Vec<_> = removed.chain(added).collect();
        let text = if names.is_empty() {
            format!("{} -> {}", self.before_text(), self.after_text())
        } else {
            names.join(", ")
        };
        write!(f, "{}: {}", self.label, escape(&text))
    }
}
