//! Writes one value in the human form. A value may take several lines, so the text of drivers is
//! escaped here, before line ends are added to it.

use super::raw::{self, dotted, field, hex, map_items, number, packed};
use super::recorded::RecordedAnswers;
use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{
    Dialect, Notation, Row, VALUE_COLUMN, ValueNames, When, spellings,
};
use crate::machine::Result;
use crate::text::escape;
use crate::value::{NameVersion, Value};

/// The width of a name that has a version or a count after it.
const NAME_WIDTH: usize = 65;

pub(super) fn text(row: &Row, recorded: &RecordedAnswers) -> Result<String> {
    let property = match (row.property, row.notation) {
        (_, Notation::Heading(sources)) => return Ok(providers(sources, recorded)),
        (_, Notation::Precision(_, when)) if !when.holds(recorded) => {
            return Ok(spellings::EMPTY.into());
        }
        (Some(property), _) => property,
        (None, _) => return Ok(String::new()),
    };
    let value = recorded.value(property)?;
    Ok(match row.notation {
        Notation::Unit(unit) => format!("{value}{unit}"),
        Notation::Memory if number(&value) > 1024 => {
            format!("{value} {}", size(number(&value) as f64))
        }
        Notation::FreeMemory => {
            map_items(&value, |kib| format!("{kib} {}", size(number(kib) as f64 * 1024.0)))
                .join(" ")
        }
        Notation::Bits => format!("{value} bits ({} bytes)", number(&value) / 8),
        Notation::Times => map_items(&value, Value::to_string).join("x"),
        Notation::Ranges => ranges(number(&value)),
        Notation::Date => format!("{value}ns ({})", date(number(&value) / 1_000_000_000)),
        Notation::Joined(parts, separator, unit) => {
            let mut numbers = Vec::new();
            for part in parts {
                numbers.push(recorded_number(recorded, part)?.to_string());
            }
            numbers.join(separator) + unit
        }
        Notation::Vector(native, sources) => {
            let gap = if sources.is_empty() { "" } else { " " };
            let (preferred, native) = (number(&value), recorded_number(recorded, native)?);
            format!("{preferred:8} / {native:<8}{gap}{}", providers(sources, recorded))
        }
        Notation::Architecture => {
            let little = recorded.value(property::ENDIAN_LITTLE.property())? == Value::Bool(true);
            format!("{value}, {}", spellings::LITTLE_ENDIAN.name(little))
        }
        Notation::NvidiaAddress => nvidia_address(number(&value), recorded)?,
        Notation::Named(_) => raw::names(row, recorded, &value, Dialect::Human).join(", "),
        Notation::Precision(names, when) => {
            providers(&[when], recorded) + &checklist(names, &value)
        }
        Notation::Checklist(names, sources) => {
            let mut text = providers(sources, recorded) + &checklist(names, &value);
            let extensions = recorded.extensions().unwrap_or_default();
            if row.is(property::QUEUE_PROPERTIES.property())
                && extensions.contains(spellings::LOCAL_THREAD_EXTENSION)
            {
                text += &checklist_line(spellings::LOCAL_THREAD_LABEL, true);
            }
            text
        }
        Notation::Interops => raw::interops(&value, Dialect::Human),
        _ => match (property.kind(), &value) {
            (_, Value::Bool(yes)) => spellings::HUMAN_BOOL.name(*yes).to_owned(),
            (_, Value::Version(it)) => format!("{} ({})", hex(packed(*it)), dotted(*it)),
            (Kind::Ints | Kind::Sizes, _) => map_items(&value, Value::to_string).join(", "),
            (Kind::NameVersions, _) => {
                one_per_line(raw::versions(&value).map(name_version).collect())
            }
            (Kind::QueueFamilies, _) => one_per_line(map_items(&value, queue_family)),
            _ => escape(&raw::text(row, recorded)?).into_owned(),
        },
    })
}

fn recorded_number(recorded: &RecordedAnswers, property: &Property) -> Result<u64> {
    Ok(number(&recorded.value(property)?))
}

/// NVIDIA's slot is the PCI device number, and is written as that. clinfo instead splits it into a
/// device and a function
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L2428-L2429>).
fn nvidia_address(bus: u64, recorded: &RecordedAnswers) -> Result<String> {
    let slot = recorded_number(recorded, property::PCI_SLOT_ID_NV.property())?;
    let domain = recorded_number(recorded, property::PCI_DOMAIN_ID_NV.property()).ok();
    let mut text = raw::address(domain, [bus, slot, 0]);
    // What clinfo prints for slots 8, 16 and 24 is what we print for slots 1, 2 and 3. The note
    // lets the reader tell them apart.
    if (1..=3).contains(&slot) {
        text += &format!(" (slot {slot})");
    }
    Ok(text)
}

