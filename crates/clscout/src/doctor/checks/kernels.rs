//! Devices that are listed, and cannot build or run a tiny kernel.

use super::words::redirect;
use crate::doctor::facts::{Facts, Registered, Trial};
use crate::doctor::trial::{Failure, Step};
use crate::install::fix;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

pub(super) fn failed(facts: &Facts) -> Vec<Problem> {
    let problem = |(device, trial): &(Device, Trial)| match trial {
        Trial::Passed => None,
        Trial::Died(problem) => {
            let (advice, fix) = mend(facts, device, Step::Run);
            let slow = match problem.kind() {
                ProblemKind::Hang => {
                    " If it is only slow to compile, a longer timeout will show that."
                }
                _ => "",
            };
            let message = format!("{}.{slow} {advice}", problem.message());
            Some(Problem { message, fix: Some(fix), ..problem.clone() })
        }
        Trial::Failed(failure) => Some(explain(facts, device, failure)),
        Trial::OutOfTime => {
            let message =
                format!("device {device} was not tried: drivers that hang used up the time");
            Some(Problem::new(ProblemKind::IncompleteReport, Severity::Note, message))
        }
    };
    facts.trials.iter().filter_map(problem).collect()
}

fn explain(facts: &Facts, device: &Device, failure: &Failure) -> Problem {
    let Failure { step, cause, log } = failure;
    let severity = failure.severity(device);
    let (advice, fix) = if severity == Severity::Note {
        ("Devices of its kind may run only ready-made kernels".to_owned(), None)
    } else {
        let (advice, fix) = mend(facts, device, *step);
        (advice, Some(fix))
    };
    let mut message = format!("device {device} {step}: {cause}. {advice}");
    if !log.trim().is_empty() {
        message += &format!(". The build log:\n{}", log.trim_end());
    }
    Problem { fix, ..Problem::new(ProblemKind::CannotBuild, severity, message) }
        .blaming(device.platform().driver())
}

fn mend(facts: &Facts, device: &Device, step: Step) -> (String, String) {
    let owns = |driver: &&Registered| {
        driver.platforms.iter().any(|it| it.index() == device.index().platform())
    };
    let driver = facts.drivers.iter().find(owns);
    let options = driver.and_then(Registered::known).map_or(&[][..], |known| known.build_options);
    if let Some(name) =
        options.iter().find(|it| step == Step::Build && facts.variable(it).is_some())
    {
        return (format!("{name} adds options to every build"), fix::unset(name));
    }
    let fails = |device: Device| {
        let mut trials = facts.trials.iter();
        trials.any(|(tried, trial)| {
            tried.index() == device.index() && trial.severity(tried) == Some(Severity::Error)
        })
    };
    match driver.filter(|driver| driver.platforms.iter().flat_map(|it| it.devices()).all(fails)) {
        Some(driver) => (
            "Update or reinstall its driver; until then, the fix hides that from programs".into(),
            redirect(facts, driver, None),
        ),
        None => (
            "Update or reinstall its driver; until then, the fix keeps clscout from choosing it"
                .into(),
            fix::export("CLSCOUT_DEVICE", format!("not {}", device.id())),
        ),
    }
}
