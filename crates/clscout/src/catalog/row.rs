//! One row of the catalogue.

use std::{fmt, hash};

use super::{Group, Kind, Object, Unit, decode, format, lookup, rows};
use crate::value::{DecodeError, Layout, Value, Version};

/// One query: what it is called, what it returns and which devices provide it.
///
/// A device provides it if its OpenCL version is at least [`since`](Self::since) or it lists one
/// of [`extensions`](Self::extensions). A query that has neither is always provided.
///
/// ```
/// use clscout::{Object, Property};
///
/// let memory = Property::by_name(Object::Device, "global_mem_size").unwrap();
/// assert_eq!((memory.id(), memory.c_type()), (0x101F, "cl_ulong"));
///
/// let value = memory.decode(&(6_u64 << 30).to_ne_bytes())?;
/// assert_eq!(memory.format(&value), "6 GiB");
/// # Ok::<(), clscout::DecodeError>(())
/// ```
pub struct Property {
    pub(super) object: Object,
    pub(super) group: Group,
    pub(super) id: u32,
    pub(super) name: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) label: &'static str,
    pub(super) kind: Kind,
    pub(super) c_type: &'static str,
    pub(super) unit: Unit,
    pub(super) since: Option<Version>,
    pub(super) extensions: &'static [&'static str],
    pub(super) valid_if: Option<&'static Property>,
    pub(super) volatile: bool,
}

impl Property {
    /// Every query of every object, group by group, in the order for display.
    pub fn all() -> impl Iterator<Item = &'static Property> {
        rows::ALL.iter().flat_map(|rows| rows.iter().copied())
    }

    /// The query of `object` that has this id.
    pub fn by_id(object: Object, id: u32) -> Option<&'static Property> {
        lookup::by_id(object, id)
    }

    /// The query of `object` that has this name or alias, in any case, with or without the
    /// object's prefix: `CL_DEVICE_MAX_SAMPLERS` or `max_samplers`.
    pub fn by_name(object: Object, name: &str) -> Option<&'static Property> {
        lookup::by_name(object, name)
    }

    /// The number that is passed to OpenCL as `param_name`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The main name in the Khronos registry, or in the vendor's headers.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The main name, then every alias.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// What the query is asked of.
    pub fn object(&self) -> Object {
        self.object
    }

    /// What it means, in a few plain words.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The heading that it is shown under.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The unit of its numbers, as the driver gives them.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// Whether the answer changes by itself, as free memory and temperature do.
    pub fn is_volatile(&self) -> bool {
        self.volatile
    }

    /// The OpenCL version that made it a core query. `None` for extensions, and for OpenCL 1.0.
    pub fn since(&self) -> Option<Version> {
        self.since
    }

    /// The extensions that provide it; any one is enough.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// The type that the specification, or else the driver's source, gives the answer.
    pub fn c_type(&self) -> &'static str {
        self.c_type
    }

    /// The yes-or-no query that must say yes for this one's answer to be more than junk.
    pub(crate) fn valid_if(&self) -> Option<&'static Property> {
        self.valid_if
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Reads the bytes that a driver on this machine answered. No input makes it panic.
    ///
    /// Text ends at its first NUL, is trimmed, and need not be UTF-8. An integer of 4 bytes is
    /// accepted for one of 8, and the reverse. No pointer is followed: queries that answer with
    /// platforms, devices or arrays of C strings are read as this crate records them, with indices
    /// and copies in place of addresses.
    ///
    /// # Errors
    ///
    /// If the bytes cannot be of the query's type.
    pub fn decode(&self, bytes: &[u8]) -> Result<Value, DecodeError> {
        self.decode_with(bytes, Layout::HOST)
    }

    pub(crate) fn decode_with(&self, bytes: &[u8], layout: Layout) -> Result<Value, DecodeError> {
        decode::decode(self.kind, bytes, layout)
            .ok_or_else(|| DecodeError::new(self.c_type, bytes.len()))
    }

    /// The bytes that a well-behaved driver would give for `value`.
    ///
    /// A value may also come as it is serialized: flags as a number or a list of names, a constant
    /// as a number or a name, a version as text, bytes as hexadecimal text.
    #[cfg(any(test, feature = "run", feature = "snapshot-files"))]
    pub(crate) fn encode(&self, value: &Value, layout: Layout) -> Option<Vec<u8>> {
        super::encode::encode(self.kind, value, layout)
    }

    /// What [`decode`](Self::decode) would give for a value in any form that `encode` takes.
    #[cfg(any(test, feature = "snapshot-files"))]
    pub(crate) fn normalize(&self, value: &Value) -> Option<Value> {
        let widest = Layout { pointer_bytes: 8, big_endian: false };
        self.decode_with(&self.encode(value, widest)?, widest).ok()
    }

    /// An answer to this query for people: `139.8 GiB`, `yes`, `1024 x 1024 x 64`.
    /// Control characters are not escaped.
    pub fn format(&self, value: &Value) -> String {
        format::readable(self, value)
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        (self.object, self.id) == (other.object, other.id)
    }
}

impl Eq for Property {}

impl hash::Hash for Property {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        (self.object, self.id).hash(state);
    }
}

/// The main name.
impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Property({}, {:#06X})", self.name, self.id)
    }
}
