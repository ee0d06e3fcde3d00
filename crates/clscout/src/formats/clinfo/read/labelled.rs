//! Reads the forms that have a label and a value on each line: human, raw, and AMD's.
//!
//! There is one reader for each of the three. It decides which lines are its own, where one run of
//! clinfo ends and the next begins, and whether what it collected is a report at all. Within a run,
//! [`RunBuilder`] decides which platform or device a row belongs to.
//!
//! A run normally starts at `Number of platforms` and ends at `NULL platform behavior`. A paste may
//! lack either line, so a run also starts at any row, and ends at a row that cannot be part of it.

use std::mem;

use super::label_match::LabelMatch;
use super::lines::Line;
use super::pending_row::{PartialValue, PendingRow};
use super::run::{ClinfoRun, FoundRuns, check_device_count, check_platform_count};
use super::run_builder::RunBuilder;
use super::{ReportError, error, truncation};
use crate::catalog::{Kind, property, property::platform};
use crate::formats::clinfo::table::{Dialect, Meaning, Row};
use crate::record::Answers;

/// With this many consecutive rows other than names, a text is taken for a report. Other programs,
/// `clscout show` among them, share a label with clinfo here and there.
const MIN_DETAIL_ROWS: usize = 3;

pub(super) struct LabelledReader {
    dialect: Dialect,
    runs: FoundRuns,
    builder: RunBuilder,
    /// Whether the end of a run was seen. Names on their own after that are from its trailer.
    has_seen_end: bool,
    /// The position in the table of the last row that was read.
    last_position: Option<usize>,
    /// Whether a line was not understood since that row.
    has_skipped: bool,
}

