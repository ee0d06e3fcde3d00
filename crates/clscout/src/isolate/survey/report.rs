//! Turns what the workers told into a discovery and its problems.

use super::order::{self, Place};
use super::sheet::Sheet;
use crate::discover::explain_gaps;
use crate::isolate::fault::{Fault, disable};
use crate::isolate::wire::Step;
use crate::machine::Discovery;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Driver, Origin, Record};

/// The most further queries that a problem names.
const NAMED_QUERIES: usize = 4;

pub(super) struct Findings {
    pub loader: Option<String>,
    pub sheets: Vec<Sheet>,
    /// The platforms, in the order of their indices.
    pub places: Vec<Place>,
    /// What is wrong beyond single drivers.
    pub problems: Vec<Problem>,
}

/// The result of a sheet that holds the whole machine.
pub(super) fn of_one(sheet: Sheet) -> Discovery {
    let loader = sheet.setup.as_ref().map(|setup| setup.path.clone());
    let places = (0..sheet.platforms.len()).map(|position| (0, position)).collect();
    let problems = Vec::from_iter(sheet.no_loader.clone());
    of_many(Findings { loader, sheets: vec![sheet], places, problems })
}

pub(super) fn of_many(findings: Findings) -> Discovery {
    let Findings { loader, mut sheets, places, problems } = findings;
    let mut record = Record { loader, ..Record::new(Origin::Host) };
    for sheet in &mut sheets {
        let unasked = if sheet.faults.is_empty() && !sheet.changed { 0 } else { sheet.close() };
        record.problems.extend(blame(sheet, unasked));
    }
    record.problems.extend(problems);
    record.problems.dedup();

    let listings: Vec<_> = sheets.iter_mut().map(|sheet| sheet.listing.take()).collect();
    record.platforms = order::merge(&mut sheets, &places);
    let error_at = |&(owner, position): &Place| {
        listings[owner].as_ref()?.platforms.get(position)?.error.as_deref()
    };
    let errors: Vec<_> = places.iter().map(error_at).collect();
    let error = listings.iter().flatten().find_map(|listing| listing.error.as_deref());
    // A driver that failed explains an empty machine better than "no driver" does.
    if !record.platforms.is_empty() || record.problems.iter().all(|p| p.severity < Severity::Error)
    {
        let ask = |position: usize, id| record.platforms[position].answers.get(&id).cloned();
        let gaps = explain_gaps(&record.platforms, &errors, error, ask);
        record.problems.extend(gaps);
    }

    Discovery::from_record(record)
}

/// The only driver that the sheet's workers loaded.
fn owner(sheet: &Sheet) -> Option<&Driver> {
    sheet
        .route
        .driver()
        .or_else(|| sheet.setup.as_ref().filter(|setup| setup.sole)?.drivers.first())
}

/// The problems of one sheet. Queries that failed in the same way share one.
pub(super) fn blame(sheet: &Sheet, unasked: usize) -> Vec<Problem> {
    let driver = owner(sheet);
    // An implementation that is its own loader is the driver.
    let library = sheet.setup.as_ref().filter(|setup| setup.drivers.is_empty()).map(|s| &*s.path);
    let name = driver.map(Driver::name).or(library);
    let subject = match (name, &sheet.setup) {
        (Some(name), _) => format!("the driver {name}"),
        (None, Some(_)) => "a driver".to_owned(),
        (None, None) => "the worker".to_owned(),
    };
    let problem = |fault: &Fault, severity| {
        let mut problem = fault.problem(&subject, driver, severity);
        if fault.is_harm() {
            problem.driver = name.map(str::to_owned);
            problem.fix = driver.map(disable);
        }
        problem
    };
    if let Some(fault) = sheet.fatal() {
        return vec![problem(fault, Severity::Error)];
    }

    let mut groups: Vec<(&Fault, Vec<String>)> = Vec::new();
    for fault in sheet.faults.iter().filter(|fault| fault.is_harm()) {
        let alike =
            |first: &Fault| matches!(first.step, Step::Query(_)) && first.ending == fault.ending;
        match (fault.step, groups.iter_mut().find(|(first, _)| alike(first))) {
            (Step::Query(question), Some((first, others))) => {
                let query = question.query().to_string();
                let named = matches!(first.step, Step::Query(first) if first.id == question.id);
                others.extend((!named && !others.contains(&query)).then_some(query));
            }
            _ => groups.push((fault, Vec::new())),
        }
    }
    let mut problems = Vec::new();
    for (first, others) in groups {
        let mut problem = problem(first, Severity::Warning);
        if !others.is_empty() {
            let (named, rest) = others.split_at(others.len().min(NAMED_QUERIES));
            problem.message += &format!("; it did the same for {}", named.join(", "));
            if !rest.is_empty() {
                problem.message += &format!(" and {} more", rest.len());
            }
        }
        if matches!(first.step, Step::Query(_)) {
            // Its devices work, so taking the driver away would cost more than it mends.
            problem.fix = Some("# Update the driver, or report this to its makers".to_owned());
        }
        problems.push(problem);
    }
    if unasked > 0 {
        let late = sheet.faults.iter().any(|fault| fault.kind() == ProblemKind::IncompleteReport);
        let why = if late { "time ran out" } else { "it could not be started again as it was" };
        let message = format!("{subject} was not asked {unasked} queries: {why}");
        let problem = Problem::new(ProblemKind::IncompleteReport, Severity::Warning, message);
        problems.push(Problem { driver: name.map(str::to_owned), ..problem });
    }
    problems
}
