//! Reads the forms that have a label and a value on each line: human, raw, and AMD's.

use std::mem;

use super::label_match::LabelMatch;
use super::lines::Line;
use super::pending_row::PendingRow;
use super::run::{ClinfoRun, FoundRuns, check_devices, check_platforms};
use super::run_builder::{Result, RunBuilder};
use super::{error, truncation};
use crate::catalog::{Kind, property, property::platform};
use crate::formats::clinfo::table::{Dialect, Meaning, Row};
use crate::record::Answers;

/// So many rows other than names are no accident.
const CONVINCING: usize = 3;

pub(super) struct LabelledReader {
    dialect: Dialect,
    runs: FoundRuns,
    draft: RunBuilder,
    /// An earlier run's end was seen. The names after that are those of the NULL platform's section.
    after_end: bool,
    /// The position of the last row that was read, and whether a line has been skipped since.
    previous: Option<(usize, bool)>,
}

impl LabelledReader {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            runs: FoundRuns::default(),
            draft: RunBuilder::default(),
            after_end: false,
            previous: None,
        }
    }

    /// Whether the next line may continue the last though it starts with a label: a queue family has
    /// a line that is called like a row of the device.
    pub fn hides_labels(&self) -> bool {
        let is_family = |row: &Row| row.is(property::QUEUE_FAMILY_PROPERTIES_INTEL.property());
        self.draft.pending.as_ref().is_some_and(|(entry, _)| is_family(entry.row))
    }

    pub fn continues(&mut self, line: &Line) -> bool {
        let Some((entry, _)) = &mut self.draft.pending else { return false };
        let continues = entry.continues(line);
        self.draft.is_wrapped |=
            continues && entry.row.property.is_some_and(|it| it.kind() == Kind::Words);
        continues
    }

    /// Notes a line that no reader understood.
    pub fn skip(&mut self, line: &Line) {
        let follows = |(entry, _): &(PendingRow, _)| {
            entry.line + 1 == line.number
                && entry.row.property.is_some_and(|it| it.kind() != Kind::Words)
        };
        if self.draft.pending.as_ref().is_some_and(follows) {
            self.draft.stray.get_or_insert(line.number);
        }
        self.previous = self.previous.map(|(position, _)| (position, true));
    }

    /// Takes in a line, if it is this reader's.
    pub fn take(&mut self, found: &LabelMatch, line: &Line) -> Result<bool> {
        if found.label.dialect != self.dialect {
            return Ok(false);
        }
        match (found.label.meaning, found.value.parse::<usize>()) {
            (Meaning::Row { row, position }, _) => return self.row(row, position, found, line),
            (Meaning::FatalError, _) => return self.stopped(found, line),
            (Meaning::Trailer, _) => self.end(line.number)?,
            (_, Err(_)) => return Ok(false),
            (Meaning::PlatformCount, Ok(count)) => {
                check_platforms(count, line.number)?;
                self.close(line.number)?;
                let run = ClinfoRun::new(line.number);
                self.draft.run = ClinfoRun { has_start: true, declared: Some(count), ..run };
            }
            (Meaning::DeviceCount, Ok(count)) => {
                check_devices(count, line.number)?;
                self.draft.commit(self.dialect)?;
                self.start(line.number);
                let suffix = found.tag.as_ref().map(|tag| tag.suffix.clone());
                self.draft.declare(count, suffix, line.number)?;
            }
            (Meaning::OfflineDeviceCount, Ok(_)) => {
                self.draft.commit(self.dialect)?;
                self.draft.offline = true;
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<FoundRuns> {
        self.close(self.draft.run.first_line)?;
        Ok(self.runs)
    }

    fn row(
        &mut self,
        row: &'static Row,
        position: usize,
        found: &LabelMatch,
        line: &Line,
    ) -> Result<bool> {
        let of_platform = row.is_of_platform();
        let is_ours = match self.dialect {
            Dialect::Amd if !of_platform => self.is_sdk_row(row, position, found),
            // Other programs print the C names too, but with no tag.
            Dialect::Raw if !of_platform => found.tag.is_some(),
            _ => true,
        };
        if !is_ours {
            return Ok(false);
        }
        let Some(entry) = PendingRow::new(row, found, line) else { return Ok(false) };
        self.draft.commit(self.dialect)?;
        let is_name = is_name(row);
        self.draft.offline &= !of_platform;
        if self.draft.offline {
            return Ok(true);
        }
        let is_echo = is_name
            && self.dialect == Dialect::Human
            && self.draft.is_echo(&found.value, line.indent);
        let is_past_end =
            self.draft.run.is_complete() && !row.is(property::EXTENSIONS_WITH_VERSION.property());
        if is_echo || is_past_end {
            self.end(line.number)?;
        } else if of_platform && !is_name && !self.draft.run.sections.is_empty() {
            let name = self.draft.names.pop();
            self.close(line.number)?;
            self.draft.names.extend(name);
        }
        self.start(line.number);
        let draft = &mut self.draft;
        draft.details += usize::from(!is_name && row.property.is_some());
        draft.vouched |=
            found.tag.is_some() || (found.wide && (is_name || self.dialect == Dialect::Raw));
        draft.pending = Some((entry, found.tag.clone()));
        self.previous = Some((position, false));
        Ok(true)
    }

    /// AMD's labels include `Name:` and `Version:`, which rocminfo and others print too. Such a
    /// line counts only right after a line of the report, or after the row before its own.
    fn is_sdk_row(&self, row: &Row, position: usize, found: &LabelMatch) -> bool {
        let is_next = |(before, skipped): (usize, bool)| !skipped || before + 1 == position;
        let pending = self.draft.pending.as_ref().map(|(entry, _)| entry.row);
        let is_done = self.draft.run.declared.is_some()
            && pending.is_some_and(|row| row.is(property::EXTENSIONS.property()));
        match row.property.map(|it| it.kind()) {
            Some(Kind::Text | Kind::Words) => !is_done && self.previous.is_some_and(is_next),
            _ => !row.is(property::TYPE.property()) || found.value.starts_with("CL_"),
        }
    }

    /// `ERROR: clGetDeviceIDs(-1)`
    fn stopped(&mut self, found: &LabelMatch, line: &Line) -> Result<bool> {
        let call = found.value.strip_suffix(')').and_then(|it| it.split_once('('));
        let Some((call, code)) =
            call.filter(|(call, code)| call.starts_with("cl") && code.parse::<i32>().is_ok())
        else {
            return Ok(false);
        };
        self.draft.commit(self.dialect)?;
        let (run, number) = (&mut self.draft.run, line.number);
        match (call, code) {
            ("clGetPlatformIDs", "-1001") if run.first_line == 0 => {
                self.runs.push_excerpt(ClinfoRun {
                    has_start: true,
                    declared: Some(0),
                    ..ClinfoRun::new(number)
                });
                return Ok(true);
            }
            _ if run.first_line == 0 || run.is_complete() => return Ok(false),
            ("clGetDeviceIDs", "-1") => self.draft.declare(0, None, number)?,
            _ => {}
        }
        let gap = format!(
            "the program stopped at line {number} with {}",
            error::start_of(&found.value, 60)
        );
        self.draft.run.gaps.push(gap);
        Ok(true)
    }

    fn start(&mut self, line: usize) {
        if self.draft.run.first_line == 0 {
            self.draft.run.first_line = line;
        }
    }

    fn end(&mut self, line: usize) -> Result {
        self.draft.commit(self.dialect)?;
        self.draft.run.has_end = true;
        self.close(line)?;
        self.after_end = true;
        Ok(())
    }

    fn close(&mut self, line: usize) -> Result {
        let names_only = self.draft.details == 0 && self.draft.run.declared.is_none();
        if let Some((entry, _)) = &self.draft.pending
            && !truncation::believes(&mut self.draft.run, entry, self.dialect, names_only)
        {
            self.draft.pending = None;
        }
        self.draft.commit(self.dialect)?;
        self.draft.settle_names(false, line)?;
        let RunBuilder { mut run, details, vouched, is_wrapped, stray, .. } =
            mem::take(&mut self.draft);
        run.gaps.extend(stray.filter(|_| is_wrapped).map(|line| {
            format!("its lines were wrapped, so long values may lack their end, as at line {line}")
        }));
        let has_any = !run.descriptions.is_empty() || !run.sections.is_empty();
        let is_convincing = details >= CONVINCING && has_any;
        // Many programs count platforms and name them in AMD's words. Few print the profile.
        let has_profile = |it: &Answers| it.contains_key(&platform::PROFILE.property().id());
        let is_clinfo = self.dialect != Dialect::Amd || run.descriptions.iter().any(has_profile);
        if run.declared.is_some_and(|n| n == 0 || (has_any && is_clinfo))
            || (is_convincing && run.names_a_platform() && (is_clinfo || !run.has_start))
        {
            self.runs.push(run);
        } else if run.declared.is_some() || is_convincing || (has_any && vouched && !self.after_end)
        {
            self.runs.push_excerpt(run);
        }
        Ok(())
    }
}

fn is_name(row: &Row) -> bool {
    row.is(platform::NAME.property()) || row.is(property::NAME.property())
}
