//! A machine on Windows, under Wine: a registry of its own.
//!
//! The loader reads its drivers from `HKEY_LOCAL_MACHINE`, and no variable changes that. So the
//! Wine prefix of `make test-windows` has a library that every Rust program loads (`machine.c`).
//! It puts the machine's own key in the place of that one, and notes the process in the machine's
//! folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use windows_registry::{CURRENT_USER, Key};
use windows_sys::Win32::Foundation::CloseHandle;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_TERMINATE, TerminateProcess};

use crate::machine::Variables;

pub(crate) const LOADER: &str = "OpenCL.dll";
pub(crate) const NVML: &str = "nvml.dll";

/// The variable that names a machine's key under `HKEY_CURRENT_USER`.
const KEY_VARIABLE: &str = "CLSCOUT_TEST_REGISTRY";
const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";

/// The registry of a machine, by the path of its key.
#[derive(Debug)]
pub(crate) struct Registrations(String);

impl Registrations {
    pub(crate) fn new(root: &Path, _names: &[&str], variables: &mut Variables) -> io::Result<Self> {
        fs::create_dir(root.join("processes"))?;
        let name = root.file_name().unwrap_or_default().display();
        let registry = Self(format!(r"Software\clscout-tests\{name}"));
        registry.local_machine()?;
        variables.insert(KEY_VARIABLE.into(), Some(registry.0.clone().into()));
        Ok(registry)
    }

    pub(crate) fn local_machine(&self) -> io::Result<Key> {
        Ok(CURRENT_USER.create(&self.0)?)
    }

    /// Registers a library, and returns the path by which problems name the driver.
    pub(crate) fn add(&self, _position: usize, library: &Path) -> io::Result<PathBuf> {
        self.local_machine()?.create(VENDORS)?.set_u32(library.to_string_lossy(), 0)?;
        Ok(library.to_owned())
    }

    /// The nearest thing to an `.icd` file is a value with that text as its name.
    pub(crate) fn add_file(&self, position: usize, contents: &[u8]) -> io::Result<PathBuf> {
        self.add(position, String::from_utf8_lossy(contents).trim_end().as_ref())
    }

    pub(crate) fn remove(&self, registration: &Path) -> io::Result<()> {
        Ok(self.local_machine()?.create(VENDORS)?.remove_value(registration.to_string_lossy())?)
    }
}

impl Drop for Registrations {
    fn drop(&mut self) {
        // A key that stays does no harm: no later machine has its name.
        let _ = CURRENT_USER.remove_tree(&self.0);
    }
}

/// Wine lists the values of a key by name, so the path holds the position. The temporary folder is
/// under `C:\users`, which comes before the real driver's.
pub(crate) fn library_path(root: &Path, position: usize, driver: &str) -> PathBuf {
    root.join("drivers").join(format!("{position:03}")).join(crate::names::library(driver))
}

/// Makes programs find the libraries in `folder`. The system's loader comes before the `PATH`.
pub(crate) fn search_first(folder: &Path, variables: &mut Variables) {
    let path = format!("{};{}", folder.display(), env::var("PATH").unwrap_or_default());
    variables.insert("PATH".into(), Some(path.into()));
    if folder.join(LOADER).exists() {
        variables.insert("CLSCOUT_LOADER".into(), Some(folder.join(LOADER).into()));
    }
}

/// No fault touches the handles that a process inherits.
pub(crate) fn inherit_nothing(_: &mut Command) {}

/// The running processes that see the machine in this folder.
pub(crate) fn processes_of(root: &Path) -> Vec<i32> {
    let listed = fs::read_dir(root.join("processes")).into_iter().flatten();
    listed.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect()
}

pub(crate) fn kill(process: i32) {
    // SAFETY: the calls take no pointer, and the last two fail if the first has.
    unsafe {
        let handle = OpenProcess(PROCESS_TERMINATE, 0, process.cast_unsigned());
        TerminateProcess(handle, 1);
        CloseHandle(handle);
    }
}

pub(crate) fn is_loaded(file: &str) -> bool {
    let name: Vec<u16> = file.encode_utf16().chain([0]).collect();
    // SAFETY: the name ends with a NUL.
    !unsafe { GetModuleHandleW(name.as_ptr()) }.is_null()
}