/// Names those of `sources` that hold, as in `(core, cl_ext_device_fission)`.
fn providers(sources: &[When], recorded: &RecordedAnswers) -> String {
    let met: Vec<_> = sources.iter().filter_map(|when| when.provider(recorded)).collect();
    match (sources, &met[..]) {
        ([], _) => String::new(),
        (_, []) => spellings::EMPTY.to_owned(),
        _ => format!("({})", met.join(", ")),
    }
}

fn checklist(names: &ValueNames, flags: &Value) -> String {
    names
        .printed()
        .map(|flag| checklist_line(flag.human(), number(flags) & flag.value != 0))
        .collect()
}

fn checklist_line(label: &str, yes: bool) -> String {
    sub_line(label, spellings::HUMAN_BOOL.name(yes))
}

/// An indented line under a row, with the line end that precedes it.
pub(super) fn sub_line(label: &str, value: &str) -> String {
    format!("\n    {label:<0$}  {value}", VALUE_COLUMN - 6)
}

fn one_per_line(items: Vec<String>) -> String {
    items.join(&format!("\n{:VALUE_COLUMN$}", ""))
}

fn name_version(item: NameVersion) -> String {
    let (name, version) = (escape(item.name()), item.version());
    format!("{name:<0$} {1:>8} ({2})", NAME_WIDTH - 1, hex(packed(version)), dotted(version))
}

fn queue_family(family: &Value) -> String {
    let name = field(family, "name").to_string();
    let mut text = format!("{:<1$} ({2})", escape(&name), NAME_WIDTH - 1, field(family, "count"));
    let properties = raw::family_properties(family, Dialect::Human);
    text += &family_line(spellings::FAMILY_PROPERTIES_LABEL, &properties.names);
    let capabilities = raw::family_capabilities(family, Dialect::Human);
    text += &family_line(spellings::FAMILY_CAPABILITIES_LABEL, &capabilities.names);
    text
}

fn family_line(label: &str, names: &[String]) -> String {
    format!("\n{label:>0$}  {1}", VALUE_COLUMN + NAME_WIDTH - 2, names.join(", "))
}

/// Writes a size such as `(7.779GiB)`, with four significant digits and a unit that changes past
/// 1024
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L1773-L1782>).
fn size(mut bytes: f64) -> String {
    let mut unit = "B";
    for larger in ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB"] {
        if bytes > 1024.0 {
            (bytes, unit) = (bytes / 1024.0, larger);
        }
    }
    let decimals = [1000.0, 100.0, 10.0].iter().filter(|bound| bytes < **bound).count();
    let digits = format!("{bytes:.decimals$}");
    let digits = if decimals == 0 { &digits } else { digits.trim_end_matches('0') };
    format!("({}{unit})", digits.trim_end_matches('.'))
}

/// Writes the positions of the set bits, as in `0-3, 16`.
fn ranges(bits: u64) -> String {
    let set: Vec<u32> = (0..u64::BITS).filter(|bit| bits >> bit & 1 == 1).collect();
    set.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

fn range(consecutive: &[u32]) -> String {
    match consecutive {
        [first, .., last] => format!("{first}-{last}"),
        _ => consecutive.iter().map(u32::to_string).collect(),
    }
}

/// Writes a date as C's `ctime` does, but in UTC. 64 bits of nanoseconds span under 600 years, so
/// counting month by month is fast enough.
fn date(seconds: u64) -> String {
    const DAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let (mut days, mut month, mut year) = (seconds / 86_400, 0, 1970);
    let weekday = DAYS[(days % 7) as usize];
    loop {
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u64::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        let Some(left) = days.checked_sub(length) else { break };
        days = left;
        month = (month + 1) % 12;
        if month == 0 {
            year += 1;
        }
    }
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{weekday} {} {:2} {hour:02}:{minute:02}:{second:02} {year}", MONTHS[month], days + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_four_digits() {
        let sizes = [0.0, 1025.0, 10_240.0, 1_048_576.0, 8_353_153_024.0, 150_120_890_368.0];
        let written = ["(0B)", "(1.001KiB)", "(10KiB)", "(1024KiB)", "(7.779GiB)", "(139.8GiB)"];
        assert_eq!(sizes.map(size), written);
    }

    #[test]
    fn dates_know_leap_years() {
        assert_eq!(date(0), "Thu Jan  1 00:00:00 1970");
        assert_eq!(date(1_709_210_096), "Thu Feb 29 12:34:56 2024");
    }
}
