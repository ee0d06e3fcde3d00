//! Some machines that are alike.

use serde::ser::{Serialize, SerializeStruct as _, Serializer};

use super::summary;
use crate::diff::Diff;
use crate::diff::compare::Scope;
use crate::machine::{Device, Discovery, Selector};

/// A machine, and those of its devices that count.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub machine: Discovery,
    pub chosen: Vec<Device>,
    /// Whether a selector chose them.
    pub is_narrowed: bool,
}

impl Member {
    pub(super) fn new(machine: &Discovery, selector: Option<&Selector>) -> Self {
        let chosen = selector.map_or_else(|| machine.devices().collect(), |it| it.filter(machine));
        Self { machine: machine.clone(), chosen, is_narrowed: selector.is_some() }
    }

    pub(super) fn diff_from(&self, other: &Self) -> Diff {
        let diff = Diff::within(Scope::Fleet, &other.machine, &self.machine);
        if self.is_narrowed { diff.strictly_only(&other.chosen, &self.chosen) } else { diff }
    }

    pub(super) fn answer_count(&self) -> usize {
        self.chosen.iter().map(|device| device.record().answers.len()).sum()
    }
}

/// Some machines that are alike, from a [`Grouping`](super::Grouping).
#[derive(Clone, Debug)]
pub struct Group {
    sources: Vec<String>,
    error: Option<String>,
    /// `None` if there is an error.
    example: Option<Member>,
    reference: Option<Member>,
}

impl Group {
    pub(super) fn new(
        sources: Vec<String>,
        error: Option<String>,
        example: Option<Member>,
    ) -> Self {
        Self { sources, error, example, reference: None }
    }

    pub(super) fn compare_with(&mut self, reference: &Self) {
        self.reference.clone_from(&reference.example);
    }

    /// The machines' files or labels, with `node2` before `node10`.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Why the machines could not be read, or what they answered instead. It is not escaped.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The devices of one of the machines.
    pub fn devices(&self) -> &[Device] {
        self.example.as_ref().map_or(&[], |example| &example.chosen)
    }

    /// Compares a machine of the reference group with one of this. It is `None` for that group
    /// itself, and for one with no device.
    pub fn diff(&self) -> Option<Diff> {
        Some(self.example.as_ref()?.diff_from(self.reference.as_ref()?))
    }

    /// The group in a few words, which are not escaped: what the reference group has, such as
    /// `10 x RTX 2080 Ti, 590.44`, or how another differs, such as `9 cards` or `driver 470.63`.
    pub fn summary(&self) -> String {
        match (&self.example, &self.reference) {
            (None, _) => format!("error: {}", self.error().unwrap_or_default()),
            (Some(example), None) => summary::contents(example),
            (Some(example), Some(reference)) => summary::differences(example, reference),
        }
    }
}

/// A map of `sources`, `summary`, `error`, `devices` and `differences`.
impl Serialize for Group {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_struct("Group", 5)?;
        map.serialize_field("sources", self.sources())?;
        map.serialize_field("summary", &self.summary())?;
        map.serialize_field("error", &self.error())?;
        map.serialize_field("devices", self.devices())?;
        map.serialize_field("differences", &self.diff())?;
        map.end()
    }
}
