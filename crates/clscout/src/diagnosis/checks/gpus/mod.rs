//! From the hardware's side: GPUs that OpenCL does not list.
//!
//! The other checks start from the drivers, so they cannot notice a GPU that has none. This one
//! follows the way to each such GPU, and stops at the first thing that is wrong: the sandbox and the
//! kernel (`access`), the maker's own driver (`own_driver`), rusticl, and last what is installed
//! (`install`). It stays silent where another check has found the cause.

mod access;
mod install;
mod own_driver;
mod retired;

pub(super) use install::for_lost_library;
pub(super) use own_driver::{lacks_something, unseen_by_rocm};
pub(in crate::diagnosis) use retired::only_retired;

use super::{is_blamed, permissions, rusticl, sandboxes, suspects};
use crate::collect::facts::Gpu;
use crate::diagnosis::case::Case;
use crate::hardware::distribution::Distribution;
use crate::hardware::{KNOWN_DRIVERS, KnownDriver, RUSTICL, Vendor};
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};
use crate::text::list;

/// A GPU has no device. Cards of one model are one problem.
pub(super) fn without_device(case: &Case, so_far: &[Problem]) -> Vec<Problem> {
    let model = |position: &usize| {
        let gpu = &case.gpus[*position];
        (gpu.maker as u8, gpu.model, &gpu.kernel_driver)
    };
    let mut positions: Vec<_> =
        (0..case.gpus.len()).filter(|position| case.gpus[*position].device.is_none()).collect();
    positions.sort_by_key(model);
    let models = positions.chunk_by(|one, other| model(one) == model(other));
    models.flat_map(|alike| problems(case, alike, so_far)).collect()
}

fn problems(case: &Case, alike: &[usize], so_far: &[Problem]) -> Vec<Problem> {
    let gpu = &case.gpus[alike[0]];
    let problem = unexplained(case, alike, gpu);
    if let Some(cause) = harmless_cause(case, gpu) {
        return vec![problem.with_severity(Severity::Note).adding(&format!(": {cause}"))];
    }
    if case.system.wsl && gpu.maker == Vendor::Nvidia {
        return vec![under_wsl(case, problem)];
    }
    if is_explained(case, gpu, so_far) {
        return Vec::new();
    }
    let read = (access::barred(case, problem.clone(), gpu))
        .or_else(|problem| beside_its_twin(case, problem, gpu))
        .or_else(|problem| own_driver::declines(case, problem, gpu));
    let cause = match read {
        Ok(cause) => cause,
        Err(problem) => {
            let enabled = rusticl::enable_for(case, problem, gpu);
            return vec![enabled.unwrap_or_else(|problem| install::driver(case, problem, gpu))];
        }
    };
    // A remedy that has worked beats one that is only likely. The maker's driver still has its note.
    match rusticl::enable_for(case, problem, gpu) {
        Ok(enabled) if enabled.tried() && !cause.tried() => {
            let note = cause.driver().is_some().then(|| cause.with_severity(Severity::Note));
            [enabled].into_iter().chain(note).collect()
        }
        _ => vec![cause],
    }
}

/// The problem before its cause is known. `alike` are the positions of `gpu` and its twins.
fn unexplained(case: &Case, alike: &[usize], gpu: &Gpu) -> Problem {
    let (gpus, have) = if alike.len() == 1 { ("GPU", "has") } else { ("GPUs", "have") };
    let mut message = format!("the {} {gpus}", gpu.maker);
    if gpu.address.is_some() {
        message += &format!(" at {}", list(alike.iter().filter_map(|it| case.gpus[*it].address)));
    }
    if let Some(generation) = gpu.chip().and_then(|chip| chip.generation()) {
        message += &format!(" ({generation})");
    }
    let message = format!("{message} {have} no OpenCL device");
    Problem::new(ProblemKind::NoGpuDriver, case.severity_of_missing_device(), message)
        .about(Subject::Gpus(alike.to_vec()))
}

