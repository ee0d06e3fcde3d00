//! The drivers that we know by name.

use std::ffi::OsStr;
use std::path::Path;

use super::Vendor;

/// A driver that packages install.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct KnownDriver {
    pub title: &'static str,
    /// The name of its `.icd` file, less the extension.
    pub icd: &'static str,
    /// Its library, as the dynamic linker or one of `folders` has it.
    pub library: &'static str,
    /// Where packages put the library, off the linker's path. Those without `/` in front lie in
    /// the system's library folders.
    pub folders: &'static [&'static str],
    /// Whose GPUs it drives, if it is a maker's own driver.
    pub maker: Option<Vendor>,
    /// Variables that hide its devices.
    pub filters: &'static [&'static str],
    /// Variables that add options to every build.
    pub build_options: &'static [&'static str],
}

pub(crate) const RUSTICL_ENABLE: &str = "RUSTICL_ENABLE";

pub(crate) const RUSTICL: KnownDriver = KnownDriver {
    title: "Mesa's rusticl",
    icd: "rusticl",
    library: "libRusticlOpenCL.so.1",
    folders: &[],
    maker: None,
    filters: &[],
    build_options: &[],
};

pub(crate) const KNOWN_DRIVERS: &[KnownDriver] = &[
    KnownDriver {
        title: "NVIDIA's driver",
        icd: "nvidia",
        library: "libnvidia-opencl.so.1",
        folders: &["nvidia/current", "/usr/local/nvidia/lib64"],
        maker: Some(Vendor::Nvidia),
        filters: &["CUDA_VISIBLE_DEVICES"],
        build_options: &[],
    },
    KnownDriver {
        title: "AMD's driver",
        icd: "amdocl64",
        library: "libamdocl64.so",
        folders: &["/opt/rocm/lib", "/opt/rocm/opencl/lib", "/opt/amdgpu-pro/lib64"],
        maker: Some(Vendor::Amd),
        filters: &["ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"],
        build_options: &["AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"],
    },
    KnownDriver {
        title: "Intel's GPU driver",
        icd: "intel",
        library: "libigdrcl.so",
        folders: &["intel-opencl", "/usr/local/lib/intel-opencl"],
        maker: Some(Vendor::Intel),
        filters: &["ZE_AFFINITY_MASK"],
        build_options: &[],
    },
    KnownDriver {
        title: "Intel's CPU driver",
        icd: "intel64",
        library: "libintelocl.so",
        folders: &["/opt/intel/oneapi/compiler/latest/lib"],
        maker: None,
        filters: &[],
        build_options: &[],
    },
    KnownDriver {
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

impl KnownDriver {
    /// The driver whose library this is, in any folder and version.
    pub(crate) fn of(library: &OsStr) -> Option<&'static Self> {
        let wanted = stem(library);
        KNOWN_DRIVERS.iter().find(|known| stem(known.library.as_ref()) == wanted)
    }
}

/// A library's file name up to its first dot: `libpocl` for `/usr/lib/libpocl.so.2.10.0`.
pub(crate) fn stem(library: &OsStr) -> &[u8] {
    let name = Path::new(library).file_name().unwrap_or_default().as_encoded_bytes();
    name.split(|&byte| byte == b'.').next().unwrap_or_default()
}

/// What `RUSTICL_ENABLE` calls the Mesa driver that goes with a kernel driver.
pub(crate) fn mesa_driver(kernel_driver: &str) -> Option<&'static str> {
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
