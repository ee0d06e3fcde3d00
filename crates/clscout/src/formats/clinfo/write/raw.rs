//! One value as the raw form writes it, which the other two forms start from.

use super::recorded::RecordedAnswers;
use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{Notation, Row, ValueNames, spellings};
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
        (_, Value::Bool(yes)) => spellings::BOOLS[1][usize::from(*yes)].to_owned(),
        (_, Value::Integer(_)) if matches!(row.notation, Notation::Hex) => hex(number(&value)),
        (_, Value::Version(version)) => hex(packed(*version)),
        (Kind::Flags(_) | Kind::Enum(_) | Kind::Enums(_), _) => {
            names(row, recorded, &value, false).join(" | ")
        }
        (Kind::FlagsArray(_), _) => {
            let or_zero = |text: String| if text.is_empty() { "0".to_owned() } else { text };
            each(&value, |flags| or_zero(flags.to_string())).join(", ")
        }
        (Kind::NameVersions, _) => {
            let pair = |it: NameVersion| format!("{}:{}", it.name(), hex(packed(it.version())));
            versions(&value).map(pair).collect::<Vec<_>>().join(" ")
        }
        (Kind::QueueFamilies, _) => each(&value, |family| {
            let [properties, capabilities] = family_flags(family, false).map(|it| it.1.join(" | "));
            let (name, count) = (field(family, "name"), field(family, "count"));
            format!("{name}:{count}:{properties}:{capabilities}")
        })
        .join(" "),
        (Kind::Luid, _) => {
            let mut digits = value.to_string();
            digits.insert(4, '-');
            digits
        }
        (Kind::PciBusInfo, _) => {
            let [domain, bus, device, function] =
                ["domain", "bus", "device", "function"].map(|name| number(field(&value, name)));
            address(Some(domain), [bus, device, function])
        }
        (Kind::Topology, _) => topology(&value, recorded),
        (Kind::Devices, _) => format!("[ {} ]", each(&value, Value::to_string).join(" | ")),
        _ if matches!(row.notation, Notation::Interops) => interops(&value, false),
        _ => value.to_string(),
    })
}

/// As C's `%#x`, which gives 0 no prefix.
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

pub(super) fn each<T>(list: &Value, item: impl FnMut(&Value) -> T) -> Vec<T> {
    list.as_list().unwrap_or_default().iter().map(item).collect()
}

/// A member of a structure whose kind has it.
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

/// AMD gives no domain. Where Khronos's query has one for the same place, that is shown.
fn topology(value: &Value, recorded: &RecordedAnswers) -> String {
    let place = |value: &Value| ["bus", "device", "function"].map(|it| number(field(value, it)));
    match number(field(value, "type")) {
        0 => String::new(),
        1 => {
            let khronos = recorded.value(property::PCI_BUS_INFO_KHR.property()).ok();
            let same = khronos.filter(|khronos| place(khronos) == place(value));
            address(same.map(|khronos| number(field(&khronos, "domain"))), place(value))
        }
        other => format!("<unknown ({other})>"),
    }
}

/// The names of a row's flags or constants.
pub(super) fn names(
    row: &Row,
    recorded: &RecordedAnswers,
    value: &Value,
    human: bool,
) -> Vec<String> {
    match (value, row.value_names(), row.property) {
        (Value::Flags(flags), words, _) => flag_names(*flags, words, human),
        (Value::Enum(_), Some(words), _) => vec![constant_name(number(value), words, human)],
        (_, Some(words), Some(property)) => {
            constants(property, recorded).map(|it| constant_name(it, words, human)).collect()
        }
        (Value::List(_), ..) => each(value, Value::to_string),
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

fn constant_name(value: u64, words: &ValueNames, human: bool) -> String {
    let word = words.printed().find(|word| word.value == value);
    let name = word.and_then(|word| if human { Some(word.human()) } else { words.raw(word) });
    match (name, words.unnamed) {
        (Some(name), _) => name.to_owned(),
        (None, Some("") | None) => hex(value),
        (None, Some(unknown)) => format!("{unknown}({})", hex(value)),
    }
}

fn flag_names(flags: Flags, words: Option<&ValueNames>, human: bool) -> Vec<String> {
    let Some(words) = words else {
        return flags.names().map(str::to_owned).chain(flags.unknown_text()).collect();
    };
    let set = words.printed().filter(|word| flags.bits() & word.value != 0);
    let rest = words.printed().fold(flags.bits(), |rest, word| rest & !word.value);
    let rest = (rest != 0 && words.unnamed.is_some()).then(|| hex(rest));
    set.map(|word| constant_name(word.value, words, human)).chain(rest).collect()
}

/// The bits and names of a queue family's properties, then of its capabilities.
pub(super) fn family_flags(family: &Value, human: bool) -> [(u64, Vec<String>); 2] {
    let capabilities = human.then_some(&spellings::FAMILY_CAPABILITIES);
    [("properties", Some(&spellings::QUEUE)), ("capabilities", capabilities)].map(
        |(name, words)| match field(family, name) {
            Value::Flags(flags) => (flags.bits(), flag_names(*flags, words, human)),
            _ => (0, Vec::new()),
        },
    )
}

/// Groups of context properties, each of which ends in 0.
pub(super) fn interops(list: &Value, human: bool) -> String {
    let numbers = each(list, number);
    let group = |group: &[u64]| {
        let names = group.iter().map(|it| constant_name(*it, &spellings::INTEROPS, human));
        names.collect::<Vec<_>>().join(" ")
    };
    let groups = numbers.strip_suffix(&[0]).unwrap_or(&numbers).split(|number| *number == 0);
    groups.map(group).collect::<Vec<_>>().join(if human { ", " } else { " | " })
}
