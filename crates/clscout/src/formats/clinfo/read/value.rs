//! Parses the text of a value by the type of its query, and encodes it as a driver's answer.
//!
//! The parsers take the spellings of all forms at once, so `Yes`, `CL_TRUE` and `true` are the same
//! to them. A record holds bytes as a driver would have given them, which lets the rest of the
//! crate treat a report like a live machine.

use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::ValueNames;
use crate::formats::clinfo::table::spellings::{self, BoolNames};
use crate::record::{Answer, MAX_ANSWER};
use crate::value::{Code, Layout, Value};

/// A report does not say how its machine lays out numbers. This layout fits any value that
/// a report can give.
pub(super) const LAYOUT: Layout = Layout { pointer_bytes: 8, big_endian: false };

/// The most items of a list. With the largest kind of item, that is about one answer's limit.
pub(super) const MAX_ITEMS: usize = 1 << 17;

pub(super) fn encode(property: &Property, value: &Value) -> Option<Answer> {
    let bytes = match (property.kind(), value) {
        // A list that is still one string is encoded as a string, as a device's name is.
        (Kind::Words | Kind::Semicolons, Value::Text(_)) => {
            property::NAME.property().encode(value, LAYOUT)?
        }
        _ => property.encode(value, LAYOUT)?,
    };
    Some(if bytes.len() > MAX_ANSWER {
        Answer::TooLarge(bytes.len() as u64)
    } else {
        Answer::Bytes(bytes)
    })
}

/// Text in angle brackets that stands in place of a value.
pub(super) enum Placeholder {
    /// A failed query, such as `<printDeviceInfo:76: get CL_DEVICE_NAME : error -30>`
    /// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/error.h>).
    Error(Code),
    /// A failure with no code, or what people put in place of a value, such as `<REDACTED>`.
    Other,
}

pub(super) fn placeholder(property: Option<&Property>, text: &str) -> Option<Placeholder> {
    let inner = text.strip_prefix('<')?.strip_suffix('>')?;
    // A string may have angle brackets of its own, whereas clinfo's messages all have a colon.
    if property.is_some_and(|it| it.kind() == Kind::Text) && !inner.contains(':') {
        return None;
    }
    let mut words = inner.split_whitespace().rev();
    match (words.next().map(str::parse), words.next()) {
        (Some(Ok(code)), Some("error")) => Some(Placeholder::Error(Code::new(code))),
        _ => Some(Placeholder::Other),
    }
}

/// Reads a decimal number, `0x1002`, or AMD's `1002h`.
pub(super) fn number(text: &str) -> Option<i128> {
    match text.strip_prefix("0x").or_else(|| text.strip_suffix('h')) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
        None => text.parse().ok(),
    }
}

pub(super) fn integer(text: &str) -> Option<Value> {
    number(text.trim()).map(Value::Integer)
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    const SPELLINGS: [BoolNames; 6] = [
        spellings::HUMAN_BOOL,
        spellings::RAW_BOOL,
        spellings::LITTLE_ENDIAN,
        BoolNames { no: "0", yes: "1" },
        BoolNames { no: "false", yes: "true" },
        BoolNames { no: "Big", yes: "Little" },
    ];
    SPELLINGS.iter().find_map(|names| names.parse(text))
}

/// Reads each part that is not blank with `item`. Fails if one fails or if there are too many.
pub(super) fn list<'a>(
    parts: impl Iterator<Item = &'a str>,
    item: impl FnMut(&'a str) -> Option<Value>,
) -> Option<Value> {
    let parts = parts.map(str::trim).filter(|part| !part.is_empty());
    let items = parts.take(MAX_ITEMS + 1).map(item).collect::<Option<Vec<_>>>()?;
    (items.len() <= MAX_ITEMS).then_some(Value::List(items))
}

