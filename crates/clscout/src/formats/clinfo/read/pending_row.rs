//! Reads the value of one row of a labelled form, which may go on over several lines.
//!
//! ```text
//!   Execution capabilities
//!     Run OpenCL kernels              Yes
//!     Run native kernels              No
//!   Device Extensions with Version    cl_khr_icd     0x400000 (1.0.0)
//!                                     cl_khr_fp64    0x400000 (1.0.0)
//! ```
//!
//! Indentation does not survive a paste, and drivers print messages between the lines. So a line
//! continues a row if its text fits that kind of value, and the row stays pending until the next
//! row starts.

use super::label_match::{LabelMatch, RawTag};
use super::lines::Line;
use super::notation;
use super::run::RowValue;
use super::truncation::{self, Completeness};
use super::value::{self, MAX_ITEMS, integer};
use super::wrapping::is_extension_list;
use crate::catalog::Kind;
use crate::formats::clinfo::table::{Dialect, Notation, Row, ValueNames, spellings};
use crate::value::{Value, Version};

#[derive(Debug)]
pub(super) struct PendingRow {
    pub row: &'static Row,
    pub value: PartialValue,
    pub tag: Option<RawTag>,
    /// The number of its last line so far.
    pub last_line: usize,
    /// [`Line::is_terminated`] of that line.
    pub is_terminated: bool,
}

/// As much of a value as has been read.
#[derive(Debug)]
pub(super) enum PartialValue {
    /// A value that no line can continue.
    OneLine(RowValue, Completeness),
    Checklist(Checklist),
    /// Names with their versions.
    Versions {
        items: Vec<Value>,
        is_last_complete: bool,
    },
    QueueFamilies(QueueFamilies),
    /// AMD's `Max work items[0]:` and the lines for the other dimensions.
    WorkItemSizes(Vec<Value>),
    /// Names with spaces between them, such as extensions. Only wrapping puts them on several
    /// lines.
    Extensions {
        names: String,
        has_trailing_space: bool,
    },
}

/// Flags that have a line with `Yes` or `No` each.
#[derive(Debug)]
pub(super) struct Checklist {
    pub names: &'static ValueNames,
    /// The bits whose lines were read.
    pub seen: u64,
    /// The bits whose lines say `Yes`.
    set: u64,
}

/// Intel's queue families. Each has a line with its name and count, one with its properties, and
/// one with its capabilities.
#[derive(Debug)]
pub(super) struct QueueFamilies {
    finished: Vec<Value>,
    current: Option<PartialFamily>,
}

#[derive(Debug)]
struct PartialFamily {
    name: String,
    count: Value,
    properties: Option<Value>,
}

impl PendingRow {
    pub fn new(row: &'static Row, value: PartialValue, tag: Option<RawTag>, line: &Line) -> Self {
        Self { row, value, tag, last_line: line.number, is_terminated: line.is_terminated }
    }

    /// Adds `line` to the value if it continues that, and returns whether it did.
    pub fn accept_continuation(&mut self, line: &Line) -> bool {
        let is_adjacent = line.number == self.last_line + 1;
        if self.value.add_line(line, is_adjacent).is_none() {
            return false;
        }
        self.last_line = line.number;
        self.is_terminated = line.is_terminated;
        true
    }
}