impl LabelledReader {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            runs: FoundRuns::default(),
            builder: RunBuilder::default(),
            has_seen_end: false,
            last_position: None,
            has_skipped: false,
        }
    }

    /// Whether the last row lists queue families. Each family has a line `Queue properties`, which
    /// continues that row although it is also the label of another.
    pub fn is_in_queue_families(&self) -> bool {
        let families = property::QUEUE_FAMILY_PROPERTIES_INTEL.property();
        self.builder.pending.as_ref().is_some_and(|pending| pending.row.is(families))
    }

    /// Adds `line` to the last row if it continues that, and returns whether it did.
    pub fn accept_continuation(&mut self, line: &Line) -> bool {
        let Some(pending) = &mut self.builder.pending else { return false };
        if !pending.accept_continuation(line) {
            return false;
        }
        if pending.row.kind() == Some(Kind::Words) {
            self.builder.is_wrapped = true;
        }
        true
    }

    /// Notes a line that no labelled reader accepted.
    pub fn note_skipped(&mut self, line: &Line) {
        if let Some(pending) = &self.builder.pending
            && pending.last_line + 1 == line.number
            && pending.row.kind().is_some_and(|kind| kind != Kind::Words)
        {
            self.builder.first_stray_line.get_or_insert(line.number);
        }
        // The `--` that grep puts between its matches is no foreign line.
        self.has_skipped |= line.text != "--";
    }

    /// Reads a line with a label if it belongs to this reader's form, and returns whether it does.
    pub fn accept(&mut self, found: &LabelMatch, line: &Line) -> Result<bool, ReportError> {
        if found.label.dialect != self.dialect {
            return Ok(false);
        }
        match (found.label.meaning, found.value.parse::<usize>()) {
            (Meaning::Row { row, position }, _) => {
                return self.accept_row(row, position, found, line);
            }
            (Meaning::FatalError, _) => return self.accept_fatal_error(&found.value, line.number),
            (Meaning::Trailer, _) => self.end_run(line.number)?,
            (_, Err(_)) => return Ok(false),
            (Meaning::PlatformCount, Ok(count)) => {
                check_platform_count(count, line.number)?;
                self.store_run(line.number)?;
                self.builder.run = ClinfoRun::with_platform_count(count, line.number);
            }
            (Meaning::DeviceCount, Ok(count)) => {
                check_device_count(count, line.number)?;
                self.builder.commit(self.dialect)?;
                self.builder.run.note_line(line.number);
                let suffix = found.tag.as_ref().map(|tag| tag.suffix.clone());
                self.builder.declare_devices(count, suffix, line.number)?;
            }
            (Meaning::OfflineDeviceCount, Ok(_)) => {
                self.builder.commit(self.dialect)?;
                self.builder.is_in_offline_devices = true;
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<FoundRuns, ReportError> {
        self.store_run(self.builder.run.first_line)?;
        Ok(self.runs)
    }

    fn accept_row(
        &mut self,
        row: &'static Row,
        position: usize,
        found: &LabelMatch,
        line: &Line,
    ) -> Result<bool, ReportError> {
        let is_of_platform = row.is_of_platform();
        let is_ours = match self.dialect {
            Dialect::Amd if !is_of_platform => self.is_amd_device_row(row, position, found),
            // Other programs print the C names too, but with no tag.
            Dialect::Raw if !is_of_platform => found.tag.is_some(),
            _ => true,
        };
        if !is_ours {
            return Ok(false);
        }
        let Some(value) = PartialValue::parse(row, found, line) else { return Ok(false) };
        self.builder.commit(self.dialect)?;
        if is_of_platform {
            self.builder.is_in_offline_devices = false;
        }
        if self.builder.is_in_offline_devices {
            return Ok(true);
        }
        self.split_runs_before(row, &found.value, line)?;

        let builder = &mut self.builder;
        builder.run.note_line(line.number);
        let is_name = is_name(row);
        if !is_name && row.property.is_some() {
            let starts_over = self.has_skipped && builder.detail_rows < MIN_DETAIL_ROWS;
            // `clscout show` has whole blocks of clinfo's labels that end in `(AMD)` or `(Intel)`.
            let counts = found.has_original_spacing || !found.label.text.ends_with(')');
            builder.detail_rows =
                usize::from(counts) + if starts_over { 0 } else { builder.detail_rows };
        }
        builder.has_report_layout |= found.tag.is_some()
            || (found.has_wide_gap && (is_name || self.dialect == Dialect::Raw))
            || (found.has_original_spacing && self.dialect == Dialect::Amd);
        builder.pending = Some(PendingRow::new(row, value, found.tag.clone(), line));
        self.last_position = Some(position);
        self.has_skipped = false;
        Ok(true)
    }

    /// Stores the current run if `row` cannot be part of it.
    fn split_runs_before(
        &mut self,
        row: &Row,
        value: &str,
        line: &Line,
    ) -> Result<(), ReportError> {
        let is_name = is_name(row);
        let is_in_trailer = is_name
            && self.dialect == Dialect::Human
            && self.builder.note_name_and_detect_trailer(value, line.indent);
        // A device counts as complete with its extensions, but their versions may still follow.
        let is_past_end =
            self.builder.run.is_complete() && !row.is(property::EXTENSIONS_WITH_VERSION.property());
        if is_in_trailer || is_past_end {
            self.end_run(line.number)?;
        } else if row.is_of_platform() && !is_name && !self.builder.run.sections.is_empty() {
            // Descriptions precede all devices, so this one is from a new run, as is its name.
            let name = self.builder.unplaced_names.pop();
            self.store_run(line.number)?;
            self.builder.unplaced_names.extend(name);
        }
        Ok(())
    }

    /// AMD's labels include `Name:` and `Version:`, which rocminfo and others print too. A row that
    /// accepts any text counts only with AMD's own spacing, right after a line of the report, or
    /// after the row that precedes it in the table.
    fn is_amd_device_row(&self, row: &Row, position: usize, found: &LabelMatch) -> bool {
        if !matches!(row.kind(), Some(Kind::Text | Kind::Words)) {
            return !row.is(property::TYPE.property()) || found.value.starts_with("CL_");
        }
        if found.has_original_spacing || row.is(property::BOARD_NAME_AMD.property()) {
            return true;
        }
        let Some(last_position) = self.last_position else { return false };
        let extensions = property::EXTENSIONS.property();
        let is_after_device = self.builder.run.declared_platforms.is_some()
            && self.builder.pending.as_ref().is_some_and(|pending| pending.row.is(extensions));
        !is_after_device && (!self.has_skipped || last_position + 1 == position)
    }

    /// Reads what follows the label in `ERROR: clGetDeviceIDs(-1)`. AMD's program prints that line
    /// and exits when a call fails
    /// (<https://github.com/ROCm/clr/blob/92074655/opencl/tools/clinfo/clinfo.cpp>).
    fn accept_fatal_error(&mut self, value: &str, line: usize) -> Result<bool, ReportError> {
        let Some((call, code)) = split_failed_call(value) else { return Ok(false) };
        self.builder.commit(self.dialect)?;
        let run = &self.builder.run;
        match (call, code) {
            // With `CL_PLATFORM_NOT_FOUND_KHR`, this line is the whole report.
            ("clGetPlatformIDs", "-1001") if !run.has_lines() => {
                self.runs.push_excerpt(ClinfoRun::with_platform_count(0, line));
                return Ok(true);
            }
            _ if !run.has_lines() || run.is_complete() => return Ok(false),
            // `CL_DEVICE_NOT_FOUND` stands for a count of 0.
            ("clGetDeviceIDs", "-1") => self.builder.declare_devices(0, None, line)?,
            _ => {}
        }
        let gap = format!("the program stopped at line {line} with {}", error::start_of(value, 60));
        self.builder.run.gaps.push(gap);
        Ok(true)
    }

    /// Stores a run whose end was seen, so that its last row is known to be complete.
    fn end_run(&mut self, line: usize) -> Result<(), ReportError> {
        self.builder.commit(self.dialect)?;
        self.builder.run.has_end = true;
        self.store_run(line)?;
        self.has_seen_end = true;
        Ok(())
    }

    /// Finishes the current run and starts an empty one. Depending on how much the run looks like a
    /// report, it is kept, kept as an excerpt, or dropped.
    fn store_run(&mut self, line: usize) -> Result<(), ReportError> {
        let mut builder = mem::take(&mut self.builder);
        let names_only = builder.detail_rows == 0 && builder.run.declared_platforms.is_none();
        if let Some(pending) = &builder.pending
            && !truncation::check_last_row(&mut builder.run, pending, self.dialect, names_only)
        {
            builder.pending = None;
        }
        builder.commit(self.dialect)?;
        builder.place_names(false, line)?;
        let mut run = builder.run;
        if builder.is_wrapped
            && let Some(line) = builder.first_stray_line
        {
            run.gaps.push(format!(
                "its lines were wrapped, so long values may lack their end, as at line {line}"
            ));
        }

        let has_content = run.has_content();
        let has_details = has_content && builder.detail_rows >= MIN_DETAIL_ROWS;
        // Many programs count platforms and name them in AMD's words. Few print the profile.
        let is_clinfo = self.dialect != Dialect::Amd || run.descriptions.iter().any(has_profile);
        let is_counted_run =
            run.declared_platforms.is_some_and(|count| count == 0 || (has_content && is_clinfo));
        let is_detailed_run =
            has_details && run.names_a_platform() && (is_clinfo || !run.has_start);
        let is_excerpt = run.declared_platforms.is_some()
            || has_details
            || (has_content && builder.has_report_layout && !self.has_seen_end);
        if is_counted_run || is_detailed_run {
            self.runs.push(run);
        } else if is_excerpt {
            self.runs.push_excerpt(run);
        }
        Ok(())
    }
}

fn is_name(row: &Row) -> bool {
    let of_device = [property::NAME.property(), property::BOARD_NAME_AMD.property()];
    row.is(platform::NAME.property()) || of_device.iter().any(|name| row.is(name))
}

fn has_profile(description: &Answers) -> bool {
    description.contains_key(&platform::PROFILE.property().id())
}

/// Splits `clGetDeviceIDs(-1)` into the function and the error code.
fn split_failed_call(text: &str) -> Option<(&str, &str)> {
    let (call, code) = text.strip_suffix(')')?.split_once('(')?;
    (call.starts_with("cl") && code.parse::<i32>().is_ok()).then_some((call, code))
}