/// Reads a value that has no notation beyond its type. `names` has the spellings of its flags or
/// constants.
pub(super) fn parse(property: &Property, names: Option<&ValueNames>, text: &str) -> Option<Value> {
    let text = if text == spellings::EMPTY { "" } else { text };
    match property.kind() {
        Kind::Bool => boolean(text).map(Value::Bool),
        Kind::Int | Kind::Uint | Kind::Ulong | Kind::Size | Kind::Handle => integer(text),
        // Some versions write every list of sizes as `4x8x16`.
        Kind::Sizes => list(text.split([',', ' ', 'x']), integer),
        Kind::Ints | Kind::Uints | Kind::PointerProperties | Kind::UlongProperties => {
            list(text.split([',', ' ']), integer)
        }
        // People shorten long lists with dots, and pagers with a mark.
        Kind::Words if text.ends_with(|c: char| !c.is_alphanumeric() && c != '_') => None,
        Kind::Words => Some(Value::Text(single_spaced(text))),
        Kind::Text | Kind::Log | Kind::Semicolons | Kind::Uuid | Kind::Bytes => string(text),
        Kind::Luid => string(&text.replace('-', "")),
        Kind::CStrings => list(text.split(' '), string),
        Kind::Version => integer(text.split(' ').next()?),
        Kind::NameVersions => list(raw_items(text), raw_name_version),
        Kind::QueueFamilies => {
            list(raw_items(&single_spaced(text).replace(" | ", "|")), raw_queue_family)
        }
        Kind::Flags(_) => flags(names, text),
        Kind::FlagsArray(_) => list(text.split(','), |text| flags(None, text)),
        Kind::Enum(_) => constant(names, text),
        Kind::Enums(_) => list(text.split([',', '|']), |text| constant(names, text)),
        Kind::Platform | Kind::Device => None,
        Kind::Devices => list(text.trim_matches(['[', ']']).split([',', '|', ' ']), device_handle),
        Kind::PciBusInfo => {
            let PrintedAddress { domain, bus, device, function } = pci_address(text)?;
            Some(fields(Kind::PciBusInfo, [domain?, bus, device, function]))
        }
        Kind::Topology => topology(text),
        Kind::DotProduct => dot_product(text),
    }
}

pub(super) fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

fn string(text: &str) -> Option<Value> {
    Some(Value::Text(text.to_owned()))
}

fn fields(kind: Kind, numbers: [i128; 4]) -> Value {
    Value::Fields(kind.fields().iter().copied().zip(numbers.map(Value::Integer)).collect())
}

/// clinfo prints the address of a handle, which does not say which device it is
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3075-L3076>).
fn device_handle(text: &str) -> Option<Value> {
    string(if number(text).is_some() { "?" } else { text })
}

/// Reads `name=value` for each member of the structure.
fn dot_product(text: &str) -> Option<Value> {
    let mut members = Vec::new();
    for name in Kind::DotProduct.fields() {
        let mut pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key == name)?;
        members.push((*name, Value::Bool(boolean(value)?)));
    }
    Some(Value::Fields(members))
}

pub(super) fn flags(names: Option<&ValueNames>, text: &str) -> Option<Value> {
    list(text.split([',', '|']), |text| flag(names, text))
}

fn flag(names: Option<&ValueNames>, text: &str) -> Option<Value> {
    // clinfo 3.0.25 runs several names together after one of the atomic flags
    // (<https://github.com/Oblomov/clinfo/blob/c57b7e73/src/clinfo.c#L391-L405>).
    let name = text.split("CL_UNKNOWN_").next()?;
    // Old versions repeat the line above where no flag is set, so `<unknown>` is never a flag.
    if name.contains('<') {
        return None;
    }
    constant(names, name)
}

fn constant(names: Option<&ValueNames>, text: &str) -> Option<Value> {
    if let Some(value) = names.and_then(|names| names.find(text)) {
        return Some(Value::Integer(value.into()));
    }
    if let Some(value) = integer(text) {
        return Some(value);
    }
    if let Some((_, after)) = text.split_once("<unknown>")
        && let Some(value) = integer(after.trim().trim_matches(['(', ')']))
    {
        return Some(value);
    }
    // A raw name that the table lacks is left for the catalogue, which may know it.
    if text.starts_with("CL_") { string(text) } else { None }
}

/// Splits the raw form's `OpenCL C:0x400000 OpenCL C:0x402000`. A name may have spaces, so an item
/// ends at the first space after a colon.
fn raw_items(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let colon = rest.find(':').unwrap_or(rest.len());
        let end = rest[colon..].find(' ').map_or(rest.len(), |space| colon + space);
        let (item, after) = rest.split_at(end);
        rest = after;
        Some(item)
    })
}

