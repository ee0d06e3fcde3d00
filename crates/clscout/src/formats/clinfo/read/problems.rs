//! Says what a report lacks.

use super::run::{ClinfoRun, has_versions, name_of};
use crate::catalog::{Object, Property, property};
use crate::formats::clinfo::table::{Dialect, When, rows_of};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Answers, PlatformRecord};

/// How many gaps a problem spells out, and how many properties a gap does.
const GAPS_NAMED: usize = 6;
const PROPERTIES_NAMED: usize = 3;

/// What a run says of the number of a platform's devices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeviceCount {
    /// The platform's section is missing.
    Missing,
    Unsaid,
    Is(usize),
}

pub(super) fn problems(
    run: &ClinfoRun,
    runs: usize,
    platforms: &[PlatformRecord],
    counts: &[DeviceCount],
) -> Vec<Problem> {
    let incomplete =
        |severity, message| Problem::new(ProblemKind::IncompleteReport, severity, message);
    let mut problems = Vec::new();
    if runs > 1 {
        let line = run.first_line;
        let message = format!(
            "the file holds {runs} runs of clinfo; only the last, from line {line}, was read"
        );
        problems.push(incomplete(Severity::Warning, message));
    }
    let mut gaps = gaps(run, platforms, counts);
    let named: Vec<_> = gaps.by_ref().take(GAPS_NAMED).collect();
    if !named.is_empty() {
        let message = format!(
            "the report is incomplete: {}",
            with_rest(named.join("; "), "; ", gaps.count())
        );
        let fix = "clinfo > clinfo.txt  # on that machine, and use the whole file";
        problems.push(incomplete(Severity::Warning, message).with_fix(fix));
    } else if let Some(line) = run.open_line {
        let message =
            format!("line {line} has no line end, so the rest of its value may be missing");
        problems.push(incomplete(Severity::Note, message));
    }
    let nothing = |kind, message| Problem::new(kind, Severity::Error, message);
    if platforms.is_empty() && run.declared == Some(0) {
        problems.push(nothing(
            ProblemKind::NoDrivers,
            "clinfo found no OpenCL platform on that machine",
        ));
    } else if run.declared == Some(counts.len())
        && counts.iter().all(|it| *it == DeviceCount::Is(0))
    {
        problems.push(nothing(
            ProblemKind::NoDevices,
            "clinfo found no device on any platform of that machine",
        ));
    }
    problems
}

fn with_rest(named: String, separator: &str, rest: usize) -> String {
    if rest == 0 { named } else { format!("{named}{separator}and {rest} more") }
}

fn gaps<'a>(
    run: &'a ClinfoRun,
    platforms: &'a [PlatformRecord],
    counts: &'a [DeviceCount],
) -> impl Iterator<Item = String> + 'a {
    let count = match run.declared {
        Some(declared) if declared == platforms.len() => None,
        Some(declared) => Some(format!("it shows {} of {declared} platforms", platforms.len())),
        None if run.has_start => Some("the list of platforms is missing or cut".to_owned()),
        None => Some(
            "its start is missing, so platforms may be too, and the indices may be off".to_owned(),
        ),
    };
    let required = [Object::Platform, Object::Device].map(always_printed);
    let each = platforms.iter().zip(counts).flat_map(move |(platform, count)| {
        let (index, shown) = (platform.index, platform.devices.len());
        let devices = match *count {
            DeviceCount::Missing => Some(format!("the devices of platform {index} are missing")),
            DeviceCount::Unsaid => {
                Some(format!("it does not say how many devices platform {index} has"))
            }
            DeviceCount::Is(declared) if declared == shown => None,
            DeviceCount::Is(declared) => {
                Some(format!("it shows {shown} of {declared} devices of platform {index}"))
            }
        };
        let mut gaps = Vec::from_iter(devices);
        if run.is_list {
            let nameless = name_of(&platform.answers).is_none();
            gaps.extend(nameless.then(|| format!("platform {index} lacks its name")));
        } else {
            let own = lacks(&platform.answers, &required[0]);
            gaps.extend(own.map(|names| format!("platform {index} lacks {names}")));
            gaps.extend(platform.devices.iter().filter_map(|device| {
                let names = lacks(&device.answers, &required[1])?;
                Some(format!("device {index}:{} lacks {names}", device.index))
            }));
        }
        gaps
    });
    run.gaps.iter().cloned().chain(count).chain(each)
}

/// The queries that both programs print for every platform or device.
fn always_printed(object: Object) -> Vec<&'static Property> {
    let rows = rows_of(object)
        .iter()
        .filter(|row| row.is_in(Dialect::Raw) && matches!(row.when, When::Always));
    let in_both = |it: &&Property| *it != property::PREFERRED_VECTOR_WIDTH_HALF.property();
    rows.filter_map(|row| row.property).filter(in_both).collect()
}

fn lacks(answers: &Answers, required: &[&'static Property]) -> Option<String> {
    let has = |property: &Property| answers.contains_key(&property.id());
    let versions = has_versions(answers).then_some(property::EXTENSIONS_WITH_VERSION.property());
    let mut missing =
        required.iter().copied().chain(versions).filter(|it| !has(it)).map(Property::name);
    let named: Vec<_> = missing.by_ref().take(PROPERTIES_NAMED).collect();
    (!named.is_empty()).then(|| with_rest(named.join(", "), " ", missing.count()))
}
