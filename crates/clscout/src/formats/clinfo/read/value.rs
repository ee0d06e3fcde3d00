//! From the text of a value, in any form, to what the catalogue can encode.

use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::ValueNames;
use crate::formats::clinfo::table::spellings::{self, BoolNames};
use crate::record::{Answer, MAX_ANSWER};
use crate::value::{Code, Layout, Value};

/// A report does not say how its machine lays out numbers. This holds any value that one gives.
pub(super) const LAYOUT: Layout = Layout { pointer_bytes: 8, big_endian: false };

/// The most items of a list. With the largest kind of item, that is about one answer's limit.
pub(super) const MAX_ITEMS: usize = 1 << 17;

pub(super) fn answer(property: &Property, value: &Value) -> Option<Answer> {
    let bytes = match (property.kind(), value) {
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

/// Reads `<printDeviceInfo:76: get CL_DEVICE_NAME : error -30>`. The inner `None` is for such text
/// with no code, and for what people put in place of a value, such as `<REDACTED>`.
pub(super) fn failure(property: Option<&Property>, text: &str) -> Option<Option<Answer>> {
    let inner = text.strip_prefix('<')?.strip_suffix('>')?;
    let mut words = inner.split_whitespace().rev();
    let code =
        words.next().and_then(|code| code.parse().ok()).filter(|_| words.next() == Some("error"));
    let could_be_text = property.is_some_and(|it| it.kind() == Kind::Text) && !inner.contains(':');
    (!could_be_text).then(|| code.map(|code| Answer::Failed(Code::new(code))))
}

/// Decimal, `0x1002` or AMD's `1002h`.
pub(super) fn number(text: &str) -> Option<i128> {
    match text.strip_prefix("0x").or_else(|| text.strip_suffix('h')) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
        None => text.parse().ok(),
    }
}

pub(super) fn integer(text: &str) -> Option<Value> {
    number(text.trim()).map(Value::Integer)
}

pub(super) fn yes(text: &str) -> Option<bool> {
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

/// The items between separators, unless one cannot be read or there are too many.
pub(super) fn list<'a>(
    parts: impl Iterator<Item = &'a str>,
    item: impl FnMut(&'a str) -> Option<Value>,
) -> Option<Value> {
    let parts = parts.map(str::trim).filter(|part| !part.is_empty());
    let items = parts.take(MAX_ITEMS + 1).map(item).collect::<Option<Vec<_>>>()?;
    (items.len() <= MAX_ITEMS).then_some(Value::List(items))
}

/// A value that has no shape beyond its kind.
pub(super) fn parse(property: &Property, words: Option<&ValueNames>, text: &str) -> Option<Value> {
    let text = if text == spellings::EMPTY { "" } else { text };
    let owned = |text: &str| Some(Value::Text(text.to_owned()));
    match property.kind() {
        Kind::Bool => yes(text).map(Value::Bool),
        Kind::Int | Kind::Uint | Kind::Ulong | Kind::Size | Kind::Handle => integer(text),
        // Some versions write every list of sizes as `4x8x16`.
        Kind::Sizes => list(text.split([',', ' ', 'x']), integer),
        Kind::Ints | Kind::Uints | Kind::PointerProperties | Kind::UlongProperties => {
            list(text.split([',', ' ']), integer)
        }
        // People shorten long lists with dots, and pagers with a mark.
        Kind::Words if text.ends_with(|c: char| !c.is_alphanumeric() && c != '_') => None,
        Kind::Words => Some(Value::Text(single_spaced(text))),
        Kind::Text | Kind::Log | Kind::Semicolons | Kind::Uuid | Kind::Bytes => owned(text),
        Kind::Luid => owned(&text.replace('-', "")),
        Kind::CStrings => list(text.split(' '), owned),
        Kind::Version => integer(text.split(' ').next()?),
        Kind::NameVersions => {
            colon_items(text, |name, rest| Some(name_version(name, integer(rest)?)))
        }
        Kind::QueueFamilies => colon_items(&single_spaced(text).replace(" | ", "|"), raw_family),
        Kind::Flags(_) => flags(words, text),
        Kind::FlagsArray(_) => list(text.split(','), |text| flags(None, text)),
        Kind::Enum(_) => constant(words, text),
        Kind::Enums(_) => list(text.split([',', '|']), |text| constant(words, text)),
        Kind::Platform | Kind::Device => None,
        // clinfo prints addresses, which say only that there is a device.
        Kind::Devices => list(text.trim_matches(['[', ']']).split([',', '|', ' ']), |handle| {
            owned(if number(handle).is_some() { "?" } else { handle })
        }),
        Kind::PciBusInfo => {
            let (domain, [bus, device, function]) = address(text)?;
            Some(fields(Kind::PciBusInfo, [domain?, bus, device, function]))
        }
        Kind::Topology if text.is_empty() => Some(fields(Kind::Topology, [0; 4])),
        Kind::Topology => {
            // The bytes are signed in AMD's header, and both programs print them so. The domain is
            // clinfo's invention.
            let place = sdk_address(text).or_else(|| Some(address(text)?.1))?;
            let [bus, device, function] = place.map(|part| part & 0xFF);
            Some(fields(Kind::Topology, [1, bus, device, function]))
        }
        Kind::DotProduct => {
            let member = |name: &&'static str| {
                let mut pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
                Some((*name, Value::Bool(yes(pairs.find(|(key, _)| key == name)?.1)?)))
            };
            Kind::DotProduct.fields().iter().map(member).collect::<Option<_>>().map(Value::Fields)
        }
    }
}

pub(super) fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        spaced.extend([if spaced.is_empty() { "" } else { " " }, word]);
    }
    spaced
}

