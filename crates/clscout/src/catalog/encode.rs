//! From a value to the bytes that a well-behaved driver would give. `None` means that no answer of
//! that kind has this value.
//!
//! This is the inverse of `decode`. Snapshots and clinfo reports hold values, and a record holds
//! bytes, so the readers use it to rebuild the answers. `run` uses it to serve a record from a
//! machine with another pointer width or byte order.

use super::constants::{QUEUE_CAPABILITIES_INTEL, QUEUE_PROPERTIES};
use super::kind::{Kind, NAME_SIZE, QUEUE_FAMILY_SIZE, TOPOLOGY_GAP};
use crate::value::{
    Constants, Layout, UNLISTED_HANDLE, Value, Version, Width, device_index, parse_handle,
    platform_index,
};

pub(super) fn encode(kind: Kind, value: &Value, layout: Layout) -> Option<Vec<u8>> {
    let mut encoder = Encoder { bytes: Vec::new(), layout };
    encoder.value(kind, value)?;
    Some(encoder.bytes)
}

struct Encoder {
    bytes: Vec<u8>,
    layout: Layout,
}

impl Encoder {
    fn value(&mut self, kind: Kind, value: &Value) -> Option<()> {
        match kind {
            Kind::Bool => self.number(value.as_bool()?.into(), Width::U32),
            Kind::Int => self.number(integer(value)?, Width::I32),
            Kind::Uint => self.number(integer(value)?, Width::U32),
            Kind::Ulong => self.number(integer(value)?, Width::U64),
            Kind::Size | Kind::Handle => self.number(integer(value)?, Width::Pointer),
            Kind::Ints => self.each(Kind::Int, value),
            Kind::Uints => self.each(Kind::Uint, value),
            Kind::Sizes | Kind::PointerProperties => self.each(Kind::Size, value),
            Kind::UlongProperties => self.each(Kind::Ulong, value),
            Kind::Text | Kind::Log => self.text(value.as_str()?),
            Kind::Words => self.text(&joined(value, " ")?),
            Kind::Semicolons => self.text(&joined(value, ";")?),
            Kind::CStrings => self.each(Kind::Text, value),
            Kind::Version => self.number(version(value)?.into(), Width::U32),
            Kind::NameVersions => value.as_list()?.iter().try_for_each(|item| {
                self.value(Kind::Version, item.field("version")?)?;
                self.name(item.field("name")?)
            }),
            Kind::Flags(names) => self.number(bits(value, names)?, names.width),
            Kind::FlagsArray(names) => self.each(Kind::Flags(names), value),
            Kind::Enum(names) => {
                let constant = i64::try_from(constant(value, names)?).ok()?;
                self.number(constant.into(), names.width)
            }
            // A device that cannot be partitioned says so with a single 0.
            Kind::Enums(names) if names.width == Width::Pointer && value.as_list()?.is_empty() => {
                self.number(0, names.width)
            }
            Kind::Enums(names) => self.each(Kind::Enum(names), value),
            Kind::Uuid => self.raw(hex(&value.as_str()?.replace('-', ""))?, Some(16)),
            Kind::Luid => self.raw(raw_bytes(value)?, Some(8)),
            Kind::Bytes => self.raw(raw_bytes(value)?, None),
            Kind::Platform => self.handle(value, platform_index),
            Kind::Device => self.handle(value, device_index),
            Kind::Devices => self.each(Kind::Device, value),
            Kind::PciBusInfo => self.members(kind.fields(), Kind::Uint, value),
            Kind::DotProduct => self.members(kind.fields(), Kind::Bool, value),
            Kind::Topology => self.topology(value),
            Kind::QueueFamilies => {
                value.as_list()?.iter().try_for_each(|family| self.queue_family(family))
            }
        }
    }

    fn each(&mut self, kind: Kind, list: &Value) -> Option<()> {
        list.as_list()?.iter().try_for_each(|item| self.value(kind, item))
    }

    /// The members of a structure, which are all of one kind.
    fn members(&mut self, names: &[&str], kind: Kind, structure: &Value) -> Option<()> {
        names.iter().try_for_each(|name| self.value(kind, structure.field(name)?))
    }

