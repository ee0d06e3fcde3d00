//! The drivers that we know by name, and the makers of GPUs.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;

use crate::install::os_string;

/// A maker whose PCI GPUs have OpenCL drivers. Virtual and server display adapters have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Maker {
    Amd,
    Intel,
    Nvidia,
}

impl Maker {
    pub(super) fn of_pci(vendor: u32) -> Option<Self> {
        match vendor {
            0x1002 => Some(Self::Amd),
            0x8086 => Some(Self::Intel),
            0x10DE => Some(Self::Nvidia),
            _ => None,
        }
    }
}

impl fmt::Display for Maker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Amd => "AMD",
            Self::Intel => "Intel",
            Self::Nvidia => "NVIDIA",
        })
    }
}

/// A driver that packages install.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Known {
    pub title: &'static str,
    /// The name of its `.icd` file, less the extension.
    pub icd: &'static str,
    /// Its library, as the dynamic linker or one of `folders` has it.
    pub library: &'static str,
    /// Where packages put the library, off the linker's path. Those without `/` in front lie in
    /// the system's library folders.
    pub folders: &'static [&'static str],
    /// Whose GPUs it drives, if it is a maker's own driver.
    pub maker: Option<Maker>,
    /// Variables that hide its devices.
    pub filters: &'static [&'static str],
    /// Variables that add options to every build.
    pub build_options: &'static [&'static str],
}

pub(super) const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";

pub(super) const RUSTICL: Known = Known {
    title: "Mesa's rusticl",
    icd: "rusticl",
    library: "libRusticlOpenCL.so.1",
    folders: &[],
    maker: None,
    filters: &[],
    build_options: &[],
};

pub(super) const KNOWN: &[Known] = &[
    Known {
        title: "NVIDIA's driver",
        icd: "nvidia",
        library: "libnvidia-opencl.so.1",
        folders: &["nvidia/current", "/usr/local/nvidia/lib64"],
        maker: Some(Maker::Nvidia),
        filters: &["CUDA_VISIBLE_DEVICES"],
        build_options: &[],
    },
    Known {
        title: "AMD's driver",
        icd: "amdocl64",
        library: "libamdocl64.so",
        folders: &["/opt/rocm/lib", "/opt/rocm/opencl/lib", "/opt/amdgpu-pro/lib64"],
        maker: Some(Maker::Amd),
        filters: &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
        build_options: &["AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"],
    },
    Known {
        title: "Intel's GPU driver",
        icd: "intel",
        library: "libigdrcl.so",
        folders: &["intel-opencl", "/usr/local/lib/intel-opencl"],
        maker: Some(Maker::Intel),
        filters: &["ZE_AFFINITY_MASK"],
        build_options: &[],
    },
    Known {
        title: "Intel's CPU driver",
        icd: "intel64",
        library: "libintelocl.so",
        folders: &["/opt/intel/oneapi/compiler/latest/lib"],
        maker: None,
        filters: &[],
        build_options: &[],
    },
    Known {
        title: "PoCL",
        icd: "pocl",
        library: "libpocl.so.2",
        folders: &[],
        maker: None,
        filters: &["POCL_DEVICES"],
        build_options: &["POCL_EXTRA_BUILD_FLAGS"],
    },
    RUSTICL,
];

impl Known {
    /// The driver whose library this is, in any folder and version.
    pub(super) fn of(library: &OsStr) -> Option<&'static Self> {
        let wanted = stem(library);
        KNOWN.iter().find(|known| stem(known.library.as_ref()) == wanted)
    }
}

/// A library's file name up to its first dot: `libpocl` for `/usr/lib/libpocl.so.2.10.0`.
pub(super) fn stem(library: &OsStr) -> &[u8] {
    let name = Path::new(library).file_name().unwrap_or_default().as_encoded_bytes();
    name.split(|&byte| byte == b'.').next().unwrap_or_default()
}

/// What to call a new `.icd` file for a library.
pub(super) fn icd_stem(library: &OsStr) -> OsString {
    let own = stem(library);
    let own = own.strip_prefix(b"lib").filter(|rest| !rest.is_empty()).unwrap_or(own);
    Known::of(library).map_or_else(|| os_string(own), |known| known.icd.into())
}

/// What `RUSTICL_ENABLE` calls the Mesa driver that goes with a kernel driver.
pub(super) fn mesa_driver(kernel_driver: &str) -> Option<&'static str> {
    Some(match kernel_driver {
        "amdgpu" | "radeon" => "radeonsi",
        "i915" | "xe" => "iris",
        "nouveau" => "nouveau",
        "panfrost" | "panthor" => "panfrost",
        "msm" | "msm_dpu" | "adreno" => "freedreno",
        "asahi" => "asahi",
        "v3d" => "v3d",
        _ => return None,
    })
}
