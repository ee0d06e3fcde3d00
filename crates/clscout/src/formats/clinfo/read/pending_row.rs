//! A labelled line and the lines that continue it.

use super::label_match::LabelMatch;
use super::lines::Line;
use super::notation::{self, RowAnswers};
use super::run::RowValue;
use super::value::{self, MAX_ITEMS, integer};
use super::wrapping::is_extensions;
use crate::catalog::Kind;
use crate::formats::clinfo::table::{Dialect, Notation, Row, ValueNames, spellings};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct PendingRow {
    pub row: &'static Row,
    /// The number of its last line.
    pub line: usize,
    /// Its last line had a line end.
    pub terminated: bool,
    body: PartialValue,
}

#[derive(Debug)]
enum PartialValue {
    /// All that there is to say, and whether its form shows that it is whole.
    Done(RowValue, Option<bool>),
    Checklist {
        words: &'static ValueNames,
        set: u64,
        seen: u64,
    },
    /// With whether the last version shows that it is whole.
    Versions(Vec<Value>, bool),
    /// Those that are finished, then the name and count of the next, then its properties.
    Families(Vec<Value>, Option<(String, Value)>, Option<Value>),
    Items(Vec<Value>),
    /// With whether a space followed the last.
    Extensions(String, bool),
}

/// What the rest of the report tells of the last entry before a cut.
pub(super) struct Clues<'a> {
    /// How many extensions the same platform or device lists.
    pub extensions: Option<usize>,
    /// Whether a name is a whole extension's or only the start of one, where that can be told.
    pub is_extension: &'a dyn Fn(&str) -> Option<bool>,
}

impl PendingRow {
    /// `None` if the value is not one that the row can have.
    pub fn new(row: &'static Row, found: &LabelMatch, line: &Line) -> Option<Self> {
        let (text, dialect) = (&*found.value, found.label.dialect);
        let whole = notation::is_whole(row, dialect == Dialect::Human, text);
        let nothing = || PartialValue::Done(RowValue::Answers(RowAnswers::new()), Some(true));
        let is_note = text.is_empty() || (text.starts_with('(') && text.ends_with(')'));
        let failed = value::failure(row.property, text).is_some();
        let body = match (row.notation, row.property.map(|it| it.kind())) {
            (Notation::Heading(_), _) => (is_note || dialect == Dialect::Amd).then(nothing)?,
            (Notation::KernelMultiple, _) if failed => nothing(),
            (Notation::KernelMultiple, _) => {
                PartialValue::Done(RowValue::Multiple(text.parse().ok()?), None)
            }
            _ if failed => {
                PartialValue::Done(RowValue::Answers(notation::facts(row, text)?), Some(true))
            }
            (Notation::Checklist(words, _) | Notation::Precision(words, _), _)
                if dialect != Dialect::Raw =>
            {
                is_note.then_some(PartialValue::Checklist { words, set: 0, seen: 0 })?
            }
            (Notation::Item, _) if found.label.text != row.label => return None,
            (Notation::Item, _) => PartialValue::Items(vec![integer(text)?]),
            (_, Some(Kind::NameVersions)) if dialect == Dialect::Human && !is_note => {
                PartialValue::Versions(vec![versioned(text, false)?], true)
            }
            (_, Some(Kind::NameVersions)) if !is_note => {
                let Value::List(items) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                let digits = text.rsplit(':').next().unwrap_or_default();
                PartialValue::Versions(items, line.terminated || digits.len() >= "0x400000".len())
            }
            (_, Some(Kind::QueueFamilies)) if dialect == Dialect::Human && !is_note => {
                PartialValue::Families(Vec::new(), Some(counted(text)?), None)
            }
            (_, Some(Kind::Words)) => {
                let Value::Text(names) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                PartialValue::Extensions(names, line.padded)
            }
            _ => PartialValue::Done(RowValue::Answers(notation::facts(row, text)?), whole),
        };
        Some(Self { row, line: line.number, terminated: line.terminated, body })
    }

    /// Takes in `line`, if it is the next of this entry.
    pub fn continues(&mut self, line: &Line) -> bool {
        let taken = self.extend(line).is_some();
        if taken {
            (self.line, self.terminated) = (line.number, line.terminated);
        }
        taken
    }

