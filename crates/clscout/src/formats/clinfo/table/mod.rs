//! clinfo's labels, order and spellings: the one copy that the reader and the writer share.
//!
//! Each [`Row`] ties a label to a query, a [`Notation`] for its value, and the condition ([`When`])
//! under which it is shown. The rows follow `pinfo_traits` and `dinfo_traits` of clinfo 3.0.23
//! (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c>).
//!
//! A query that is in the catalogue and not here is read and written all the same, as one of the
//! [newer](Row::newer) rows.

mod amd;
mod device;
mod labels;
mod row;
pub(super) mod spellings;
mod when;

use std::sync::LazyLock;

pub(super) use labels::{
    DEVICE_COUNT, Dialect, LOADER_HEADING, LOADER_ROWS, Label, LabelPair, Meaning, NULL_HEADING,
    PLATFORM_COUNT, starting_with,
};
pub(super) use row::{Notation, Row};
pub(super) use spellings::ValueNames;
pub(super) use when::When;

use crate::catalog::{Object, Property, property, property::platform};
use row::rows;

/// The column at which the human and raw forms start a value, not counting the raw form's tag
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L706-L708>).
pub(super) const VALUE_COLUMN: usize = 50;

const PLATFORM: &[Row] = {
    use {Notation::*, When::*};
    rows! { platform:
        Both NAME "Platform Name";
        Both VENDOR "Platform Vendor";
        Both VERSION "Platform Version";
        Both PROFILE "Platform Profile";
        Both EXTENSIONS "Platform Extensions";
        Both EXTENSIONS_WITH_VERSION "Platform Extensions with Version" | "Platform Extensions' versions" => Since(3, 0);
        Both NUMERIC_VERSION "Platform Numeric Version" => Since(3, 0);
        Both ICD_SUFFIX_KHR "Platform Extensions function suffix" => Mentions("cl_khr_icd");
        Both MAX_KEYS_AMD "Platform Max metadata object keys (AMD)" => Mentions("cl_amd_object_metadata");
        Both HOST_TIMER_RESOLUTION "Platform Host timer resolution", Unit("ns") => Since(2, 1);
        Both EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR "Platform External memory handle types", Named(&spellings::MEMORY_HANDLES) => Mentions("cl_khr_external_memory");
        Both SEMAPHORE_TYPES_KHR "Platform Semaphore types", Named(&spellings::SEMAPHORES) => Mentions("cl_khr_semaphore");
        Both SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "Platform External semaphore import types", Named(&spellings::SEMAPHORE_HANDLES) => Mentions("cl_khr_external_semaphore");
        Both SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "Platform External semaphore export types", Named(&spellings::SEMAPHORE_HANDLES) => Mentions("cl_khr_external_semaphore");
    }
};

/// Old queries that clinfo leaves out on purpose: they describe a handle, not the hardware.
const LEFT_OUT: &[&Property] = &[
    property::PLATFORM.property(),
    property::PARENT_DEVICE.property(),
    property::PARENT_DEVICE_EXT.property(),
    property::PARTITION_TYPE.property(),
    property::PARTITION_STYLE_EXT.property(),
    property::REFERENCE_COUNT.property(),
    property::REFERENCE_COUNT_EXT.property(),
];

/// The rows of a platform or a device. Those of clinfo 3.0.23 come first and keep their positions,
/// because an error message such as `<printDeviceInfo:76: ...>` holds the position of its row
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3543>).
pub(super) fn rows_of(object: Object) -> &'static [Row] {
    static PLATFORMS: LazyLock<Vec<Row>> =
        LazyLock::new(|| all_rows(Object::Platform, PLATFORM, &[]));
    static DEVICES: LazyLock<Vec<Row>> =
        LazyLock::new(|| all_rows(Object::Device, device::ROWS, device::NEWER));
    if object == Object::Platform { &PLATFORMS } else { &DEVICES }
}

/// `known`, then `newer`, then a row for each query of the catalogue that neither has.
fn all_rows(object: Object, known: &[Row], newer: &[Row]) -> Vec<Row> {
    let listed = known.iter().chain(newer).filter_map(|row| row.property);
    let mut taken: Vec<u32> = listed.chain(LEFT_OUT.iter().copied()).map(Property::id).collect();
    taken.sort_unstable();

    let mut rows = known.to_vec();
    rows.extend(newer.iter().map(|row| Row { newer: true, ..*row }));
    for property in Property::all() {
        if property.object() == object && taken.binary_search(&property.id()).is_err() {
            rows.push(Row::from_catalog(property));
        }
    }
    rows
}
