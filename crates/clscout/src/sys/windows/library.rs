//! The modules of this process.

use std::error::Error as _;
use std::ffi::{OsStr, OsString, c_void};
use std::os::windows::ffi::OsStringExt as _;
use std::{io, ptr};

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use windows_sys::Win32::Foundation::ERROR_INVALID_PARAMETER;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
    GetModuleFileNameW, GetModuleHandleExW,
};

use crate::sys::Mapped;

/// Loads a library as Khronos's loader does, so that a driver finds the DLLs in its own folder:
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows_library.c>
pub(in crate::sys) fn load(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: running the initialisers of the OpenCL libraries that the system or the user names is
    // what every OpenCL program does.
    let with_flags = |flags| unsafe { Library::load_with_flags(name, flags) }.map(Into::into);
    match with_flags(LOAD_WITH_ALTERED_SEARCH_PATH) {
        Err(error) if is_invalid_parameter(&error) => with_flags(0),
        result => result,
    }
}

/// Windows binds every import as it loads.
#[cfg(feature = "isolate")]
pub(in crate::sys) use load as load_and_bind;

fn is_invalid_parameter(error: &libloading::Error) -> bool {
    let invalid = io::Error::from_raw_os_error(ERROR_INVALID_PARAMETER.cast_signed());
    error.source().is_some_and(|cause| cause.to_string() == invalid.to_string())
}

#[cfg(feature = "isolate")]
pub(in crate::sys) fn already_loaded(name: &OsStr) -> Option<libloading::Library> {
    Library::open_already_loaded(name).ok().map(Into::into)
}

/// Each module has its own symbols here.
pub(in crate::sys) fn program() -> Option<libloading::Library> {
    None
}

pub(in crate::sys) fn holding(address: *const c_void) -> Option<Mapped> {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = ptr::null_mut();
    // SAFETY: with these flags the address is only compared.
    if unsafe { GetModuleHandleExW(flags, address.cast(), &mut module) } == 0 {
        return None;
    }
    let mut name = vec![0; 1 << 15];
    // SAFETY: the buffer has the room that is stated.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32) };
    name.truncate(length as usize);
    (length > 0).then(|| Mapped { file: OsString::from_wide(&name).into(), base: module.addr() })
}
