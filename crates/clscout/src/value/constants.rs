//! Bit fields and enumerations, open so that values newer than this crate survive.

use std::fmt;

use super::Width;

/// The named values of one C type.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constants {
    pub c_type: &'static str,
    pub width: Width,
    /// What the names have in common, which people may leave out.
    pub prefix: &'static str,
    pub entries: &'static [(i64, &'static str)],
}

impl Constants {
    /// The value of a name in any case, with or without its prefix and vendor suffix.
    pub fn value(&self, name: &str) -> Option<i64> {
        let wanted = without_vendor(name.trim());
        let found = self.entries.iter().find(|(_, known)| {
            without_vendor(known).eq_ignore_ascii_case(wanted)
                || self.short(known).eq_ignore_ascii_case(wanted)
        });
        found.map(|(value, _)| *value)
    }

    /// `FMA` for `CL_FP_FMA`.
    pub fn short(&self, name: &'static str) -> &'static str {
        without_vendor(name.strip_prefix(self.prefix).unwrap_or(name))
    }
}

/// A name keeps its meaning when an extension is promoted and the suffix goes.
fn without_vendor(name: &str) -> &str {
    const VENDORS: [&str; 7] = ["KHR", "EXT", "AMD", "ARM", "IMG", "INTEL", "QCOM"];
    match name.rsplit_once('_') {
        Some((stem, suffix)) if VENDORS.iter().any(|v| v.eq_ignore_ascii_case(suffix)) => stem,
        _ => name,
    }
}

/// A bit field, such as a device's type. Bits that have no name are kept.
///
/// ```
/// use clscout::{Value, property};
///
/// let Value::Flags(kind) = property::TYPE.property().decode(&0x103_u64.to_ne_bytes())? else {
///     unreachable!()
/// };
/// assert!(kind.contains("cpu") && !kind.contains("CL_DEVICE_TYPE_GPU"));
/// assert_eq!(kind.to_string(), "CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | 0x100");
/// # Ok::<(), clscout::DecodeError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "cl_bitfield")]
pub struct Flags {
    bits: u64,
    constants: &'static Constants,
}

impl Flags {
    pub(crate) fn new(bits: u64, constants: &'static Constants) -> Self {
        Flags { bits, constants }
    }

    /// Every bit, as the driver gave it.
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// Whether a flag is set. It may be named in full (`CL_FP_FMA`) or not (`fma`), in any case.
    pub fn contains(&self, name: &str) -> bool {
        self.constants.value(name).is_some_and(|bit| self.bits & bit.cast_unsigned() != 0)
    }

    /// The C names of the flags that are set, lowest bit first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let bits = self.bits;
        let entries = self.constants.entries.iter();
        entries.filter(move |(bit, _)| bits & bit.cast_unsigned() != 0).map(|(_, name)| *name)
    }

    /// The bits that are set and have no name.
    pub fn unknown_bits(&self) -> u64 {
        self.constants.entries.iter().fold(self.bits, |bits, (bit, _)| bits & !bit.cast_unsigned())
    }

    /// The bits that have no name in hexadecimal, if there are any.
    pub(crate) fn unknown_text(&self) -> Option<String> {
        Some(self.unknown_bits()).filter(|bits| *bits != 0).map(|bits| format!("{bits:#x}"))
    }

    pub(crate) fn short_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let constants = self.constants;
        self.names().map(|name| constants.short(name))
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unknown = self.unknown_text();
        let mut words: Vec<&str> = self.names().collect();
        words.extend(unknown.as_deref());
        f.pad(&words.join(" | "))
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Flags({self})")
    }
}

/// One of a set of constants, such as a cache type. A value that has no name is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Enum {
    value: i64,
    constants: &'static Constants,
}

impl Enum {
    pub(crate) fn new(value: i64, constants: &'static Constants) -> Self {
        Enum { value, constants }
    }

    /// The number, as the driver gave it.
    pub fn value(&self) -> i64 {
        self.value
    }

    /// The C name, such as `CL_READ_WRITE_CACHE`.
    pub fn name(&self) -> Option<&'static str> {
        self.constants.entries.iter().find(|(value, _)| *value == self.value).map(|(_, name)| *name)
    }

    /// Whether this is the named constant. Names are matched as by [`Flags::contains`].
    pub fn is(&self, name: &str) -> bool {
        self.constants.value(name) == Some(self.value)
    }

    pub(crate) fn short_name(&self) -> Option<&'static str> {
        self.name().map(|name| self.constants.short(name))
    }
}

impl fmt::Display for Enum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            // Error codes are known by their decimal value, constants by their hexadecimal one.
            None if self.value < 0 => self.value.fmt(f),
            None => f.pad(&format!("{:#x}", self.value)),
        }
    }
}

impl fmt::Debug for Enum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Enum({self})")
    }
}
