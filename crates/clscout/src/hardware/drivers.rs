//! Where packages install the drivers that we know, and the variables that steer them.

use std::ffi::OsStr;

use super::chips::GpuDriver;
use super::{Implementation, Vendor};

/// A driver that packages install.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct KnownDriver {
    pub title: &'static str,
    /// The name of its `.icd` file, less the extension.
    pub icd: &'static str,
    /// The names of its library, as the dynamic linker or one of `folders` has them.
    pub libraries: &'static [&'static str],
    /// Where packages put the library, off the linker's path. Those without `/` in front lie in
    /// the system's library folders.
    pub folders: &'static [&'static str],
    /// Whose GPUs it drives, if it is a maker's own driver.
    pub maker: Option<Vendor>,
    /// What the tables of chips call it.
    pub gpu_driver: Option<GpuDriver>,
    /// Variables that hide its devices. See [`is_in_force`].
    pub filters: &'static [&'static str],
    /// Variables that change how it builds kernels, each with what it does.
    pub overrides: &'static [(&'static str, &'static str)],
    /// How the names of its other variables start.
    pub prefix: Option<&'static str>,
}

/// <https://gitlab.freedesktop.org/mesa/mesa/-/blob/mesa-26.1.6/docs/envvars.rst#L1225>
pub(crate) const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";
/// Lets ROCm 5 drive the chips before Vega. ROCm 6 has dropped it:
/// <https://github.com/ROCm/clr/blob/rocm-5.7.0/rocclr/device/device.hpp#L1386>
pub(crate) const ROC_ENABLE_PRE_VEGA: &str = "ROC_ENABLE_PRE_VEGA";
/// PoCL has no device without a cache. It takes this folder, else one in the user's cache, else
/// one in `/tmp`: <https://github.com/pocl/pocl/blob/v3.1/lib/CL/pocl_cache.c>
pub(crate) const POCL_CACHE_DIR: &str = "POCL_CACHE_DIR";
/// The user's cache, in place of `~/.cache`. Mesa and Intel's driver keep theirs in it too:
/// <https://gitlab.freedesktop.org/mesa/mesa/-/blob/mesa-25.0.7/docs/envvars.rst>,
/// <https://github.com/intel/compute-runtime/blob/e37c60bf/programmers-guide/COMPILER_CACHE.md#L76>
pub(crate) const XDG_CACHE_HOME: &str = "XDG_CACHE_HOME";

const ADDS_OPTIONS: &str = "adds options to every build";

const fn driver(
    title: &'static str,
    icd: &'static str,
    libraries: &'static [&'static str],
) -> KnownDriver {
    KnownDriver {
        title,
        icd,
        libraries,
        folders: &[],
        maker: None,
        gpu_driver: None,
        filters: &[],
        overrides: &[],
        prefix: None,
    }
}

/// <https://gitlab.freedesktop.org/mesa/mesa/-/blob/mesa-26.1.6/src/gallium/targets/rusticl/meson.build>
pub(crate) const RUSTICL: KnownDriver = KnownDriver {
    gpu_driver: Some(GpuDriver::Rusticl),
    prefix: Some("RUSTICL_"),
    ..driver(Implementation::RUSTICL.title, "rusticl", &["libRusticlOpenCL.so.1"])
};

/// <https://github.com/pocl/pocl/blob/5066640d/doc/sphinx/source/using.rst#L200-L257>
pub(crate) const POCL: KnownDriver = KnownDriver {
    filters: &["POCL_DEVICES"],
    prefix: Some("POCL_"),
    overrides: &[("POCL_EXTRA_BUILD_FLAGS", ADDS_OPTIONS)],
    ..driver(Implementation::POCL.title, "pocl", &["libpocl.so.2"])
};

/// <https://github.com/intel/compute-runtime/blob/e37c60bf/scripts/packaging/ubuntu/debian/intel-opencl-icd.install>
/// <https://github.com/intel/compute-runtime/blob/e37c60bf/shared/source/debug_settings/release_variables_base.inl#L15>
const INTEL: KnownDriver = KnownDriver {
    folders: &["intel-opencl", "/usr/local/lib/intel-opencl"],
    maker: Some(Vendor::Intel),
    gpu_driver: Some(GpuDriver::Intel),
    filters: &["ZE_AFFINITY_MASK"],
    ..driver(Implementation::INTEL.title, "intel", &["libigdrcl.so"])
};

