//! A machine on Linux: a vendors folder, and the variables that point a loader to it.

mod vendors;

use std::os::unix::ffi::OsStrExt as _;
use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::machine::Variables;
use crate::watchdog::MARK;

pub(crate) const LOADER: &str = "libOpenCL.so.1";
pub(crate) const NVML: &str = "libnvidia-ml.so.1";

/// The `.icd` files of a machine.
#[derive(Debug)]
pub(crate) struct Registrations(Vec<PathBuf>);

impl Registrations {
    /// Makes room for drivers of these names, which the loader will meet in this order.
    pub(crate) fn new(root: &Path, names: &[&str], variables: &mut Variables) -> io::Result<Self> {
        let folder = root.join("vendors");
        fs::create_dir(&folder)?;
        variables.insert("OCL_ICD_VENDORS".into(), Some(folder.clone().into()));
        vendors::create_in_order(&folder, names).map(Self)
    }

    /// Registers a library, and returns the path by which problems name the driver.
    pub(crate) fn add(&self, position: usize, library: &Path) -> io::Result<PathBuf> {
        self.add_file(position, &[library.as_os_str().as_bytes(), b"\n"].concat())
    }

    pub(crate) fn add_file(&self, position: usize, contents: &[u8]) -> io::Result<PathBuf> {
        fs::write(&self.0[position], contents).map(|()| self.0[position].clone())
    }

    pub(crate) fn remove(&self, registration: &Path) -> io::Result<()> {
        fs::remove_file(registration)
    }
}

pub(crate) fn library_path(root: &Path, _position: usize, driver: &str) -> PathBuf {
    root.join("drivers").join(crate::names::library(driver))
}

/// Makes programs take the libraries in `folder` before the system's.
pub(crate) fn search_first(folder: &Path, variables: &mut Variables) {
    variables.insert("LD_LIBRARY_PATH".into(), Some(folder.into()));
}

/// The system's loader, with another name for the variable that lists the layers.
pub(crate) fn loader_without_layers() -> io::Result<Vec<u8>> {
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let paths = [&multiarch, "/usr/lib64", "/usr/lib"].map(|folder| Path::new(folder).join(LOADER));
    let path = paths.iter().find(|path| path.exists());
    let mut bytes = fs::read(path.expect("no loader: install the package ocl-icd-libopencl1"))?;
    let variable = b"OPENCL_LAYERS\0";
    while let Some(start) = bytes.windows(variable.len()).position(|text| text == variable) {
        bytes[start] = b'X';
    }
    Ok(bytes)
}

/// Keeps from the command what the tests inherited beside their standard streams, such as make's
/// job server. Some faults write on every descriptor up to 1,023, and those are not ours to spoil.
pub(crate) fn inherit_nothing(command: &mut Command) {
    let close_on_exec = || {
        for descriptor in 3..1024 {
            // SAFETY: this takes no pointer, and only fails where the descriptor is not open.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
        Ok(())
    };
    // SAFETY: `fcntl` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(close_on_exec) };
}

/// The running processes that see the machine in this folder.
pub(crate) fn processes_of(root: &Path) -> Vec<i32> {
    let mark = [MARK.as_bytes(), b"=", root.as_os_str().as_bytes()].concat();
    let listed = fs::read_dir("/proc").expect("cannot list the processes");
    let mut processes: Vec<i32> =
        listed.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    processes.retain(|process| {
        let variables = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
        variables.split(|byte| *byte == 0).any(|variable| variable == mark)
    });
    processes
}

pub(crate) fn kill(process: i32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(process, libc::SIGKILL) };
}

pub(crate) fn is_loaded(file: &str) -> bool {
    let maps = fs::read_to_string("/proc/self/maps").expect("cannot list the libraries");
    // The file behind a link such as `libOpenCL.so.1` has a longer name.
    maps.contains(&format!("/{file}"))
}
