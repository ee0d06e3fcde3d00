//! A labelled line and the lines that continue it.

use super::label::Found;
use super::lines::Line;
use super::run::Said;
use super::shape::{self, Facts};
use super::value::{self, MAX_ITEMS, integer};
use super::wrap::is_extensions;
use crate::catalog::Kind;
use crate::formats::clinfo::table::{Dialect, Row, Shape, Words, spellings};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Entry {
    pub row: &'static Row,
    /// The number of its last line.
    pub line: usize,
    /// Its last line had a line end.
    pub terminated: bool,
    body: Body,
}

#[derive(Debug)]
enum Body {
    /// All that there is to say, and whether its form shows that it is whole.
    Done(Said, Option<bool>),
    Checklist {
        words: &'static Words,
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

impl Entry {
    /// `None` if the value is not one that the row can have.
    pub fn new(row: &'static Row, found: &Found, line: &Line) -> Option<Self> {
        let (text, dialect) = (&*found.value, found.label.dialect);
        let whole = shape::is_whole(row, dialect == Dialect::Human, text);
        let nothing = || Body::Done(Said::Answers(Facts::new()), Some(true));
        let is_note = text.is_empty() || (text.starts_with('(') && text.ends_with(')'));
        let failed = value::failure(row.property, text).is_some();
        let body = match (row.shape, row.property.map(|it| it.kind())) {
            (Shape::Heading(_), _) => (is_note || dialect == Dialect::Sdk).then(nothing)?,
            (Shape::KernelMultiple, _) if failed => nothing(),
            (Shape::KernelMultiple, _) => Body::Done(Said::Multiple(text.parse().ok()?), None),
            _ if failed => Body::Done(Said::Answers(shape::facts(row, text)?), Some(true)),
            (Shape::Checklist(words, _) | Shape::Precision(words, _), _)
                if dialect != Dialect::Raw =>
            {
                is_note.then_some(Body::Checklist { words, set: 0, seen: 0 })?
            }
            (Shape::Item, _) if found.label.text != row.label => return None,
            (Shape::Item, _) => Body::Items(vec![integer(text)?]),
            (_, Some(Kind::NameVersions)) if dialect == Dialect::Human && !is_note => {
                Body::Versions(vec![versioned(text, false)?], true)
            }
            (_, Some(Kind::NameVersions)) if !is_note => {
                let Value::List(items) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                let digits = text.rsplit(':').next().unwrap_or_default();
                Body::Versions(items, line.terminated || digits.len() >= "0x400000".len())
            }
            (_, Some(Kind::QueueFamilies)) if dialect == Dialect::Human && !is_note => {
                Body::Families(Vec::new(), Some(counted(text)?), None)
            }
            (_, Some(Kind::Words)) => {
                let Value::Text(names) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                Body::Extensions(names, line.padded)
            }
            _ => Body::Done(Said::Answers(shape::facts(row, text)?), whole),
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
            Body::Done(..) => None,
            Body::Versions(items, _) | Body::Families(items, ..) | Body::Items(items)
                if items.len() >= MAX_ITEMS =>
            {
                None
            }
            Body::Checklist { words, set, seen } => {
                let (label, answer) = text.rsplit_once([' ', '\t'])?;
                let yes = spellings::BOOLS[0].iter().position(|word| *word == answer)? == 1;
                let label = label.trim_end_matches([' ', '\t', ':']);
                let local =
                    || (value::single_spaced(label) == spellings::LOCAL_THREAD[0]).then_some(0);
                let bit =
                    words.find(label).or_else(|| words.find(last_column(label))).or_else(local)?;
                (*set, *seen) = (*set | if yes { bit } else { 0 }, *seen | bit);
                Some(())
            }
            Body::Versions(items, _) => versioned(text, true).map(|item| items.push(item)),
            Body::Items(items) => {
                let (label, number) = text.rsplit_once(':')?;
                label.ends_with(&format!("items[{}]", items.len())).then_some(())?;
                integer(number).map(|item| items.push(item))
            }
            Body::Families(_, next @ None, _) => counted(text).map(|it| *next = Some(it)),
            Body::Families(done, next, properties) => {
                let label = spellings::FAMILY_LABELS[usize::from(properties.is_some())];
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
            Body::Extensions(names, padded) => {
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
            Body::Done(_, whole) => whole.unwrap_or(self.terminated),
            Body::Checklist { words, seen, .. } => {
                *seen == 0 || words.printed().all(|word| seen & word.value != 0)
            }
            Body::Versions(items, last) => {
                *last && clues.extensions.is_some_and(|n| items.len() >= n)
            }
            Body::Families(..) => false,
            Body::Items(_) => self.terminated,
            Body::Extensions(names, padded) => {
                let last = names.rsplit(' ').next().unwrap_or_default();
                !last.is_empty()
                    && (*padded || (clues.is_extension)(last).unwrap_or(self.terminated))
            }
        }
    }

    /// What it says. A list that lacks some of its lines says nothing.
    pub fn said(self) -> Said {
        let value = match self.body {
            Body::Done(said, _) => return said,
            Body::Checklist { words, set, seen } => {
                (words.certain_bits() & !seen == 0).then_some(Value::Integer(set.into()))
            }
            Body::Versions(items, _) | Body::Families(items, None, _) => Some(Value::List(items)),
            Body::Families(..) => None,
            // The specification asks for three dimensions at least.
            Body::Items(items) => (items.len() >= 3).then_some(Value::List(items)),
            Body::Extensions(names, _) => Some(Value::Text(names)),
        };
        let fact = self
            .row
            .property
            .zip(value)
            .and_then(|(it, value)| Some((it.id(), value::answer(it, &value)?)));
        Said::Answers(fact.into_iter().collect())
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
