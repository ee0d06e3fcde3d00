//! From the hardware's side: GPUs that OpenCL does not list.

use super::words::list;
use super::{empty, permissions};
use crate::doctor::facts::{Facts, Gpu, Registered};
use crate::doctor::known::{Known, Maker, RUSTICL, RUSTICL_ENABLE};
use crate::doctor::packages::{Family, Package};
use crate::install::fix;
use crate::problem::{Problem, ProblemKind, Severity};

/// NVIDIA passes CUDA into WSL 2, and no OpenCL.
pub(super) fn wsl(facts: &Facts) -> Vec<Problem> {
    if !facts.system.wsl_cuda || facts.lists(Maker::Nvidia) {
        return Vec::new();
    }
    let message = "this is WSL 2, where NVIDIA's driver gives CUDA and no OpenCL: CUDA programs can \
                   work while no OpenCL program sees the GPU. Run those on Windows itself, or on the CPU";
    let problem = |severity| Problem::new(ProblemKind::Unsupported, severity, message);
    vec![match facts.has_devices() {
        true => problem(Severity::Note),
        false => problem(Severity::Error).with_fix(facts.system.install(Package::Cpu)),
    }]
}

/// A GPU on the PCI bus has no device. Cards of one model are one problem.
pub(super) fn without_device(facts: &Facts) -> Vec<Problem> {
    let mut gpus: Vec<&Gpu> = facts.gpus.iter().filter(|gpu| gpu.device.is_none()).collect();
    let sort = |gpu: &Gpu| (gpu.maker as u8, gpu.model, gpu.kernel_driver.clone());
    gpus.sort_by_key(|gpu| sort(gpu));
    let problem = |alike: &[&Gpu]| {
        let gpu = alike.first()?;
        let (cause, fix) = cause(facts, gpu)?;
        let (maker, addresses) = (gpu.maker, list(alike.iter().map(|gpu| gpu.address)));
        let subject = match alike.len() {
            1 => format!("the {maker} GPU at {addresses} has"),
            _ => format!("the {maker} GPUs at {addresses} have"),
        };
        let severity = if fix.is_some() { facts.loss() } else { Severity::Note };
        let message = format!("{subject} no OpenCL device: {cause}");
        Some(Problem { fix, ..Problem::new(ProblemKind::NoGpuDriver, severity, message) })
    };
    gpus.chunk_by(|one, other| sort(one) == sort(other)).filter_map(problem).collect()
}

/// The cause, with a fix unless there is nothing to mend. `None` where another check has it.
fn cause(facts: &Facts, gpu: &Gpu) -> Option<(String, Option<String>)> {
    let (maker, kernel) = (gpu.maker, gpu.kernel_driver.as_deref());
    let as_it_is = |cause: &str| Some((cause.to_owned(), None));
    let own = |known: Option<&Known>| known.is_some_and(|known| known.maker == Some(maker));
    let own_driver = |driver: &&Registered| own(driver.known());
    if matches!(kernel, Some("vfio-pci" | "pci-stub")) {
        return as_it_is("it is reserved for a virtual machine");
    }
    if facts.lists(maker) {
        return as_it_is(
            "other GPUs of its maker have one, so a container, a scheduler or a variable holds it back, or the driver does not support it",
        );
    }
    if is_too_old(gpu) {
        return as_it_is("it is older than any that Intel's driver supports");
    }
    let registered = facts.drivers.iter().find(own_driver);
    let idle = empty::empty(facts).find(own_driver).filter(|it| empty::filter(facts, it).is_none());
    if (registered.is_some() && idle.is_none())
        || facts.spares.iter().any(|spare| own(spare.known()))
        || permissions::denied_nodes(facts).any(|node| node.maker == Some(maker))
        || awaits_rusticl(facts, gpu)
    {
        return None;
    }
    let (cause, fix) = if facts.system.container
        && !facts.nodes.iter().any(|it| it.maker == Some(maker))
    {
        let flags = match maker {
            Maker::Nvidia => "--gpus all",
            Maker::Amd => "--device /dev/kfd --device /dev/dri",
            Maker::Intel => "--device /dev/dri",
        };
        (
            "this container was started without it".into(),
            format!("# start the container with: {flags}"),
        )
    } else if maker == Maker::Nvidia && kernel != Some("nvidia") && facts.system.nvidia.is_none() {
        let cause = "NVIDIA's kernel module does not drive it; install the driver, then reboot";
        (cause.into(), facts.system.install(Package::NvidiaWithKernel))
    } else if let Some(driver) = idle {
        declines(facts, gpu, driver)
    } else if let Some(cause) = left_out_by_rusticl(facts, gpu) {
        cause
    } else {
        ("no OpenCL driver for it is installed".into(), install(facts, gpu))
    };
    Some((cause, Some(fix)))
}

