//! Reads `--json`. It goes from key to key and not by brackets, so that a document that is cut,
//! invalid or mixed with a driver's messages gives all that it has.

mod member;
mod scan;

use std::mem;

use super::lines::Line;
use super::notation::RowAnswers;
use super::run::{ClinfoRun, DeviceSection, FoundRuns, RowValue};
use super::{ReportError, not_understood, value, wrapping};
use crate::catalog::{Property, property, property::platform};
use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::table::{self, Meaning};
use crate::value::Value;
use member::said;
use scan::Scanner;

/// Gathers the lines from the first that looks like JSON.
#[derive(Default)]
pub(super) struct JsonReader {
    text: String,
    /// The offset in `text` and the number of each line.
    lines: Vec<(usize, usize)>,
    /// Spaces were added around colons, and so inside strings too.
    is_respaced: bool,
}

impl JsonReader {
    /// Whether the line is left to this reader.
    pub fn take(&mut self, line: &Line) -> bool {
        let has = |mark| line.text.contains(mark);
        let has_key = ["\"CL_", "\"platforms\"", "\"devices\"", "\"online\""].into_iter().any(has);
        let is_json = has_key || (!self.text.is_empty() && could_be_json(&line.text));
        if is_json {
            self.lines.push((self.text.len(), line.number));
            self.is_respaced |= has_key && (has("\":  ") || has("\"  :"));
            match self.is_respaced || has("\t") {
                true => self.text += &value::single_spaced(&line.text),
                false => self.text += &line.text,
            }
            self.text.push('\n');
        }
        is_json
    }

    pub fn finish(self, source: &str) -> Result<FoundRuns, ReportError> {
        let (mut document, mut runs) = (DocumentParser::default(), FoundRuns::default());
        let mut scanner = Scanner { rest: &self.text };
        let mut skipped_from = 0;
        while let Some(quote) = scanner.rest.find('"') {
            let at = self.text.len() - scanner.rest.len() + quote;
            scanner.rest = &self.text[at..];
            let Some(key) = scanner.key() else {
                scanner.rest = &self.text[at + 1..];
                continue;
            };
            let (line, opens) = (self.line_at(at), self.text[..at].trim_end().ends_with('{'));
            if document.starts_over(key, opens) {
                mem::take(&mut document).close(&mut runs);
            }
            if document.member(key, opens, &mut scanner, line)? {
                self.log(source, skipped_from, at);
                skipped_from = self.text.len() - scanner.rest.len();
            }
        }
        self.log(source, skipped_from, self.text.len());
        document.close(&mut runs);
        Ok(runs)
    }

    fn line_at(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|(start, _)| *start <= offset);
        self.lines.get(after.saturating_sub(1)).map_or(1, |(_, number)| *number)
    }

    fn log(&self, source: &str, mut from: usize, to: usize) {
        for part in self.text[from..to].split_inclusive('\n') {
            not_understood(source, self.line_at(from), part.trim());
            from += part.len();
        }
    }
}

/// Tells the lines of an indented document from a driver's messages between them.
fn could_be_json(line: &str) -> bool {
    let is_mark = |c: char| c.is_whitespace() || "{}[],".contains(c);
    let is_literal =
        |word: &str| matches!(word, "" | "true" | "false") || value::number(word).is_some();
    let start = line.trim_start_matches(is_mark);
    start.starts_with('"')
        || (line.starts_with('}') && scan::after_index(start).is_some())
        || line.ends_with("\",")
        || (line.starts_with("cl_") && wrapping::is_extensions(line))
        || line.split(is_mark).all(is_literal)
}

#[derive(Default)]
struct DocumentParser {
    run: ClinfoRun,
    has_devices: bool,
    offline: bool,
    /// The start of a list of devices was seen, so its end tells how many there are.
    in_list: bool,
    /// It has a key or a value that only clinfo's JSON has.
    is_clinfo: bool,
    /// It has a key that clinfo's JSON has not.
    is_foreign: bool,
}

impl DocumentParser {
    fn starts_over(&self, key: &str, opens: bool) -> bool {
        match key {
            // With sorted keys the platforms come last, and not first in their object.
            "platforms" => self.run.has_start || opens,
            "devices" => self.has_devices,
            _ => false,
        }
    }