impl PartialValue {
    /// Reads the value on the line of the label. Returns `None` if `row` cannot have such a value.
    pub fn parse(row: &'static Row, found: &LabelMatch, line: &Line) -> Option<Self> {
        const EMPTY: PartialValue = PartialValue::OneLine(RowValue::EMPTY, Completeness::Complete);
        let (text, dialect) = (&*found.value, found.label.dialect);
        // A remark such as `(core)` or `(n/a)` is no value.
        let has_no_value = text.is_empty() || (text.starts_with('(') && text.ends_with(')'));
        let is_placeholder = value::placeholder(row.property, text).is_some();
        Some(match (row.notation, row.kind()) {
            (Notation::Heading(_), _) if has_no_value || dialect == Dialect::Amd => EMPTY,
            (Notation::Heading(_), _) => return None,
            (Notation::KernelMultiple, _) if is_placeholder => EMPTY,
            (Notation::KernelMultiple, _) => {
                Self::OneLine(RowValue::KernelMultiple(text.parse().ok()?), Completeness::Unknown)
            }
            _ if is_placeholder => Self::OneLine(
                RowValue::Answers(notation::parse(row, text)?),
                Completeness::Complete,
            ),
            (Notation::Checklist(names, _) | Notation::Precision(names, _), _)
                if dialect != Dialect::Raw =>
            {
                if !has_no_value {
                    return None;
                }
                Self::Checklist(Checklist { names, seen: 0, set: 0 })
            }
            // The later dimensions have labels too, but they continue the first.
            (Notation::Item, _) if found.label.text != row.label => return None,
            (Notation::Item, _) => Self::WorkItemSizes(vec![integer(text)?]),
            (_, Some(Kind::NameVersions)) if dialect == Dialect::Human && !has_no_value => {
                let (name, version) = split_name_version(text)?;
                let items = vec![value::name_version(name, version)];
                Self::Versions { items, is_last_complete: true }
            }
            (_, Some(Kind::NameVersions)) if !has_no_value => {
                let Value::List(items) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                let last_version = text.rsplit(':').next().unwrap_or_default();
                let is_last_complete = line.is_terminated || last_version.len() >= "0x400000".len();
                Self::Versions { items, is_last_complete }
            }
            (_, Some(Kind::QueueFamilies)) if dialect == Dialect::Human && !has_no_value => {
                let current = Some(PartialFamily::parse(text)?);
                Self::QueueFamilies(QueueFamilies { finished: Vec::new(), current })
            }
            (_, Some(Kind::Words)) => {
                let Value::Text(names) = value::parse(row.property?, None, text)? else {
                    return None;
                };
                Self::Extensions { names, has_trailing_space: line.has_trailing_space }
            }
            _ => Self::OneLine(
                RowValue::Answers(notation::parse(row, text)?),
                truncation::completeness(row, dialect, text),
            ),
        })
    }

    /// Returns `None`, and changes nothing, if `line` does not continue the value. `is_adjacent`
    /// says that no other line came between.
    fn add_line(&mut self, line: &Line, is_adjacent: bool) -> Option<()> {
        let text = &*line.text;
        match self {
            Self::OneLine(..) => return None,
            Self::Versions { items, .. } | Self::WorkItemSizes(items)
                if items.len() >= MAX_ITEMS =>
            {
                return None;
            }
            Self::Checklist(checklist) => checklist.add_line(text)?,
            Self::QueueFamilies(families) => families.add_line(text)?,
            Self::Versions { items, .. } => items.push(next_name_version(text)?),
            Self::WorkItemSizes(items) => {
                let (label, size) = text.rsplit_once(':')?;
                if !label.ends_with(&format!("items[{}]", items.len())) {
                    return None;
                }
                items.push(integer(size)?);
            }
            Self::Extensions { names, has_trailing_space } => {
                if !is_adjacent || !continues_extensions(text, names) {
                    return None;
                }
                let starts_name =
                    *has_trailing_space || text.starts_with("cl_") || text.starts_with("cles_");
                if starts_name && !names.is_empty() {
                    names.push(' ');
                }
                names.push_str(&value::single_spaced(text));
                *has_trailing_space = line.has_trailing_space;
            }
        }
        Some(())
    }

    /// The finished value of `row`. It is empty if some of its lines are known to be missing.
    pub fn finish(self, row: &Row) -> RowValue {
        let value = match self {
            Self::OneLine(value, _) => return value,
            Self::Checklist(Checklist { names, seen, set }) => {
                if names.always_listed_bits() & !seen != 0 {
                    return RowValue::EMPTY;
                }
                Value::Integer(set.into())
            }
            Self::Versions { items, .. } => Value::List(items),
            Self::QueueFamilies(families) if families.current.is_some() => return RowValue::EMPTY,
            Self::QueueFamilies(families) => Value::List(families.finished),
            // The specification asks for three dimensions at least.
            Self::WorkItemSizes(items) if items.len() < 3 => return RowValue::EMPTY,
            Self::WorkItemSizes(items) => Value::List(items),
            Self::Extensions { names, .. } => Value::Text(names),
        };
        let Some(property) = row.property else { return RowValue::EMPTY };
        match value::encode(property, &value) {
            Some(answer) => RowValue::Answers(vec![(property.id(), answer)]),
            None => RowValue::EMPTY,
        }
    }
}