    fn number(&mut self, number: i128, width: Width) -> Option<()> {
        self.layout.write(number, width, &mut self.bytes)
    }

    fn raw(&mut self, bytes: Vec<u8>, length: Option<usize>) -> Option<()> {
        if length.is_some_and(|length| length != bytes.len()) {
            return None;
        }
        self.bytes.extend(bytes);
        Some(())
    }

    fn text(&mut self, text: &str) -> Option<()> {
        if text.contains('\0') {
            return None;
        }
        self.bytes.extend(text.bytes().chain([0]));
        Some(())
    }

    /// A name in a field of fixed size, which it may fill to the last byte.
    fn name(&mut self, name: &Value) -> Option<()> {
        let name = name.as_str().filter(|name| !name.contains('\0'))?;
        let padding = std::iter::repeat_n(0, NAME_SIZE.checked_sub(name.len())?);
        self.bytes.extend(name.bytes().chain(padding));
        Some(())
    }

    fn handle(&mut self, value: &Value, index: fn(u64) -> String) -> Option<()> {
        let handle = match value {
            Value::List(items) if items.is_empty() => 0,
            Value::Text(text) => parse_handle(text).filter(|handle| index(*handle) == *text)?,
            _ => return None,
        };
        let all_ones = UNLISTED_HANDLE >> (64 - 8 * self.layout.size_of(Width::Pointer));
        self.number((handle & all_ones).into(), Width::Pointer)
    }

    fn topology(&mut self, topology: &Value) -> Option<()> {
        self.value(Kind::Uint, topology.field("type")?)?;
        self.bytes.extend([0; TOPOLOGY_GAP]);
        for name in ["bus", "device", "function"] {
            self.bytes.push(topology.field(name)?.as_u64()?.try_into().ok()?);
        }
        Some(())
    }

    fn queue_family(&mut self, family: &Value) -> Option<()> {
        let end = self.bytes.len() + QUEUE_FAMILY_SIZE;
        self.value(Kind::Flags(&QUEUE_PROPERTIES), family.field("properties")?)?;
        self.value(Kind::Flags(&QUEUE_CAPABILITIES_INTEL), family.field("capabilities")?)?;
        self.value(Kind::Uint, family.field("count")?)?;
        self.name(family.field("name")?)?;
        self.bytes.resize(end, 0);
        Some(())
    }
}

fn integer(value: &Value) -> Option<i128> {
    match value {
        Value::Integer(number) => Some(*number),
        _ => None,
    }
}

fn version(value: &Value) -> Option<u32> {
    match value {
        Value::Version(version) => version.packed(),
        Value::Text(text) => text.parse::<Version>().ok()?.packed(),
        _ => integer(value)?.try_into().ok(),
    }
}

fn constant(value: &Value, names: &Constants) -> Option<i128> {
    match value {
        Value::Enum(constant) => Some(constant.value().into()),
        Value::Text(text) => match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
            None => names.value(text).map(i128::from).or_else(|| text.parse().ok()),
        },
        _ => integer(value),
    }
}

fn bits(value: &Value, names: &Constants) -> Option<i128> {
    match value {
        Value::Flags(flags) => Some(flags.bits().into()),
        Value::List(items) => {
            items.iter().try_fold(0, |bits, item| Some(bits | constant(item, names)?))
        }
        _ => constant(value, names),
    }
}

fn joined(list: &Value, separator: &str) -> Option<String> {
    let names: Option<Vec<&str>> = list.as_list()?.iter().map(Value::as_str).collect();
    Some(names?.join(separator))
}

fn raw_bytes(value: &Value) -> Option<Vec<u8>> {
    match value {
        Value::Bytes(bytes) => Some(bytes.clone()),
        _ => hex(value.as_str()?),
    }
}

fn hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    pairs.iter().map(|&[high, low]| Some(hex_digit(high)? << 4 | hex_digit(low)?)).collect()
}

fn hex_digit(character: u8) -> Option<u8> {
    char::from(character).to_digit(16).map(|digit| digit as u8)
}