fn raw_name_version(item: &str) -> Option<Value> {
    let (name, version) = item.split_once(':')?;
    Some(name_version(name, integer(version)?))
}

pub(super) fn name_version(name: &str, version: Value) -> Value {
    Value::Fields(vec![("name", Value::Text(single_spaced(name))), ("version", version)])
}

/// Reads `name:count:properties:capabilities`.
fn raw_queue_family(item: &str) -> Option<Value> {
    let (name, rest) = item.split_once(':')?;
    let (count, rest) = rest.split_once(':')?;
    let (properties, capabilities) = rest.split_once(':')?;
    let properties = flags(Some(&spellings::QUEUE), properties)?;
    let capabilities = flags(Some(&spellings::FAMILY_CAPABILITIES), capabilities);
    Some(queue_family(name, integer(count)?, properties, capabilities))
}

/// clinfo prints the bits of a family's properties again in place of its capabilities
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L2905>).
/// So capabilities that equal the properties are read as none.
pub(super) fn queue_family(
    name: &str,
    count: Value,
    properties: Value,
    capabilities: Option<Value>,
) -> Value {
    if let Some(capabilities) = capabilities {
        let family = family_fields(name, count.clone(), properties.clone(), capabilities);
        if has_own_capabilities(&family) {
            return family;
        }
    }
    family_fields(name, count, properties, Value::Integer(0))
}

fn family_fields(name: &str, count: Value, properties: Value, capabilities: Value) -> Value {
    let values = [Value::Text(name.to_owned()), count, properties, capabilities];
    Value::Fields(Kind::QueueFamilies.fields().iter().copied().zip(values).collect())
}

fn has_own_capabilities(family: &Value) -> bool {
    // The flags may still be lists of names, which normalizing turns into bits.
    let property = property::QUEUE_FAMILY_PROPERTIES_INTEL.property();
    let Some(Value::List(families)) = property.normalize(&Value::List(vec![family.clone()])) else {
        return false;
    };
    let Some(family) = families.first() else { return false };
    family.field("capabilities").and_then(Value::as_u64)
        != family.field("properties").and_then(Value::as_u64)
}

/// A PCI address as a report has it. Its parts may be out of range.
pub(super) struct PrintedAddress {
    pub domain: Option<i128>,
    pub bus: i128,
    pub device: i128,
    pub function: i128,
}

/// Reads `PCI-E, 0000:03:00.0`, with or without the domain.
pub(super) fn pci_address(text: &str) -> Option<PrintedAddress> {
    let (rest, function) = text.strip_prefix(spellings::PCI)?.trim().split_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = match rest.split_once(':') {
        Some((domain, bus)) => (Some(hex(domain)?), bus),
        None => (None, rest),
    };
    Some(PrintedAddress {
        domain,
        bus: hex(bus)?,
        device: hex(device)?,
        function: function.parse().ok()?,
    })
}

fn hex(digits: &str) -> Option<i128> {
    u32::from_str_radix(digits, 16).ok().map(i128::from)
}

/// Reads AMD's `PCI[ B#-122, D#0, F#0 ]`.
fn amd_pci_address(text: &str) -> Option<PrintedAddress> {
    let mut parts = text.strip_prefix("PCI[")?.strip_suffix(']')?.split(',').map(str::trim);
    let bus = parts.next()?.strip_prefix("B#")?.parse().ok()?;
    let device = parts.next()?.strip_prefix("D#")?.parse().ok()?;
    let function = parts.next()?.strip_prefix("F#")?.parse().ok()?;
    Some(PrintedAddress { domain: None, bus, device, function })
}

/// Reads `CL_DEVICE_TOPOLOGY_AMD`, whose type is 0 for none and 1 for PCI.
///
/// The parts of the address are signed bytes, so both programs print a bus past 127 as a negative
/// number. The structure has no domain, and clinfo always prints 0 for it
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L2383-L2386>).
fn topology(text: &str) -> Option<Value> {
    if text.is_empty() {
        return Some(fields(Kind::Topology, [0; 4]));
    }
    let PrintedAddress { bus, device, function, .. } =
        amd_pci_address(text).or_else(|| pci_address(text))?;
    Some(fields(Kind::Topology, [1, bus & 0xFF, device & 0xFF, function & 0xFF]))
}
