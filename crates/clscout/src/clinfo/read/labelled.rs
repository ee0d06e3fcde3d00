//! Reads the forms that have a label and a value on each line: human, raw, and AMD's.

use std::mem;

use super::draft::{Draft, Result};
use super::entry::Entry;
use super::label::Found;
use super::lines::Line;
use super::run::{Run, Runs, Said, check_devices, check_platforms, name_of};
use super::{cut, error};
use crate::catalog::{Kind, Object, property, property::platform};
use crate::clinfo::table::{Dialect, Meaning, Row};

/// So many rows other than names are no accident.
const CONVINCING: usize = 3;

pub(super) struct Reader {
    dialect: Dialect,
    runs: Runs,
    draft: Draft,
    /// An earlier run's end was seen. The names after that are those of the NULL platform's section.
    after_end: bool,
    /// The position of the last row that was read, and whether a line has been skipped since.
    previous: Option<(usize, bool)>,
}

impl Reader {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            runs: Runs::default(),
            draft: Draft::default(),
            after_end: false,
            previous: None,
        }
    }

    pub fn continues(&mut self, line: &Line) -> bool {
        self.draft.pending.as_mut().is_some_and(|(entry, _)| entry.continues(line))
    }

    /// Notes a line that no reader understood.
    pub fn skip(&mut self) {
        self.previous = self.previous.map(|(position, _)| (position, true));
    }

    /// Takes in a line, if it is this reader's.
    pub fn take(&mut self, found: &Found, line: &Line) -> Result<bool> {
        if found.label.dialect != self.dialect {
            return Ok(false);
        }
        match (
            found.label.meaning,
            found.value.parse::<u64>().map(|n| n.try_into().unwrap_or(usize::MAX)),
        ) {
            (Meaning::Row(row, position), _) => return self.row(row, position, found, line),
            (Meaning::Stopped, _) => return self.stopped(found, line),
            (Meaning::End, _) => self.end(line.number)?,
            (_, Err(_)) => return Ok(false),
            (Meaning::Platforms, Ok(count)) => {
                check_platforms(count, line.number)?;
                self.close(line.number)?;
                let run = Run::new(line.number);
                self.draft.run = Run { has_start: true, declared: Some(count), ..run };
            }
            (Meaning::Devices, Ok(count)) => {
                check_devices(count, line.number)?;
                self.commit()?;
                self.start(line.number);
                let suffix = found.tag.as_ref().map(|tag| tag.suffix.clone());
                self.draft.declare(count, suffix, line.number)?;
            }
            (Meaning::OfflineDevices, Ok(_)) => {
                self.commit()?;
                self.draft.offline = true;
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<Runs> {
        self.close(self.draft.run.first_line)?;
        Ok(self.runs)
    }

    fn row(
        &mut self,
        row: &'static Row,
        position: usize,
        found: &Found,
        line: &Line,
    ) -> Result<bool> {
        let of_platform = row.property.is_some_and(|it| it.object() == Object::Platform);
        if self.dialect == Dialect::Sdk && !of_platform && !self.is_sdk_row(row, position, found) {
            return Ok(false);
        }
        let Some(entry) = Entry::new(row, found, line) else { return Ok(false) };
        self.commit()?;
        let is_name = is_name(row);
        self.draft.offline &= !of_platform;
        if self.draft.offline {
            return Ok(true);
        }
        // Where grep has taken the heading, only their indentation sets those names apart.
        let is_echo = is_name && self.draft.indent.is_some_and(|first| line.indent == first + 2);
        let opens = of_platform || self.opens_device(row);
        if (is_echo && self.dialect == Dialect::Human && self.draft.indent_matters())
            || (opens && self.draft.run.is_complete())
        {
            self.end(line.number)?;
        } else if of_platform && !is_name && !self.draft.run.sections.is_empty() {
            let name = self.draft.names.pop();
            self.close(line.number)?;
            self.draft.names.extend(name);
        }
        self.start(line.number);
        let draft = &mut self.draft;
        draft.indent = draft.indent.or(is_name.then_some(line.indent));
        draft.details += usize::from(!is_name && row.property.is_some());
        draft.vouched |=
            found.tag.is_some() || (found.wide && (is_name || self.dialect == Dialect::Raw));
        draft.pending = Some((entry, found.tag.clone()));
        self.previous = Some((position, false));
        Ok(true)
    }

    /// AMD's labels include `Name:` and `Version:`, which rocminfo and others print too. Such a
    /// line counts only right after a line of the report, or after the row before its own.
    fn is_sdk_row(&self, row: &Row, position: usize, found: &Found) -> bool {
        let is_next = |(before, skipped): (usize, bool)| !skipped || before + 1 == position;
        let is_done = self
            .draft
            .pending
            .as_ref()
            .is_some_and(|(it, _)| it.row.is(property::EXTENSIONS.property()))
            && self.draft.run.declared.is_some();
        match row.property.map(|it| it.kind()) {
            Some(Kind::Text | Kind::Words) => !is_done && self.previous.is_some_and(is_next),
            _ => !row.is(property::TYPE.property()) || found.value.starts_with("CL_"),
        }
    }

    fn opens_device(&self, row: &Row) -> bool {
        let first = if self.dialect == Dialect::Sdk {
            property::TYPE.property()
        } else {
            property::NAME.property()
        };
        row.is(first)
    }

    /// `ERROR: clGetDeviceIDs(-1)`
    fn stopped(&mut self, found: &Found, line: &Line) -> Result<bool> {
        let call = found.value.strip_suffix(')').and_then(|it| it.split_once('('));
        let Some((call, code)) =
            call.filter(|(call, code)| call.starts_with("cl") && code.parse::<i32>().is_ok())
        else {
            return Ok(false);
        };
        let is_open = self.draft.run.first_line != 0 && !self.draft.run.is_complete();
        self.commit()?;
        match (call, code) {
            ("clGetPlatformIDs", "-1001") if !is_open && self.draft.run.first_line == 0 => {
                self.runs.push_excerpt(Run {
                    has_start: true,
                    declared: Some(0),
                    ..Run::new(line.number)
                });
                return Ok(true);
            }
            _ if !is_open || self.draft.run.is_complete() => return Ok(false),
            ("clGetDeviceIDs", "-1") => self.draft.declare(0, None, line.number)?,
            _ => {}
        }
        let error = error::start_of(&found.value, 60);
        self.draft
            .run
            .gaps
            .push(format!("the program stopped at line {} with {error}", line.number));
        Ok(true)
    }

    fn start(&mut self, line: usize) {
        if self.draft.run.first_line == 0 {
            self.draft.run.first_line = line;
        }
    }

    fn end(&mut self, line: usize) -> Result {
        self.commit()?;
        self.draft.run.has_end = true;
        self.close(line)?;
        self.after_end = true;
        Ok(())
    }

    fn close(&mut self, line: usize) -> Result {
        let names_only = self.draft.details == 0 && self.draft.run.declared.is_none();
        if let Some((entry, _)) = &self.draft.pending
            && !cut::believes(&mut self.draft.run, entry, names_only)
        {
            self.draft.pending = None;
        }
        self.commit()?;
        self.draft.settle_names(false, line)?;
        let Draft { run, details, vouched, .. } = mem::take(&mut self.draft);
        let has_any = !run.descriptions.is_empty() || !run.sections.is_empty();
        let is_convincing = details >= CONVINCING && has_any;
        if run.declared.is_some_and(|n| n == 0 || has_any)
            || (is_convincing && run.names_a_platform())
        {
            self.runs.push(run);
        } else if run.declared.is_some() || is_convincing || (has_any && vouched && !self.after_end)
        {
            self.runs.push_excerpt(run);
        }
        Ok(())
    }

    /// Adds the pending entry to the run.
    fn commit(&mut self) -> Result {
        let Some((entry, tag)) = self.draft.pending.take() else { return Ok(()) };
        let (row, line, opens) = (entry.row, entry.line, self.opens_device(entry.row));
        let (draft, is_sdk) = (&mut self.draft, self.dialect == Dialect::Sdk);
        match entry.said() {
            Said::Answers(mut facts) if row.is(platform::NAME.property()) => {
                let lacks_name =
                    draft.run.descriptions.last().is_some_and(|it| name_of(it).is_none());
                if is_sdk && lacks_name && draft.run.sections.is_empty() {
                    return draft.run.describe(facts, false, line);
                }
                draft.names.extend(facts.pop().map(|(_, name)| name));
                check_platforms(draft.names.len().div_ceil(2), line)?;
                tag.map_or(Ok(()), |tag| draft.enter(Some(tag.suffix), line))
            }
            Said::Answers(facts)
                if row.property.is_some_and(|it| it.object() == Object::Platform) =>
            {
                for name in mem::take(&mut draft.names) {
                    draft.describe_name(name, line)?;
                }
                draft.run.describe(facts, false, line)
            }
            Said::Answers(facts) if facts.is_empty() && !opens => Ok(()),
            mut said => {
                let index = tag.as_ref().and_then(|tag| tag.device);
                draft.enter(tag.map(|tag| tag.suffix), line)?;
                if self.dialect == Dialect::Human {
                    drop_mistaken_width(&mut said, &draft.run);
                }
                draft.run.add(said, opens, index, line)
            }
        }
    }
}

fn is_name(row: &Row) -> bool {
    row.is(platform::NAME.property()) || row.is(property::NAME.property())
}

/// For the width of a planar YUV image, clinfo's human form prints that of an ordinary one.
fn drop_mistaken_width(said: &mut Said, run: &Run) {
    let Said::Answers(facts) = said else { return };
    let ordinary = run
        .last_device()
        .and_then(|it| it.answers.get(&property::IMAGE2D_MAX_WIDTH.property().id()));
    let planar = property::PLANAR_YUV_MAX_WIDTH_INTEL.property().id();
    facts.retain(|(id, width)| *id != planar || ordinary.is_some_and(|it| it != width));
}