/// The maker's own driver is registered, and does not take the GPU.
fn declines(facts: &Facts, gpu: &Gpu, driver: &Registered) -> (String, String) {
    let (name, sudo) = (driver.name(), fix::sudo(!facts.system.superuser));
    match (gpu.maker, &gpu.kernel_driver) {
        (Maker::Nvidia, _) => (
            format!(
                "{name} loads and does not find it, as happens without the module nvidia-uvm, or after an update until the next reboot"
            ),
            format!("{sudo}nvidia-modprobe -u -c 0"),
        ),
        (maker, None) => (
            format!("no kernel driver is bound to it, so {name} cannot find it"),
            format!("{sudo}modprobe {}", if maker == Maker::Amd { "amdgpu" } else { "i915" }),
        ),
        (_, Some(_)) => (
            format!("{name} loads and does not support it; Mesa's rusticl may"),
            with_rusticl(gpu, facts.system.install(Package::Mesa)),
        ),
    }
}

/// rusticl is registered and knows the GPU's kernel driver, yet does not list the GPU.
fn left_out_by_rusticl(facts: &Facts, gpu: &Gpu) -> Option<(String, String)> {
    facts.drivers.iter().find(|driver| driver.known() == Some(&RUSTICL) && driver.loads())?;
    let name = empty::mesa_driver_for(gpu.maker, gpu.kernel_driver.as_deref())?;
    let enabled = facts.variable(RUSTICL_ENABLE).unwrap_or_default().to_string_lossy();
    if !enabled.contains(name) {
        let names = format!("{name},{enabled}");
        let fix = fix::export(RUSTICL_ENABLE, names.trim_end_matches(','));
        return Some((format!("{RUSTICL_ENABLE} does not name {name}"), fix));
    }
    let package = if gpu.maker == Maker::Amd { Package::Rocm } else { Package::Gpu(gpu.maker) };
    let cause = "this version of rusticl does not support it; the maker's own driver may";
    Some((cause.into(), facts.system.install(package)))
}

fn install(facts: &Facts, gpu: &Gpu) -> String {
    let (family, command) = (facts.system.family, facts.system.install(Package::Gpu(gpu.maker)));
    let is_mesa = family.names(Package::Gpu(gpu.maker)) == family.names(Package::Mesa);
    if is_mesa && family != Family::Other { with_rusticl(gpu, command) } else { command }
}

fn with_rusticl(gpu: &Gpu, install: String) -> String {
    match empty::mesa_driver_for(gpu.maker, gpu.kernel_driver.as_deref()) {
        Some(name) => format!("{install} && {}", fix::export(RUSTICL_ENABLE, name)),
        None => install,
    }
}

/// Whether rusticl is there, and only needs to be told of this GPU.
fn awaits_rusticl(facts: &Facts, gpu: &Gpu) -> bool {
    let enabled = facts.variable(RUSTICL_ENABLE).unwrap_or_default().to_string_lossy();
    let name = empty::mesa_driver_for(gpu.maker, gpu.kernel_driver.as_deref());
    name.is_some_and(|name| !enabled.contains(name))
        && empty::empty(facts).any(|driver| driver.known() == Some(&RUSTICL))
}

/// Intel's driver starts with Broadwell. These are the device ids of Haswell and before.
fn is_too_old(gpu: &Gpu) -> bool {
    gpu.maker == Maker::Intel
        && matches!(gpu.model, 0x0042..=0x016A | 0x0402..=0x042E | 0x0A02..=0x0A2E | 0x0C02..=0x0F33 | 0x2562..=0x2E92 | 0xA001..=0xA011)
}
