//! The real drivers that tests use.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// An installed driver. Each constructor panics, and says what to install, if it is missing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Real {
    pub(crate) name: &'static str,
    pub(crate) library: String,
    pub(crate) variables: Vec<(&'static str, &'static str)>,
}

impl Real {
    /// A CPU driver with all the usual features: PoCL, or on Windows Intel's runtime.
    pub fn cpu() -> Self {
        if cfg!(windows) { Self::intel_for_windows() } else { Self::pocl() }
    }

    /// The driver that compiles fastest: Oclgrind, or on Windows Intel's runtime.
    pub fn quick() -> Self {
        if cfg!(windows) { Self::intel_for_windows() } else { Self::oclgrind() }
    }

    /// Every driver of this system that has a device.
    pub fn with_devices() -> &'static [fn() -> Self] {
        if cfg!(windows) { &[Self::cpu] } else { &[Self::pocl, Self::rusticl, Self::oclgrind] }
    }

    /// The system's PoCL, named `pocl`: one CPU device.
    pub fn pocl() -> Self {
        Self::registered("pocl", "pocl.icd", "pocl-opencl-icd")
    }

    /// The system's PoCL with two devices on its platform, one serial (`basic`) and one threaded.
    pub fn pocl_with_two_devices() -> Self {
        Self { variables: vec![("POCL_DEVICES", "pthread basic")], ..Self::pocl() }
    }

    /// Mesa's rusticl, named `rusticl`: the llvmpipe CPU device.
    pub fn rusticl() -> Self {
        let variables = vec![("RUSTICL_ENABLE", "llvmpipe")];
        Self { variables, ..Self::registered("rusticl", "rusticl.icd", "mesa-opencl-icd") }
    }

    /// Mesa's Clover, named `clover`: a platform with no device.
    pub fn clover() -> Self {
        Self::registered("clover", "mesa.icd", "mesa-opencl-icd")
    }

    /// The Oclgrind simulator, named `oclgrind`: one device that claims every type.
    pub fn oclgrind() -> Self {
        let library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
        assert!(Path::new(library).exists(), "no {library}: install the package oclgrind");
        Self { name: "oclgrind", library: library.to_owned(), variables: Vec::new() }
    }

    /// Intel's CPU runtime from conda-forge, named `intel`: OpenCL 3.1. See [`conda_prefix`].
    pub fn conda_intel() -> Self {
        let icd = conda_prefix("intel").join("etc/OpenCL/vendors/intel-ocl-cpu.icd");
        Self::from_icd("intel", &icd, "intel-opencl-rt from conda-forge")
    }

    /// PoCL 7.1 from conda-forge, named `conda-pocl`: cl_khr_icd 2. See [`conda_prefix`].
    pub fn conda_pocl() -> Self {
        let icd = conda_prefix("pocl").join("etc/OpenCL/vendors/pocl.icd");
        Self::from_icd("conda-pocl", &icd, "pocl-cpu=7.1 from conda-forge")
    }

    /// Every driver of this system: PoCL, rusticl, Clover and Oclgrind, or Intel's runtime.
    pub fn all() -> Vec<Self> {
        if cfg!(windows) {
            return vec![Self::intel_for_windows()];
        }
        vec![Self::pocl(), Self::rusticl(), Self::clover(), Self::oclgrind()]
    }

    /// The name by which a [`Machine`](crate::Machine) knows it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    fn intel_for_windows() -> Self {
        let library = r"C:\windows\intel\intelocl64.dll";
        assert!(Path::new(library).exists(), "no {library}: run `make test-windows`");
        Self { name: "intel", library: library.to_owned(), variables: Vec::new() }
    }

    fn registered(name: &'static str, file: &str, package: &str) -> Self {
        Self::from_icd(name, &Path::new("/etc/OpenCL/vendors").join(file), package)
    }

    fn from_icd(name: &'static str, icd: &Path, package: &str) -> Self {
        let text = fs::read_to_string(icd).unwrap_or_else(|error| {
            panic!("cannot read {}: {error}; install the package {package}", icd.display())
        });
        Self { name, library: text.trim().to_owned(), variables: Vec::new() }
    }
}

/// The conda prefix `intel` or `pocl` in the folder that `CLSCOUT_CONDA` names. Panics if the
/// variable is unset, so a test that uses it is `#[ignore]`d.
pub fn conda_prefix(name: &str) -> PathBuf {
    let folder = env::var_os("CLSCOUT_CONDA");
    PathBuf::from(folder.expect("set CLSCOUT_CONDA to the folder of conda prefixes")).join(name)
}