    fn extend(&mut self, line: &Line) -> Option<()> {
        let text = &*line.text;
        match &mut self.body {
            PartialValue::Done(..) => None,
            PartialValue::Versions(items, _)
            | PartialValue::Families(items, ..)
            | PartialValue::Items(items)
                if items.len() >= MAX_ITEMS =>
            {
                None
            }
            PartialValue::Checklist { words, set, seen } => {
                let (label, answer) = text.rsplit_once([' ', '\t'])?;
                let yes = spellings::HUMAN_BOOL.parse(answer)?;
                let label = label.trim_end_matches([' ', '\t', ':']);
                let local =
                    || (value::single_spaced(label) == spellings::LOCAL_THREAD_LABEL).then_some(0);
                let bit =
                    words.find(label).or_else(|| words.find(last_column(label))).or_else(local)?;
                (*set, *seen) = (*set | if yes { bit } else { 0 }, *seen | bit);
                Some(())
            }
            PartialValue::Versions(items, _) => versioned(text, true).map(|item| items.push(item)),
            PartialValue::Items(items) => {
                let (label, number) = text.rsplit_once(':')?;
                label.ends_with(&format!("items[{}]", items.len())).then_some(())?;
                integer(number).map(|item| items.push(item))
            }
            PartialValue::Families(_, next @ None, _) => counted(text).map(|it| *next = Some(it)),
            PartialValue::Families(done, next, properties) => {
                let label = match properties {
                    None => spellings::FAMILY_PROPERTIES_LABEL,
                    Some(_) => spellings::FAMILY_CAPABILITIES_LABEL,
                };
                let text = value::single_spaced(text);
                let (_, names) = text.split_once(label)?;
                let Some(properties) = properties.take() else {
                    return value::flags(Some(&spellings::QUEUE), names)
                        .map(|it| *properties = Some(it));
                };
                let ((name, count), words) = (next.take()?, Some(&spellings::FAMILY_CAPABILITIES));
                done.push(value::family(&name, count, properties, value::flags(words, names)));
                Some(())
            }
            PartialValue::Extensions(names, padded) => {
                (line.number == self.line + 1 && is_wrapped(text, names)).then_some(())?;
                let gap = if text.starts_with("cl_") || text.starts_with("cles_") || *padded {
                    " "
                } else {
                    ""
                };
                names
                    .extend([if names.is_empty() { "" } else { gap }, &value::single_spaced(text)]);
                *padded = line.padded;
                Some(())
            }
        }
    }

    /// Whether it can be believed where the report ends with it.
    pub fn is_whole(&self, clues: &Clues) -> bool {
        match &self.body {
            PartialValue::Done(_, whole) => whole.unwrap_or(self.terminated),
            PartialValue::Checklist { words, seen, .. } => {
                *seen == 0 || words.printed().all(|word| seen & word.value != 0)
            }
            PartialValue::Versions(items, last) => {
                *last && clues.extensions.is_some_and(|n| items.len() >= n)
            }
            PartialValue::Families(..) => false,
            PartialValue::Items(_) => self.terminated,
            PartialValue::Extensions(names, padded) => {
                let last = names.rsplit(' ').next().unwrap_or_default();
                !last.is_empty()
                    && (*padded || (clues.is_extension)(last).unwrap_or(self.terminated))
            }
        }
    }

    /// What it says. A list that lacks some of its lines says nothing.
    pub fn said(self) -> RowValue {
        let value = match self.body {
            PartialValue::Done(said, _) => return said,
            PartialValue::Checklist { words, set, seen } => {
                (words.always_listed_bits() & !seen == 0).then_some(Value::Integer(set.into()))
            }
            PartialValue::Versions(items, _) | PartialValue::Families(items, None, _) => {
                Some(Value::List(items))
            }
            PartialValue::Families(..) => None,
            // The specification asks for three dimensions at least.
            PartialValue::Items(items) => (items.len() >= 3).then_some(Value::List(items)),
            PartialValue::Extensions(names, _) => Some(Value::Text(names)),
        };
        let fact = self
            .row
            .property
            .zip(value)
            .and_then(|(it, value)| Some((it.id(), value::answer(it, &value)?)));
        RowValue::Answers(fact.into_iter().collect())
    }
}

/// The text without a time stamp or a line number before it.
fn last_column(text: &str) -> &str {
    let is_stamp = |start: &str| start.contains(|c: char| c.is_ascii_digit() || c == '|');
    text.split_once("  ").filter(|(start, _)| is_stamp(start)).map_or(text, |(_, rest)| rest.trim())
}

/// `cl_khr_icd   0x400000 (1.0.0)`. On a line with no label, the name is one word or a language's.
fn versioned(text: &str, unlabelled: bool) -> Option<Value> {
    let (rest, dotted) = text.strip_suffix(')')?.rsplit_once('(')?;
    dotted.parse::<crate::value::Version>().ok()?;
    let (name, packed) = rest.trim_end().rsplit_once([' ', '\t'])?;
    let name = if unlabelled { last_column(name.trim_end()) } else { name };
    (!unlabelled || name.starts_with("OpenCL") || !name.contains([' ', '\t'])).then_some(())?;
    Some(value::name_version(name, integer(packed)?))
}

/// `ccs   (4)`
fn counted(text: &str) -> Option<(String, Value)> {
    let (name, count) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some((value::single_spaced(last_column(name.trim_end())), integer(count)?))
}

/// Whether a line is the rest of a list of extensions that a terminal or a mailer wrapped, maybe in
/// the middle of a name.
fn is_wrapped(text: &str, before: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_evident = text.contains("cl_") || (first.contains('_') && !before.is_empty());
    is_evident && is_extensions(text)
}
