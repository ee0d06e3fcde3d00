//! The differences for people: each value of the first machine beside that of the second.

use std::fmt::Display;

use clscout::Discovery;
use clscout::diff::{Change, Diff, Differences};
use clscout::text::escape;
use unicode_width::UnicodeWidthStr;

use super::name;
use crate::outcome::Outcome;
use crate::output::{self, BAD, GOOD, HEADING, Output};
use crate::wrap;

/// Values up to this wide are aligned, so that they read as two columns.
const COLUMN: usize = 28;

pub fn print(out: &mut Output, diff: &Diff, [before, after]: [&Discovery; 2]) -> Outcome<()> {
    if diff.is_empty() {
        return writeln!(out, "No difference.");
    }
    out.line(out.paint(BAD, format_args!("--- {}", escape(name(before)))))?;
    out.line(out.paint(GOOD, format_args!("+++ {}", escape(name(after)))))?;
    sections(out, diff)?;
    let ([lost], [gained]) = (diff.devices().lost(), diff.devices().gained()) else {
        return Ok(());
    };
    if diff.devices().pairs().is_empty() {
        return sections(out, &Diff::of_devices(lost, gained));
    }
    out.flush()?;
    let options = format!("-d {} --against {}", lost.index(), gained.index());
    output::remark(format_args!(
        "\nTo see the lost and the gained device side by side, use `{options}`."
    ));
    Ok(())
}

fn sections(out: &mut Output, diff: &Diff) -> Outcome<()> {
    section(out, "Device", diff.devices(), |device| format!(" ({})", escape(device.id())))?;
    section(out, "Platform", diff.platforms(), |_| String::new())
}

fn section<T: Display>(
    out: &mut Output,
    kind: &str,
    differences: &Differences<T>,
    id: impl Fn(&T) -> String,
) -> Outcome<()> {
    if !differences.lost().is_empty() || !differences.gained().is_empty() {
        writeln!(out)?;
    }
    for lost in differences.lost() {
        out.line(out.paint(BAD, format_args!("- {kind} lost: {lost}{}", id(lost))))?;
    }
    for gained in differences.gained() {
        out.line(out.paint(GOOD, format_args!("+ {kind} gained: {gained}{}", id(gained))))?;
    }
    let changed: Vec<_> = differences.changed().collect();
    // A driver update changes every card in the same way, which is told once.
    for alike in changed.chunk_by(|a, b| a.changes() == b.changes()) {
        writeln!(out)?;
        for pair in alike {
            let title = match (pair.before().to_string(), pair.after().to_string()) {
                (before, after) if before == after => format!("{kind} {after}{}", id(pair.after())),
                (before, after) => format!("{kind} {before} -> {after}"),
            };
            out.line(out.paint(HEADING, title))?;
        }
        changes(out, alike[0].changes())?;
    }
    Ok(())
}

fn changes(out: &mut Output, changes: &[Change]) -> Outcome<()> {
    let labels = changes.iter().map(|change| change.label().len()).max().unwrap_or(0);
    let befores = changes.iter().filter(|change| !is_set(change));
    let widths = befores.map(|change| escape(&change.before_text()).width());
    let column = widths.filter(|width| *width <= COLUMN).max().unwrap_or(0);
    let room = out.width();
    for change in changes {
        let lines: Vec<String> = if is_set(change) {
            let removed =
                change.removed().iter().map(|it| out.paint(BAD, format!("- {}", escape(it))));
            let added =
                change.added().iter().map(|it| out.paint(GOOD, format!("+ {}", escape(it))));
            removed.chain(added).collect()
        } else {
            let [before, after] =
                [change.before_text(), change.after_text()].map(|it| escape(&it).into_owned());
            let padding = " ".repeat(column.saturating_sub(before.width()));
            let fits = labels + before.width() + padding.len() + after.width() + 8 <= room;
            let (before, after) = (out.paint(BAD, before), out.paint(GOOD, after));
            if fits {
                vec![format!("{before}{padding} -> {after}")]
            } else {
                vec![before, format!("-> {after}")]
            }
        };
        for (at, line) in lines.iter().enumerate() {
            let label = format!("  {:labels$}  ", if at == 0 { change.label() } else { "" });
            writeln!(out, "{}", wrap::beside(&label, line, room))?;
        }
    }
    Ok(())
}

/// Whether the value is a set of names, which is shown as those that came and those that went.
fn is_set(change: &Change) -> bool {
    !change.added().is_empty() || !change.removed().is_empty()
}
