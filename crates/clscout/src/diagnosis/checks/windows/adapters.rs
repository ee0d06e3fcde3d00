//! Display adapters that OpenCL does not list.

use super::super::{gpus, is_blamed};
use super::{COMPATIBILITY_PACK, adapter_at, graphics_driver};
use crate::collect::facts::Gpu;
use crate::diagnosis::case::{Case, likely};
use crate::install::registry::{Adapter, Mention};
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};

/// Device Manager's code for a device that the user has disabled:
/// <https://github.com/MicrosoftDocs/windows-driver-docs/blob/0122b7ff/windows-driver-docs-pr/install/cm-prob-disabled.md>
const DISABLED: u32 = 22;

/// A GPU has no device, and no other check has found why.
pub(in crate::diagnosis::checks) fn without_device(
    case: &Case,
    so_far: &[Problem],
) -> Vec<Problem> {
    if case.problems().any(|problem| *problem.kind() == ProblemKind::NoLoader) {
        return Vec::new();
    }
    let mentions = case.registry.driver_mentions(case.registry_parts());
    let mut problems = Vec::new();
    for (position, gpu) in case.gpus.iter().enumerate().filter(|(_, gpu)| gpu.is_missing()) {
        let Some(adapter) = gpu.adapter.and_then(|at| case.registry.adapters.get(at)) else {
            continue;
        };
        let own: Vec<_> =
            mentions.iter().filter(|it| adapter_at(it.place) == gpu.adapter).collect();
        // A driver that lists other devices does work, whatever else is held against it.
        let is_explained = own.iter().any(|mention| {
            let works = case.drivers.iter().any(|it| mention.names(&it.name()) && it.has_devices());
            is_blamed(so_far, mention.library) && !works
        });
        if !is_explained {
            let loaded = own.into_iter().find(|mention| mention.skip.is_none());
            problems.push(explain(case, gpu, adapter, loaded).about(Subject::Gpus(vec![position])));
        }
    }
    problems
}

fn explain(case: &Case, gpu: &Gpu, adapter: &Adapter, loaded: Option<&Mention>) -> Problem {
    let place = gpu.address.map(|address| format!(" at {address}")).unwrap_or_default();
    let message = format!("the {} GPU{place} ({}) has no OpenCL device", gpu.maker, adapter.name);
    let problem =
        Problem::new(ProblemKind::NoGpuDriver, case.severity_of_missing_device(), message);
    let install = Fix::Advice(format!("Install {}", graphics_driver(Some(gpu.maker))));

    if adapter.problem == Some(DISABLED) {
        let severity = if case.has_devices() { Severity::Note } else { Severity::Error };
        return (problem.with_severity(severity).adding(": it is disabled"))
            .fixed_by(Fix::Advice("Enable it in Device Manager".to_owned()));
    }
    if adapter.key.as_ref().is_some_and(|key| key.needs_restart) {
        let restart = Fix::Advice("Restart Windows".to_owned());
        return likely(problem.adding(": its driver waits for a restart"), restart);
    }
    if let Some(code) = adapter.problem {
        let cause = format!(": it has not started, and Device Manager shows code {code} for it");
        return likely(problem.adding(&cause), install);
    }
    if let Some(cause) = gpus::left_out_by_variable(case, gpu) {
        return problem.with_severity(Severity::Note).adding(&format!(": {cause}"));
    }
    let problem = match loaded {
        Some(Mention { library, .. }) => (problem.with_driver(*library)).adding(&format!(
            ": its driver, {library}, gives none, so it is likely too old or damaged"
        )),
        None => problem.adding(": its graphics driver gives the loader no OpenCL driver"),
    };
    let problem = likely(problem, install);
    if case.registry.package.is_some() {
        return problem;
    }
    let purpose = "Where that has no OpenCL, to get it through Direct3D 12";
    problem.or_else(purpose, Fix::Advice(format!("Install {COMPATIBILITY_PACK}")))
}