/// A cause that there is nothing to do about.
fn harmless_cause(case: &Case, gpu: &Gpu) -> Option<String> {
    if gpu.is_reserved() {
        return Some("it is reserved for a virtual machine".to_owned());
    }
    if install::has_no_driver_anywhere(gpu) {
        let mesa = gpu.mesa_driver().map(|name| format!(", and Mesa's {name} has no OpenCL"));
        return Some(format!(
            "it is older than any that today's drivers support{}",
            mesa.unwrap_or_default()
        ));
    }
    if let Some(cause) = left_out_by_variable(case, gpu) {
        return Some(cause);
    }
    let is_withheld = case.lists(gpu.maker) && access::is_withheld(case, gpu);
    let sandbox = case.system.sandbox.as_ref().filter(|_| is_withheld)?;
    Some(format!("this {} was given only some of the GPUs", sandbox.noun()))
}

/// The cause, where a variable chooses other GPUs of this one's maker.
pub(super) fn left_out_by_variable(case: &Case, gpu: &Gpu) -> Option<String> {
    if !case.lists(gpu.maker) {
        return None;
    }
    let own = KNOWN_DRIVERS.iter().filter(|known| known.maker == Some(gpu.maker));
    let listed = case.gpus.iter().filter(|it| it.maker == gpu.maker && it.device.is_some()).count();
    let named = |name| case.variable(name).unwrap_or_default().to_string_lossy().split(',').count();
    let mut filters = own.flat_map(|known| suspects::filters(case, known));
    // One that names more GPUs than are listed is not why a card is missing.
    let name = filters.find(|name| named(name) <= listed)?;
    Some(format!("{name} chooses among the GPUs, and likely leaves it out"))
}

/// NVIDIA passes CUDA into WSL 2, and no OpenCL (<https://github.com/microsoft/WSL/issues/6951>).
fn under_wsl(case: &Case, problem: Problem) -> Problem {
    let problem = problem.with_kind(ProblemKind::Unsupported).adding(
        ": this is WSL 2, where NVIDIA's driver gives CUDA and no OpenCL. CUDA programs can work \
         while no OpenCL program sees the GPU. Run those on Windows itself, or on the CPU",
    );
    if case.has_devices() {
        return problem.with_severity(Severity::Note);
    }
    problem.fixed_by(sandboxes::installing(case, Distribution::install_cpu_driver))
}

fn is_explained(case: &Case, gpu: &Gpu, so_far: &[Problem]) -> bool {
    let serves = |known: Option<&KnownDriver>| {
        known.is_some_and(|known| match known.gpu_driver.zip(gpu.chip()) {
            _ if *known == RUSTICL => rusticl::mesa_driver(gpu).is_some(),
            Some((driver, chip)) if chip.is_driven_by(driver) == Some(false) => false,
            _ => known.maker == Some(gpu.maker),
        })
    };
    // A driver that lists other devices does work, whatever else is held against it.
    let registered = case.drivers.iter().filter(|it| serves(it.known()) && !it.has_devices());
    let unregistered = case.unregistered.iter().filter(|driver| serves(driver.known()));
    let mut names = registered.map(|it| it.name()).chain(unregistered.map(|it| it.name()));
    // A driver that we do not know may be the GPU's, if a remedy has given it a device.
    let mut unknown =
        case.drivers.iter().filter(|driver| driver.known().is_none()).map(|it| it.name());
    let is_revived = |name: String| {
        let mut own = so_far.iter().filter(|problem| problem.driver() == Some(&name));
        own.any(|problem| problem.tried() && *problem.kind() == ProblemKind::NoDevices)
    };
    names.any(|name| is_blamed(so_far, &name))
        || unknown.any(is_revived)
        || permissions::denied_nodes(case).any(|node| node.maker == Some(gpu.maker))
        || case.problems().any(|problem| *problem.kind() == ProblemKind::NoLoader)
}

/// The same driver lists another card of this model, so the fault is the card's own.
fn beside_its_twin(case: &Case, problem: Problem, gpu: &Gpu) -> Result<Problem, Problem> {
    let is_twin =
        |other: &Gpu| (other.chip(), &other.kernel_driver) == (gpu.chip(), &gpu.kernel_driver);
    if !case.gpus.iter().any(|other| other.device.is_some() && is_twin(other)) {
        return Err(problem);
    }
    let cause = ": another of its model has one, so this card has likely failed to start, or a \
                 scheduler withholds it. The kernel's log may say which";
    Ok(problem.adding(cause).fixed_by(kernel_log(case)))
}

fn kernel_log(case: &Case) -> Fix {
    match case.system.sandbox {
        Some(_) => Fix::Advice("Read the kernel's log on the host".to_owned()),
        None => Fix::run(!case.system.superuser, "dmesg", [""; 0]),
    }
}
