//! Builds one run from the rows of a labelled form.
//!
//! What a line means can depend on the lines after it, so two things are held back:
//!
//! - The last row stays pending, because more lines may continue it, or the text may end inside it.
//! - A `Platform Name` stays unplaced, because the same line starts both a description and a
//!   section (see `run`). `Platform Vendor` after it shows the first, and `Number of devices` the
//!   second.

use std::collections::HashSet;
use std::mem;

use super::ReportError;
use super::pending_row::PendingRow;
use super::run::{
    ClinfoRun, DeviceSection, RowAnswers, RowValue, check_platform_count, has_last_row,
    platform_name,
};
use crate::catalog::{property, property::platform};
use crate::formats::clinfo::table::Dialect;
use crate::record::Answer;

#[derive(Default)]
pub(super) struct RunBuilder {
    pub run: ClinfoRun,
    pub pending: Option<PendingRow>,
    /// Consecutive platform names that no other row has followed yet.
    pub unplaced_names: Vec<Answer>,
    /// The names of all platforms and devices so far.
    seen_names: HashSet<String>,
    last_name_indent: usize,
    /// How many rows other than names and headings were read. Foreign lines restart a low count.
    pub detail_rows: usize,
    /// Whether some line is laid out as prose is not: with a tag, a wide gap or a count of devices.
    pub has_report_layout: bool,
    /// Whether the rows are those of AMD's offline devices, which are passed over.
    pub is_in_offline_devices: bool,
    /// Whether a list of extensions went on in a second line, so that other long values may as
    /// well.
    pub is_wrapped: bool,
    /// The first line that was not understood and may be the rest of the value above it.
    pub first_stray_line: Option<usize>,
}

impl RunBuilder {
    /// Adds the pending row to the run.
    pub fn commit(&mut self, dialect: Dialect) -> Result<(), ReportError> {
        let Some(PendingRow { row, value, tag, last_line: line, .. }) = self.pending.take() else {
            return Ok(());
        };
        let (suffix, index) = match tag {
            Some(tag) => (Some(tag.suffix), tag.device),
            None => (None, None),
        };
        let first_device_row = if dialect == Dialect::Amd {
            property::TYPE.property()
        } else {
            property::NAME.property()
        };
        let starts_device = row.is(first_device_row);
        match value.finish(row) {
            RowValue::Answers(answers) if row.is(platform::NAME.property()) => {
                self.add_platform_name(answers, suffix, dialect, line)
            }
            RowValue::Answers(answers) if row.is_of_platform() => {
                for name in mem::take(&mut self.unplaced_names) {
                    self.start_description(name, line)?;
                }
                self.run.add_to_description(answers, false, line)
            }
            value if value.is_empty() && !starts_device => Ok(()),
            mut value => {
                self.enter_section(suffix, line)?;
                if dialect == Dialect::Human {
                    drop_wrong_planar_width(&mut value, &self.run);
                }
                self.run.add_to_device(value, starts_device, index, line)
            }
        }
    }

    fn add_platform_name(
        &mut self,
        mut answers: RowAnswers,
        suffix: Option<String>,
        dialect: Dialect,
        line: usize,
    ) -> Result<(), ReportError> {
        // AMD's program has the name in the middle of a description.
        if dialect == Dialect::Amd
            && self.run.sections.is_empty()
            && self.run.descriptions.last().is_some_and(|it| platform_name(it).is_none())
        {
            return self.run.add_to_description(answers, false, line);
        }
        if let Some((_, name)) = answers.pop() {
            self.unplaced_names.push(name);
        }
        // Each platform's name is printed twice.
        check_platform_count(self.unplaced_names.len().div_ceil(2), line)?;
        // In the raw form, only the name that starts a section has a tag.
        if suffix.is_some() {
            self.enter_section(suffix, line)?;
        }
        Ok(())
    }

