//! The checks that are for Windows alone, and the fixes that the shared checks give there.

pub(super) mod adapters;
pub(super) mod skipped;

use super::phrases::{name_loader, redirect, update};
use crate::collect::facts::{Facts, RegisteredDriver};
use crate::diagnosis::case::{Case, likely};
use crate::hardware::Vendor;
use crate::install::registry::{Mention, Place, Skip};
use crate::install::{NamedBy, variable};
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};

/// The Store's name for the package that brings OpenCLOn12:
/// <https://github.com/microsoft/OpenCLOn12/blob/2458e314/README.md>
const COMPATIBILITY_PACK: &str = "the OpenCL, OpenGL and Vulkan Compatibility Pack, from \
                                  https://apps.microsoft.com/detail/9nqpsl29bfff";

/// The first place from which the loader has this library.
pub(in crate::diagnosis) fn place_of(facts: &Facts, library: &str) -> Option<Place> {
    let mentions = facts.registry.mentions(facts.registry_parts());
    mentions.iter().find(|it| it.skip.is_none() && it.names(library)).map(|it| it.place)
}

/// The position of the adapter that a key belongs to.
fn adapter_at(place: Place) -> Option<usize> {
    match place {
        Place::Adapter { adapter, .. } | Place::Component { adapter, .. } => Some(adapter),
        _ => None,
    }
}

/// A variable names code, and the process is elevated.
pub(super) fn elevated(case: &Case) -> Vec<Problem> {
    variable::SECURE.into_iter().filter_map(|name| ignored_when_elevated(case, name)).collect()
}

fn ignored_when_elevated(case: &Case, name: &str) -> Option<Problem> {
    let loader = case.loader.as_ref().filter(|it| it.reads(name) && case.registry.is_elevated)?;
    let listed = case.system.split_list(case.variable(name)?);
    let (first, _) = listed.split_first()?;
    let lost = listed.iter().find(|it| place_of(case, &it.to_string_lossy()).is_none());
    let severity = match lost {
        None => Severity::Note,
        Some(_) if name == variable::FILENAMES => case.severity_of_missing_device(),
        Some(_) => Severity::Warning,
    };
    let message = format!(
        "{name} names {}, and the loader, {}, ignores that variable in an elevated process such as \
         this one",
        lost.unwrap_or(first).display(),
        name_loader(loader),
    );
    let advice = "Start the program from a terminal that is not run as administrator";
    let problem = Problem::new(ProblemKind::IgnoredVariable, severity, message);
    Some(problem.about(Subject::Variable(name.to_owned())).fixed_by(Fix::Advice(advice.to_owned())))
}

/// The loader skips a value of the key `Layers` for its type.
pub(super) fn skipped_layers(case: &Case) -> Vec<Problem> {
    let mentions = case.registry.layer_mentions(case.registry_parts());
    mentions.iter().filter_map(|mention| skipped_layer(case, mention)).collect()
}

fn skipped_layer(case: &Case, mention: &Mention) -> Option<Problem> {
    let effect = match mention.skip? {
        Skip::WrongType if !mention.library.is_empty() => {
            "is no DWORD, so the loader skips that layer"
        }
        Skip::EndsList => "is too long for the loader, which skips it and every layer after it",
        _ => return None,
    };
    let (key, name) = (case.registry.name_of(mention.place), mention.library);
    let message = format!("the value \"{name}\" of {key} {effect}");
    let advice = "In regedit, delete the value, or make it a DWORD that holds the layer's priority";
    let problem = Problem::new(ProblemKind::BadLayer, Severity::Warning, message);
    Some(problem.with_driver(name).fixed_by(Fix::Advice(advice.to_owned())))
}

/// `problem`, which is that the library of `driver` is missing or cannot be loaded, with its fix.
pub(super) fn with_fix_for_file(
    case: &Case,
    problem: Problem,
    driver: &RegisteredDriver,
) -> Problem {
    let place =
        place_of(case, &driver.name()).filter(|_| driver.entry.named_by == NamedBy::Registry);
    match place.filter(|place| adapter_at(*place).is_some()) {
        Some(place) => problem.fixed_by(reinstall(case, place)),
        None => (problem.adding("; reinstall that driver, or take it off the list"))
            .fixed_by(redirect(case, driver, None)),
    }
}

/// `problem` with a fix that switches off `driver`, if that `harms` programs. Windows has no way to
/// hide a registered driver from one user, nor so to try the fix.
pub(super) fn leave_out(
    case: &Case,
    mut problem: Problem,
    driver: &RegisteredDriver,
    harms: bool,
) -> Problem {
    let name = driver.name();
    if let Some(place) = place_of(case, &name) {
        problem = problem.adding(&format!(". It comes from {}", case.registry.name_of(place)));
    }
    if !harms {
        return problem.fixed_by(update());
    }
    let entries = case.drivers.iter().filter(|other| other.name() == name);
    let fix = Fix::All(entries.map(|entry| redirect(case, entry, None)).collect());
    let mut others = case.drivers.iter().filter(|other| other.name() != name);
    if !others.any(|other| other.has_devices() && !case.harmful.contains(&other.name())) {
        let purpose = "Until then, to switch it off, which leaves no device";
        return problem.fixed_by(update()).or_else(purpose, fix);
    }
    likely(
        problem.adding(". Update or reinstall the driver; until then, the fix switches it off"),
        fix,
    )
}

/// The fix where there is no loader.
pub(super) fn install_loader(facts: &Facts) -> Fix {
    let driver = graphics_driver(facts.gpus.first().map(|gpu| gpu.maker));
    Fix::Advice(format!("Install {driver}; it brings OpenCL.dll"))
}

/// The fix where there is no device, and no GPU is known to wait for a driver.
pub(super) fn install_driver(facts: &Facts) -> Fix {
    let mut advice =
        format!("Install {}, or Intel's OpenCL runtime for the CPU", graphics_driver(None));
    if facts.registry.package.is_none() {
        advice += &format!(", or {COMPATIBILITY_PACK}");
    }
    Fix::Advice(advice)
}

/// The fix for the value in a key of an adapter, which its graphics driver writes.
fn reinstall(facts: &Facts, place: Place) -> Fix {
    let gpu =
        facts.gpus.iter().find(|gpu| gpu.adapter.is_some() && gpu.adapter == adapter_at(place));
    Fix::Advice(format!(
        "Reinstall {}; it writes {} in {}",
        graphics_driver(gpu.map(|gpu| gpu.maker)),
        facts.registry.driver_value(),
        facts.registry.name_of(place),
    ))
}

/// The makers' graphics drivers bring OpenCL with them:
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/pull/21>
fn graphics_driver(maker: Option<Vendor>) -> String {
    let maker = maker.map_or("the GPU's maker".to_owned(), |maker| maker.to_string());
    format!("the newest graphics driver from {maker}")
}
