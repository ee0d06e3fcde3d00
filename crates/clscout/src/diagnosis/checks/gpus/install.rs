//! Which driver to install for a GPU, from the tables of chips and of distributions.

use super::super::{rusticl, sandboxes};
use super::{access, kernel_log, own_driver};
use crate::collect::facts::{Facts, Gpu};
use crate::diagnosis::case::{Case, likely};
use crate::hardware::chips::GpuDriver::{self, Clover, Intel, IntelLegacy, Nvidia, Rocm, Rusticl};
use crate::hardware::distribution::{Card, Offer};
use crate::hardware::{Implementation, Vendor};
use crate::problem::{Fix, Problem};

/// `problem` where the drivers that are installed, if any, do not give `gpu` a device.
pub(super) fn driver(case: &Case, problem: Problem, gpu: &Gpu) -> Problem {
    let own = own_driver::of(case, gpu);
    if own.is_none()
        && let Some((cause, fix)) = sandboxes::lacks_driver(case, gpu.maker)
    {
        return likely(problem.adding(&format!(": {cause}")), fix);
    }
    let cause = match &own {
        Some(own) if own.supports(gpu) == Some(false) => {
            format!("{} gives none, and the newest releases of that driver lack it", own.name)
        }
        Some(own) if access::is_withheld(case, gpu) && !case.system.has_dxg => format!(
            "{} loads and gives none; the GPU has no render node here, or the driver is too old",
            own.name
        ),
        Some(own) => format!("{} loads and gives none, so it is likely too old for it", own.name),
        None if rusticl::driver(case).is_some() => {
            "no driver that is installed takes it".to_owned()
        }
        None => "no OpenCL driver for it is installed".to_owned(),
    };
    best_offer(case, problem.adding(&format!(": {cause}")), gpu)
}

/// `problem` with the best driver for `gpu` that is not there already.
pub(super) fn best_offer(case: &Case, mut problem: Problem, gpu: &Gpu) -> Problem {
    let mut offers = offers(case, gpu);
    // NVIDIA's library may be there without its kernel module.
    offers.retain(|offer| offer.driver == Nvidia || !is_installed(case, offer.driver));
    if is_left_by_loaded_module(case, gpu) {
        offers.retain(|offer| offer.driver != Nvidia);
        problem = problem.adding(
            ". The release that is loaded for the other GPU likely lacks this one, and there can be \
             only one",
        );
    }
    let Some(offer) = offers.into_iter().next() else { return without_offer(case, problem, gpu) };
    let problem = problem.adding(match offer.driver {
        Nvidia => "",
        Rocm => ". ROCm can drive it",
        Intel => ". Intel's driver can drive it",
        IntelLegacy => ". Intel's driver can drive it up to release 24.35, which lives on as the legacy runtime (libigdrcl_legacy1.so)",
        Rusticl => ". Mesa's rusticl can drive it",
        Clover => ". Mesa's Clover can drive it",
    });
    likely(problem, fix_of(case, offer, gpu))
}

/// Whether NVIDIA's module drives a card of another model, and not `gpu`.
pub(super) fn is_left_by_loaded_module(facts: &Facts, gpu: &Gpu) -> bool {
    let is_driven = |gpu: &Gpu| gpu.kernel_driver.as_deref() == Some("nvidia");
    gpu.maker == Vendor::Nvidia
        && !is_driven(gpu)
        && facts.gpus.iter().any(|other| is_driven(other) && other.model != gpu.model)
}

/// The fix for a driver's `.icd` file whose library is gone, where `gpu` needs that driver.
pub(crate) fn for_lost_library(case: &Case, problem: Problem, gpu: &Gpu) -> Problem {
    let problem = problem.adding(&format!("; the {} GPU has no device", gpu.maker));
    access::barred(case, problem, gpu).unwrap_or_else(|problem| driver(case, problem, gpu))
}