    /// Remembers a name, and returns whether it is one that the trailer repeats. Where grep has
    /// removed the trailer's heading and the counts, the only sign is a known name that is indented
    /// two spaces further than the last.
    pub fn note_name_and_detect_trailer(&mut self, name: &str, indent: usize) -> bool {
        let is_known = !self.seen_names.insert(name.to_owned());
        // A paste often loses the two spaces before its first line.
        let is_deeper = indent == self.last_name_indent.max(2) + 2;
        self.last_name_indent = indent;
        let is_filtered = self.run.declared_platforms.is_none()
            && !self.run.last_device().is_some_and(has_last_row);
        is_known && is_deeper && is_filtered
    }

    fn start_description(&mut self, name: Answer, line: usize) -> Result<(), ReportError> {
        self.run.add_to_description(vec![(platform::NAME.property().id(), name)], true, line)
    }

    /// Makes sure that the last section is the one that a line with this suffix belongs to.
    fn enter_section(&mut self, suffix: Option<String>, line: usize) -> Result<(), ReportError> {
        let follows_name = !self.unplaced_names.is_empty();
        self.place_names(true, line)?;
        match self.run.sections.last_mut() {
            Some(section) if follows_name => section.suffix = suffix,
            Some(section) if suffix.is_none() || section.suffix == suffix => {}
            _ => {
                self.run.add_section(DeviceSection { suffix, ..DeviceSection::default() }, line)?
            }
        }
        Ok(())
    }

    /// Reads `Number of devices`. It starts a section, unless a name has just done so.
    pub fn declare_devices(
        &mut self,
        count: usize,
        suffix: Option<String>,
        line: usize,
    ) -> Result<(), ReportError> {
        self.enter_section(suffix.clone(), line)?;
        self.is_in_offline_devices = false;
        self.has_report_layout = true;
        if let Some(section) = self.run.sections.last_mut()
            && section.declared_devices.is_none()
            && section.devices.is_empty()
        {
            section.declared_devices = Some(count);
            return Ok(());
        }
        let section =
            DeviceSection { suffix, declared_devices: Some(count), ..DeviceSection::default() };
        self.run.add_section(section, line)
    }

    /// Starts a description or a section with each unplaced name. There are several where grep has
    /// removed the rows between them. If `devices_follow`, the last name starts a section.
    pub fn place_names(&mut self, devices_follow: bool, line: usize) -> Result<(), ReportError> {
        let names = mem::take(&mut self.unplaced_names);
        let mut descriptions = count_descriptions(&names, &self.run);
        if devices_follow {
            descriptions = descriptions.min(names.len().saturating_sub(1));
        }
        for (at, name) in names.into_iter().enumerate() {
            if at < descriptions {
                self.start_description(name, line)?;
            } else {
                let section =
                    DeviceSection { platform_name: Some(name), ..DeviceSection::default() };
                self.run.add_section(section, line)?;
            }
        }
        Ok(())
    }
}

/// How many of `names`, from the first, may start descriptions. The rest start sections.
fn count_descriptions(names: &[Answer], run: &ClinfoRun) -> usize {
    if !run.sections.is_empty() {
        return 0;
    }
    if let Some(declared) = run.declared_platforms {
        return declared.saturating_sub(run.descriptions.len());
    }
    if !run.descriptions.is_empty() {
        return 0;
    }
    // The sections begin where the names start over: in `A B C A B`, at the second `A`.
    (1..names.len()).rev().find(|at| names[..*at].starts_with(&names[*at..])).unwrap_or(0)
}

/// For the width of a planar YUV image, clinfo's human form prints that of an ordinary 2D image
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3403>).
/// So the width is kept only where the two are known to differ.
fn drop_wrong_planar_width(value: &mut RowValue, run: &ClinfoRun) {
    let RowValue::Answers(answers) = value else { return };
    let ordinary_id = property::IMAGE2D_MAX_WIDTH.property().id();
    let planar_id = property::PLANAR_YUV_MAX_WIDTH_INTEL.property().id();
    let ordinary = run.last_device().and_then(|device| device.answers.get(&ordinary_id));
    answers.retain(|(id, width)| *id != planar_id || ordinary.is_some_and(|it| it != width));
}
