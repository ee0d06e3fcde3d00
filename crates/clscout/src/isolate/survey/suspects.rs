//! Finds the guilty drivers, once the worker that held them all has failed.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::report::{self, Findings};
use super::sheet::Sheet;
use super::{clash, order};
use crate::error::Silence;
use crate::install::{Linker, fix, variable};
use crate::isolate::fault::Fault;
use crate::isolate::wire::{Question, Route, Setup, Step};
use crate::isolate::worker::{Limits, Listener as _};
use crate::job::side_by_side;
use crate::machine::Discovery;
use crate::problem::{Problem, Severity};
use crate::record::{Answer, Driver};

pub(super) fn investigate(mut joint: Sheet, fault: Fault, limits: Limits) -> Discovery {
    let setup = joint.setup.clone().unwrap_or_default();
    let attributed = joint.platforms.iter().all(|platform| platform.driver.is_some());
    if setup.sole || setup.drivers.is_empty() || !attributed || !fault.is_harm() {
        // There is nobody to tell apart.
        if joint.note(fault) {
            joint.complete(limits);
        }
        return report::of_one(joint);
    }

    let files: Vec<PathBuf> = setup.drivers.iter().map(library_file(Linker::new())).collect();
    let mut seen = HashSet::new();
    let suspects = setup.drivers.iter().zip(&files);
    let (drivers, files): (Vec<&Driver>, Vec<&PathBuf>) =
        suspects.filter(|(_, file)| seen.insert(*file) || setup.repeats).unzip();
    let mut sheets: Vec<_> = drivers.iter().map(|&d| Sheet::new(Route::Only(d.clone()))).collect();

    // Where the loader got as far as a list, its order and the answers so far stand.
    let listed = joint.listing.is_some();
    let places = listed.then(|| order::split(&mut joint, &mut sheets));
    if let (Some(places), Step::Query(mut question)) = (&places, fault.step)
        && fault.is_hang()
        && let Some(&(owner, position)) = places.get(usize::from(question.platform))
    {
        // A crash is tried again alone, as it may be another driver's doing. A hang costs too much.
        question.platform = position as u16;
        sheets[owner].note(Fault { step: Step::Query(question), ..fault.clone() });
        let twins = sheets.iter_mut().zip(&files).filter(|(_, file)| **file == files[owner]);
        twins.for_each(|(sheet, _)| sheet.withhold(question));
    }

    // All at once, since any number of them may hang and there is time for one wait.
    let of_layers = side_by_side(sheets.iter_mut(), usize::MAX, |sheet| {
        sheet.complete(limits);
        try_without_layers(sheet, &setup, limits)
    });
    let mut problems = Vec::from_iter(of_layers.into_iter().flatten().next());
    let guilty = !problems.is_empty() || sheets.iter().any(|s| s.faults.iter().any(Fault::is_harm));
    // The loader starts drivers one after another, and says nothing in between.
    let merely_slow = !guilty
        && !listed
        && fault.is_hang()
        && sheets.iter().map(|sheet| sheet.took).sum::<Duration>()
            > limits.options.silence_limit().mul_f64(0.8);
    if !merely_slow && !is_explained(&fault, &sheets, places.as_deref()) {
        let mut seen = HashSet::new();
        let distinct = sheets.iter().zip(&files).filter(|(_, file)| seen.insert(**file));
        let clashes = clash::find(distinct.map(|(sheet, _)| sheet), limits);
        if clashes.is_empty() && !guilty {
            problems.push(unexplained(&fault, &joint));
        }
        problems.extend(clashes);
    }
    let places = places.unwrap_or_else(|| order::as_the_loader_would(&sheets, setup.sorts));
    report::of_many(Findings { loader: Some(setup.path), sheets, places, problems })
}

/// What tells whether two names are one library.
fn library_file(linker: Linker) -> impl Fn(&Driver) -> PathBuf {
    move |driver| {
        let file = linker.find(driver.library.as_ref()).and_then(|at| fs::canonicalize(at).ok());
        file.unwrap_or_else(|| driver.library.clone().into())
    }
}

/// If a driver cannot be listed under the layers but can without, takes that result and blames them.
fn try_without_layers(sheet: &mut Sheet, setup: &Setup, limits: Limits) -> Option<Problem> {
    let fault = sheet.fatal().filter(|fault| fault.is_harm() && fault.step != Step::LoadDriver)?;
    let driver = sheet.route.driver().filter(|_| !setup.layers.is_empty())?;
    let mut bare = Sheet::new(Route::Direct(driver.clone()));
    bare.complete(limits);
    if bare.fatal().is_some() {
        return None;
    }
    let subject = format!("the layer {}", setup.layers.join(" or "));
    let mut problem = fault.problem(&subject, None, Severity::Error);
    problem.message += "; devices are listed as they are without layers";
    problem.driver = setup.layers.first().cloned();
    *sheet = bare;
    Some(problem.with_fix([variable::LAYERS, variable::LAYER_PATH].map(fix::unset).join("; ")))
}

/// Whether a driver did the same alone, after all of them had been listed together.
fn is_explained(fault: &Fault, sheets: &[Sheet], places: Option<&[order::Place]>) -> bool {
    let lost = |question: Question| {
        let &(owner, position) = places?.get(usize::from(question.platform))?;
        let platform = &sheets[owner].platforms[position];
        let answers = match question.device {
            None => &platform.answers,
            Some(device) => &platform.devices.get(usize::from(device))?.answers,
        };
        answers.get(&question.id)
    };
    match fault.step {
        Step::Query(question) => {
            matches!(lost(question), Some(Answer::Silent(Silence::Crashed | Silence::Hung)))
        }
        Step::Unload => sheets.iter().flat_map(|s| &s.faults).any(|one| one.step == Step::Unload),
        _ => false,
    }
}

fn unexplained(fault: &Fault, joint: &Sheet) -> Problem {
    if let Some(pipe) = joint.setup.as_ref().and_then(|setup| setup.pipe.as_ref()) {
        let mut problem = fault.problem("the loader", None, Severity::Warning).with_driver(pipe);
        problem.message += &format!(", since {pipe} is a named pipe");
        return problem.with_fix(fix::set_aside(&fix::Place::of(pipe.as_ref())));
    }
    let subject = format!("the loader or {}", joint.subject());
    let mut problem = fault.problem(&subject, None, Severity::Warning);
    problem.message += "; no driver did so when it was tried alone";
    problem
}
