//! The shapes that answers come in.

use crate::value::Constants;

/// How an answer's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    Int,
    Uint,
    Ulong,
    Size,
    Ints,
    Uints,
    Sizes,
    /// Ends at the first NUL, and is trimmed.
    Text,
    /// Text that is kept whole, past any inner NUL.
    Log,
    /// Names separated by spaces.
    Words,
    /// Names separated by semicolons.
    Semicolons,
    /// An array of C strings, which reaches the decoder as the strings one after another.
    CStrings,
    Version,
    NameVersions,
    Flags(&'static Constants),
    FlagsArray(&'static Constants),
    Enum(&'static Constants),
    /// An array of constants, in which 0 stands for none.
    Enums(&'static Constants),
    /// Keys and values as wide as a pointer, ending in 0.
    PointerProperties,
    /// Keys and values of 64 bits, ending in 0.
    UlongProperties,
    Uuid,
    Luid,
    Bytes,
    /// A platform handle, in portable form.
    Platform,
    /// A device handle, in portable form.
    Device,
    /// An array of device handles, in portable form.
    Devices,
    /// Any other handle or pointer, as an address.
    Handle,
    PciBusInfo,
    Topology,
    DotProduct,
    QueueFamilies,
}

/// The bytes reserved for the name in a `cl_name_version` or a queue family, with its NUL.
pub(super) const NAME_SIZE: usize = 64;
pub(super) const NAME_VERSION_SIZE: usize = 4 + NAME_SIZE;
/// Two bit fields, a count and a name, padded to the alignment of the bit fields.
pub(super) const QUEUE_FAMILY_SIZE: usize = 88;
/// `cl_device_topology_amd` has this many unused bytes between its type and the bus.
pub(super) const TOPOLOGY_GAP: usize = 17;

impl Kind {
    /// The member names of the structure that this kind is, or is an array of.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Kind::NameVersions => &["name", "version"],
            Kind::PciBusInfo => &["domain", "bus", "device", "function"],
            Kind::Topology => &["type", "bus", "device", "function"],
            Kind::QueueFamilies => &["name", "count", "properties", "capabilities"],
            Kind::DotProduct => &[
                "signed",
                "unsigned",
                "mixed_signedness",
                "accumulating_saturating_signed",
                "accumulating_saturating_unsigned",
                "accumulating_saturating_mixed_signedness",
            ],
            _ => &[],
        }
    }

    /// The named values that this kind is made of.
    pub fn constants(self) -> Option<&'static Constants> {
        match self {
            Kind::Flags(names) | Kind::FlagsArray(names) => Some(names),
            Kind::Enum(names) | Kind::Enums(names) => Some(names),
            _ => None,
        }
    }

    /// The C type, where the kind implies it; the rows of the other kinds give their own.
    pub(super) const fn c_type(self) -> Option<&'static str> {
        Some(match self {
            Kind::Bool => "cl_bool",
            Kind::Int => "cl_int",
            Kind::Uint => "cl_uint",
            Kind::Ulong => "cl_ulong",
            Kind::Size => "size_t",
            Kind::Ints => "cl_int[]",
            Kind::Uints => "cl_uint[]",
            Kind::Sizes => "size_t[]",
            Kind::Text | Kind::Log | Kind::Words | Kind::Semicolons => "char[]",
            Kind::CStrings => "const char*[]",
            Kind::Version => "cl_version",
            Kind::NameVersions => "cl_name_version[]",
            Kind::Flags(constants) | Kind::Enum(constants) => constants.c_type,
            Kind::Uuid => "cl_uchar[16]",
            Kind::Luid => "cl_uchar[8]",
            Kind::Bytes => "char[]",
            Kind::Platform => "cl_platform_id",
            Kind::Device => "cl_device_id",
            Kind::Devices => "cl_device_id[]",
            Kind::PciBusInfo => "cl_device_pci_bus_info_khr",
            Kind::Topology => "cl_device_topology_amd",
            Kind::DotProduct => "cl_device_integer_dot_product_acceleration_properties",
            Kind::QueueFamilies => "cl_queue_family_properties_intel[]",
            Kind::FlagsArray(_)
            | Kind::Enums(_)
            | Kind::PointerProperties
            | Kind::UlongProperties
            | Kind::Handle => return None,
        })
    }
}
