//! Drivers that the registry names, and that the loader passes over without a word.

use super::super::phrases::{self, name_loader, update};
use super::{adapter_at, reinstall};
use crate::collect::facts::{Probe, SkippedDriver};
use crate::diagnosis::case::{Case, likely};
use crate::install::registry::{Mention, Place, Skip};
use crate::problem::{Fix, Problem, ProblemKind, Severity};
use crate::text::{counted, list};

pub(in crate::diagnosis::checks) fn drivers(case: &Case) -> Vec<Problem> {
    // With no loader, or a driver in its place, nothing in the registry counts.
    if case.loader.as_ref().is_none_or(|loader| loader.registry.is_none()) {
        return Vec::new();
    }
    let skipped = case.skipped_mentions();
    let mut problems: Vec<_> = skipped.iter().filter_map(|it| problem(case, it)).collect();
    let all = case.registry.driver_mentions(case.registry_parts());
    let end = all.iter().find(|mention| mention.skip == Some(Skip::EndsList));
    problems.extend(end.map(|end| cut_short(case, end, &skipped)));
    problems
}

fn problem(case: &Case, mention: &Mention) -> Option<Problem> {
    let (place, library) = (case.registry.name_of(mention.place), mention.library);
    let severity =
        if is_needed(case, mention) { case.severity_of_missing_device() } else { Severity::Note };
    let problem = |message: String| {
        Problem::new(ProblemKind::UnregisteredDriver, severity, message).with_driver(library)
    };
    Some(match mention.skip? {
        Skip::SwitchedOff => {
            // The others are their user's own business.
            let has_device = devices(case, mention).is_some_and(|count| count > 0);
            if severity == Severity::Note && !has_device {
                return None;
            }
            with_remedy(case, problem(format!("{library} is switched off in {place}")), mention)
        }
        Skip::WrongType if mention.place == Place::Vendors && !library.is_empty() => {
            let message =
                format!("the value {library} of {place} is no DWORD, so the loader skips it");
            with_remedy(
                case,
                problem(message).with_severity(case.severity_of_missing_device()),
                mention,
            )
        }
        Skip::WrongType if mention.place != Place::Vendors => {
            let value = case.registry.driver_value();
            let message =
                format!("the value {value} of {place} is no plain string, so the loader skips it");
            problem(message).fixed_by(reinstall(case, mention.place))
        }
        Skip::NeedsRestart => {
            let message =
                format!("{place} names {library}, and the loader skips it until a restart");
            problem(message).fixed_by(Fix::Advice("Restart Windows".to_owned()))
        }
        Skip::NotRead if severity > Severity::Note => {
            let loader = case.loader.as_ref()?;
            let message = format!(
                "the loader in use, {}, is too old to read {place}, so it misses {library}",
                name_loader(loader)
            );
            likely(problem(message), newer_loader(case))
        }
        _ => return None,
    })
}

/// Whether there is no device at all, or none for the adapter whose key this is.
fn is_needed(case: &Case, mention: &Mention) -> bool {
    let Some(adapter) = adapter_at(mention.place) else { return !case.has_devices() };
    !case.gpus.iter().any(|gpu| gpu.adapter == Some(adapter) && gpu.device.is_some())
}

fn examined<'a>(case: &'a Case, mention: &Mention) -> Option<&'a SkippedDriver> {
    case.skipped.iter().find(|driver| driver.library.name == mention.library)
}

/// How many devices the library lists alone, if it was asked and came to no harm.
fn devices(case: &Case, mention: &Mention) -> Option<usize> {
    let probe = examined(case, mention)?.probe.as_ref()?;
    probe.fault.is_none().then_some(probe.devices)
}

/// `problem` with the fix that has the loader take the driver, unless that would be of no use.
fn with_remedy(case: &Case, problem: Problem, mention: &Mention) -> Problem {
    let driver = examined(case, mention);
    if let Some(fault) = driver.and_then(|driver| driver.library.fault.as_ref()) {
        let cause = format!("; that file {}", phrases::file_fault(fault));
        return problem.with_severity(Severity::Note).adding(&cause);
    }
    let problem = match driver.and_then(|driver| driver.probe.as_ref()) {
        Some(Probe { fault: Some(fault), .. }) => {
            let cause = format!(". Leave it so: {}", fault.problem().message());
            return problem.adding(&cause).fixed_by(update());
        }
        Some(Probe { devices: 0, .. }) => {
            return (problem.with_severity(Severity::Note))
                .adding(". It was started alone, and gives no device");
        }
        Some(Probe { devices, .. }) => problem
            .adding(&format!(". Started alone, it has {}", counted(*devices as u128, "device"))),
        None => problem,
    };
    case.registry.switch_on(mention).into_iter().fold(problem, likely)
}

/// A value that is too long for the loader hides all that come after it.
fn cut_short(case: &Case, end: &Mention, skipped: &[Mention]) -> Problem {
    let is_driver = devices(case, end).is_some_and(|count| count > 0);
    let past_end = skipped.iter().filter(|it| it.skip == Some(Skip::PastEnd));
    let missed: Vec<_> = Some(end).filter(|_| is_driver).into_iter().chain(past_end).collect();
    let (key, name) = (case.registry.name_of(end.place), end.library);
    let is_dword = case.registry.vendors.iter().any(|it| it.ends_list && it.dword.is_some());
    let cause = if is_dword { "whose name is too long" } else { "which is longer than a DWORD" };
    let mut message = format!("the loader stops reading {key} at the value \"{name}\", {cause}");
    let mut severity = Severity::Note;
    if !missed.is_empty() {
        message += &format!(". So it misses {}", list(missed.iter().map(|it| it.library)));
        severity = case.severity_of_missing_device();
    }
    let fix = match case.registry.key_path(end.place) {
        Some(key) if !is_dword && !name.is_empty() => {
            Fix::SetDword { key, name: name.to_owned(), data: (!is_driver).into() }
                .commented("it replaces what the value holds")
        }
        _ => Fix::Advice("Delete that value in regedit".to_owned()),
    };
    let problem = Problem::new(ProblemKind::UnregisteredDriver, severity, message);
    likely(problem.with_driver(missed.first().map_or(name, |it| it.library)), fix)
}

fn newer_loader(case: &Case) -> Fix {
    let newer = case.other_loaders.iter().find(|it| it.registry.adapters && it.registry.package);
    Fix::Advice(match newer {
        Some(newer) => format!("Take that loader away, so that {} is used", newer.path.display()),
        None => "Replace that loader with a newer OpenCL.dll".to_owned(),
    })
}
