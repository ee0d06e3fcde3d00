//! `clscout diff` on a fleet: a line for each group of alike machines, and its main differences.

use std::collections::HashSet;

use clscout::diff::{Diff, Group, Grouping};
use clscout::report::{Survey, Verdict};
use clscout::text::escape;
use clscout::{Device, ProblemKind, Selector, Severity};

use crate::input::Machines;
use crate::outcome::{Outcome, Status};
use crate::output::{self, FAINT, Format, HEADING, JsonList, Output};
use crate::wrap;

/// How many differences a terminal shows under a group.
const MAX_DETAILS: usize = 6;
/// How many lost or gained devices of one name are shown with their slots.
const MAX_NAMESAKES: usize = 3;
const INDENT: &str = "    ";

pub fn run(
    out: &mut Output,
    machines: Machines,
    selector: Option<Selector>,
    format: &Format,
) -> Outcome {
    let mut survey = Survey::of_fleet(selector.clone().unwrap_or_else(Selector::any));
    let mut grouping = selector.map_or_else(Grouping::new, Grouping::by);
    for machine in machines {
        survey.add(&machine, machine.problems(), false);
        grouping.add(&machine);
    }
    let groups = grouping.finish();
    // A machine that could not be read is told of in its group.
    for problem in survey.problems().iter().filter(|it| *it.kind() != ProblemKind::UnreadableFile) {
        output::report_problem(problem, Severity::Warning);
    }
    if format.json {
        let mut list = JsonList::default();
        groups.iter().try_for_each(|group| list.push(group))?;
        out.json_lists(&[("groups", &list)], survey.problems())?;
    } else {
        for (position, group) in groups.iter().enumerate() {
            print(out, group, position == 0)?;
        }
    }
    out.flush()?;
    if matches!(survey.verdict(), Verdict::Unreadable) {
        output::report(Severity::Error, "no machine could be read");
        return Ok(Status::Code(2));
    }
    Ok(if groups.len() > 1 { Status::No } else { Status::Done })
}

fn print(out: &mut Output, group: &Group, is_largest: bool) -> Outcome<()> {
    let title = match group.sources() {
        [only] => escape(only).into_owned(),
        all => format!("{} nodes", all.len()),
    };
    out.line(format!("{}: {}", out.paint(HEADING, title), escape(&group.summary())))?;
    if group.sources().len() > 1 {
        let room = out.width() - INDENT.len() - " …".len();
        match wrap::lines(&escape(&group.sources().join(" ")), room).as_slice() {
            // The usual machines need no names, but each odd one does.
            [first, _, ..] if is_largest && !group.devices().is_empty() => {
                writeln!(out, "{INDENT}{first} …")?;
            }
            lines => lines.iter().try_for_each(|line| writeln!(out, "{INDENT}{line}"))?,
        }
    }
    let details = group.diff().map(|diff| details(&diff)).unwrap_or_default();
    let shown = if out.is_unlimited() { details.len() } else { MAX_DETAILS };
    for detail in details.iter().take(shown) {
        out.line(format!("{INDENT}{}", out.paint(FAINT, detail)))?;
    }
    if details.len() > shown {
        let more = format!("and {} more, which a pipe or --json gets", details.len() - shown);
        writeln!(out, "{INDENT}{}", out.paint(FAINT, more))?;
    }
    Ok(())
}

/// Each difference once, however many cards have it. They are escaped.
fn details(diff: &Diff) -> Vec<String> {
    let (devices, platforms) = (diff.devices(), diff.platforms());
    let mut lines: Vec<String> = Vec::new();
    lines.extend(listed('-', devices.lost()));
    lines.extend(listed('+', devices.gained()));
    lines.extend(devices.changed().flat_map(|pair| pair.changes()).map(ToString::to_string));
    lines.extend(platforms.lost().iter().map(|platform| format!("- platform {platform}")));
    lines.extend(platforms.gained().iter().map(|platform| format!("+ platform {platform}")));
    lines.extend(platforms.changed().flat_map(|pair| pair.changes()).map(ToString::to_string));
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    lines
}

/// A line for each device after `sign`, or one for many of the same name.
fn listed(sign: char, devices: &[Device]) -> Vec<String> {
    let mut lines = Vec::new();
    for namesakes in devices.chunk_by(|a, b| a.name() == b.name()) {
        match namesakes[0].name().filter(|_| namesakes.len() > MAX_NAMESAKES) {
            Some(name) => lines.push(format!("{sign} {} x {}", namesakes.len(), escape(&name))),
            None => lines.extend(namesakes.iter().map(|it| format!("{sign} {}", with_slot(it)))),
        }
    }
    lines
}

fn with_slot(device: &Device) -> String {
    match device.pci_address() {
        Some(address) => format!("{device} at {address}"),
        None => device.to_string(),
    }
}
