//! From a driver's bytes to a value. `None` means that the bytes cannot be of that kind.
//!
//! The bytes may come from a faulty driver or from a file, so no input may cause a panic. Where an
//! answer has the wrong size and only one reading is possible, it is accepted. Where it could be
//! read in two ways, it is refused, since a wrong value is worse than none.

use std::ffi::CStr;

use super::constants::{QUEUE_CAPABILITIES_INTEL, QUEUE_PROPERTIES};
use super::kind::{Kind, NAME_SIZE, NAME_VERSION_SIZE, QUEUE_FAMILY_SIZE, TOPOLOGY_GAP};
use crate::value::{
    Constants, Enum, Flags, Layout, NameVersion, Value, Version, Width, device_index,
    platform_index,
};

pub(super) fn decode(kind: Kind, bytes: &[u8], layout: Layout) -> Option<Value> {
    let scalar = |width| scalar(bytes, width, layout);
    let array = |width| array(bytes, width, layout);
    Some(match kind {
        // A driver written in C++ may hand over its own `bool`.
        Kind::Bool if bytes.len() == 1 => Value::Bool(bytes != [0]),
        Kind::Bool => Value::Bool(scalar(Width::U32)? != 0),
        Kind::Int => Value::Integer(scalar(Width::I32)?),
        Kind::Uint => Value::Integer(scalar(Width::U32)?),
        Kind::Ulong => Value::Integer(scalar(Width::U64)?),
        Kind::Size | Kind::Handle => Value::Integer(scalar(Width::Pointer)?),
        Kind::Ints => list(array(Width::I32)?.map(Value::Integer)),
        Kind::Uints => list(array(Width::U32)?.map(Value::Integer)),
        Kind::Sizes => sizes(bytes, layout)?,
        Kind::Text => Value::Text(text(bytes)),
        Kind::Log => Value::Text(log(bytes)),
        Kind::Words => names(text(bytes).split_whitespace()),
        Kind::Semicolons => names(text(bytes).split(';')),
        Kind::CStrings => names(String::from_utf8_lossy(bytes).split('\0')),
        Kind::Version => Value::Version(Version::from_packed(scalar(Width::U32)? as u32)),
        Kind::NameVersions => records(bytes, NAME_VERSION_SIZE, |it| name_version(it, layout))?,
        Kind::Flags(names) => flags(scalar(names.width)?, names),
        Kind::FlagsArray(names) => list(array(names.width)?.map(|bits| flags(bits, names))),
        Kind::Enum(names) => constant(scalar(names.width)?, names)?,
        Kind::Enums(names) => {
            let present = array(names.width)?.filter(|value| *value != 0);
            Value::List(present.map(|value| constant(value, names)).collect::<Option<_>>()?)
        }
        Kind::PointerProperties => properties(array(Width::Pointer)?),
        Kind::UlongProperties => properties(array(Width::U64)?),
        Kind::Uuid => Value::Text(uuid(bytes.try_into().ok()?)),
        Kind::Luid if bytes.len() != 8 => return None,
        Kind::Luid | Kind::Bytes => Value::Bytes(bytes.to_vec()),
        Kind::Platform => handle(scalar(Width::Pointer)?, platform_index),
        Kind::Device => handle(scalar(Width::Pointer)?, device_index),
        Kind::Devices => {
            let present = array(Width::Pointer)?.filter(|handle| *handle != 0);
            list(present.map(|handle| Value::Text(device_index(handle as u64))))
        }
        Kind::PciBusInfo => fields(kind, array(Width::U32)?.map(Value::Integer))?,
        Kind::DotProduct => fields(kind, array(Width::U32)?.map(|yes| Value::Bool(yes != 0)))?,
        Kind::Topology => topology(bytes, layout)?,
        Kind::QueueFamilies => records(bytes, QUEUE_FAMILY_SIZE, |it| queue_family(it, layout))?,
    })
}

/// One integer, read by the size returned, since drivers mix up 4 and 8 bytes
/// (<https://github.com/microsoft/OpenCLOn12/issues/36>). Eight bytes that do not fit a 32-bit type
/// could as well be four and some junk, so they are refused.
fn scalar(bytes: &[u8], width: Width, layout: Layout) -> Option<i128> {
    if !matches!(bytes.len(), 4 | 8) {
        return None;
    }
    let raw = layout.read(bytes);
    match width {
        Width::I32 if bytes.len() == 4 => Some((raw as i32).into()),
        Width::I32 => i32::try_from(raw.cast_signed()).ok().map(i128::from),
        _ if layout.size_of(width) == 4 => u32::try_from(raw).ok().map(i128::from),
        _ => Some(raw.into()),
    }
}