/// What to install for `gpu`, unless one of its drivers is there.
pub(super) fn if_none_is_there(case: &Case, gpu: &Gpu) -> Option<Fix> {
    let offers = offers(case, gpu);
    let is_lacking = offers.iter().all(|offer| !is_installed(case, offer.driver));
    Some(fix_of(case, offers.into_iter().next().filter(|_| is_lacking)?, gpu))
}

/// Whether the system has a driver for `gpu` that is not installed.
pub(super) fn has_another_offer(facts: &Facts, gpu: &Gpu) -> bool {
    offers(facts, gpu).iter().any(|offer| !is_installed(facts, offer.driver))
}

pub(super) fn has_no_driver_anywhere(gpu: &Gpu) -> bool {
    let all = [Nvidia, Rocm, Intel, IntelLegacy, Rusticl, Clover];
    gpu.chip().is_some_and(|chip| all.iter().all(|it| chip.is_driven_by(*it) == Some(false)))
}

pub(super) fn is_installed(facts: &Facts, driver: GpuDriver) -> bool {
    let registered = facts.drivers.iter().filter(|it| it.loads()).filter_map(|it| it.known());
    let mut known = registered.chain(facts.unregistered.iter().filter_map(|it| it.known()));
    let mut platforms = facts.found.platforms().filter_map(|platform| platform.name());
    match driver {
        Clover => platforms.any(|name| *Implementation::of(&name) == Implementation::CLOVER),
        _ => known.any(|known| known.gpu_driver == Some(driver)),
    }
}

fn offers(facts: &Facts, gpu: &Gpu) -> Vec<Offer> {
    let (distribution, sudo) = (facts.system.distribution(), !facts.system.superuser);
    let Some(chip) = gpu.chip() else {
        let fix = gpu.mesa_driver().map(|name| distribution.install_rusticl(name, sudo));
        return fix.map(|fix| Offer { driver: Rusticl, fix }).into_iter().collect();
    };
    let kernel_driver = gpu.kernel_driver.as_deref();
    let module = facts.system.nvidia_module.as_deref();
    let nvidia_module = module.filter(|_| matches!(kernel_driver, None | Some("nvidia")));
    distribution.offers(&Card { chip, kernel_driver, nvidia_module }, sudo)
}

fn fix_of(facts: &Facts, offer: Offer, gpu: &Gpu) -> Fix {
    if offer.removes_pocl_and_mesa() && uses_pocl_or_mesa(facts) {
        let advice = "Install AMD's own build of ROCm; this system's package would remove PoCL and \
                      Mesa's OpenCL, which have a device now";
        return Fix::Advice(advice.to_owned());
    }
    let install = sandboxes::installing(facts, |_, _| offer.fix.clone());
    match rusticl::mesa_driver(gpu).filter(|_| offer.driver == Rusticl) {
        Some(name) => Fix::Steps(vec![install, rusticl::enabling(facts, [name])]),
        None => install,
    }
}

fn uses_pocl_or_mesa(facts: &Facts) -> bool {
    let in_use = facts.found.platforms().filter(|platform| platform.devices().len() > 0);
    let mut in_use = in_use.filter_map(|platform| Some(Implementation::of(&platform.name()?)));
    in_use.any(|it| it.is_mesa() || *it == Implementation::POCL)
}

fn without_offer(case: &Case, problem: Problem, gpu: &Gpu) -> Problem {
    let advice = match (gpu.maker, gpu.mesa_driver()) {
        (Vendor::Arm, None) => {
            "Install libmali from the board's maker, in the build for this GPU and kernel"
        }
        (Vendor::Vivante, _) => "Install Vivante's OpenCL driver from the board's maker",
        _ if gpu.chip().is_none() && gpu.mesa_driver().is_none() => {
            "Install the OpenCL driver of the GPU's maker"
        }
        _ => {
            let newer = Fix::Advice("A newer release of the driver will likely take it".to_owned());
            return problem
                .fixed_by(newer)
                .or_else("To see whether the GPU has started", kernel_log(case));
        }
    };
    problem.fixed_by(Fix::Advice(advice.to_owned()))
}
