//! A run of a labelled form while it is being read, when what a line meant may depend on the next.

use std::mem;

use super::ReportError;
use super::entry::Entry;
use super::label::Tag;
use super::run::{Run, Section};
use crate::catalog::{property, property::platform};
use crate::record::Answer;

pub(super) type Result<T = ()> = std::result::Result<T, ReportError>;

#[derive(Default)]
pub(super) struct Draft {
    pub run: Run,
    /// The last entry, which more lines may continue and which may turn out to be cut.
    pub pending: Option<(Entry, Option<Tag>)>,
    /// Platform names that nothing has followed yet: each starts a description or a section.
    pub names: Vec<Answer>,
    /// The indentation of the first name.
    pub indent: Option<usize>,
    /// How many rows other than names it has.
    pub details: usize,
    /// A line has shown by its layout that it is from a report.
    pub vouched: bool,
    pub offline: bool,
}

impl Draft {
    /// A whole report has the heading of that section, and may be indented unevenly.
    pub fn indent_matters(&self) -> bool {
        self.run.last_device().is_none_or(|device| {
            !device.answers.contains_key(&property::EXTENSIONS.property().id())
        }) && self
            .run
            .sections
            .last()
            .is_none_or(|section| section.declared.is_none_or(|n| n <= section.devices.len()))
            && (!self.run.sections.is_empty() || self.details == 0)
    }

    pub fn describe_name(&mut self, name: Answer, line: usize) -> Result {
        self.run.describe(vec![(platform::NAME.property().id(), name)], true, line)
    }

    /// Makes sure that the last section is the one that a line about devices belongs to.
    pub fn enter(&mut self, suffix: Option<String>, line: usize) -> Result {
        let is_named = !self.names.is_empty();
        self.settle_names(true, line)?;
        match self.run.sections.last_mut() {
            Some(section) if is_named => section.suffix = suffix,
            Some(section) if suffix.is_none() || section.suffix == suffix => {}
            _ => self.run.open(Section { suffix, ..Section::default() }, line)?,
        }
        Ok(())
    }

    pub fn declare(&mut self, count: usize, suffix: Option<String>, line: usize) -> Result {
        self.enter(suffix.clone(), line)?;
        (self.offline, self.vouched) = (false, true);
        match self.run.sections.last_mut() {
            Some(it) if it.declared.is_none() && it.devices.is_empty() => it.declared = Some(count),
            _ => self
                .run
                .open(Section { suffix, declared: Some(count), ..Section::default() }, line)?,
        }
        Ok(())
    }

    /// Decides what the names in a row were. Every name is printed twice, so where grep has taken
    /// all that was between them, the sections start where the names start over.
    pub fn settle_names(&mut self, last_has_devices: bool, line: usize) -> Result {
        let (names, run) = (mem::take(&mut self.names), &self.run);
        let described = match run.declared {
            _ if !run.sections.is_empty() => 0,
            Some(declared) => declared.saturating_sub(run.descriptions.len()),
            None if !run.descriptions.is_empty() => 0,
            None => (1..names.len())
                .rev()
                .find(|at| names[..*at].starts_with(&names[*at..]))
                .unwrap_or(0),
        };
        let described = described.min(names.len().saturating_sub(last_has_devices.into()));
        for (at, name) in names.into_iter().enumerate() {
            if at < described {
                self.describe_name(name, line)?;
            } else {
                self.run.open(Section { name: Some(name), ..Section::default() }, line)?;
            }
        }
        Ok(())
    }
}
