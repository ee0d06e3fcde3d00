//! Finds and loads the OpenCL loader at run time.

use std::error::Error as _;
use std::ffi::{OsStr, OsString, c_void};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, ptr};

use libloading::Library;

use super::Api;
use crate::problem::{Problem, ProblemKind, Severity};

/// The variable that names a loader to use in place of the system's.
pub(crate) const VARIABLE: &str = "CLSCOUT_LOADER";

/// The system's loader. The versioned name is first: the other comes with development packages.
pub(crate) const NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_os = "macos") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

const INSTALL: &str = if cfg!(windows) {
    "Install the graphics driver from the maker of your GPU; it brings OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "brew install opencl-icd-loader pocl"
} else {
    "sudo apt install ocl-icd-libopencl1  # ocl-icd on Fedora and Arch"
};

/// A loaded OpenCL loader.
#[derive(Debug)]
pub(crate) struct Loader {
    /// The name or path that it was loaded by.
    name: OsString,
    /// The file that was loaded, where the system tells; else the name.
    pub path: PathBuf,
    pub api: Api,
    _library: Library,
}

/// Loads the loader at `path`, else the one that [`VARIABLE`] names, else the one that the program
/// has already, else the system's.
pub(crate) fn load(path: Option<&Path>) -> Result<&'static Loader, Problem> {
    let missing = |message| Problem::new(ProblemKind::NoLoader, Severity::Error, message);
    let from_variable = env::var_os(VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = path.or(from_variable.as_deref()) {
        return open(chosen.as_os_str()).map_err(|cause| {
            let problem =
                missing(format!("cannot use {} as the loader: {cause}", chosen.display()));
            if path.is_none() { problem.with_fix(format!("unset {VARIABLE}")) } else { problem }
        });
    }
    if let Some(loader) = linked().and_then(|file| open(file.as_os_str()).ok()) {
        return Ok(loader);
    }
    let mut first_cause = None;
    for name in NAMES {
        match open(name.as_ref()) {
            Ok(loader) => return Ok(loader),
            Err(cause) => _ = first_cause.get_or_insert(cause),
        }
    }
    let cause = first_cause.unwrap_or_default();
    Err(missing(format!("no OpenCL loader could be loaded: {cause}")).with_fix(INSTALL))
}

/// The OpenCL library that this program was linked to or preloaded with, as under `oclgrind`.
///
/// Drivers' calls to their own functions end up in such a library, so no other loader can work.
#[cfg(unix)]
fn linked() -> Option<&'static Path> {
    static LINKED: std::sync::OnceLock<Option<PathBuf>> = std::sync::OnceLock::new();
    let find = || {
        let program = Library::from(libloading::os::unix::Library::this());
        let file = |name: &str| file_of(symbol(&program, name.as_bytes()));
        // A tool that wraps a few calls is no implementation.
        let whole = ["clGetDeviceIDs", "clGetDeviceInfo", "clCreateContext", "clBuildProgram"];
        file("clGetPlatformIDs")
            .filter(|first| whole.iter().all(|f| file(f).as_ref() == Some(first)))
    };
    LINKED.get_or_init(find).as_deref()
}

#[cfg(not(unix))]
fn linked() -> Option<&'static Path> {
    None
}

fn open(name: &OsStr) -> Result<&'static Loader, String> {
    static LOADED: Mutex<Vec<&'static Loader>> = Mutex::new(Vec::new());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(loader) = loaded.iter().find(|loader| loader.name == name) {
        return Ok(loader);
    }
    tracing::debug!(?name, "loading the OpenCL loader");
    let library = open_library(name)?;
    // SAFETY: a library that exports OpenCL's names implements them, and this one stays loaded.
    let api = unsafe { Api::resolve(|name, _| symbol(&library, name.to_bytes_with_nul())) };
    let Ok(entry_point) = api.clGetPlatformIDs() else {
        // It may be a driver, whose threads would not survive being unloaded.
        std::mem::forget(library);
        return Err("it has no clGetPlatformIDs".to_owned());
    };
    let path = file_of(entry_point as *const c_void).unwrap_or_else(|| name.into());
    let loader =
        &*Box::leak(Box::new(Loader { name: name.to_owned(), path, api, _library: library }));
    loaded.push(loader);
    Ok(loader)
}

/// The file of the loaded library that holds `address`.
#[cfg(unix)]
fn file_of(address: *const c_void) -> Option<PathBuf> {
    use std::ffi::{CStr, c_int};
    use std::os::unix::ffi::OsStrExt as _;

    // Declared here so that the default features need no `libc`. `Dl_info` is four pointers, and
    // the first is the file's name.
    unsafe extern "C" {
        fn dladdr(address: *const c_void, info: *mut [*const c_void; 4]) -> c_int;
    }
    let mut info = [ptr::null(); 4];
    // SAFETY: the address is only compared, and the name lives as long as its library.
    let name = unsafe {
        (dladdr(address, &mut info) != 0 && !info[0].is_null())
            .then(|| CStr::from_ptr(info[0].cast()))
    };
    std::path::absolute(OsStr::from_bytes(name?.to_bytes())).ok()
}

/// The file of the loaded library that holds `address`.
#[cfg(windows)]
fn file_of(address: *const c_void) -> Option<PathBuf> {
    use std::os::windows::ffi::OsStringExt as _;

    const FROM_ADDRESS_WITHOUT_REFERENCE: u32 = 4 | 2;
    // Declared here so that the default features need no `windows-sys`.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, room: u32) -> u32;
    }
    let (mut module, mut name) = (ptr::null_mut(), vec![0; 1 << 15]);
    // SAFETY: the address is only compared, and the buffer has the room that is stated.
    let length = unsafe {
        (GetModuleHandleExW(FROM_ADDRESS_WITHOUT_REFERENCE, address, &mut module) != 0)
            .then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))
    };
    Some(OsString::from_wide(name.get(..length.filter(|length| *length > 0)? as usize)?).into())
}

/// Loads a loader or a driver, or gives the dynamic linker's reason.
pub(crate) fn open_library(name: &OsStr) -> Result<Library, String> {
    // SAFETY: running the initialisers of the OpenCL libraries that the system or the user names
    // is what every OpenCL program does.
    unsafe { Library::new(name) }
        .map_err(|error| error.source().map_or_else(|| error.to_string(), ToString::to_string))
}

/// The address of an exported symbol, or null.
pub(crate) fn symbol(library: &Library, name: &[u8]) -> *const c_void {
    // SAFETY: the symbol is only taken as an address here.
    unsafe { library.get::<*const c_void>(name) }.map_or(ptr::null(), |address| *address)
}
