//! Plain values: what a query answers once decoded, status codes, indices and addresses.

mod code;
mod constants;
mod convert;
mod error;
mod handle;
mod index;
mod layout;
mod parse_error;
mod pci;
#[cfg(feature = "serde")]
mod serialize;
mod version;

use std::fmt;

pub use code::Code;
pub(crate) use constants::Constants;
pub use constants::{Enum, Flags};
pub use convert::FromValue;
pub use error::DecodeError;
#[cfg(any(test, feature = "run", feature = "snapshot-files"))]
pub(crate) use handle::parse_handle;
pub(crate) use handle::{
    UNLISTED_HANDLE, device_handle, device_index, platform_handle, platform_index,
};
pub use index::DeviceIndex;
pub(crate) use layout::{Layout, Width};
pub use parse_error::ParseError;
pub use pci::PciAddress;
pub use version::{NameVersion, Version};

/// The answer to any query, for code that learns at run time what to ask.
///
/// `Display` gives the value in the driver's own unit and does not escape control characters;
/// [`Property::format`](crate::Property::format) gives readable units.
///
/// ```
/// use clscout::property;
///
/// let value = property::EXTENSIONS.property().decode(b"cl_khr_icd  cl_khr_fp64 \0")?;
/// assert_eq!(value.as_list().map(<[_]>::len), Some(2));
/// assert_eq!(value.to_string(), "cl_khr_icd cl_khr_fp64");
/// # Ok::<(), clscout::DecodeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Any integer type, signed or not.
    Integer(i128),
    /// A `cl_bool`.
    Bool(bool),
    /// A string, a UUID, or the index of a platform (`0`) or device (`0:1`; `?` if not listed).
    Text(String),
    /// An array or a list of names. A null platform or device is an empty list.
    List(Vec<Value>),
    /// A bit field.
    Flags(Flags),
    /// One of a set of named constants.
    Enum(Enum),
    /// A `cl_version`.
    Version(Version),
    /// Bytes with no further structure.
    Bytes(Vec<u8>),
    /// A structure, member by member.
    Fields(Vec<(&'static str, Value)>),
}

impl Value {
    /// The number in an integer, a bit field or a constant, unless it is negative.
    pub fn as_u64(&self) -> Option<u64> {
        match self {
            Value::Integer(number) => u64::try_from(*number).ok(),
            Value::Flags(flags) => Some(flags.bits()),
            Value::Enum(constant) => u64::try_from(constant.value()).ok(),
            _ => None,
        }
    }

    /// The answer to a yes-or-no query.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Value::Bool(yes) => Some(*yes),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// The member of a structure that has this name.
    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Value::Fields(fields) => {
                fields.iter().find(|(field, _)| *field == name).map(|(_, value)| value)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(number) => number.fmt(f),
            Value::Bool(yes) => yes.fmt(f),
            Value::Text(text) => text.fmt(f),
            Value::Flags(flags) => flags.fmt(f),
            Value::Enum(constant) => constant.fmt(f),
            Value::Version(version) => version.fmt(f),
            Value::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Value::List(items) => items.iter().enumerate().try_for_each(|(at, item)| {
                let separator = match item {
                    _ if at == 0 => "",
                    Value::Fields(_) | Value::Flags(_) | Value::List(_) => ", ",
                    _ => " ",
                };
                write!(f, "{separator}{item}")
            }),
            Value::Fields(fields) => {
                fields.iter().enumerate().try_for_each(|(at, (name, value))| {
                    write!(f, "{}{name}={value}", if at == 0 { "" } else { " " })
                })
            }
        }
    }
}
