//! Turns a value of one line back into the answers that it was made from.

use super::value::{self, integer, list};
use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{Notation, Row, spellings};
use crate::record::Answer;
use crate::value::Value;

/// Answers by query id.
pub(super) type RowAnswers = Vec<(u32, Answer)>;

/// What `text` says of the row's queries, or `None` if it is not a value of that row.
pub(super) fn facts(row: &Row, text: &str) -> Option<RowAnswers> {
    let property = row.property?;
    if let Some(failure) = value::failure(Some(property), text) {
        // A row that joins several queries names the one that failed.
        let mut named = text.split(' ').filter(|word| word.starts_with("CL_"));
        let named = named.find_map(|name| Property::by_name(property.object(), name));
        let joins = matches!(
            row.notation,
            Notation::Joined(..) | Notation::Architecture | Notation::NvidiaAddress
        );
        let id = named.filter(|_| joins).unwrap_or(property).id();
        return Some(failure.map(|answer| (id, answer)).into_iter().collect());
    }
    let values = values(row, property, text)?;
    values.iter().map(|(it, value)| Some((it.id(), value::answer(it, value)?))).collect()
}

fn values(
    row: &Row,
    property: &'static Property,
    text: &str,
) -> Option<Vec<(&'static Property, Value)>> {
    let one = match row.notation {
        Notation::Unit(_) | Notation::Memory | Notation::Bits | Notation::Date => {
            integer(before_unit(text))?
        }
        Notation::FreeMemory => list(text.split(' ').filter(|it| !it.starts_with('(')), integer)?,

        Notation::Ranges => ranges(text)?,
        Notation::Interops => interops(text)?,
        Notation::Joined(parts, separator, _) => {
            let numbers = text.split(' ').next()?.split(separator).take(parts.len() + 1);
            let numbers = numbers.map(integer).collect::<Option<Vec<_>>>()?;
            return (numbers.len() == parts.len())
                .then(|| parts.iter().copied().zip(numbers).collect());
        }
        Notation::Vector(native, _) => {
            let (preferred, rest) = text.split_once('/')?;
            let width = integer(rest.split('(').next()?)?;
            return Some(vec![(property, integer(preferred)?), (native, width)]);
        }
        Notation::Architecture => {
            let (bits, endian) = text.split_once(',')?;
            let little = Value::Bool(value::yes(endian.trim())?);
            return Some(vec![
                (property, integer(bits)?),
                (property::ENDIAN_LITTLE.property(), little),
            ]);
        }
        Notation::NvidiaAddress => return nvidia_address(text),
        _ => value::parse(property, row.value_names(), text)?,
    };
    Some(vec![(property, one)])
}

/// The digits of `1500MHz` or `65536 (64KiB)`. A fraction or a group of thousands is no such number.
fn before_unit(text: &str) -> &str {
    let end = text.find(|c: char| c == ' ' || c.is_ascii_alphabetic());
    let (digits, unit) = text.split_at(end.unwrap_or(text.len()));
    let word = unit.split_whitespace().next().unwrap_or("(");
    let units = ["MHz", "Mhz", "ns", "C", "bits", "bytes", "pixels", "images"];
    if word.starts_with('(') || units.contains(&word) { digits } else { "" }
}

/// Whether a value shows by its form that it was not cut, or that it was.
pub(super) fn is_whole(row: &Row, human: bool, text: &str) -> Option<bool> {
    match (row.notation, row.property?.kind()) {
        _ if text.is_empty() => Some(false),
        (_, Kind::Text | Kind::Semicolons) if !text.starts_with(['<', '(']) => None,
        (Notation::Named(_), Kind::Enums(_)) | (Notation::Interops, _) => None,
        _ if text.ends_with(['>', ')', ']']) => Some(true),
        // These are the sizes that are commonly too small to have a unit.
        (Notation::Memory, _) if matches!(text, "0" | "1024") => None,
        (Notation::Memory | Notation::FreeMemory | Notation::Bits | Notation::Date, _) if human => {
            Some(false)
        }
        (Notation::Unit(unit) | Notation::Joined(_, _, unit), _) if human && !unit.is_empty() => {
            Some(text.ends_with(unit))
        }
        (_, Kind::Bool | Kind::Uuid | Kind::Luid | Kind::Enum(_)) => Some(true),
        _ => None,
    }
}

/// clinfo splits NVIDIA's slot, which is the device's number, into a device and a function.
fn nvidia_address(text: &str) -> Option<Vec<(&'static Property, Value)>> {
    let (address, is_ours) = text.split_once("(slot").map_or((text, false), |(it, _)| (it, true));
    let (domain, [bus, device, function]) = value::address(address)?;
    // No slot is past 31, so clinfo never prints a device past 3.
    let is_right = is_ours || (device > 3 && function == 0);
    let slot = if is_right { device } else { device << 3 | function };
    let keys = [property::PCI_BUS_ID_NV, property::PCI_SLOT_ID_NV, property::PCI_DOMAIN_ID_NV];
    let parts = keys.into_iter().zip([Some(bus), Some(slot), domain]);
    Some(parts.filter_map(|(key, part)| Some((key.property(), Value::Integer(part?)))).collect())
}

fn ranges(text: &str) -> Option<Value> {
    let bit = |text: &str| text.trim().parse::<u8>().ok().filter(|bit| *bit < 64);
    let mut parts = text.split(',').filter(|part| *part != spellings::EMPTY);
    let bits = parts.try_fold(0_i128, |bits, part| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some((bit(first)?..=bit(last)?).fold(bits, |bits, bit| bits | 1 << bit))
    });
    bits.map(Value::Integer)
}

/// Each group ends in 0.
fn interops(text: &str) -> Option<Value> {
    let text =
        value::single_spaced(if text == spellings::EMPTY { "" } else { text }).replace(" (", "(");
    let groups = text.split([',', '|']).filter(|group| !group.is_empty());
    list(groups.flat_map(|group| group.split(' ').chain(["0"])), |name| {
        spellings::INTEROPS
            .find(name)
            .map(|value| Value::Integer(value.into()))
            .or_else(|| integer(name))
    })
}
