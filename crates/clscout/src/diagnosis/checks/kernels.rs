//! Devices that are listed, and cannot build or run a tiny kernel.

use super::phrases::redirect;
use crate::collect::facts::{Facts, RegisteredDriver, Trial};
use crate::collect::trial::{TrialFailure, TrialStep};
use crate::machine::{Device, Selector};
use crate::problem::{Fix, Log, Problem, ProblemKind, Severity, Subject};

pub(super) fn failed(facts: &Facts) -> Vec<Problem> {
    facts.trials.iter().filter_map(|(device, trial)| problem(facts, device, trial)).collect()
}

fn problem(facts: &Facts, device: &Device, trial: &Trial) -> Option<Problem> {
    match trial {
        Trial::Passed => None,
        Trial::Failed(failure) => Some(explain(facts, device, failure)),
        Trial::Died(problem) => {
            let (advice, fix) = remedy(facts, device, TrialStep::Run);
            let slow = match problem.kind() {
                ProblemKind::Hang => {
                    " If it is only slow to compile, a longer timeout will show that."
                }
                _ => "",
            };
            Some(problem.clone().adding(&format!(".{slow} {advice}")).fixed_by(fix))
        }
        Trial::OutOfTime => {
            let message =
                format!("device {device} was not tried: drivers that hang used up the time");
            let problem = Problem::new(ProblemKind::IncompleteReport, Severity::Note, message);
            Some(problem.about(Subject::Device(device.index())))
        }
    }
}

fn explain(facts: &Facts, device: &Device, failure: &TrialFailure) -> Problem {
    let TrialFailure { step, cause, log } = failure;
    let severity = failure.severity(device);
    let (advice, fix) = if severity == Severity::Note {
        ("Devices of its kind may run only ready-made kernels".to_owned(), None)
    } else {
        let (advice, fix) = remedy(facts, device, *step);
        (advice, Some(fix))
    };
    let message = format!("device {device} {step}: {cause}. {advice}");
    Problem::new(ProblemKind::CannotBuild, severity, message)
        .with_log(Log::Build(log.trim_end().to_owned()))
        .on_device(device)
        .fixed_by(fix)
}

/// A sentence of advice, and the fix.
fn remedy(facts: &Facts, device: &Device, step: TrialStep) -> (String, Fix) {
    let driver = facts.driver_of(device.platform());
    let variables = driver.and_then(RegisteredDriver::known).map_or(&[][..], |it| it.build_options);
    if step == TrialStep::Build
        && let Some(name) = variables.iter().find(|name| facts.variable(name).is_some())
    {
        return (format!("{name} adds options to every build"), Fix::unset(name));
    }
    match driver.filter(|driver| fails_on_every_device(facts, driver)) {
        Some(driver) => (
            "Update or reinstall its driver; until then, the fix hides that from programs".into(),
            redirect(facts, driver, None),
        ),
        None => (
            "Update or reinstall its driver; until then, the fix keeps clscout from choosing it"
                .into(),
            Fix::set(Selector::VARIABLE, format!("not {}", device.id())),
        ),
    }
}

fn fails_on_every_device(facts: &Facts, driver: &RegisteredDriver) -> bool {
    driver.platforms.iter().flat_map(|platform| platform.devices()).all(|device| {
        let trial = facts.trials.iter().find(|(tried, _)| *tried == device);
        trial.is_some_and(|(_, trial)| trial.severity(&device) == Some(Severity::Error))
    })
}
