//! Drivers that are installed, and that the loader does not try.

use super::phrases::{name_loader, register};
use crate::collect::facts::{Facts, Omission, UnregisteredDriver};
use crate::problem::{Fix, Problem, ProblemKind, Severity};

/// Nothing tells this loader of a driver.
pub(super) fn unregistered(facts: &Facts, driver: &UnregisteredDriver) -> Option<Problem> {
    let loader = facts.loader.as_ref()?;
    let mut of_probe = driver.probe.iter().flat_map(|probe| probe.found.problems());
    if of_probe.any(|problem| problem.kind().is_fault()) {
        return None;
    }
    let (library, gain) = (driver.library.name.to_string_lossy(), gain(driver));
    let (kind, severity) = (ProblemKind::UnregisteredDriver, severity(facts, driver));
    Some(match &driver.reason {
        Omission::Misnamed(file) => {
            let name = file.path.to_string_lossy();
            let message = format!(
                "loaders skip {name}, as its name does not end in .icd. It names {library}{gain}"
            );
            Problem::new(ProblemKind::IcdMalformed, severity.max(Severity::Warning), message)
                .with_driver(name)
                .fixed_by(file.rename(&driver.target.path))
        }
        Omission::Elsewhere(file) if severity == Severity::Note => {
            let name = file.to_string_lossy();
            let message = format!("this loader does not read {name}, which has no device");
            Problem::new(kind, severity, message).with_driver(name)
        }
        Omission::Elsewhere(file) => {
            let (name, loader) = (file.to_string_lossy(), name_loader(loader));
            let message = format!(
                "the loader in use, {loader}, reads its own vendors folder, so it misses {name}{gain}"
            );
            Problem::new(kind, severity, message)
                .with_driver(name)
                .fixed_by(register(facts, driver))
        }
        Omission::NoFile => {
            let title = driver.known().filter(|it| it.maker.is_some() || !gain.is_empty())?.title;
            let message = format!("{title} is installed, but no .icd file names {library}{gain}");
            Problem::new(kind, severity, message)
                .with_driver(library)
                .fixed_by(register(facts, driver))
        }
        Omission::Listed | Omission::Disabled(_) | Omission::Hidden(..) => return None,
    })
}

/// The user has switched off the driver of a GPU, or the last one. Others are their own business.
pub(super) fn switched_off(facts: &Facts, driver: &UnregisteredDriver) -> Option<Problem> {
    let (file, how, fix) = match &driver.reason {
        Omission::Disabled(file) if serves_missing_gpu(facts, driver) || !facts.has_devices() => {
            (&file.path, "its name does not end in .icd".into(), file.rename(&driver.target.path))
        }
        Omission::Hidden(file, variable) if serves_missing_gpu(facts, driver) => {
            (file, format!("{variable} sends the loader elsewhere"), Fix::unset(variable))
        }
        _ => return None,
    };
    let library = driver.library.name.display();
    let message = format!("{}, which names {library}, is not read: {how}", file.display());
    let severity = if facts.has_devices() { Severity::Note } else { Severity::Error };
    let problem = Problem::new(ProblemKind::UnregisteredDriver, severity, message);
    Some(problem.with_driver(file.to_string_lossy()).fixed_by(fix))
}

/// How much it matters that the loader does not try a driver.
pub(super) fn severity(facts: &Facts, driver: &UnregisteredDriver) -> Severity {
    let maker = driver.known().and_then(|known| known.maker);
    match driver.devices() {
        _ if serves_missing_gpu(facts, driver) => Severity::Error,
        0 => Severity::Note,
        _ if maker.is_some_and(|maker| !facts.lists(maker)) => Severity::Error,
        _ => facts.severity_of_missing_device(),
    }
}

/// What registering the driver would gain, to follow its name in a sentence.
pub(super) fn gain(driver: &UnregisteredDriver) -> String {
    match driver.devices() {
        0 => String::new(),
        1 => ", which has a device".to_owned(),
        count => format!(", which has {count} devices"),
    }
}

fn serves_missing_gpu(facts: &Facts, driver: &UnregisteredDriver) -> bool {
    driver.known().and_then(|known| known.maker).is_some_and(|maker| facts.misses(maker))
}
