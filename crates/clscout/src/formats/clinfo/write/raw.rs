//! Writes one value in the raw form. The human and JSON forms fall back on this text, and share
//! the helpers that name flags and constants.

use super::recorded::RecordedAnswers;
use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{Dialect, Notation, Row, ValueNames, spellings};
use crate::machine::Result;
use crate::value::{Flags, NameVersion, Value, Version};

/// The raw text of a row. Control characters are not yet escaped.
pub(super) fn text(row: &Row, recorded: &RecordedAnswers) -> Result<String> {
    let Some(property) = row.property else { return Ok(String::new()) };
    if matches!(property.kind(), Kind::Text | Kind::Words | Kind::Semicolons) {
        return Ok(recorded.text(property)?.into());
    }
    let value = recorded.value(property)?;
    Ok(match (property.kind(), &value) {
        (_, Value::Bool(yes)) => spellings::RAW_BOOL.name(*yes).to_owned(),
        (_, Value::Integer(_)) if matches!(row.notation, Notation::Hex) => hex(number(&value)),
        (_, Value::Version(version)) => hex(packed(*version)),
        (Kind::Flags(_) | Kind::Enum(_) | Kind::Enums(_), _) => {
            names(row, recorded, &value, Dialect::Raw).join(" | ")
        }
        (Kind::FlagsArray(_), _) => map_items(&value, flags_or_zero).join(", "),
        (Kind::NameVersions, _) => versions(&value).map(name_version).collect::<Vec<_>>().join(" "),
        (Kind::QueueFamilies, _) => map_items(&value, queue_family).join(" "),
        (Kind::Luid, _) => {
            let mut digits = value.to_string();
            digits.insert(4, '-');
            digits
        }
        (Kind::PciBusInfo, _) => address(Some(number(field(&value, "domain"))), location(&value)),
        (Kind::Topology, _) => topology(&value, recorded),
        (Kind::Devices, _) => format!("[ {} ]", map_items(&value, Value::to_string).join(" | ")),
        _ if matches!(row.notation, Notation::Interops) => interops(&value, Dialect::Raw),
        _ => value.to_string(),
    })
}

fn flags_or_zero(flags: &Value) -> String {
    let text = flags.to_string();
    if text.is_empty() { "0".to_owned() } else { text }
}

fn name_version(item: NameVersion) -> String {
    format!("{}:{}", item.name(), hex(packed(item.version())))
}

fn queue_family(family: &Value) -> String {
    let (name, count) = (field(family, "name"), field(family, "count"));
    let properties = family_properties(family, Dialect::Raw).names.join(" | ");
    let capabilities = family_capabilities(family, Dialect::Raw).names.join(" | ");
    format!("{name}:{count}:{properties}:{capabilities}")
}

/// Writes a number as C's `%#x` does, which gives 0 no prefix.
pub(super) fn hex(number: u64) -> String {
    if number == 0 { "0".to_owned() } else { format!("{number:#x}") }
}

pub(super) fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

pub(super) fn packed(version: Version) -> u64 {
    version.packed().unwrap_or_default().into()
}

pub(super) fn dotted(version: Version) -> String {
    format!("{}.{}.{}", version.major(), version.minor(), version.patch())
}

pub(super) fn map_items<T>(list: &Value, item: impl FnMut(&Value) -> T) -> Vec<T> {
    list.as_list().unwrap_or_default().iter().map(item).collect()
}

/// A member of a structure, or 0 if there is none of that name.
pub(super) fn field<'a>(structure: &'a Value, name: &str) -> &'a Value {
    structure.field(name).unwrap_or(&Value::Integer(0))
}

pub(super) fn versions(list: &Value) -> impl Iterator<Item = NameVersion> {
    list.as_list().unwrap_or_default().iter().filter_map(NameVersion::from_fields)
}

pub(super) fn address(domain: Option<u64>, [bus, device, function]: [u64; 3]) -> String {
    let domain = domain.map(|domain| format!("{domain:04x}:")).unwrap_or_default();
    format!("{} {domain}{bus:02x}:{device:02x}.{function}", spellings::PCI)
}

/// The bus, device and function of a PCI address.
fn location(address: &Value) -> [u64; 3] {
    ["bus", "device", "function"].map(|name| number(field(address, name)))
}

