//! Turns a value of one line back into the answers that it was made from.
//!
//! This module undoes a row's [`Notation`], and leaves plain values to `value`. One row may hold
//! several answers: `Address bits   64, Little-Endian` gives `CL_DEVICE_ADDRESS_BITS` and
//! `CL_DEVICE_ENDIAN_LITTLE`.

use super::run::RowAnswers;
use super::value::{self, Placeholder, PrintedAddress, integer, list};
use crate::catalog::{Property, property};
use crate::formats::clinfo::table::{Notation, Row, spellings};
use crate::record::Answer;
use crate::value::Value;

/// The answers in `text`, or `None` if it is not a value of `row`.
pub(super) fn parse(row: &Row, text: &str) -> Option<RowAnswers> {
    let property = row.property?;
    match value::placeholder(Some(property), text) {
        Some(Placeholder::Error(code)) => {
            let failed = failed_part(row, property, text).unwrap_or(property);
            Some(vec![(failed.id(), Answer::Failed(code))])
        }
        Some(Placeholder::Other) => Some(RowAnswers::new()),
        None => {
            let values = values(row, property, text)?;
            values.iter().map(|(it, value)| Some((it.id(), value::encode(it, value)?))).collect()
        }
    }
}

/// Of a row that joins several queries, the one that the error `message` names.
fn failed_part(row: &Row, property: &Property, message: &str) -> Option<&'static Property> {
    if !matches!(
        row.notation,
        Notation::Joined(..) | Notation::Architecture | Notation::NvidiaAddress
    ) {
        return None;
    }
    let mut names = message.split(' ').filter(|word| word.starts_with("CL_"));
    names.find_map(|name| Property::by_name(property.object(), name))
}

fn values(
    row: &Row,
    property: &'static Property,
    text: &str,
) -> Option<Vec<(&'static Property, Value)>> {
    let value = match row.notation {
        Notation::Unit(_) | Notation::Memory | Notation::Bits | Notation::Date => {
            integer(before_unit(text))?
        }
        Notation::FreeMemory => list(text.split(' ').filter(|it| !it.starts_with('(')), integer)?,
        Notation::Ranges => ranges(text)?,
        Notation::Interops => interops(text)?,
        Notation::Joined(parts, separator, _) => {
            let numbers = text.split(' ').next()?.split(separator).take(parts.len() + 1);
            let numbers = numbers.map(integer).collect::<Option<Vec<_>>>()?;
            if numbers.len() != parts.len() {
                return None;
            }
            return Some(parts.iter().copied().zip(numbers).collect());
        }
        Notation::Vector(native, _) => {
            let (preferred, rest) = text.split_once('/')?;
            let width = integer(rest.split('(').next()?)?;
            return Some(vec![(property, integer(preferred)?), (native, width)]);
        }
        Notation::Architecture => {
            let (bits, endian) = text.split_once(',')?;
            let little = Value::Bool(value::boolean(endian.trim())?);
            return Some(vec![
                (property, integer(bits)?),
                (property::ENDIAN_LITTLE.property(), little),
            ]);
        }
        Notation::NvidiaAddress => return nvidia_address(text),
        _ => value::parse(property, row.value_names(), text)?,
    };
    Some(vec![(property, value)])
}

/// The digits of `1500MHz` or `65536 (64KiB)`. The result is empty if the unit is unknown.
fn before_unit(text: &str) -> &str {
    let end = text.find(|c: char| c == ' ' || c.is_ascii_alphabetic());
    let (digits, unit) = text.split_at(end.unwrap_or(text.len()));
    let word = unit.split_whitespace().next().unwrap_or("(");
    let units = ["MHz", "Mhz", "ns", "C", "bits", "bytes", "pixels", "images"];
    if word.starts_with('(') || units.contains(&word) { digits } else { "" }
}

/// Recovers NVIDIA's bus, slot and domain from a PCI address.
///
/// The slot is the PCI device number, and our writer prints it as that. clinfo instead prints
/// `slot / 8` as the device and `slot % 8` as the function
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L2428-L2429>).
/// No slot is past 31, so clinfo never prints a device past 3. Up to 3, our writer adds `(slot 1)`
/// to mark its own addresses.
fn nvidia_address(text: &str) -> Option<Vec<(&'static Property, Value)>> {
    let (address, has_slot_note) = match text.split_once("(slot") {
        Some((address, _)) => (address, true),
        None => (text, false),
    };
    let PrintedAddress { domain, bus, device, function } = value::pci_address(address)?;
    let is_ours = has_slot_note || (device > 3 && function == 0);
    let slot = if is_ours { device } else { device << 3 | function };
    let mut values = Vec::with_capacity(3);
    values.push((property::PCI_BUS_ID_NV.property(), Value::Integer(bus)));
    values.push((property::PCI_SLOT_ID_NV.property(), Value::Integer(slot)));
    if let Some(domain) = domain {
        values.push((property::PCI_DOMAIN_ID_NV.property(), Value::Integer(domain)));
    }
    Some(values)
}

/// Reads the positions of set bits, such as `0-3, 16`.
fn ranges(text: &str) -> Option<Value> {
    let mut bits = 0;
    for part in text.split(',').filter(|part| *part != spellings::EMPTY) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        for position in bit_position(first)?..=bit_position(last)? {
            bits |= 1 << position;
        }
    }
    Some(Value::Integer(bits))
}

fn bit_position(text: &str) -> Option<u8> {
    text.trim().parse().ok().filter(|position| *position < 64)
}

/// Reads groups of context properties, such as `GL WGL, D3D9 (KHR)`, into one list in which each
/// group ends in 0.
fn interops(text: &str) -> Option<Value> {
    let text = if text == spellings::EMPTY { "" } else { text };
    // Spaces separate the names, so the one inside a name has to go.
    let text = value::single_spaced(text).replace(" (", "(");
    let groups = text.split([',', '|']).filter(|group| !group.is_empty());
    list(groups.flat_map(|group| group.split(' ').chain(["0"])), interop)
}

fn interop(name: &str) -> Option<Value> {
    match spellings::INTEROPS.find(name) {
        Some(value) => Some(Value::Integer(value.into())),
        None => integer(name),
    }
}
