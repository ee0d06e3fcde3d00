//! `--baseline`: the file, the comparison as a table, and the verdict.

use std::path::Path;

use clscout::Severity;
use clscout::bench::{Baseline, Comparison, DeviceComparison, MatchedBy, Report, Trend};
use clscout::text::escape;
use serde_json::Value;

use super::chart::number;
use crate::input::is_stdin;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{self, HEADING, Output};
use crate::table::{Column, Table};

pub fn read(path: &Path) -> Outcome<Baseline> {
    let read = if is_stdin(path) {
        Baseline::read_from(std::io::stdin().lock(), "-")
    } else {
        Baseline::read(path)
    };
    read.map_err(|error| Failure::new(format_args!("cannot use the baseline {error}")))
}

pub fn json(comparison: &Comparison) -> Outcome<Value> {
    let mut value = serde_json::to_value(comparison)?;
    value["ok"] = comparison.passes().into();
    Ok(value)
}

/// Prints a table for each device that has figures to compare.
pub fn print(out: &mut Output, comparison: &Comparison, reports: &[Report]) -> Outcome<()> {
    for (device, report) in comparison.devices.iter().zip(reports) {
        if device.figures.is_empty() {
            continue;
        }
        let heading = format!("{} against {}", report.device(), counterpart(device, report));
        writeln!(out)?;
        out.line(out.paint(HEADING, heading))?;
        table(device).print(out)?;
    }
    Ok(())
}

fn counterpart(device: &DeviceComparison, report: &Report) -> String {
    match (device.matched_by, &device.baseline_id, &device.baseline_name) {
        (Some(MatchedBy::Model), Some(id), _) => {
            format!("the baseline's {}, of the same model", escape(id))
        }
        (_, _, Some(name)) if report.device().name().as_ref() != Some(name) => {
            format!("the baseline's {}, of the same id", escape(name))
        }
        _ => "the baseline".to_owned(),
    }
}

fn table(device: &DeviceComparison) -> Table {
    let mut table = Table::new([
        Column::Elastic("FIGURE", 8),
        Column::Right("BASELINE"),
        Column::Right("NOW"),
        Column::Optional("UNIT"),
        Column::Right("CHANGE"),
        Column::Left("RESULT"),
    ]);
    for row in &device.figures {
        let result = match row.trend {
            Trend::Worse => "WORSE",
            Trend::Lost => "FAILED",
            Trend::Better => "better",
            Trend::New => "not in the baseline",
            _ => "ok",
        };
        table.push([
            row.figure.to_string(),
            row.baseline.map(number).unwrap_or_default(),
            row.now.map(number).unwrap_or_default(),
            row.figure.unit().to_owned(),
            row.change.map(|change| format!("{:+.1}%", change * 100.0)).unwrap_or_default(),
            result.to_owned(),
        ]);
    }
    table
}

/// Says on stderr what has no counterpart, and why the comparison fails if it does.
pub fn verdict(comparison: &Comparison, reports: &[Report]) -> Status {
    let source = escape(&comparison.source);
    for (device, report) in comparison.devices.iter().zip(reports) {
        let name = report.device();
        let failed = device.figures.iter().filter(|row| row.trend.fails());
        let failed: Vec<_> = failed.map(|row| row.figure.name()).collect();
        if device.matched_by.is_none() {
            output::report(
                Severity::Warning,
                format_args!("{name} has no counterpart in {source}"),
            );
        } else if !failed.is_empty() {
            let text = format!("{name} falls short of {source} in {}", failed.join(", "));
            output::report(Severity::Error, text);
        }
    }
    for device in &comparison.missing {
        let severity = if device.fails { Severity::Error } else { Severity::Warning };
        let (id, name) = (escape(&device.id), escape(device.name.as_deref().unwrap_or("unnamed")));
        output::report(
            severity,
            format_args!("{id} ({name}) is in {source}, and not on this machine"),
        );
    }
    if comparison.compared() == 0 {
        let text = format!("nothing was compared: {source} has none of these devices' figures");
        output::report(Severity::Error, text);
    }
    if comparison.passes() { Status::Done } else { Status::No }
}
