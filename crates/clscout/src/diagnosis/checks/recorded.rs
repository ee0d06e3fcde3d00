//! What can be said of a plain snapshot or a clinfo report, which has the devices and no more.

use super::{is_verdict, rusticl};
use crate::collect::facts::{Absence, Facts, maker_of};
use crate::hardware::{Implementation, RUSTICL_ENABLE, Vendor};
use crate::machine::Platform;
use crate::problem::stored::Incident;
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};

const ASK: &str = "clscout doctor -o report.json";

pub(super) fn without_facts(facts: &Facts, absence: &Absence) -> Vec<Problem> {
    // That something is absent comes after why it is.
    let (absent, mut problems): (Vec<_>, Vec<_>) = facts.problems().cloned().partition(is_verdict);
    let empty = facts.found.platforms().filter(|platform| platform.devices().len() == 0);
    problems.extend(empty.map(|platform| empty_platform(facts, &platform)));
    for (position, gpu) in facts.gpus.iter().enumerate().filter(|(_, gpu)| gpu.is_missing()) {
        let message = format!(
            "the GPU {} has no OpenCL device, and the file does not say why",
            crate::diagnosis::chain::name_gpu(gpu)
        );
        let problem =
            Problem::new(ProblemKind::NoGpuDriver, facts.severity_of_missing_device(), message);
        problems.push(problem.about(Subject::Gpus(vec![position])).fixed_by(ask()));
    }
    problems.extend(absent);
    if !facts.has_devices() && problems.iter().all(|it| it.severity() < Severity::Error) {
        let problem =
            Problem::new(ProblemKind::NoDevices, Severity::Error, "the file lists no device");
        problems.push(problem.fixed_by(ask()));
    }
    problems.push(unknowns(facts, absence));
    problems
}

/// A problem with the file itself. Its other problems are an earlier diagnosis.
pub(super) fn of_reading(problem: &Problem) -> Option<Problem> {
    (*problem.kind() == ProblemKind::IgnoredValue)
        .then(|| Incident::from(problem.clone()).problem().clone())
}

fn unknowns(facts: &Facts, absence: &Absence) -> Problem {
    let (severity, cause) = match absence {
        Absence::Unreadable(why) => {
            (Severity::Warning, format!("the doctor's facts in this file cannot be read ({why})"))
        }
        Absence::NotRecorded if facts.found.record().history.from_report => {
            (Severity::Note, "this is a clinfo report".to_owned())
        }
        Absence::NotRecorded => (Severity::Note, "this is a plain snapshot".to_owned()),
    };
    let message = format!(
        "{cause}, so the doctor cannot know the system, its variables, installed drivers and permissions, \
         whether a GPU lacks a driver, or whether a device runs a kernel. A bug report has all that"
    );
    Problem::new(ProblemKind::IncompleteReport, severity, message).fixed_by(ask())
}

fn empty_platform(facts: &Facts, platform: &Platform) -> Problem {
    let name = platform.name().unwrap_or_else(|| "unnamed".to_owned());
    let message = format!("platform {} ({name}) has no device", platform.index());
    let problem =
        Problem::new(ProblemKind::NoDevices, Severity::Note, message).blaming(platform.driver());
    if *Implementation::of(&name) != Implementation::RUSTICL {
        return problem.adding("; its hardware may be absent, hidden, or closed to the user");
    }
    let missing = facts.gpus.iter().filter(|gpu| gpu.is_missing());
    let mut names: Vec<_> = missing.filter_map(rusticl::mesa_driver).collect();
    let has_gpu = facts.found.devices().any(|device| maker_of(&device).is_some());
    let severity = if has_gpu && names.is_empty() {
        Severity::Note
    } else {
        facts.severity_of_missing_device()
    };
    let mut cause = format!(
        "; the likely cause is that {RUSTICL_ENABLE} does not name Mesa's driver for the GPU"
    );
    if names.is_empty() {
        let usual = [Vendor::Amd, Vendor::Intel].into_iter().filter_map(rusticl::usual_driver);
        names.extend(usual);
        cause += ". The file does not say which that is: radeonsi is for AMD, and iris for Intel";
    }
    problem.with_severity(severity).adding(&cause).fixed_by(rusticl::enabling(facts, names))
}

fn ask() -> Fix {
    Fix::run(false, ASK, [""; 0]).commented("on that machine")
}
