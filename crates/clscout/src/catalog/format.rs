//! Values in words and readable units.

use super::{Kind, Property, Unit, property};
use crate::value::{NameVersion, Value};

const NONE: &str = "none";

pub(super) fn readable(row: &Property, value: &Value) -> String {
    special(row, value).unwrap_or_else(|| plain(value, row.unit))
}

/// The answers that people know in a notation of their own.
fn special(row: &Property, value: &Value) -> Option<String> {
    let is_extent = [
        property::MAX_WORK_ITEM_SIZES,
        property::kernel::COMPILE_WORK_GROUP_SIZE,
        property::kernel::GLOBAL_WORK_SIZE,
    ]
    .iter()
    .any(|key| key.property() == row);
    match (row.kind, value) {
        (Kind::PciBusInfo, _) => {
            Some(format!("{:04x}:{}", number(value, "domain")?, address(value)?))
        }
        // Type 1 is PCI Express; the other members mean nothing for any other type.
        (Kind::Topology, _) => match number(value, "type")? {
            1 => address(value),
            other => Some(format!("not on PCI (type {other})")),
        },
        (Kind::DotProduct, Value::Fields(fields)) => {
            let accelerated = fields.iter().filter(|(_, yes)| yes.as_bool() == Some(true));
            Some(joined(accelerated.map(|(name, _)| words(name)), ", "))
        }
        (Kind::NameVersions, Value::List(items)) => {
            let items: Option<Vec<_>> = items.iter().map(NameVersion::from_fields).collect();
            Some(joined(items?.iter().map(NameVersion::to_string), ", "))
        }
        (Kind::Sizes, Value::List(items)) if is_extent => {
            Some(joined(items.iter().map(Value::to_string), " x "))
        }
        (Kind::Sizes, Value::List(items)) if row == property::GLOBAL_FREE_MEMORY_AMD.property() => {
            let [total, largest] = items.as_slice() else { return None };
            Some(format!("{} (largest block {})", plain(total, row.unit), plain(largest, row.unit)))
        }
        _ => None,
    }
}

fn number(structure: &Value, member: &str) -> Option<u64> {
    structure.field(member)?.as_u64()
}

/// A PCI address without its domain, such as `03:00.0`.
fn address(structure: &Value) -> Option<String> {
    let (bus, device) = (number(structure, "bus")?, number(structure, "device")?);
    Some(format!("{bus:02x}:{device:02x}.{:x}", number(structure, "function")?))
}

fn plain(value: &Value, unit: Unit) -> String {
    match value {
        Value::Integer(number) => match u64::try_from(*number) {
            Ok(number) => unit.format(number),
            Err(_) if unit == Unit::Celsius => format!("{number} °C"),
            Err(_) => number.to_string(),
        },
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::Flags(flags) => {
            joined(flags.short_names().map(words).chain(flags.unknown_text()), ", ")
        }
        Value::Enum(constant) => constant.short_name().map_or_else(|| constant.to_string(), words),
        Value::List(items) => {
            let nested = matches!(items.first(), Some(Value::Flags(_) | Value::Fields(_)));
            joined(items.iter().map(|item| plain(item, unit)), if nested { "; " } else { ", " })
        }
        Value::Fields(fields) => {
            joined(fields.iter().map(|(name, value)| member(name, value, unit)), ", ")
        }
        Value::Text(_) | Value::Version(_) | Value::Bytes(_) => value.to_string(),
    }
}

fn member(name: &str, value: &Value, unit: Unit) -> String {
    match value {
        Value::Flags(_) => format!("{name} ({})", plain(value, unit)),
        _ => format!("{name} {}", plain(value, unit)),
    }
}

/// `round to nearest` for `ROUND_TO_NEAREST`, and `GPU` for `GPU`.
fn words(name: &str) -> String {
    joined(name.trim_end_matches("_ENABLE").split('_').map(usual_case), " ")
}

fn usual_case(word: &str) -> String {
    const ACRONYMS: [&str; 15] = [
        "CPU", "D3D12", "DMA", "DP4A", "DPAS", "FD", "FMA", "GPU", "KMT", "L1", "L2", "L3", "L4",
        "NUMA", "SVM",
    ];
    match word {
        "NAN" => "NaN".to_owned(),
        _ if ACRONYMS.contains(&word) => word.to_owned(),
        _ => word.to_ascii_lowercase(),
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    let parts: Vec<String> = parts.collect();
    if parts.is_empty() { NONE.to_owned() } else { parts.join(separator) }
}