/// AMD's topology has no PCI domain. The domain of `CL_DEVICE_PCI_BUS_INFO_KHR` is shown if the
/// rest of the two addresses agrees.
fn topology(value: &Value, recorded: &RecordedAnswers) -> String {
    match number(field(value, "type")) {
        0 => String::new(),
        1 => {
            let domain = match recorded.value(property::PCI_BUS_INFO_KHR.property()) {
                Ok(khr) if location(&khr) == location(value) => Some(number(field(&khr, "domain"))),
                _ => None,
            };
            address(domain, location(value))
        }
        other => format!("<unknown ({other})>"),
    }
}

/// The names of a row's flags or constants.
pub(super) fn names(
    row: &Row,
    recorded: &RecordedAnswers,
    value: &Value,
    dialect: Dialect,
) -> Vec<String> {
    match (value, row.value_names(), row.property) {
        (Value::Flags(flags), table, _) => flag_names(*flags, table, dialect),
        (Value::Enum(_), Some(table), _) => vec![constant_name(number(value), table, dialect)],
        (_, Some(table), Some(property)) => {
            constants(property, recorded).map(|it| constant_name(it, table, dialect)).collect()
        }
        (Value::List(_), ..) => map_items(value, Value::to_string),
        _ => vec![value.to_string()],
    }
}

/// An array of constants with its zeros, which decoding drops and clinfo prints.
fn constants<'a>(
    property: &Property,
    recorded: &RecordedAnswers<'a>,
) -> impl Iterator<Item = u64> + use<'a> {
    let layout = recorded.layout;
    let size = property.kind().constants().map_or(4, |constants| layout.size_of(constants.width));
    recorded.bytes(property).unwrap_or_default().chunks_exact(size).map(move |it| layout.read(it))
}

fn constant_name(value: u64, table: &ValueNames, dialect: Dialect) -> String {
    let name = match table.printed().find(|named| named.value == value) {
        Some(named) if dialect == Dialect::Human => Some(named.human()),
        Some(named) => table.raw(named),
        None => None,
    };
    match (name, table.unnamed) {
        (Some(name), _) => name.to_owned(),
        (None, Some("") | None) => hex(value),
        (None, Some(unknown)) => format!("{unknown}({})", hex(value)),
    }
}

/// The names of the flags that are set. Without a `table`, they are the catalogue's.
fn flag_names(flags: Flags, table: Option<&ValueNames>, dialect: Dialect) -> Vec<String> {
    let Some(table) = table else {
        return flags.names().map(str::to_owned).chain(flags.unknown_text()).collect();
    };
    let mut names = Vec::new();
    let mut unnamed_bits = flags.bits();
    for named in table.printed() {
        if flags.bits() & named.value != 0 {
            names.push(constant_name(named.value, table, dialect));
            unnamed_bits &= !named.value;
        }
    }
    if unnamed_bits != 0 && table.unnamed.is_some() {
        names.push(hex(unnamed_bits));
    }
    names
}

/// One of the two sets of flags of a queue family.
#[derive(Default)]
pub(super) struct FamilyFlags {
    pub bits: u64,
    pub names: Vec<String>,
}

pub(super) fn family_properties(family: &Value, dialect: Dialect) -> FamilyFlags {
    family_flags(field(family, "properties"), Some(&spellings::QUEUE), dialect)
}

pub(super) fn family_capabilities(family: &Value, dialect: Dialect) -> FamilyFlags {
    let table = (dialect == Dialect::Human).then_some(&spellings::FAMILY_CAPABILITIES);
    family_flags(field(family, "capabilities"), table, dialect)
}

fn family_flags(value: &Value, table: Option<&ValueNames>, dialect: Dialect) -> FamilyFlags {
    let Value::Flags(flags) = value else { return FamilyFlags::default() };
    FamilyFlags { bits: flags.bits(), names: flag_names(*flags, table, dialect) }
}

/// Writes groups of context properties. In `list`, each group ends in 0.
pub(super) fn interops(list: &Value, dialect: Dialect) -> String {
    let numbers = map_items(list, number);
    let mut groups = Vec::new();
    for group in numbers.strip_suffix(&[0]).unwrap_or(&numbers).split(|number| *number == 0) {
        let names = group.iter().map(|it| constant_name(*it, &spellings::INTEROPS, dialect));
        groups.push(names.collect::<Vec<_>>().join(" "));
    }
    groups.join(if dialect == Dialect::Human { ", " } else { " | " })
}
