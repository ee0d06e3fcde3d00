//! A device's UUID.

use std::fmt;
use std::str::FromStr;

use crate::value::ParseError;

/// The 16 bytes by which a driver names a device, written in lower case as 8-4-4-4-12.
///
/// Some drivers give every card of a model the same one
/// (<https://github.com/intel/compute-runtime/issues/573>), so equal UUIDs do not prove that two
/// devices are one. Parsing also takes upper case, no dashes, and nvidia-smi's `GPU-` prefix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid([u8; 16]);

impl Uuid {
    /// The bytes, in the driver's order.
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0
    }

    /// Whether this is what a driver leaves where it has no UUID.
    pub(super) fn is_placeholder(self) -> bool {
        self.0 == [0; 16] || self.0 == [0xFF; 16]
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{:032x}", u128::from_be_bytes(self.0));
        for place in [20, 16, 12, 8] {
            text.insert(place, '-');
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Uuid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim().to_ascii_lowercase();
        let bare = ["gpu-", "mig-"].iter().find_map(|prefix| text.strip_prefix(prefix));
        let digits = bare.unwrap_or(&text).replace('-', "");
        let well_formed = digits.len() == 32 && digits.bytes().all(|c| c.is_ascii_hexdigit());
        (u128::from_str_radix(&digits, 16).ok())
            .filter(|_| well_formed)
            .map(|number| Self(number.to_be_bytes()))
            .ok_or(ParseError { expected: "a UUID of 32 hexadecimal digits" })
    }
}
