//! Variables that are set to no effect.

use std::ffi::OsStr;

use super::phrases::{name_loader, register};
use super::unregistered;
use crate::collect::facts::{Omission, RegisteredDriver, UnregisteredDriver, meant_by};
use crate::diagnosis::case::{Case, Goal};
use crate::install::variable::{self, FILENAMES};
use crate::install::{LoaderFile, NamedBy};
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};
use crate::text::list;

/// `OCL_ICD_FILENAMES` lists a driver, and the loader does not read it.
pub(super) fn ignored_library(case: &Case, driver: &UnregisteredDriver) -> Option<Problem> {
    let loader = case.loader.as_ref().filter(|_| is_listed(driver))?;
    let library = driver.library.name.display();
    let (cause, gain) = (ignores(case, loader, FILENAMES), unregistered::gain(driver));
    let message = format!("{cause}. So it does not load {library}{gain}");
    let severity = unregistered::severity(case, driver).max(Severity::Warning);
    let problem = problem(FILENAMES, severity, message).with_driver(driver.name());
    Some(unregistered::offer(case, problem, driver, register(case, driver)))
}

/// Any other variable is set that only other loaders read.
pub(super) fn ignored(case: &Case) -> Vec<Problem> {
    variable::ALL.into_iter().filter_map(|name| ignored_variable(case, name)).collect()
}

fn ignored_variable(case: &Case, name: &'static str) -> Option<Problem> {
    let loader = case.loader.as_ref().filter(|loader| !loader.reads(name))?;
    let value = case.variable(name).filter(|value| !value.is_empty())?;
    let (severity, fix) = match name {
        FILENAMES if case.unregistered.iter().any(is_listed) => return None,
        variable::VENDOR_PATH if loader.reads(variable::VENDORS) => {
            (Severity::Warning, rename(name, variable::VENDORS, value))
        }
        variable::VENDORS | variable::LAYERS | variable::LAYER_PATH => {
            let other = case.other_loaders.iter().find(|other| other.reads(name));
            match other.and_then(|other| other.path.parent()) {
                Some(folder) if !case.system.is_windows() => {
                    (Severity::Warning, case.system.load_first_from(folder))
                }
                _ => (Severity::Warning, Fix::unset(name)),
            }
        }
        _ => (Severity::Note, Fix::unset(name)),
    };
    let problem = problem(name, severity, ignores(case, loader, name));
    Some(if fix == Fix::unset(name) {
        problem.fixed_by(fix)
    } else {
        heed(case, problem, name, fix)
    })
}

/// Offers to make a variable take effect, unless that costs a device. Then it is best removed.
fn heed(case: &Case, problem: Problem, name: &str, fix: Fix) -> Problem {
    case.offer(problem, fix, Goal::Listing).unwrap_or_else(|problem| {
        let result = ". Making it take effect was tried, and costs a device or makes a driver fail";
        problem.adding(result).fixed_by(Fix::unset(name))
    })
}

/// A variable is set whose name is nearly one that loaders read.
pub(super) fn misspelt(case: &Case) -> Vec<Problem> {
    case.variables.iter().filter_map(|(name, value)| misspelt_variable(case, name, value)).collect()
}

fn misspelt_variable(case: &Case, name: &str, value: &OsStr) -> Option<Problem> {
    let right = meant_by(name).filter(|right| case.variable(right).is_none())?;
    let message =
        format!("{name} is set, and no loader reads it; the name that they read is {right}");
    Some(heed(case, problem(name, Severity::Warning, message), name, rename(name, right, value)))
}

/// A driver is known through `OCL_ICD_FILENAMES` alone, which another installed loader ignores.
pub(super) fn unread_by_other_loaders(case: &Case, driver: &RegisteredDriver) -> Option<Problem> {
    // The user has chosen the drivers by hand, and the usual folder may well have this one.
    let is_by_hand = case.folder.as_ref().is_some_and(|folder| folder.chosen_by.is_some());
    if is_by_hand || driver.entry.named_by != NamedBy::Variable(FILENAMES) || !driver.has_devices()
    {
        return None;
    }
    let (library, new_file) = (driver.library.as_ref()?, driver.new_files.first()?);
    let blind: Vec<_> = case.other_loaders.iter().filter(|it| !it.reads(FILENAMES)).collect();
    let has_file = case.drivers.iter().any(|other| {
        other.target.is_some() && other.library.as_ref().is_some_and(|it| it.file == library.file)
    });
    if blind.is_empty() || has_file {
        return None;
    }
    let message = format!(
        "only {FILENAMES} names {}, so programs miss its devices if they use {}, which ignores that variable",
        library.name.display(),
        list(blind.iter().map(|loader| name_loader(loader))),
    );
    let problem = problem(FILENAMES, Severity::Note, message).with_driver(driver.name());
    Some(problem.fixed_by(new_file.write(&library.name)))
}

fn problem(variable: &str, severity: Severity, message: String) -> Problem {
    Problem::new(ProblemKind::IgnoredVariable, severity, message)
        .about(Subject::Variable(variable.to_owned()))
}

fn rename(old: &str, new: &'static str, value: &OsStr) -> Fix {
    Fix::All(vec![Fix::set(new, value), Fix::unset(old)])
}

fn is_listed(driver: &UnregisteredDriver) -> bool {
    matches!(driver.reason, Omission::Listed)
}

fn ignores(case: &Case, loader: &LoaderFile, name: &str) -> String {
    let readers = list(case.other_loaders.iter().filter(|it| it.reads(name)).map(name_loader));
    let others = if readers.is_empty() { readers } else { format!("; {readers} would read it") };
    format!("{name} is set, and the loader in use, {}, ignores it{others}", name_loader(loader))
}