fn fields(kind: Kind, numbers: [i128; 4]) -> Value {
    Value::Fields(kind.fields().iter().copied().zip(numbers.map(Value::Integer)).collect())
}

pub(super) fn flags(words: Option<&ValueNames>, text: &str) -> Option<Value> {
    list(text.split([',', '|']), |text| {
        // clinfo 3.0.25 runs several names together after one of the atomic flags.
        let name = text.split("CL_UNKNOWN_").next()?;
        // Old versions repeat the line above where no flag is set, so `<unknown>` is never a flag.
        constant(words, name).filter(|_| !name.contains('<'))
    })
}

/// A name that the table lacks is left for the catalogue, which may know it.
fn constant(words: Option<&ValueNames>, text: &str) -> Option<Value> {
    let unnamed = || integer(text.split_once("<unknown>")?.1.trim().trim_matches(['(', ')']));
    let named = words.and_then(|words| words.find(text)).map(|value| Value::Integer(value.into()));
    let raw = || text.starts_with("CL_").then(|| Value::Text(text.to_owned()));
    named.or_else(|| integer(text)).or_else(unnamed).or_else(raw)
}

/// Items such as `OpenCL C:0x400000`, separated by spaces that their names may also hold.
fn colon_items(text: &str, item: fn(&str, &str) -> Option<Value>) -> Option<Value> {
    let mut rest = text;
    let parts = std::iter::from_fn(|| {
        let colon = rest.find(':').unwrap_or(rest.len());
        let end = rest[colon..].find(' ').map_or(rest.len(), |space| colon + space);
        let part;
        (part, rest) = rest.split_at(end);
        Some(part).filter(|part| !part.is_empty())
    });
    list(parts, |part| part.split_once(':').and_then(|(name, rest)| item(name, rest)))
}

pub(super) fn name_version(name: &str, version: Value) -> Value {
    Value::Fields(vec![("name", Value::Text(single_spaced(name))), ("version", version)])
}

fn raw_family(name: &str, rest: &str) -> Option<Value> {
    let (count, rest) = rest.split_once(':')?;
    let (properties, capabilities) = rest.split_once(':')?;
    let capabilities = flags(Some(&spellings::FAMILY_CAPABILITIES), capabilities);
    Some(family(name, integer(count)?, flags(Some(&spellings::QUEUE), properties)?, capabilities))
}

/// clinfo prints a family's properties again in place of its capabilities. That is read as none.
pub(super) fn family(
    name: &str,
    count: Value,
    properties: Value,
    capabilities: Option<Value>,
) -> Value {
    let with = |capabilities| {
        let values =
            [Value::Text(name.to_owned()), count.clone(), properties.clone(), capabilities];
        Value::Fields(Kind::QueueFamilies.fields().iter().copied().zip(values).collect())
    };
    let is_real = |family: &Value| {
        let property = property::QUEUE_FAMILY_PROPERTIES_INTEL.property();
        let Some(Value::List(decoded)) = property.normalize(&Value::List(vec![family.clone()]))
        else {
            return false;
        };
        let bits = |name| decoded.first()?.field(name)?.as_u64();
        bits("capabilities") != bits("properties")
    };
    capabilities.map(with).filter(is_real).unwrap_or_else(|| with(Value::Integer(0)))
}

/// `PCI-E, 0000:03:00.0`, with or without the domain.
pub(super) fn address(text: &str) -> Option<(Option<i128>, [i128; 3])> {
    let hex = |digits| u32::from_str_radix(digits, 16).ok().map(i128::from);
    let (rest, function) = text.strip_prefix(spellings::PCI)?.trim().split_once('.')?;
    let (rest, device) = rest.rsplit_once(':')?;
    let (domain, bus) = match rest.split_once(':') {
        Some((domain, bus)) => (Some(hex(domain)?), bus),
        None => (None, rest),
    };
    Some((domain, [hex(bus)?, hex(device)?, function.parse().ok()?]))
}

/// `PCI[ B#-122, D#0, F#0 ]`
fn sdk_address(text: &str) -> Option<[i128; 3]> {
    let mut parts = text.strip_prefix("PCI[")?.strip_suffix(']')?.split(',');
    let mut part = |mark| parts.next()?.trim().strip_prefix(mark)?.parse().ok();
    Some([part("B#")?, part("D#")?, part("F#")?])
}
