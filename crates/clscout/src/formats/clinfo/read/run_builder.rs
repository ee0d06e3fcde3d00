//! A run of a labelled form while it is being read, when what a line meant may depend on the next.

use std::collections::HashSet;
use std::mem;

use super::ReportError;
use super::label_match::RawTag;
use super::pending_row::PendingRow;
use super::run::{ClinfoRun, DeviceSection, RowValue, check_platforms, is_finished, name_of};
use crate::catalog::{property, property::platform};
use crate::formats::clinfo::table::Dialect;
use crate::record::Answer;

pub(super) type Result<T = ()> = std::result::Result<T, ReportError>;

#[derive(Default)]
pub(super) struct RunBuilder {
    pub run: ClinfoRun,
    /// The last entry, which more lines may continue and which may turn out to be cut.
    pub pending: Option<(PendingRow, Option<RawTag>)>,
    /// Platform names that nothing has followed yet: each starts a description or a section.
    pub names: Vec<Answer>,
    /// Every name so far, and the indentation of the last.
    seen: (HashSet<String>, usize),
    /// How many rows other than names it has.
    pub details: usize,
    /// A line has shown by its layout that it is from a report.
    pub vouched: bool,
    pub offline: bool,
    /// A list of extensions goes on in a second line, so other long values may as well.
    pub is_wrapped: bool,
    /// The first line that may be the rest of the value above it.
    pub stray: Option<usize>,
}

impl RunBuilder {
    /// Adds the pending entry to the run.
    pub fn commit(&mut self, dialect: Dialect) -> Result {
        let Some((entry, tag)) = self.pending.take() else { return Ok(()) };
        let (row, line, is_sdk) = (entry.row, entry.line, dialect == Dialect::Amd);
        let opens =
            row.is(if is_sdk { property::TYPE.property() } else { property::NAME.property() });
        match entry.said() {
            RowValue::Answers(mut facts) if row.is(platform::NAME.property()) => {
                // AMD's program has the name in the middle of a description.
                let lacks_name =
                    self.run.descriptions.last().is_some_and(|it| name_of(it).is_none());
                if is_sdk && lacks_name && self.run.sections.is_empty() {
                    return self.run.describe(facts, false, line);
                }
                self.names.extend(facts.pop().map(|(_, name)| name));
                check_platforms(self.names.len().div_ceil(2), line)?;
                tag.map_or(Ok(()), |tag| self.enter(Some(tag.suffix), line))
            }
            RowValue::Answers(facts) if row.is_of_platform() => {
                for name in mem::take(&mut self.names) {
                    self.describe_name(name, line)?;
                }
                self.run.describe(facts, false, line)
            }
            RowValue::Answers(facts) if facts.is_empty() && !opens => Ok(()),
            mut said => {
                let index = tag.as_ref().and_then(|tag| tag.device);
                self.enter(tag.map(|tag| tag.suffix), line)?;
                if dialect == Dialect::Human {
                    drop_mistaken_width(&mut said, &self.run);
                }
                self.run.add(said, opens, index, line)
            }
        }
    }

    /// Notes a name, and tells whether it is from the NULL platform's section. Where grep has taken
    /// that heading and the counts, the only sign is a known name that is indented further.
    pub fn is_echo(&mut self, name: &str, indent: usize) -> bool {
        let is_known = !self.seen.0.insert(name.to_owned());
        // A paste often loses the indentation of its first line.
        let is_deeper = indent == mem::replace(&mut self.seen.1, indent).max(2) + 2;
        let is_filtered =
            self.run.declared.is_none() && !self.run.last_device().is_some_and(is_finished);
        is_known && is_deeper && is_filtered
    }

    fn describe_name(&mut self, name: Answer, line: usize) -> Result {
        self.run.describe(vec![(platform::NAME.property().id(), name)], true, line)
    }

    /// Makes sure that the last section is the one that a line about devices belongs to.
    fn enter(&mut self, suffix: Option<String>, line: usize) -> Result {
        let is_named = !self.names.is_empty();
        self.settle_names(true, line)?;
        match self.run.sections.last_mut() {
            Some(section) if is_named => section.suffix = suffix,
            Some(section) if suffix.is_none() || section.suffix == suffix => {}
            _ => self.run.open(DeviceSection { suffix, ..DeviceSection::default() }, line)?,
        }
        Ok(())
    }

    pub fn declare(&mut self, count: usize, suffix: Option<String>, line: usize) -> Result {
        self.enter(suffix.clone(), line)?;
        (self.offline, self.vouched) = (false, true);
        match self.run.sections.last_mut() {
            Some(it) if it.declared.is_none() && it.devices.is_empty() => it.declared = Some(count),
            _ => self.run.open(
                DeviceSection { suffix, declared: Some(count), ..DeviceSection::default() },
                line,
            )?,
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
                self.run
                    .open(DeviceSection { name: Some(name), ..DeviceSection::default() }, line)?;
            }
        }
        Ok(())
    }
}

/// For the width of a planar YUV image, clinfo's human form prints that of an ordinary one.
fn drop_mistaken_width(said: &mut RowValue, run: &ClinfoRun) {
    let RowValue::Answers(facts) = said else { return };
    let ordinary = run
        .last_device()
        .and_then(|it| it.answers.get(&property::IMAGE2D_MAX_WIDTH.property().id()));
    let planar = property::PLANAR_YUV_MAX_WIDTH_INTEL.property().id();
    facts.retain(|(id, width)| *id != planar || ordinary.is_some_and(|it| it != width));
}
