//! One row of a report: its label, how its value is written, and when it is shown.

use super::{Dialect, ValueNames, When};
use crate::catalog::{Kind, Object, Property};

/// The raw name of the one value that comes from a kernel and not from a query of the device.
const KERNEL_MULTIPLE: &str = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE";

#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) struct Row {
    pub(super) forms: Forms,
    /// `None` for a heading and for the kernel's work-group size multiple.
    pub property: Option<&'static Property>,
    /// The end of the raw name. It picks one name where the property has several.
    pub(super) name_suffix: &'static str,
    /// The label for people, with the indentation that it has under a heading.
    pub label: &'static str,
    /// The labels and raw names that older versions printed.
    pub(super) former: &'static [&'static str],
    pub notation: Notation,
    pub when: When,
    /// Whether the row is missing from clinfo 3.0.23, the version whose output the writer follows.
    pub newer: bool,
}

/// The forms that a row is in. The human form joins some values that the raw one keeps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Forms {
    /// The human form and the raw one. JSON has the rows of the raw form.
    Both,
    Human,
    Raw,
    Amd,
}

/// How a value is written, beyond what its type implies. Most affect the human form only.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) enum Notation {
    Plain,
    Hex,
    /// A number with this after it.
    Unit(&'static str),
    /// `65536 (64KiB)`.
    Memory,
    /// Sizes in KiB, each like `Memory`.
    FreeMemory,
    /// `1024 bits (128 bytes)`.
    Bits,
    /// `1024x1024x64`.
    Times,
    /// The positions of set bits: `0-3, 16`.
    Ranges,
    /// Nanoseconds, then the date that they reach from 1970.
    Date,
    /// Several queries with a separator between them and a unit after: `8.9`, `16x16 pixels`.
    Joined(&'static [&'static Property], &'static str, &'static str),
    /// The preferred width, this native width, and the extension that provides the type:
    /// `1 / 1 (cl_khr_fp64)`.
    Vector(&'static Property, &'static [When]),
    /// `64, Little-Endian`.
    Architecture,
    /// NVIDIA's domain, bus and slot as one address.
    NvidiaAddress,
    /// Flags or constants, by name.
    Named(&'static ValueNames),
    /// What provides the flags, such as `(core)`, then a line with `Yes` or `No` for each flag.
    Checklist(&'static ValueNames, &'static [When]),
    /// A checklist that the human form leaves out unless the type is provided.
    Precision(&'static ValueNames, When),
    /// Groups of context properties.
    Interops,
    /// One item of an array, on a line of its own.
    Item,
    /// A label with no query. Its value is at most what provides the rows below it.
    Heading(&'static [When]),
    /// The preferred work-group size multiple of a trivial kernel.
    KernelMultiple,
}

impl Row {
    pub(super) fn from_catalog(property: &'static Property) -> Self {
        let label = match property.object() {
            // The leak is bounded, because the table is built once for each process.
            Object::Platform => format!("Platform {}", property.label()).leak(),
            _ => property.label(),
        };
        Self {
            forms: Forms::Both,
            property: Some(property),
            name_suffix: "",
            label,
            former: &[],
            notation: Notation::Plain,
            when: When::Provided(property),
            newer: true,
        }
    }

    pub fn is_in(&self, dialect: Dialect) -> bool {
        match self.forms {
            Forms::Both => dialect != Dialect::Amd,
            Forms::Human => dialect == Dialect::Human,
            Forms::Raw => dialect == Dialect::Raw,
            Forms::Amd => dialect == Dialect::Amd,
        }
    }

    pub fn is(&self, property: &Property) -> bool {
        self.property == Some(property)
    }

    pub fn kind(&self) -> Option<Kind> {
        self.property.map(Property::kind)
    }

    pub fn is_of_platform(&self) -> bool {
        self.property.is_some_and(|property| property.object() == Object::Platform)
    }

    /// Its name in the raw and JSON forms.
    pub fn name(&self) -> &'static str {
        let Some(property) = self.property else {
            return if matches!(self.notation, Notation::KernelMultiple) {
                KERNEL_MULTIPLE
            } else {
                ""
            };
        };
        property.names().find(|name| name.ends_with(self.name_suffix)).unwrap_or(property.name())
    }

    pub fn value_names(&self) -> Option<&'static ValueNames> {
        match self.notation {
            Notation::Named(names)
            | Notation::Checklist(names, _)
            | Notation::Precision(names, _) => Some(names),
            _ => None,
        }
    }
}

/// Builds rows from lines of the form below. `KEY` is a constant of the module `$keys`, or `_` for
/// a row with no query. The notation defaults to `Plain` and the condition to `Always`.
///
/// ```text
/// Forms KEY "Label" | "Former label", Notation => When;
/// ```
macro_rules! rows {
    ($keys:ident: $(
        $forms:ident $key:tt $label:literal $(| $former:literal)* $(, $notation:expr)? $(=> $when:expr)?;
    )*) => {
        &[$($crate::formats::clinfo::table::Row {
            forms: $crate::formats::clinfo::table::row::Forms::$forms,
            property: rows!(@property $keys $key),
            name_suffix: stringify!($key),
            label: $label,
            former: &[$($former),*],
            notation: rows!(@last $crate::formats::clinfo::table::Notation::Plain $(, $notation)?),
            when: rows!(@last $crate::formats::clinfo::table::When::Always $(, $when)?),
            newer: false,
        }),*]
    };
    (@property $keys:ident _) => { None };
    (@property $keys:ident $key:ident) => { Some($keys::$key.property()) };
    (@last $default:expr) => { $default };
    (@last $default:expr, $given:expr) => { $given };
}

pub(super) use rows;