impl Checklist {
    fn add_line(&mut self, text: &str) -> Option<()> {
        let (label, answer) = text.rsplit_once([' ', '\t'])?;
        let is_set = spellings::HUMAN_BOOL.parse(answer)?;
        let label = label.trim_end_matches([' ', '\t', ':']);
        match self.names.find(label).or_else(|| self.names.find(without_stamp(label))) {
            Some(bit) => {
                self.seen |= bit;
                if is_set {
                    self.set |= bit;
                }
            }
            // This line is part of the checklist, but stands for an extension and not for a flag.
            None if value::single_spaced(label) == spellings::LOCAL_THREAD_LABEL => {}
            None => return None,
        }
        Some(())
    }
}

impl QueueFamilies {
    fn add_line(&mut self, text: &str) -> Option<()> {
        if self.finished.len() >= MAX_ITEMS {
            return None;
        }
        let Some(family) = &mut self.current else {
            self.current = Some(PartialFamily::parse(text)?);
            return Some(());
        };
        let text = value::single_spaced(text);
        if family.properties.is_none() {
            let (_, names) = text.split_once(spellings::FAMILY_PROPERTIES_LABEL)?;
            family.properties = Some(value::flags(Some(&spellings::QUEUE), names)?);
        } else {
            let (_, names) = text.split_once(spellings::FAMILY_CAPABILITIES_LABEL)?;
            let capabilities = value::flags(Some(&spellings::FAMILY_CAPABILITIES), names);
            let PartialFamily { name, count, properties } = self.current.take()?;
            self.finished.push(value::queue_family(&name, count, properties?, capabilities));
        }
        Some(())
    }
}

impl PartialFamily {
    /// Reads the first line of a family, such as `ccs   (4)`.
    fn parse(text: &str) -> Option<Self> {
        let (name, count) = text.strip_suffix(')')?.rsplit_once('(')?;
        let name = value::single_spaced(without_stamp(name.trim_end()));
        Some(Self { name, count: integer(count)?, properties: None })
    }
}

/// The text without a time stamp or a line number before it.
fn without_stamp(text: &str) -> &str {
    match text.split_once("  ") {
        Some((start, rest)) if start.contains(|c: char| c.is_ascii_digit() || c == '|') => {
            rest.trim()
        }
        _ => text,
    }
}

/// Splits `cl_khr_icd   0x400000 (1.0.0)` into the name and the packed version.
fn split_name_version(text: &str) -> Option<(&str, Value)> {
    let (rest, dotted) = text.strip_suffix(')')?.rsplit_once('(')?;
    dotted.parse::<Version>().ok()?;
    let (name, packed) = rest.trim_end().rsplit_once([' ', '\t'])?;
    Some((name, integer(packed)?))
}

/// Reads a name and a version on a line of their own. The name must be one word, or a language such
/// as `OpenCL C`, because otherwise it may be the label of an unknown row.
fn next_name_version(text: &str) -> Option<Value> {
    let (name, version) = split_name_version(text)?;
    let name = without_stamp(name.trim_end());
    if !name.starts_with("OpenCL") && name.contains([' ', '\t']) {
        return None;
    }
    Some(value::name_version(name, version))
}

/// Whether `text` is more of the list `names`, which a terminal or a mailer wrapped. The break may
/// be in the middle of a name.
fn continues_extensions(text: &str, names: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let has_extension = text.contains("cl_") || (first.contains('_') && !names.is_empty());
    has_extension && is_extension_list(text)
}
