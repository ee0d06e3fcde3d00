//! Drivers that are installed, and that the loader does not try.

use super::words::{name_loader, register};
use crate::doctor::facts::{Facts, Reason, Spare};
use crate::install::fix;
use crate::problem::{Problem, ProblemKind, Severity};

/// Nothing tells this loader of a driver.
pub(super) fn unregistered(facts: &Facts) -> Vec<Problem> {
    let Some(loader) = &facts.loader else { return Vec::new() };
    let problem = |spare: &Spare| {
        let (library, loss) = (spare.library.name.to_string_lossy(), loss(spare));
        let severity = severity(facts, spare);
        let harmful = spare.probe.as_ref().is_some_and(|probe| {
            let mut kinds = probe.found.problems().iter().map(Problem::kind);
            kinds.any(|it| matches!(it, ProblemKind::Crash | ProblemKind::Exit | ProblemKind::Hang))
        });
        let (kind, severity, driver, message, fix) = match &spare.reason {
            _ if harmful => return None,
            Reason::Misnamed(file) => (
                ProblemKind::IcdMalformed,
                severity.max(Severity::Warning),
                file.path.to_string_lossy(),
                format!(
                    "loaders skip {}, as its name does not end in .icd. It names {library}{loss}",
                    file.path.display()
                ),
                fix::rename(file, &spare.place.path),
            ),
            Reason::Elsewhere(file) if severity == Severity::Note => {
                let name = file.to_string_lossy();
                let message = format!("this loader does not read {name}, which has no device");
                let problem = Problem::new(ProblemKind::UnregisteredDriver, severity, message);
                return Some(problem.with_driver(name));
            }
            Reason::Elsewhere(file) => (
                ProblemKind::UnregisteredDriver,
                severity,
                file.to_string_lossy(),
                format!(
                    "the loader in use, {}, reads its own vendors folder, so it misses {}{loss}",
                    name_loader(loader),
                    file.display()
                ),
                register(facts, spare),
            ),
            Reason::Unregistered => {
                let known = spare.known().filter(|it| it.maker.is_some() || !loss.is_empty())?;
                let message =
                    format!("{} is installed, but no .icd file names {library}{loss}", known.title);
                (
                    ProblemKind::UnregisteredDriver,
                    severity,
                    library,
                    message,
                    register(facts, spare),
                )
            }
            Reason::Listed | Reason::SetAside(_) | Reason::Hidden(..) => return None,
        };
        Some(Problem::new(kind, severity, message).with_driver(driver).with_fix(fix))
    };
    facts.spares.iter().filter_map(problem).collect()
}

/// The user has switched off the driver of a GPU, or the last one. Others are their own business.
pub(super) fn switched_off(facts: &Facts) -> Vec<Problem> {
    let problem = |spare: &Spare| {
        let (file, how, fix) = match &spare.reason {
            Reason::SetAside(file) if serves_missing_gpu(facts, spare) || !facts.has_devices() => (
                &file.path,
                "its name does not end in .icd".into(),
                fix::rename(file, &spare.place.path),
            ),
            Reason::Hidden(file, variable) if serves_missing_gpu(facts, spare) => {
                (file, format!("{variable} sends the loader elsewhere"), fix::unset(variable))
            }
            _ => return None,
        };
        let library = spare.library.name.display();
        let message = format!("{}, which names {library}, is not read: {how}", file.display());
        let severity = if facts.has_devices() { Severity::Note } else { Severity::Error };
        let problem = Problem::new(ProblemKind::UnregisteredDriver, severity, message);
        Some(problem.with_driver(file.to_string_lossy()).with_fix(fix))
    };
    facts.spares.iter().filter_map(problem).collect()
}

/// How much it matters that the loader does not try a driver.
pub(super) fn severity(facts: &Facts, spare: &Spare) -> Severity {
    let maker = spare.known().and_then(|known| known.maker);
    match spare.devices() {
        _ if serves_missing_gpu(facts, spare) => Severity::Error,
        0 => Severity::Note,
        _ if maker.is_some_and(|maker| !facts.lists(maker)) => Severity::Error,
        _ => facts.loss(),
    }
}

/// What registering the driver would gain, to follow its name in a sentence.
pub(super) fn loss(spare: &Spare) -> String {
    match spare.devices() {
        0 => String::new(),
        1 => ", which has a device".to_owned(),
        count => format!(", which has {count} devices"),
    }
}

fn serves_missing_gpu(facts: &Facts, spare: &Spare) -> bool {
    spare.known().and_then(|known| known.maker).is_some_and(|maker| facts.misses(maker))
}
