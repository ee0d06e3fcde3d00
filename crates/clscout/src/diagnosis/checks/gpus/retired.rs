//! GPUs that OpenCL lists only through a driver that is no longer developed.
//!
//! OpenCL works there, so the doctor's own report says nothing of it. It is advice for those whose
//! program refuses such a driver.

use super::super::rusticl;
use super::install;
use crate::collect::facts::{Gpu, maker_of};
use crate::diagnosis::case::{Case, likely};
use crate::hardware::{Implementation, Role, Vendor};
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

/// One note for each maker whose GPUs have no other driver.
pub(in crate::diagnosis) fn only_retired(case: &Case) -> Vec<Problem> {
    let gpus = case.found.devices().filter(|device| device.class().is_gpu());
    let (retired, current): (Vec<_>, Vec<_>) =
        gpus.partition(|it| driver(it).role == Role::Retired);
    let mut makers: Vec<Vendor> = current.iter().filter_map(maker_of).collect();
    let mut problems = Vec::new();
    for device in retired {
        let Some(maker) = maker_of(&device).filter(|it| !makers.contains(it)) else { continue };
        makers.push(maker);
        let message = format!(
            "the GPU {} has no driver but {}, which is no longer developed",
            device.index(),
            driver(&device).title
        );
        let problem = Problem::new(ProblemKind::NoGpuDriver, Severity::Note, message);
        problems.push(match case.gpus.iter().find(|gpu| gpu.device.as_ref() == Some(&device)) {
            Some(gpu) => with_successor(case, problem, gpu),
            None => problem,
        });
    }
    problems
}

fn driver(device: &Device) -> &'static Implementation {
    Implementation::of(&device.platform().name().unwrap_or_default())
}

fn with_successor(case: &Case, problem: Problem, gpu: &Gpu) -> Problem {
    match rusticl::driver(case).and(rusticl::mesa_driver(gpu)) {
        Some(name) => {
            let problem = problem.adding(". Mesa's rusticl is installed, and can drive it");
            likely(problem, rusticl::enabling(case, [name]))
        }
        None if install::has_another_offer(case, gpu) => install::best_offer(case, problem, gpu),
        None => problem,
    }
}
