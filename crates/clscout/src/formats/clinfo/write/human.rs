//! One value as the human form writes it. It may take several lines, so it is escaped here.

use super::raw::{self, dotted, each, field, hex, number, packed};
use super::recorded::RecordedAnswers;
use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{Notation, Row, VALUE_COLUMN, ValueNames, When, spellings};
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
    let part = |property: &Property| recorded.value(property).map(|value| number(&value));
    Ok(match row.notation {
        Notation::Unit(unit) => format!("{value}{unit}"),
        Notation::Memory if number(&value) > 1024 => {
            format!("{value} {}", size(number(&value) as f64))
        }
        Notation::FreeMemory => {
            each(&value, |kib| format!("{kib} {}", size(number(kib) as f64 * 1024.0))).join(" ")
        }
        Notation::Bits => format!("{value} bits ({} bytes)", number(&value) / 8),
        Notation::Times => each(&value, Value::to_string).join("x"),
        Notation::Ranges => ranges(number(&value)),
        Notation::Date => format!("{value}ns ({})", date(number(&value) / 1_000_000_000)),
        Notation::Joined(parts, separator, unit) => {
            let parts = parts.iter().map(|it| Ok(part(it)?.to_string()));
            parts.collect::<Result<Vec<_>>>()?.join(separator) + unit
        }
        Notation::Vector(native, sources) => {
            let gap = if sources.is_empty() { "" } else { " " };
            let (preferred, native) = (number(&value), part(native)?);
            format!("{preferred:8} / {native:<8}{gap}{}", providers(sources, recorded))
        }
        Notation::Architecture => {
            let little = recorded.value(property::ENDIAN_LITTLE.property())? == Value::Bool(true);
            format!("{value}, {}", spellings::ENDIANS[usize::from(little)])
        }
        Notation::NvidiaAddress => {
            let slot = part(property::PCI_SLOT_ID_NV.property())?;
            let domain = part(property::PCI_DOMAIN_ID_NV.property()).ok();
            // clinfo's mistaken addresses for slots 8, 16 and 24 read like the right ones for these.
            let note =
                if (1..=3).contains(&slot) { format!(" (slot {slot})") } else { String::new() };
            raw::address(domain, [number(&value), slot, 0]) + &note
        }
        Notation::Named(_) => raw::names(row, recorded, &value, true).join(", "),
        Notation::Precision(words, when) => {
            providers(&[when], recorded) + &checklist(words, &value)
        }
        Notation::Checklist(words, sources) => {
            let [label, extension] = spellings::LOCAL_THREAD;
            let local = row.is(property::QUEUE_PROPERTIES.property())
                && recorded.extensions().is_some_and(|all| all.contains(extension));
            let local = if local { check(label, true) } else { String::new() };
            providers(sources, recorded) + &checklist(words, &value) + &local
        }
        Notation::Interops => raw::interops(&value, true),
        _ => match (property.kind(), &value) {
            (_, Value::Bool(yes)) => spellings::BOOLS[0][usize::from(*yes)].to_owned(),
            (_, Value::Version(it)) => format!("{} ({})", hex(packed(*it)), dotted(*it)),
            (Kind::Ints | Kind::Sizes, _) => each(&value, Value::to_string).join(", "),
            (Kind::NameVersions, _) => lines(raw::versions(&value).map(name_version).collect()),
            (Kind::QueueFamilies, _) => lines(each(&value, family)),
            _ => escape(&raw::text(row, recorded)?).into_owned(),
        },
    })
}

/// `(core, cl_ext_device_fission)`
fn providers(sources: &[When], recorded: &RecordedAnswers) -> String {
    let met: Vec<_> = sources.iter().filter_map(|when| when.provider(recorded)).collect();
    match (sources, &met[..]) {
        ([], _) => String::new(),
        (_, []) => spellings::EMPTY.to_owned(),
        _ => format!("({})", met.join(", ")),
    }
}

fn checklist(words: &ValueNames, flags: &Value) -> String {
    words.printed().map(|word| check(word.human(), number(flags) & word.value != 0)).collect()
}

fn check(label: &str, yes: bool) -> String {
    below(label, spellings::BOOLS[0][usize::from(yes)])
}

/// A line that belongs to the one above.
pub(super) fn below(label: &str, value: &str) -> String {
    format!("\n    {label:<0$}  {value}", VALUE_COLUMN - 6)
}

fn lines(items: Vec<String>) -> String {
    items.join(&format!("\n{:VALUE_COLUMN$}", ""))
}

fn name_version(item: NameVersion) -> String {
    let (name, version) = (escape(item.name()), item.version());
    format!("{name:<0$} {1:>8} ({2})", NAME_WIDTH - 1, hex(packed(version)), dotted(version))
}

fn family(family: &Value) -> String {
    let name = field(family, "name").to_string();
    let head = format!("{:<1$} ({2})", escape(&name), NAME_WIDTH - 1, field(family, "count"));
    let flags = spellings::FAMILY_LABELS.into_iter().zip(raw::family_flags(family, true));
    flags.fold(head, |text, (label, (_, names))| {
        format!("{text}\n{label:>0$}  {1}", VALUE_COLUMN + NAME_WIDTH - 2, names.join(", "))
    })
}

/// `(7.779GiB)`: four significant digits, and a unit that changes past 1024.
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

fn ranges(bits: u64) -> String {
    let set: Vec<u32> = (0..u64::BITS).filter(|bit| bits >> bit & 1 == 1).collect();
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u32::to_string).collect(),
    };
    set.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

/// As C's `ctime`, in UTC. 64 bits of nanoseconds span under 600 years, so the loops are short.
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
        (days, year, month) = (left, year + usize::from(month == 11), (month + 1) % 12);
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