    /// Reads what follows `key`, if that is understood.
    fn member(
        &mut self,
        key: &str,
        opens: bool,
        scanner: &mut Scanner,
        line: usize,
    ) -> Result<bool, ReportError> {
        if self.run.first_line == 0 {
            self.run.first_line = line;
        }
        match key {
            "platforms" if scanner.eat('[') => {
                self.run.has_start = true;
                for facts in names(platform::NAME.property(), scanner) {
                    self.run.is_list = true;
                    self.run.describe(facts, true, line)?;
                }
                self.run.declared = scanner.eat(']').then_some(self.run.descriptions.len());
            }
            "devices" => {
                // A driver's message may have hidden the bracket that ends a list.
                let count =
                    Some(self.run.descriptions.len()).filter(|n| self.run.has_start && *n > 0);
                (self.has_devices, self.run.declared) = (true, self.run.declared.or(count));
            }
            "online" if scanner.eat('[') => {
                self.count_devices();
                (self.offline, self.in_list, self.is_clinfo) = (false, true, true);
                self.run.open(DeviceSection::default(), line)?;
                for facts in names(property::NAME.property(), scanner) {
                    self.run.is_list = true;
                    self.run.add(RowValue::Answers(facts), true, None, line)?;
                }
                if scanner.eat(']') {
                    self.end_list(scanner.clone());
                }
            }
            "offline" => self.offline = true,
            "icd_loader" => {
                self.count_devices();
                (self.run.has_end, self.is_clinfo) = (true, true);
            }
            "_detected_version" => _ = scanner.value(),
            _ => return self.row(key, opens, scanner, line),
        }
        Ok(true)
    }

    fn row(
        &mut self,
        key: &str,
        opens: bool,
        scanner: &mut Scanner,
        line: usize,
    ) -> Result<bool, ReportError> {
        let label = table::starting_with(key).first().filter(|_| key.starts_with("CL_"));
        self.is_foreign |= self.run.has_start && !self.is_clinfo && !key.starts_with("CL_");
        let Some(label) = label else { return Ok(false) };
        let (node, mut after) = (scanner.value(), scanner.clone());
        let Meaning::Row { row, .. } = label.meaning else { return Ok(node.is_some()) };
        let said = node.as_ref().and_then(|node| said(row, node));
        let is_understood = said.is_some();
        if node.is_none() {
            self.run.gaps.push(format!("{} at line {line} is cut or broken", row.name()));
        }
        let is_last = node.is_some() && after.eat('}') && after.eat(']');
        self.is_clinfo |= is_understood;
        match said.unwrap_or(RowValue::Answers(RowAnswers::new())) {
            RowValue::Answers(facts) if row.is_of_platform() => {
                self.run.describe(facts, opens, line)?;
                self.run.declared =
                    (is_last && self.run.has_start).then_some(self.run.descriptions.len());
            }
            _ if self.offline || (node.is_none() && opens) => {}
            said => {
                self.run.add(said, opens, None, line)?;
                if is_last {
                    self.end_list(after);
                }
            }
        }
        Ok(is_understood)
    }

    /// Notes the end of a platform's devices, and whether the end of all follows.
    fn end_list(&mut self, mut after: Scanner) {
        self.run.has_end |= after.eat('}') && after.eat(']');
        self.count_devices();
    }

    fn count_devices(&mut self) {
        if let Some(section) = self.run.sections.last_mut().filter(|_| self.in_list) {
            section.declared = Some(section.devices.len());
        }
    }

    fn close(self, runs: &mut FoundRuns) {
        let has_any = !self.run.descriptions.is_empty() || !self.run.sections.is_empty();
        let is_empty = self.run.declared == Some(0) && !self.has_devices;
        if !self.is_foreign && ((self.is_clinfo && has_any) || is_empty) {
            runs.push(self.run);
        }
    }
}

/// The strings at the start of a list: with `-l`, platforms and devices are only names.
fn names(property: &Property, scanner: &mut Scanner) -> impl Iterator<Item = RowAnswers> {
    std::iter::from_fn(move || {
        while scanner.eat(',') {}
        let name = scanner.listed_name().map(str::to_owned).or_else(|| {
            scanner.clone().eat('"').then_some(())?;
            let JsonValue::Text(name) = scanner.value()? else { return None };
            Some(name)
        })?;
        let answer = value::answer(property, &Value::Text(name.trim().to_owned()));
        Some(answer.map(|name| (property.id(), name)).into_iter().collect())
    })
}