pub(crate) const KNOWN_DRIVERS: &[KnownDriver] = &[
    // <https://github.com/NVIDIA/nvidia-container-toolkit/pull/1893>
    KnownDriver {
        folders: &["nvidia/current", "/usr/local/nvidia/lib64"],
        maker: Some(Vendor::Nvidia),
        gpu_driver: Some(GpuDriver::Nvidia),
        filters: &["CUDA_VISIBLE_DEVICES"],
        ..driver(Implementation::NVIDIA.title, "nvidia", &["libnvidia-opencl.so.1"])
    },
    // <https://github.com/ROCm/clr/blob/f9f995c6/opencl/config/amdocl64.icd>
    // <https://github.com/ROCm/clr/blob/f9f995c6/rocclr/utils/flags.hpp#L53-L73>
    // <https://github.com/ROCm/ROCR-Runtime/blob/c7785a6d/libhsakmt/src/topology.c#L1219>
    KnownDriver {
        folders: &["/opt/rocm/lib", "/opt/rocm/opencl/lib", "/opt/amdgpu-pro/lib64"],
        maker: Some(Vendor::Amd),
        gpu_driver: Some(GpuDriver::Rocm),
        prefix: Some("HSA_"),
        filters: &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
        overrides: &[
            ("AMD_OCL_BUILD_OPTIONS", ADDS_OPTIONS),
            ("AMD_OCL_BUILD_OPTIONS_APPEND", ADDS_OPTIONS),
            ("HSA_OVERRIDE_GFX_VERSION", "makes ROCm take each GPU for the chip of that number"),
        ],
        ..driver(Implementation::AMD.title, "amdocl64", &["libamdocl64.so"])
    },
    INTEL,
    // <https://github.com/intel/compute-runtime/blob/24.35.30872.45/package.cmake#L56>
    KnownDriver {
        title: "Intel's legacy GPU driver",
        icd: "intel_legacy1",
        libraries: &["libigdrcl_legacy1.so"],
        gpu_driver: Some(GpuDriver::IntelLegacy),
        ..INTEL
    },
    // <https://github.com/tsukumijima/libmali-rockchip/blob/07432402/meson.build>
    KnownDriver {
        folders: &["mali"],
        maker: Some(Vendor::Arm),
        ..driver(
            Implementation::ARM.title,
            "mali",
            &["libmali.so.1", "libMaliOpenCL.so.1", "libmali.so"],
        )
    },
    // <https://github.com/Freescale/meta-freescale/blob/012d7cfd/recipes-graphics/imx-gpu-viv/imx-gpu-viv-6.inc>
    KnownDriver {
        maker: Some(Vendor::Vivante),
        ..driver("Vivante's driver", "Vivante", &["libVivanteOpenCL.so"])
    },
    // <https://github.com/apptainer/singularity/issues/1156>
    KnownDriver {
        folders: &["/opt/intel/oneapi/compiler/latest/lib"],
        ..driver("Intel's CPU driver", "intel64", &["libintelocl.so"])
    },
    POCL,
    RUSTICL,
];

impl KnownDriver {
    /// The driver whose library this is, in any folder and version.
    pub(crate) fn of(library: &OsStr) -> Option<&'static Self> {
        let is_it = |name: &&str| stem(name.as_ref()) == stem(library);
        KNOWN_DRIVERS.iter().find(|known| known.libraries.iter().any(is_it))
    }

    /// The driver behind a platform of this name.
    pub(crate) fn of_platform(name: &str) -> Option<&'static Self> {
        KNOWN_DRIVERS.iter().find(|known| known.title == Implementation::of(name).title)
    }

    /// Whether the variable of this name is one of this driver's.
    pub(crate) fn reads(&self, name: &str) -> bool {
        self.filters.contains(&name)
            || self.overrides.iter().any(|(own, _)| *own == name)
            || self.prefix.is_some_and(|prefix| name.starts_with(prefix))
    }
}

/// Whether a filter with this value hides anything. An empty one hides every device, except to
/// <https://github.com/ROCm/clr/blob/f9f995c6/rocclr/device/rocm/rocdevice.cpp#L498> and to
/// `parseAffinityMask` in
/// <https://github.com/intel/compute-runtime/blob/e37c60bf/shared/source/execution_environment/execution_environment.cpp>.
pub(crate) fn is_in_force(filter: &str, value: &OsStr) -> bool {
    match filter {
        "GPU_DEVICE_ORDINAL" => !value.is_empty(),
        "ZE_AFFINITY_MASK" => !value.is_empty() && value != "default",
        _ => true,
    }
}

/// A library's file name up to its first dot: `libpocl` for `/usr/lib/libpocl.so.2.10.0`.
pub(crate) fn stem(library: &OsStr) -> &[u8] {
    // A bug report may come from another system, so both separators count.
    let mut parts = library.as_encoded_bytes().rsplit(|byte| b"/\\".contains(byte));
    let name = parts.find(|part| !part.is_empty()).unwrap_or_default();
    name.split(|&byte| byte == b'.').next().unwrap_or_default()
}
