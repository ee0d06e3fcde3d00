//! An index of every label that can start a line. It is keyed by the label's first word, so that
//! the reader compares a line with a few labels and not with hundreds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Row, amd, rows_of};
use crate::catalog::{Object, Property};

/// A set of labels and spellings. The keys of the JSON form are the raw labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::formats::clinfo) enum Dialect {
    Human,
    Raw,
    /// AMD's program of the same name.
    Amd,
}

/// A label in the human form and in the raw one.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct LabelPair {
    pub human: &'static str,
    pub raw: &'static str,
}

pub(in crate::formats::clinfo) const PLATFORM_COUNT: LabelPair =
    LabelPair { human: "Number of platforms", raw: "#PLATFORMS" };
pub(in crate::formats::clinfo) const DEVICE_COUNT: LabelPair =
    LabelPair { human: "Number of devices", raw: "#DEVICES" };
pub(in crate::formats::clinfo) const NULL_HEADING: &str = "NULL platform behavior";
pub(in crate::formats::clinfo) const LOADER_HEADING: &str = "ICD loader properties";

/// A row of the section in which the loader describes itself.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct LoaderRow {
    /// The id by which the loader is asked.
    pub id: u32,
    pub label: LabelPair,
}

pub(in crate::formats::clinfo) const LOADER_ROWS: [LoaderRow; 4] = [
    LoaderRow { id: 3, label: LabelPair { human: "ICD loader Name", raw: "CL_ICDL_NAME" } },
    LoaderRow { id: 4, label: LabelPair { human: "ICD loader Vendor", raw: "CL_ICDL_VENDOR" } },
    LoaderRow { id: 2, label: LabelPair { human: "ICD loader Version", raw: "CL_ICDL_VERSION" } },
    LoaderRow {
        id: 1,
        label: LabelPair { human: "ICD loader Profile", raw: "CL_ICDL_OCL_VERSION" },
    },
];

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct Label {
    pub text: &'static str,
    pub dialect: Dialect,
    pub meaning: Meaning,
}

impl Label {
    fn new(text: &'static str, dialect: Dialect, meaning: Meaning) -> Self {
        Self { text: text.trim_start(), dialect, meaning }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) enum Meaning {
    PlatformCount,
    DeviceCount,
    /// The count of AMD's offline devices, which are compiler targets and not hardware.
    OfflineDeviceCount,
    /// A row, with its position in its table.
    Row {
        row: &'static Row,
        position: usize,
    },
    /// A line of the two sections that follow the last device: the NULL platform's and the
    /// loader's.
    Trailer,
    /// The last line of AMD's program, which exits at the first call that fails.
    FatalError,
}

/// The labels that start with `word`, longest first.
pub(in crate::formats::clinfo) fn starting_with(word: &str) -> &'static [Label] {
    static INDEX: LazyLock<HashMap<&str, Vec<Label>>> = LazyLock::new(index_by_first_word);
    INDEX.get(word).map_or(&[], Vec::as_slice)
}

fn index_by_first_word() -> HashMap<&'static str, Vec<Label>> {
    let mut index: HashMap<_, Vec<_>> = HashMap::with_capacity(512);
    for label in all() {
        let first = label.text.split(' ').next().unwrap_or_default();
        index.entry(first).or_default().push(label);
    }
    for labels in index.values_mut() {
        labels.sort_by_key(|label| Reverse(label.text.len()));
    }
    index
}

fn all() -> Vec<Label> {
    use Dialect::{Amd, Human, Raw};
    let mut labels = vec![
        Label::new(PLATFORM_COUNT.human, Human, Meaning::PlatformCount),
        Label::new(PLATFORM_COUNT.raw, Raw, Meaning::PlatformCount),
        Label::new("Number of platforms:", Amd, Meaning::PlatformCount),
        Label::new(DEVICE_COUNT.human, Human, Meaning::DeviceCount),
        Label::new(DEVICE_COUNT.raw, Raw, Meaning::DeviceCount),
        Label::new("Number of devices:", Amd, Meaning::DeviceCount),
        Label::new("Number of offine devices (AMD)", Human, Meaning::OfflineDeviceCount),
        Label::new("Number of offline devices (AMD)", Human, Meaning::OfflineDeviceCount),
        Label::new("#OFFDEVICES", Raw, Meaning::OfflineDeviceCount),
        Label::new("ERROR:", Amd, Meaning::FatalError),
        Label::new(NULL_HEADING, Human, Meaning::Trailer),
        Label::new("clGetPlatformInfo(NULL,", Human, Meaning::Trailer),
        Label::new("clGetDeviceIDs(NULL,", Human, Meaning::Trailer),
        Label::new("clCreateContext(NULL,", Human, Meaning::Trailer),
        Label::new("clCreateContextFromType(NULL,", Human, Meaning::Trailer),
        Label::new(LOADER_HEADING, Human, Meaning::Trailer),
    ];
    for row in LOADER_ROWS {
        labels.push(Label::new(row.label.human, Human, Meaning::Trailer));
        labels.push(Label::new(row.label.raw, Raw, Meaning::Trailer));
    }
    for table in [rows_of(Object::Platform), rows_of(Object::Device), amd::PLATFORM, amd::DEVICE] {
        for (position, row) in table.iter().enumerate() {
            add_row_labels(&mut labels, row, position);
        }
    }
    labels
}

/// Adds every label that `row` has in any form, or had in an older version.
fn add_row_labels(labels: &mut Vec<Label>, row: &'static Row, position: usize) {
    let meaning = Meaning::Row { row, position };
    let dialect = if row.is_in(Dialect::Amd) { Dialect::Amd } else { Dialect::Human };
    if row.is_in(dialect) {
        labels.push(Label::new(row.label, dialect, meaning));
    }
    if row.is_in(Dialect::Raw) {
        let name = row.name();
        labels.push(Label::new(name, Dialect::Raw, meaning));
        for alias in row.property.into_iter().flat_map(Property::names) {
            if alias != name {
                labels.push(Label::new(alias, Dialect::Raw, meaning));
            }
        }
    }
    for former in row.former {
        let dialect = if former.starts_with("CL_") { Dialect::Raw } else { dialect };
        labels.push(Label::new(former, dialect, meaning));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_label_has_two_meanings() {
        let mut seen = HashMap::new();
        for label in all() {
            let Meaning::Row { row, .. } = label.meaning else { continue };
            let earlier = seen.insert(label.text, row.property);
            assert!(earlier.is_none_or(|it| it == row.property), "{}", label.text);
        }
    }
}
