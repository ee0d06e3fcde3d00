//! Builds one run from the keys of one JSON document.
//!
//! Brackets are not matched, so the structure comes from the keys themselves. `"online"` starts the
//! devices of a platform, and a query's name that is the first key of its object starts a platform
//! or a device. JSON declares no counts, so the bracket that ends a list stands for its count.

use super::member;
use super::scan::Scanner;
use crate::catalog::{Property, property, property::platform};
use crate::formats::clinfo::read::run::{
    ClinfoRun, DeviceSection, FoundRuns, RowAnswers, RowValue,
};
use crate::formats::clinfo::read::{ReportError, value};
use crate::formats::clinfo::table::{self, Meaning};
use crate::value::Value;

#[derive(Default)]
pub(super) struct DocumentParser {
    run: ClinfoRun,
    has_devices_key: bool,
    /// Whether the rows are those of AMD's offline devices, which are passed over.
    is_in_offline_devices: bool,
    /// Whether the start of a list of devices was seen, so that its end tells how many there are.
    has_online_key: bool,
    /// Whether it has a key or a value that only clinfo's JSON has.
    is_clinfo: bool,
    /// Whether its platforms began with a key that clinfo's JSON does not have.
    is_foreign: bool,
}

impl DocumentParser {
    /// Whether `key` belongs to another document than the keys so far.
    pub fn is_ended_by(&self, key: &str, is_first_key: bool) -> bool {
        match key {
            // Where a tool has sorted the keys, the platforms follow the devices of their document.
            "platforms" => self.run.has_start || is_first_key,
            "devices" => self.has_devices_key,
            _ => false,
        }
    }

    /// Reads what follows `key`, and returns whether it was understood. `is_first_key` says that
    /// the key opens its object.
    pub fn accept_member(
        &mut self,
        key: &str,
        is_first_key: bool,
        scanner: &mut Scanner,
        line: usize,
    ) -> Result<bool, ReportError> {
        self.run.note_line(line);
        match key {
            "platforms" if scanner.eat('[') => {
                self.run.has_start = true;
                while let Some(name) = scanner.listed_name() {
                    self.run.is_list = true;
                    let answers = name_answers(platform::NAME.property(), &name);
                    self.run.add_to_description(answers, true, line)?;
                }
                self.run.declared_platforms =
                    scanner.eat(']').then_some(self.run.descriptions.len());
            }
            "devices" => {
                self.has_devices_key = true;
                // A driver's message may have hidden the bracket that ends the platforms.
                if self.run.has_start && !self.run.descriptions.is_empty() {
                    self.run.declared_platforms.get_or_insert(self.run.descriptions.len());
                }
            }
            "online" if scanner.eat('[') => {
                self.declare_devices();
                self.is_in_offline_devices = false;
                self.has_online_key = true;
                self.is_clinfo = true;
                self.run.add_section(DeviceSection::default(), line)?;
                while let Some(name) = scanner.listed_name() {
                    self.run.is_list = true;
                    let answers = name_answers(property::NAME.property(), &name);
                    self.run.add_to_device(RowValue::Answers(answers), true, None, line)?;
                }
                if scanner.eat(']') {
                    self.end_devices(scanner.clone());
                }
            }
            "offline" => self.is_in_offline_devices = true,
            "icd_loader" => {
                self.declare_devices();
                self.run.has_end = true;
                self.is_clinfo = true;
            }
            "_detected_version" => _ = scanner.value(),
            _ => return self.accept_row(key, is_first_key, scanner, line),
        }
        Ok(true)
    }

    fn accept_row(
        &mut self,
        key: &str,
        is_first_key: bool,
        scanner: &mut Scanner,
        line: usize,
    ) -> Result<bool, ReportError> {
        if !key.starts_with("CL_") {
            if self.run.has_start && !self.is_clinfo {
                self.is_foreign = true;
            }
            return Ok(false);
        }
        let Some(label) = table::starting_with(key).first() else { return Ok(false) };
        let json = scanner.value();
        let Meaning::Row { row, .. } = label.meaning else { return Ok(json.is_some()) };
        let is_broken = json.is_none();
        if is_broken {
            self.run.gaps.push(format!("{} at line {line} is cut or broken", row.name()));
        }
        let value = json.and_then(|json| member::row_value(row, &json));
        let is_understood = value.is_some();
        self.is_clinfo |= is_understood;
        let mut ahead = scanner.clone();
        let ends_list = !is_broken && ahead.eat('}') && ahead.eat(']');
        match value.unwrap_or(RowValue::EMPTY) {
            RowValue::Answers(answers) if row.is_of_platform() => {
                self.run.add_to_description(answers, is_first_key, line)?;
                self.run.declared_platforms =
                    (ends_list && self.run.has_start).then_some(self.run.descriptions.len());
            }
            _ if self.is_in_offline_devices || (is_broken && is_first_key) => {}
            value => {
                self.run.add_to_device(value, is_first_key, None, line)?;
                if ends_list {
                    self.end_devices(ahead);
                }
            }
        }
        Ok(is_understood)
    }

    /// Notes the end of a platform's devices. `ahead` shows whether that platform is the last.
    fn end_devices(&mut self, mut ahead: Scanner) {
        if ahead.eat('}') && ahead.eat(']') {
            self.run.has_end = true;
        }
        self.declare_devices();
    }

    /// Takes the devices of the last section to be all that it has, if its start was seen.
    fn declare_devices(&mut self) {
        if self.has_online_key
            && let Some(section) = self.run.sections.last_mut()
        {
            section.declared_devices = Some(section.devices.len());
        }
    }

    /// Adds the run to `runs`, unless the document is another program's.
    pub fn finish(self, runs: &mut FoundRuns) {
        let has_no_platforms = self.run.declared_platforms == Some(0) && !self.has_devices_key;
        if !self.is_foreign && ((self.is_clinfo && self.run.has_content()) || has_no_platforms) {
            runs.push(self.run);
        }
    }
}

fn name_answers(property: &Property, name: &str) -> RowAnswers {
    match value::encode(property, &Value::Text(name.trim().to_owned())) {
        Some(answer) => vec![(property.id(), answer)],
        None => RowAnswers::new(),
    }
}
