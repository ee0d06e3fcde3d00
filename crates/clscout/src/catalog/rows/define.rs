//! The macro that turns a row into a catalogue entry, a typed key and the key's documentation.

/// Defines the rows of one group. The parts after the label are optional, in this order:
///
/// ```text
/// KEY "CL_NAME" | ALIAS_KEY "CL_ALIAS" = 0x1234, Kind(CONSTANTS) as "c_type", "Label",
///     unit Bytes, since(3, 0), with "cl_one_extension" | "cl_another", valid_if KEY, volatile true;
/// ```
macro_rules! rows {
    ($group:ident: $($object:ident {$(
        $key:ident $name:literal $(| $alias_key:ident $alias:literal)* = $id:literal,
        $kind:ident $(($constants:ident))? $(as $c_type:literal)?, $label:literal
        $(, unit $unit:ident)?
        $(, since($major:literal, $minor:literal))?
        $(, with $($extension:literal)|+)?
        $(, valid_if $flag:ident)?
        $(, volatile $volatile:literal)?;
    )*})+) => {
        use $crate::catalog::{Group, Key, Kind, Object, Property, Unit};
        use $crate::catalog::rows::define::{last, rust_type};

        pub(super) const ROWS: &[&Property] = &[$($($key.property(),)*)+];

        $($(
            #[doc = concat!($label, ": `", $name, "`.")]
            #[doc = ""]
            $(#[doc = concat!("Unit: [`", stringify!($unit), "`](crate::Unit::", stringify!($unit), ").")])?
            $(#[doc = concat!("Core since OpenCL ", $major, ".", $minor, ".")])?
            $($(#[doc = concat!("Provided by `", $extension, "`.")])+)?
            #[doc(alias = $name)]
            #[allow(non_upper_case_globals, reason = "the registry writes 4x8BIT")]
            pub const $key: Key<rust_type!($kind)> = {
                const KIND: Kind = Kind::$kind $((&$crate::catalog::constants::$constants))?;
                static ROW: Property = Property {
                    object: Object::$object,
                    group: Group::$group,
                    id: $id,
                    name: $name,
                    aliases: &[$($alias),*],
                    label: $label,
                    kind: KIND,
                    c_type: last!(KIND.c_type().expect("this kind needs `as`") $(, $c_type)?),
                    unit: last!(Unit::None $(, Unit::$unit)?),
                    since: last!(None $(, Some($crate::value::Version::new($major, $minor)))?),
                    extensions: &[$($($extension),+)?],
                    valid_if: last!(None $(, Some($flag.property()))?),
                    volatile: last!(false $(, $volatile)?),
                };
                Key::new(&ROW)
            };
            $(
                #[doc = concat!("Another name for [`", stringify!($key), "`].")]
                #[doc(alias = $alias)]
                #[allow(non_upper_case_globals, reason = "the registry writes 4x8BIT")]
                pub const $alias_key: Key<rust_type!($kind)> = $key;
            )*
        )*)+
    };
}

/// What the row gives, or else the default before it.
macro_rules! last {
    ($default:expr) => {
        $default
    };
    ($default:expr, $given:expr) => {
        $given
    };
}

/// The type of a key, from the name of its kind.
#[rustfmt::skip]
macro_rules! rust_type {
    (Bool) => { bool };
    (Int) => { i32 };
    (Uint) => { u32 };
    (Ulong) => { u64 };
    (Size) => { usize };
    (Ints) => { Vec<i32> };
    (Uints) => { Vec<u32> };
    (Sizes) => { Vec<usize> };
    (Text) => { String };
    (Log) => { String };
    (Words) => { Vec<String> };
    (Semicolons) => { Vec<String> };
    (CStrings) => { Vec<String> };
    (Version) => { $crate::value::Version };
    (NameVersions) => { Vec<$crate::value::NameVersion> };
    (Flags) => { $crate::value::Flags };
    (FlagsArray) => { Vec<$crate::value::Flags> };
    (Enum) => { $crate::value::Enum };
    (Enums) => { Vec<$crate::value::Enum> };
    (PointerProperties) => { Vec<u64> };
    (UlongProperties) => { Vec<u64> };
    (Uuid) => { String };
    (Luid) => { Vec<u8> };
    (Bytes) => { Vec<u8> };
    (Platform) => { Option<String> };
    (Device) => { Option<String> };
    (Devices) => { Vec<String> };
    (Handle) => { usize };
    (PciBusInfo) => { $crate::value::Value };
    (Topology) => { $crate::value::Value };
    (DotProduct) => { $crate::value::Value };
    (QueueFamilies) => { Vec<$crate::value::Value> };
}

pub(super) use {last, rows, rust_type};
