//! The drivers that Windows registers: those of display adapters, then those of the Khronos key.
//!
//! The keys and values are those that the loader reads, in `icd_windows_hkr.c` and `icd_windows.c`
//! of <https://github.com/KhronosGroup/OpenCL-ICD-Loader/tree/45cdbda4/loader/windows>. It also
//! orders adapters as DXGI prefers them and reads app packages; this does not.

use std::env;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt as _;
use std::path::Path;

use windows_registry::{Key, LOCAL_MACHINE, Type};

const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
const CLASSES: &str = r"SYSTEM\CurrentControlSet\Control\Class";
/// The device classes of display adapters and of their software components.
const ADAPTER_CLASSES: [&str; 2] =
    ["{4d36e968-e325-11ce-bfc1-08002be10318}", "{5c4c3332-344d-483c-8739-259e934c9cc8}"];

/// The library of each driver, in the loader's order.
pub(crate) fn drivers() -> Vec<OsString> {
    let mut libraries = Vec::new();
    for library in ADAPTER_CLASSES.into_iter().flat_map(adapter_drivers) {
        // The key of an adapter that was taken out stays, after its files are gone.
        if Path::new(&library).exists() && !libraries.contains(&library) {
            libraries.push(library);
        }
    }
    libraries.extend(vendors());
    libraries
}

fn adapter_drivers(class: &str) -> Vec<OsString> {
    let Ok(class) = LOCAL_MACHINE.open(format!(r"{CLASSES}\{class}")) else { return Vec::new() };
    let adapters = class.keys().into_iter().flatten();
    adapters.filter_map(|adapter| adapter_driver(&class.open(adapter).ok()?)).collect()
}

fn adapter_driver(adapter: &Key) -> Option<OsString> {
    let is_emulated = env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    let name = if is_emulated { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };
    let value = adapter.get_value(name).ok()?;
    if !matches!(value.ty(), Type::String | Type::MultiString) {
        return None;
    }
    value.as_wide().split(|&unit| unit == 0).next().map(OsString::from_wide)
}

/// Each value is named for a library, and is 0 where that library is enabled.
fn vendors() -> Vec<OsString> {
    let Ok(key) = LOCAL_MACHINE.open(VENDORS) else { return Vec::new() };
    let values = key.values().into_iter().flatten();
    let enabled = values.filter(|(_, value)| value.ty() == Type::U32 && value[..] == [0; 4]);
    enabled.map(|(library, _)| library.into()).collect()
}
