//! Tells the user what a report lacks, and when it shows a machine with no platform or no device.
//!
//! A *gap* is one clause of the message, such as `it shows 1 of 2 platforms`. Some gaps were noted
//! by the reader. The rest come from comparing the record with the counts that the report declares,
//! and with the rows that clinfo always prints.

use super::run::{ClinfoRun, expects_extension_versions, platform_name};
use crate::catalog::{Object, Property, property};
use crate::formats::clinfo::table::{Dialect, When, rows_of};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Answers, PlatformRecord};

/// How many gaps a problem spells out.
const MAX_NAMED_GAPS: usize = 6;
/// How many missing properties a gap spells out.
const MAX_NAMED_PROPERTIES: usize = 3;

/// What a run says of the number of a platform's devices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeviceCount {
    NoSection,
    Undeclared,
    Declared(usize),
}

/// The problems of `run`, which gave `platforms`. `counts` has an item for each of those.
pub(super) fn of_run(
    run: &ClinfoRun,
    run_count: usize,
    platforms: &[PlatformRecord],
    counts: &[DeviceCount],
) -> Vec<Problem> {
    let mut problems = Vec::new();
    if run_count > 1 {
        let line = run.first_line;
        let message = format!(
            "the file holds {run_count} runs of clinfo; only the last, from line {line}, was read"
        );
        problems.push(Problem::new(ProblemKind::IncompleteReport, Severity::Warning, message));
    }
    let gaps = find_gaps(run, platforms, counts);
    if !gaps.is_empty() {
        let (named, more) = gaps.split_at(gaps.len().min(MAX_NAMED_GAPS));
        let gaps = and_more(named.join("; "), "; ", more.len());
        let message = format!("the report is incomplete: {gaps}");
        let problem = Problem::new(ProblemKind::IncompleteReport, Severity::Warning, message);
        let fix = "clinfo > clinfo.txt  # on that machine, and use the whole file";
        problems.push(problem.with_fix(fix));
    } else if let Some(line) = run.unterminated_line {
        let message =
            format!("line {line} has no line end, so the rest of its value may be missing");
        problems.push(Problem::new(ProblemKind::IncompleteReport, Severity::Note, message));
    }
    if platforms.is_empty() && run.declared_platforms == Some(0) {
        let message = "clinfo found no OpenCL platform on that machine";
        problems.push(Problem::new(ProblemKind::NoDrivers, Severity::Error, message));
    } else if run.declared_platforms == Some(counts.len())
        && counts.iter().all(|count| *count == DeviceCount::Declared(0))
    {
        let message = "clinfo found no device on any platform of that machine";
        problems.push(Problem::new(ProblemKind::NoDevices, Severity::Error, message));
    }
    problems
}

fn and_more(named: String, separator: &str, more: usize) -> String {
    if more == 0 { named } else { format!("{named}{separator}and {more} more") }
}

fn find_gaps(run: &ClinfoRun, platforms: &[PlatformRecord], counts: &[DeviceCount]) -> Vec<String> {
    let mut gaps = run.gaps.clone();
    match run.declared_platforms {
        Some(declared) if declared == platforms.len() => {}
        Some(declared) => {
            gaps.push(format!("it shows {} of {declared} platforms", platforms.len()))
        }
        None if run.has_start => gaps.push("the list of platforms is missing or cut".to_owned()),
        None => gaps.push(
            "its start is missing, so platforms may be too, and the indices may be off".to_owned(),
        ),
    }
    let platform_queries = always_printed(Object::Platform);
    let device_queries = always_printed(Object::Device);
    for (platform, count) in platforms.iter().zip(counts) {
        let (index, shown) = (platform.index, platform.devices.len());
        match *count {
            DeviceCount::NoSection => {
                gaps.push(format!("the devices of platform {index} are missing"))
            }
            DeviceCount::Undeclared => {
                gaps.push(format!("it does not say how many devices platform {index} has"));
            }
            DeviceCount::Declared(declared) if declared == shown => {}
            DeviceCount::Declared(declared) => {
                gaps.push(format!("it shows {shown} of {declared} devices of platform {index}"));
            }
        }
        if run.is_list {
            if platform_name(&platform.answers).is_none() {
                gaps.push(format!("platform {index} lacks its name"));
            }
            continue;
        }
        if let Some(names) = missing_names(&platform.answers, &platform_queries) {
            gaps.push(format!("platform {index} lacks {names}"));
        }
        for device in &platform.devices {
            if let Some(names) = missing_names(&device.answers, &device_queries) {
                gaps.push(format!("device {index}:{} lacks {names}", device.index));
            }
        }
    }
    gaps
}

/// The queries that both clinfo and AMD's program print for every platform or device.
fn always_printed(object: Object) -> Vec<&'static Property> {
    let mut properties = Vec::new();
    for row in rows_of(object) {
        if let Some(property) = row.property
            && row.is_in(Dialect::Raw)
            && matches!(row.when, When::Always)
            // AMD's program has no row for this one.
            && property != property::PREFERRED_VECTOR_WIDTH_HALF.property()
        {
            properties.push(property);
        }
    }
    properties
}

/// Names the expected queries that have no answer, or returns `None` if all have one.
fn missing_names(answers: &Answers, always_printed: &[&'static Property]) -> Option<String> {
    let versions =
        expects_extension_versions(answers).then_some(property::EXTENSIONS_WITH_VERSION.property());
    let expected = always_printed.iter().copied().chain(versions);
    let mut missing = expected.filter(|it| !answers.contains_key(&it.id())).map(Property::name);
    let named: Vec<_> = missing.by_ref().take(MAX_NAMED_PROPERTIES).collect();
    if named.is_empty() {
        return None;
    }
    Some(and_more(named.join(", "), " ", missing.count()))
}
