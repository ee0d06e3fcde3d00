//! Keeps a broken driver from programs: from this user's first, and from everyone's last.

use std::path::PathBuf;

use super::phrases::{redirect, set_list, update};
use super::windows;
use crate::collect::facts::RegisteredDriver;
use crate::diagnosis::case::{Case, Goal, Remedy, Tried, likely, proven};
use crate::install::{NamedBy, variable};
use crate::problem::{Fix, Problem};

/// `problem` with a fix that hides `driver` from this user. One that `harms` the programs that use
/// it may also be disabled for everyone.
pub(super) fn offer(
    case: &Case,
    problem: Problem,
    driver: &RegisteredDriver,
    harms: bool,
) -> Problem {
    if case.system.is_windows() {
        return windows::leave_out(case, problem, driver, harms);
    }
    let is_left_out = |other: &RegisteredDriver| {
        let name = other.name();
        name == driver.name() || case.harmful.contains(&name)
    };
    let Some(fix) = for_this_user(case, driver, &is_left_out) else {
        return with_last_resort(case, problem.fixed_by(update()), driver, harms);
    };
    if case.drivers.iter().all(|other| is_left_out(other) || !other.has_devices()) {
        let purpose = "Until then, to hide it from this user's programs, which leaves no device";
        return with_last_resort(
            case,
            problem.fixed_by(update()).or_else(purpose, fix),
            driver,
            harms,
        );
    }
    let remedy = Remedy { drops: Some(driver.name()), ..fix.into() };
    let hiding = problem.clone().adding(&format!(
        ". Update or reinstall the driver; until then, the fix hides {} from this user's programs",
        driver.name()
    ));
    let problem = match case.try_out(&remedy, Goal::Listing) {
        Tried::Worked(gained) => proven(hiding, remedy.fix, Goal::Listing, &gained),
        Tried::No => likely(hiding, remedy.fix),
        Tried::Failed => {
            let result =
                ". Leaving the driver out was tried, and another then fails or loses a device";
            return problem.adding(result).fixed_by(update());
        }
    };
    with_last_resort(case, problem, driver, harms)
}

fn with_last_resort(
    case: &Case,
    problem: Problem,
    driver: &RegisteredDriver,
    harms: bool,
) -> Problem {
    if !harms || matches!(driver.entry.named_by, NamedBy::Variable(_)) {
        return problem;
    }
    problem.or_else("As a last resort, for every user", redirect(case, driver, None))
}

/// Takes the drivers out of `OCL_ICD_FILENAMES`, and out of the vendors folder.
fn for_this_user(
    case: &Case,
    driver: &RegisteredDriver,
    is_left_out: &dyn Fn(&RegisteredDriver) -> bool,
) -> Option<Fix> {
    let (listed, others): (Vec<_>, Vec<_>) = (case.drivers.iter())
        .partition(|it| it.entry.named_by == NamedBy::Variable(variable::FILENAMES));
    let mut steps = Vec::new();
    if listed.iter().any(|it| is_left_out(it)) {
        let kept = listed.iter().filter(|it| !is_left_out(it)).flat_map(|it| &it.entry.library);
        steps.push(set_list(case, variable::FILENAMES, kept));
    }
    if others.iter().any(|it| is_left_out(it)) {
        let kept = others.iter().filter(|it| !is_left_out(it) && it.entry.library.is_some());
        let files = kept.filter_map(|it| Some(it.target.as_ref()?.path.clone())).collect();
        steps.push(own_folder(case, driver, files)?);
    }
    Some(Fix::Steps(steps))
}

/// Sends the loader to a folder of the user's own, which has a copy of each of `files`.
fn own_folder(case: &Case, driver: &RegisteredDriver, mut files: Vec<PathBuf>) -> Option<Fix> {
    let can_be_sent = case.loader.as_ref()?.reads(variable::VENDORS);
    let mut folder = case.surroundings.own_vendors.clone().filter(|_| can_be_sent)?;
    // The fix for the harmful drivers may have put a copy of this one's file there.
    if let Some(file) = driver.target.as_ref().filter(|_| !case.harmful.contains(&driver.name())) {
        folder.as_mut_os_string().push("-without-");
        folder.as_mut_os_string().push(file.path.file_stem()?);
    }
    let set = Fix::set(variable::VENDORS, variable::vendors_value(&folder));
    let mut steps = if case.surroundings.has_home {
        vec![set, Fix::on_files(false, "mkdir -p", [&folder])]
    } else {
        // Among temporary files, a folder that is there already may be another user's.
        vec![Fix::on_files(false, "mkdir -m 700", [&folder]), set]
    };
    if !files.is_empty() {
        files.push(folder);
        steps.push(Fix::on_files(false, "cp", files));
    }
    Some(Fix::Steps(steps))
}
