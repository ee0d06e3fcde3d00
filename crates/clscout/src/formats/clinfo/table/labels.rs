//! Every label that can start a line, by its first word.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Row, amd, rows_of};
use crate::catalog::Object;

/// The sets of labels. JSON has the raw ones.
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

/// What a loader says of itself, with the id that it is asked by.
pub(in crate::formats::clinfo) const LOADER_ROWS: [(u32, LabelPair); 4] = [
    (3, LabelPair { human: "ICD loader Name", raw: "CL_ICDL_NAME" }),
    (4, LabelPair { human: "ICD loader Vendor", raw: "CL_ICDL_VENDOR" }),
    (2, LabelPair { human: "ICD loader Version", raw: "CL_ICDL_VERSION" }),
    (1, LabelPair { human: "ICD loader Profile", raw: "CL_ICDL_OCL_VERSION" }),
];

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct Label {
    pub text: &'static str,
    pub dialect: Dialect,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) enum Meaning {
    PlatformCount,
    DeviceCount,
    /// The count of AMD's offline devices, which are compiler targets and not hardware.
    OfflineDeviceCount,
    /// A row, with its position among its dialect's.
    Row(&'static Row, usize),
    /// A line of the sections that follow the last device.
    Trailer,
    /// AMD's program gives up at the first call that fails.
    FatalError,
}

/// The labels that start with `word`, longest first.
pub(in crate::formats::clinfo) fn starting_with(word: &str) -> &'static [Label] {
    static BY_WORD: LazyLock<HashMap<&str, Vec<Label>>> = LazyLock::new(|| {
        let mut index: HashMap<_, Vec<_>> = HashMap::with_capacity(512);
        for label in all() {
            let first = label.text.split(' ').next().unwrap_or_default();
            index.entry(first).or_default().push(label);
        }
        index.values_mut().for_each(|it| it.sort_by_key(|label| usize::MAX - label.text.len()));
        index
    });
    BY_WORD.get(word).map_or(&[], Vec::as_slice)
}

fn all() -> Vec<Label> {
    use Dialect::{Amd, Human, Raw};
    let mut labels = Vec::new();
    let mut add = |text: &'static str, dialect, meaning| {
        labels.push(Label { text: text.trim_start(), dialect, meaning });
    };
    let counts = [(PLATFORM_COUNT, Meaning::PlatformCount), (DEVICE_COUNT, Meaning::DeviceCount)];
    for (pair, meaning) in
        counts.into_iter().chain(LOADER_ROWS.map(|(_, it)| (it, Meaning::Trailer)))
    {
        add(pair.human, Human, meaning);
        add(pair.raw, Raw, meaning);
    }
    add("Number of platforms:", Amd, Meaning::PlatformCount);
    add("Number of devices:", Amd, Meaning::DeviceCount);
    add("ERROR:", Amd, Meaning::FatalError);
    add("Number of offine devices (AMD)", Human, Meaning::OfflineDeviceCount);
    add("Number of offline devices (AMD)", Human, Meaning::OfflineDeviceCount);
    add("#OFFDEVICES", Raw, Meaning::OfflineDeviceCount);
    let null_calls = [
        "clGetPlatformInfo(NULL,",
        "clGetDeviceIDs(NULL,",
        "clCreateContext(NULL,",
        "clCreateContextFromType(NULL,",
    ];
    for text in [NULL_HEADING, LOADER_HEADING].into_iter().chain(null_calls) {
        add(text, Human, Meaning::Trailer);
    }
    let tables = [rows_of(Object::Platform), rows_of(Object::Device), amd::PLATFORM, amd::DEVICE];
    for (position, row) in tables.into_iter().flat_map(|rows| rows.iter().enumerate()) {
        let meaning = Meaning::Row(row, position);
        let labelled = if row.is_in(Amd) { Amd } else { Human };
        if row.is_in(labelled) {
            add(row.label, labelled, meaning);
        }
        if row.is_in(Raw) {
            add(row.name(), Raw, meaning);
            let aliases = row.property.into_iter().flat_map(|it| it.names());
            aliases.filter(|it| *it != row.name()).for_each(|alias| add(alias, Raw, meaning));
        }
        for former in row.former {
            add(former, if former.starts_with("CL_") { Raw } else { labelled }, meaning);
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_label_has_two_meanings() {
        let mut seen = HashMap::new();
        for label in all() {
            let Meaning::Row(row, _) = label.meaning else { continue };
            let earlier = seen.insert(label.text, row.property);
            assert!(earlier.is_none_or(|it| it == row.property), "{}", label.text);
        }
    }
}
