//! Says where software comes from, for a system that has no known package of it.

use super::need::{Need, Rusticl};
use crate::hardware::chips::nvidia;
use crate::problem::Fix;

pub(super) fn advice(need: Need) -> Fix {
    Fix::Advice(match need {
        Need::Loader => "install an OpenCL ICD loader, such as ocl-icd".into(),
        Need::Pocl => "install PoCL, a driver for the CPU, from https://portablecl.org".into(),
        Need::Linker => "install GNU binutils, which has the linker ld".into(),
        Need::Rusticl(Rusticl { driver: Some(driver), since: Some((year, number)) }) => {
            format!("install a build of Mesa with rusticl and {driver}; {year}.{number} has both")
        }
        Need::Rusticl(_) => "install the newest Mesa with rusticl, if that has this GPU".into(),
        Need::Clover { .. } => "install a build of Mesa with Clover".into(),
        Need::Rocm { .. } => "install the OpenCL runtime of ROCm, from AMD".into(),
        Need::Intel { .. } => format!("install the newest release from {INTEL}"),
        // <https://github.com/intel/compute-runtime/blob/195bf66a/LEGACY_PLATFORMS.md>
        Need::IntelLegacy { .. } => format!(
            "install the legacy runtime (libigdrcl_legacy1.so) of release 24.35 from {INTEL}"
        ),
        Need::NvidiaDriver { model } => format!("install {}, from NVIDIA", nvidia_driver(model)),
        Need::NvidiaLibrary { branch } => {
            let branch = branch.map(|branch| format!(" (branch {branch})")).unwrap_or_default();
            format!(
                "install NVIDIA's OpenCL library in the exact version of the kernel \
                 module{branch}, from where that module came"
            )
        }
    })
}

const INTEL: &str = "https://github.com/intel/compute-runtime";

/// Names the release of NVIDIA's driver that has the chip.
pub(super) fn nvidia_driver(model: u32) -> String {
    match nvidia::branches(model).map(|branches| *branches.end()) {
        _ if nvidia::needs_open_module(model) => {
            "the newest NVIDIA driver with its open kernel module".into()
        }
        None | Some(nvidia::CURRENT) => "the newest NVIDIA driver".into(),
        Some(last) => format!("branch {last} of the NVIDIA driver (the last with this GPU)"),
    }
}