fn array(
    bytes: &[u8],
    width: Width,
    layout: Layout,
) -> Option<impl ExactSizeIterator<Item = i128>> {
    let items = bytes.chunks_exact(layout.size_of(width));
    if !items.remainder().is_empty() {
        return None;
    }
    Some(items.map(move |item| match width {
        Width::I32 => i128::from(layout.read(item) as i32),
        _ => i128::from(layout.read(item)),
    }))
}

/// An odd number of 4-byte sizes cannot be 8-byte ones, unless those were cut short; then their
/// upper halves show as zeros.
fn sizes(bytes: &[u8], layout: Layout) -> Option<Value> {
    if let Some(sizes) = array(bytes, Width::Pointer, layout) {
        return Some(list(sizes.map(Value::Integer)));
    }
    let mut sizes = Vec::new();
    for size in array(bytes, Width::U32, layout)? {
        if size == 0 {
            return None;
        }
        sizes.push(Value::Integer(size));
    }
    Some(Value::List(sizes))
}

/// A handle as the text of its index. A null handle is an empty list.
fn handle(portable: i128, index: fn(u64) -> String) -> Value {
    if portable == 0 { Value::List(Vec::new()) } else { Value::Text(index(portable as u64)) }
}

fn list(items: impl Iterator<Item = Value>) -> Value {
    Value::List(items.collect())
}

fn records(bytes: &[u8], size: usize, read: impl Fn(&[u8]) -> Option<Value>) -> Option<Value> {
    let records = bytes.chunks_exact(size);
    if !records.remainder().is_empty() {
        return None;
    }
    records.map(read).collect::<Option<_>>().map(Value::List)
}

fn fields(kind: Kind, values: impl ExactSizeIterator<Item = Value>) -> Option<Value> {
    let names = kind.fields().iter().copied();
    (values.len() == names.len()).then(|| Value::Fields(names.zip(values).collect()))
}

fn flags(bits: i128, names: &'static Constants) -> Value {
    Value::Flags(Flags::new(bits as u64, names))
}

fn constant(value: i128, names: &'static Constants) -> Option<Value> {
    Some(Value::Enum(Enum::new(value.try_into().ok()?, names)))
}

/// A driver may say "no properties" with no bytes or with a lone terminator.
fn properties(items: impl Iterator<Item = i128>) -> Value {
    let mut items = items.peekable();
    match items.peek() {
        Some(0) => Value::List(Vec::new()),
        _ => list(items.map(Value::Integer)),
    }
}

pub(crate) fn text(bytes: &[u8]) -> String {
    let before_nul = CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes);
    match str::from_utf8(before_nul) {
        Ok(text) => text.trim().to_owned(),
        Err(_) => String::from_utf8_lossy(before_nul).trim().to_owned(),
    }
}

/// Some drivers leave NULs inside a build log, so it does not end at the first
/// (<https://github.com/kenba/opencl3/issues/8>).
fn log(bytes: &[u8]) -> String {
    let mut log = String::new();
    for part in bytes.split(|byte| *byte == 0).filter(|part| !part.is_empty()) {
        if !log.is_empty() && !log.ends_with('\n') {
            log.push('\n');
        }
        log.push_str(&String::from_utf8_lossy(part));
    }
    log
}

fn names<'a>(parts: impl Iterator<Item = &'a str>) -> Value {
    list(parts.map(str::trim).filter(|name| !name.is_empty()).map(|name| Value::Text(name.into())))
}

fn uuid(bytes: [u8; 16]) -> String {
    let mut text = format!("{:032x}", u128::from_be_bytes(bytes));
    for at in [20, 16, 12, 8] {
        text.insert(at, '-');
    }
    text
}

fn name_version(record: &[u8], layout: Layout) -> Option<Value> {
    let (version, name) = record.split_at_checked(4)?;
    Some(NameVersion::new(text(name), Version::from_packed(layout.read(version) as u32)).into())
}

/// AMD's older headers declare the last three members as signed, but buses go up to 0xff
/// (<https://github.com/ROCm/clr/commit/16e02e52>).
fn topology(bytes: &[u8], layout: Layout) -> Option<Value> {
    let (kind, rest) = bytes.split_at_checked(4)?;
    let &[bus, device, function] = rest.get(TOPOLOGY_GAP..)? else { return None };
    let numbers = [layout.read(kind).into(), bus.into(), device.into(), function.into()];
    fields(Kind::Topology, numbers.into_iter().map(Value::Integer))
}

fn queue_family(record: &[u8], layout: Layout) -> Option<Value> {
    let properties = layout.read(record.get(0..8)?);
    let capabilities = layout.read(record.get(8..16)?);
    let count = layout.read(record.get(16..20)?);
    let values = [
        Value::Text(text(record.get(20..20 + NAME_SIZE)?)),
        Value::Integer(count.into()),
        flags(properties.into(), &QUEUE_PROPERTIES),
        flags(capabilities.into(), &QUEUE_CAPABILITIES_INTEL),
    ];
    fields(Kind::QueueFamilies, values.into_iter())
}
