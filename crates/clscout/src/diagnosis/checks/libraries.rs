//! The library that an `.icd` file names.

use std::path::Path;

use super::phrases::{self, naming, redirect};
use super::{gpus, loader, sandboxes, surroundings, windows};
use crate::collect::facts::{FileFault, LibraryFile, RegisteredDriver, Unread};
use crate::diagnosis::case::{Case, Goal, Remedy};
use crate::hardware::stem;
use crate::install::{LoaderKind, variable};
use crate::opencl::Refusal;
use crate::problem::{Fix, Problem, ProblemKind, Severity};

/// The library of a driver that does not load, with what its file shows.
pub(super) fn file_fault(driver: &RegisteredDriver) -> Option<(&LibraryFile, &FileFault)> {
    let library = driver.library.as_ref().filter(|_| !driver.loads())?;
    Some((library, library.fault.as_ref()?))
}

/// The file is missing, or is no library that this program could load.
pub(super) fn bad_file(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    let (library, fault) = file_fault(driver)?;
    let cause = if library.is_missing() && !case.system.is_path(&library.name) {
        format!("is not found on {}", search_path(case))
    } else {
        phrases::file_fault(fault)
    };
    let message = format!("{}, which {cause}", naming(case, &driver.entry.named_by, &library.name));
    let kind = if library.is_missing() {
        ProblemKind::LibraryMissing
    } else {
        ProblemKind::LibraryUnloadable
    };
    let problem = if matches!(fault, FileFault::Foreign(..)) && has_native_build(case, driver) {
        Problem::new(kind, Severity::Note, message + "; it is there for programs of that kind")
    } else {
        with_fix(case, Problem::new(kind, Severity::Error, message), driver, library)
    };
    Some(problem.with_driver(driver.name()))
}

fn search_path(case: &Case) -> &'static str {
    if case.system.is_windows() { "Windows' search path" } else { "the dynamic linker's path" }
}

/// Makers install `libamdocl32.so` beside `libamdocl64.so`, each with its own `.icd` file.
fn has_native_build(case: &Case, driver: &RegisteredDriver) -> bool {
    let known = driver.library.as_ref().is_some_and(|it| stem(&it.name).starts_with(b"libamdocl"));
    (known || driver.known().is_some())
        && case.drivers.iter().any(|other| other.loads() && letters(other) == letters(driver))
}

/// The name of a driver's library, less all but its letters.
fn letters(driver: &RegisteredDriver) -> Option<Vec<u8>> {
    let name = stem(&driver.library.as_ref()?.name);
    Some(name.iter().copied().filter(u8::is_ascii_alphabetic).collect())
}

fn is_registered(case: &Case, library: &LibraryFile) -> bool {
    let mut registered = case.drivers.iter().filter_map(|driver| driver.library.as_ref());
    registered.any(|other| other.file == library.file)
}

/// A file that names nothing which could be loaded is no driver, so disabling it hides none.
fn with_fix(
    case: &Case,
    problem: Problem,
    driver: &RegisteredDriver,
    library: &LibraryFile,
) -> Problem {
    if case.system.is_windows() {
        return windows::with_fix_for_file(case, problem, driver);
    }
    let replacement = driver.replacement.as_ref().filter(|new| !is_registered(case, new));
    let problem = match replacement {
        _ if library.fault == Some(FileFault::Unread(Unread::Denied)) => {
            return problem.fixed_by(library.unreadable.allow());
        }
        Some(new) => {
            let remedy =
                Remedy::from(redirect(case, driver, Some(&new.name))).adding([new.name.clone()]);
            let found = problem.clone().adding(&format!("; {} is installed", new.name.display()));
            match case.offer(found, remedy, Goal::Device(None)) {
                Ok(problem) => return problem,
                Err(problem) => problem.adding(", and was tried, but gives no device"),
            }
        }
        None => problem,
    };
    let maker = driver.known().and_then(|known| known.maker);
    if let Some(gpu) = maker.and_then(|maker| case.missing_gpu(maker)) {
        gpus::for_lost_library(case, problem, gpu)
    } else if matches!(library.fault, Some(FileFault::Foreign(..))) {
        let advice = "Install the driver's build for this processor; programs of that kind may need this one";
        problem.fixed_by(Fix::Advice(advice.to_owned()))
    } else {
        (problem.adding("; reinstall that driver, or take it off the list"))
            .fixed_by(redirect(case, driver, None))
    }
}

/// The file looks sound, and the dynamic linker or the loader refuses it.
pub(super) fn refused(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    let library = driver.library.as_ref().filter(|_| file_fault(driver).is_none())?;
    let problem = |cause: &str| {
        let message =
            format!("{}, which {cause}", naming(case, &driver.entry.named_by, &library.name));
        Problem::new(ProblemKind::LibraryUnloadable, Severity::Error, message)
            .with_driver(driver.name())
    };
    let cause = match driver.refusal().filter(|_| driver.platforms.is_empty())? {
        Refusal::Unloadable(words) => {
            return Some(match driver.missing_dependency() {
                Some(name) => {
                    lacks_dependency(case, problem(&format!("needs {name}")), driver, name)
                }
                None => unloadable(case, problem(&linker_cause(words)), driver),
            });
        }
        Refusal::NotADriver if is_loader(library) => "is a loader, not a driver",
        Refusal::NotADriver => "is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR",
        Refusal::Declined(_) => return None,
    };
    Some(problem(cause).fixed_by(redirect(case, driver, None)))
}

