//! Variables that are set to no effect.

use super::spares;
use super::words::{list, name_loader, register};
use crate::doctor::facts::{Facts, Reason, Registered, Spare};
use crate::install::fix;
use crate::install::variable::{self, FILENAMES};
use crate::install::{LoaderFile, Source};
use crate::problem::{Problem, ProblemKind, Severity};

/// Two edits apart, as `OCL_ICD_VENDOR` or `OPENCL_VENDORS_PATH` are from the real names.
const NEAR: usize = 2;

/// `OCL_ICD_FILENAMES` lists a driver, and the loader does not read it.
pub(super) fn ignored_libraries(facts: &Facts) -> Vec<Problem> {
    let Some(loader) = &facts.loader else { return Vec::new() };
    let problem = |spare: &Spare| {
        let library = spare.library.name.display();
        let (cause, loss) = (ignores(facts, loader, FILENAMES), spares::loss(spare));
        let message = format!("{cause}. So it does not load {library}{loss}");
        let severity = spares::severity(facts, spare).max(Severity::Warning);
        Problem::new(ProblemKind::IgnoredVariable, severity, message)
            .with_driver(library.to_string())
            .with_fix(register(facts, spare))
    };
    listed(facts).map(problem).collect()
}

/// Any other variable is set that only other loaders read.
pub(super) fn ignored(facts: &Facts) -> Vec<Problem> {
    let Some(loader) = &facts.loader else { return Vec::new() };
    let problem = |name: &'static str| {
        let value =
            facts.variable(name).filter(|value| !value.is_empty() && !loader.reads(name))?;
        let other = facts.other_loaders.iter().find(|other| other.reads(name));
        let switch = other.and_then(|other| other.path.parent()).map(fix::search_first);
        let (severity, fix) = match name {
            FILENAMES if listed(facts).next().is_some() => return None,
            variable::VENDOR_PATH if loader.reads(variable::VENDORS) => {
                let right = fix::export(variable::VENDORS, value);
                (Severity::Warning, Some(format!("{right}; {}", fix::unset(name))))
            }
            variable::VENDORS | variable::LAYERS | variable::LAYER_PATH => {
                (Severity::Warning, switch)
            }
            _ => (Severity::Note, None),
        };
        let problem =
            Problem::new(ProblemKind::IgnoredVariable, severity, ignores(facts, loader, name));
        Some(problem.with_fix(fix.unwrap_or_else(|| fix::unset(name))))
    };
    variable::ALL.into_iter().filter_map(problem).collect()
}

/// A variable is set whose name is nearly one that loaders read.
pub(super) fn misspelt(facts: &Facts) -> Vec<Problem> {
    let problem = |(name, value): (&String, _)| {
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_word || variable::ALL.contains(&name.as_str()) {
            return None;
        }
        let near = |right: &&str| strsim::levenshtein(right, &name.to_ascii_uppercase()) <= NEAR;
        let right =
            variable::ALL.into_iter().find(near).filter(|it| facts.variable(it).is_none())?;
        let message =
            format!("{name} is set, and no loader reads it; the name that they read is {right}");
        let fix = format!("{}; {}", fix::export(right, value), fix::unset(name));
        Some(Problem::new(ProblemKind::IgnoredVariable, Severity::Warning, message).with_fix(fix))
    };
    facts.variables.iter().filter_map(problem).collect()
}

/// A driver is known through `OCL_ICD_FILENAMES` alone, which another installed loader ignores.
pub(super) fn unread_by_other_loaders(facts: &Facts) -> Vec<Problem> {
    // The user has chosen the drivers by hand, and the usual folder may well have this one.
    if facts.folder.as_ref().is_some_and(|folder| folder.chosen_by.is_some()) {
        return Vec::new();
    }
    let blind: Vec<_> = facts.other_loaders.iter().filter(|it| !it.reads(FILENAMES)).collect();
    let problem = |(driver, place): (&Registered, _)| {
        let library = driver.library.as_ref()?;
        let has_file = facts.drivers.iter().any(|other| {
            other.place.is_some()
                && other.library.as_ref().is_some_and(|it| it.file == library.file)
        });
        if blind.is_empty() || has_file || !driver.has_devices() {
            return None;
        }
        let message = format!(
            "only {FILENAMES} names {}, so programs miss its devices if they use {}, which ignores that variable",
            library.name.display(),
            list(blind.iter().map(|loader| name_loader(loader))),
        );
        let problem = Problem::new(ProblemKind::IgnoredVariable, Severity::Note, message);
        Some(problem.with_driver(driver.name()).with_fix(fix::write(place, &library.name)))
    };
    let listed = facts.drivers.iter().filter(|it| it.entry.source == Source::Variable(FILENAMES));
    listed
        .filter_map(|driver| Some((driver, driver.new_files.first()?)))
        .filter_map(problem)
        .collect()
}

fn listed(facts: &Facts) -> impl Iterator<Item = &Spare> {
    facts.spares.iter().filter(|spare| matches!(spare.reason, Reason::Listed))
}

fn ignores(facts: &Facts, loader: &LoaderFile, name: &str) -> String {
    let readers = list(facts.other_loaders.iter().filter(|it| it.reads(name)).map(name_loader));
    let others = if readers.is_empty() { readers } else { format!("; {readers} would read it") };
    format!("{name} is set, and the loader in use, {}, ignores it{others}", name_loader(loader))
}
