//! Reads `--json`. It goes from key to key and not by brackets, so that a document that is cut,
//! invalid or mixed with a driver's messages gives all that it has.

use std::mem;

use super::lines::Line;
use super::run::{Run, Runs, Said, Section};
use super::scan::Scanner;
use super::shape::{self, Facts};
use super::{ReportError, not_understood, value};
use crate::catalog::{Kind, Object, property, property::platform};
use crate::clinfo::node::Node;
use crate::clinfo::table::{self, Meaning, Row, words};
use crate::value::Value;

/// Gathers the lines from the first that looks like JSON.
#[derive(Default)]
pub(super) struct Reader {
    text: String,
    /// The offset in `text` and the number of each line.
    lines: Vec<(usize, usize)>,
}

impl Reader {
    /// Whether the line is left to this reader.
    pub fn take(&mut self, line: &Line) -> bool {
        let has = |mark| line.text.contains(mark);
        let is_json =
            !self.text.is_empty() || has("\"platforms\"") || has("\"devices\"") || has("\"CL_");
        if is_json {
            self.lines.push((self.text.len(), line.number));
            self.text.extend([&line.text, "\n"]);
        }
        is_json
    }

    pub fn finish(self, source: &str) -> Result<Runs, ReportError> {
        let (mut document, mut runs) = (Document::default(), Runs::default());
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

#[derive(Default)]
struct Document {
    run: Run,
    has_devices: bool,
    offline: bool,
    /// The start of a list of devices was seen, so its end tells how many there are.
    in_list: bool,
    /// It has a key or a value that only clinfo's JSON has.
    is_clinfo: bool,
    /// It has a key that clinfo's JSON has not.
    is_foreign: bool,
}

impl Document {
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
                for name in names(scanner) {
                    self.run.is_list = true;
                    let facts = value::answer(platform::NAME.property(), &Value::Text(name));
                    let facts = facts.map(|name| (platform::NAME.property().id(), name));
                    self.run.describe(facts.into_iter().collect(), true, line)?;
                }
                self.run.declared = scanner.eat(']').then_some(self.run.descriptions.len());
            }
            "devices" => self.has_devices = true,
            "online" if scanner.eat('[') => {
                (self.offline, self.in_list, self.is_clinfo) = (false, true, true);
                self.run.open(Section::default(), line)?;
                for name in names(scanner) {
                    let facts = value::answer(property::NAME.property(), &Value::Text(name));
                    let facts = facts.map(|name| (property::NAME.property().id(), name));
                    self.run.add(Said::Answers(facts.into_iter().collect()), true, None, line)?;
                }
                if scanner.eat(']') {
                    self.declare_devices();
                }
            }
            "offline" => self.offline = true,
            "icd_loader" => (self.run.has_end, self.is_clinfo) = (true, true),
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
        let Meaning::Row(row, _) = label.meaning else { return Ok(node.is_some()) };
        let said = node.as_ref().and_then(|node| said(row, node));
        let is_understood = said.is_some();
        let is_last = node.is_some() && after.eat('}') && after.eat(']');
        self.is_clinfo |= is_understood;
        match said.unwrap_or(Said::Answers(Facts::new())) {
            Said::Answers(facts)
                if row.property.is_some_and(|it| it.object() == Object::Platform) =>
            {
                self.run.describe(facts, opens, line)?;
                self.run.declared =
                    (is_last && self.run.has_start).then_some(self.run.descriptions.len());
            }
            _ if self.offline || (node.is_none() && opens) => {}
            said => {
                self.run.add(said, opens, None, line)?;
                if is_last {
                    self.declare_devices();
                }
            }
        }
        Ok(is_understood)
    }

    fn declare_devices(&mut self) {
        if let Some(section) = self.run.sections.last_mut().filter(|_| self.in_list) {
            section.declared = Some(section.devices.len());
        }
    }

    fn close(self, runs: &mut Runs) {
        let has_any = !self.run.descriptions.is_empty() || !self.run.sections.is_empty();
        let is_empty = self.run.declared == Some(0) && !self.has_devices;
        if !self.is_foreign && ((self.is_clinfo && has_any) || is_empty) {
            runs.push(self.run);
        }
    }
}

/// The strings at the start of a list: with `-l`, platforms and devices are only names.
fn names<'a>(scanner: &'a mut Scanner) -> impl Iterator<Item = String> {
    std::iter::from_fn(|| {
        while scanner.eat(',') {}
        scanner.clone().eat('"').then_some(())?;
        let Node::Text(name) = scanner.value()? else { return None };
        Some(name.trim().to_owned())
    })
}

fn said(row: &Row, node: &Node) -> Option<Said> {
    let (property, text) = match (row.property, node) {
        (None, Node::Number(number)) => return Some(Said::Multiple((*number).try_into().ok()?)),
        (None, _) => return Some(Said::Answers(Facts::new())),
        (Some(property), Node::Text(text)) => (property, Some(text.trim().replace('\t', " "))),
        (Some(property), _) => (property, None),
    };
    let facts = match text {
        Some(text) => shape::facts(row, &text)?,
        None => {
            vec![(property.id(), value::answer(property, &value_of(row, property.kind(), node)?)?)]
        }
    };
    Some(Said::Answers(facts))
}

fn value_of(row: &Row, kind: Kind, node: &Node) -> Option<Value> {
    let members = |item: &dyn Fn(&str, &Node) -> Option<Value>| match node {
        Node::Object(members) => {
            members.iter().map(|(key, it)| item(key, it)).collect::<Option<_>>().map(Value::List)
        }
        _ => None,
    };
    match (kind, node) {
        (Kind::NameVersions, _) => members(&|name, it| Some(value::name_version(name, plain(it)?))),
        (Kind::QueueFamilies, _) => members(&|name, it| {
            let [properties, capabilities] = words::FAMILY_KEYS.map(|key| plain(it.member(key)?));
            let properties = properties.or_else(|| plain(it.member("properties")?))?;
            Some(value::family(name, plain(it.member("count")?)?, properties, capabilities))
        }),
        (Kind::Enums(_) | Kind::Devices, Node::List(items)) => {
            let texts = items.iter().map(|item| Some(plain(item)?.to_string()));
            value::parse(row.property?, row.words(), &texts.collect::<Option<Vec<_>>>()?.join("|"))
        }
        (Kind::DotProduct, _) => {
            let member = |name: &&'static str| Some((*name, plain(node.member(name)?)?));
            kind.fields().iter().map(member).collect::<Option<_>>().map(Value::Fields)
        }
        _ => plain(node),
    }
}

/// Flags and versions are objects that hold their number.
fn plain(node: &Node) -> Option<Value> {
    match node {
        Node::Bool(yes) => Some(Value::Bool(*yes)),
        Node::Number(number) => Some(Value::Integer(*number)),
        Node::Text(text) => Some(Value::Text(text.clone())),
        Node::List(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::List),
        Node::Object(_) => plain(node.member("raw")?),
    }
}