fn is_loader(library: &LibraryFile) -> bool {
    let name = stem(&library.name);
    name == b"libOpenCL" || name.eq_ignore_ascii_case(b"OpenCL")
}

/// Loaders pass over such a driver, so there is nothing to gain by disabling it.
fn unloadable(case: &Case, problem: Problem, driver: &RegisteredDriver) -> Problem {
    let advice = "Install a build of the driver that is made for this system";
    let blamed = surroundings::blame(case, Some(driver), problem, Goal::Start(driver.opened()));
    blamed.unwrap_or_else(|problem| problem.fixed_by(Fix::Advice(advice.to_owned())))
}

fn lacks_dependency(
    case: &Case,
    problem: Problem,
    driver: &RegisteredDriver,
    name: &str,
) -> Problem {
    let Some(folder) = &driver.dependency_folder else {
        let fix = if case.system.is_windows() {
            Fix::Advice(format!("Reinstall the driver, or install what brings {name}"))
        } else {
            sandboxes::installing(case, |system, sudo| system.provide(name, sudo))
        };
        return problem.adding("; that dependency is not installed").fixed_by(fix);
    };
    let place = format!("; that dependency is in {}, off {}", folder.display(), search_path(case));
    surroundings::correct(
        case,
        problem.adding(&place),
        case.system.load_first_from(folder).into(),
        driver.opened(),
    )
}

fn linker_cause(words: &str) -> String {
    let symbol = words.split_once("undefined symbol: ").map(|(_, symbol)| symbol);
    match symbol {
        Some(symbol) => format!(
            "needs the symbol {symbol}, and no library here has it: it was likely built for other versions of them"
        ),
        None if words.contains("version `") => format!("was built for a newer system: {words}"),
        None => format!("cannot be loaded: {words}"),
    }
}

/// A driver lists devices when it is asked directly, and the loader leaves it out.
pub(super) fn dropped(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    const UPDATE: &str = "Update the driver, or the loader";

    // Platforms with no known driver may be anyone's, and a layer may hide what it likes.
    if case.found.platforms().any(|it| it.driver().is_none()) || !case.layers.is_empty() {
        return None;
    }
    let probe = driver.probe.as_ref().filter(|probe| probe.devices > 0 && probe.fault.is_none())?;
    let blamed = case.problems_of(driver).next().is_some();
    let blocked = case.drivers.iter().any(|other| other.blocks);
    if blamed || blocked || !driver.platforms.is_empty() {
        return None;
    }
    if let Some(problem) = lacks_slash(case, driver) {
        return Some(problem);
    }
    // On Windows, the loader reads the registry through `RegEnumValueA`, and so in narrow text.
    let (cause, advice) = if case.system.is_windows() && !driver.opened().is_ascii() {
        (
            "it reads paths in the system's code page, which likely lacks a character of this one",
            "Install the driver in a folder whose path is all ASCII",
        )
    } else if probe.lists_icd_extension {
        ("it likely lacks a function that this loader wants, or needs a newer loader", UPDATE)
    } else {
        ("its platform does not list cl_khr_icd", UPDATE)
    };
    let message = format!("{} has devices, but the loader leaves it out: {cause}", driver.name());
    let problem =
        Problem::new(ProblemKind::DriverError, Severity::Error, message).with_driver(driver.name());
    let lenient = variable::ASSUME_ICD;
    let problem = if case.loader.as_ref()?.reads(lenient) && case.variable(lenient).is_none() {
        case.offer(problem, Fix::set(lenient, "1"), Goal::DeviceFrom(driver.opened()))
    } else {
        Err(problem)
    };
    let advice = Fix::Advice(advice.to_owned());
    let problem = problem
        .or_else(|problem| loader::try_others(case, problem, Goal::DeviceFrom(driver.opened())));
    Some(problem.unwrap_or_else(|problem| problem.fixed_by(advice)))
}

/// The loader does not find a driver's file, as the name of its folder does not end in a slash.
fn lacks_slash(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    let (loader, folder) = (case.loader.as_ref()?, case.folder.as_ref()?);
    let has_slash = |folder: &Path| variable::vendors_value(folder) == folder.as_os_str();
    let is_old = loader.kind == LoaderKind::Khronos && has_slash(loader.vendors.as_ref()?);
    if !is_old || has_slash(&folder.path) || driver.target.is_none() {
        return None;
    }
    let name = variable::VENDORS;
    let message =
        format!("the loader misses {}, since it needs a / at the end of {name}", driver.name());
    let problem =
        Problem::new(ProblemKind::DriverError, Severity::Error, message).with_driver(driver.name());
    let fix = Fix::set(name, variable::vendors_value(&folder.path));
    case.offer(problem, fix, Goal::DeviceFrom(driver.opened())).ok()
}
