//! What the dynamic linker knows of this process.

use std::ffi::{CStr, OsStr, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt as _;
use std::path;

use libloading::os::unix::Library;

use crate::sys::Mapped;

pub(in crate::sys) fn load(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: running the initialisers of the OpenCL libraries that the system or the user names is
    // what every OpenCL program does.
    unsafe { libloading::Library::new(name) }
}

#[cfg(feature = "isolate")]
pub(in crate::sys) fn load_and_bind(
    name: &OsStr,
) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: as in `load`.
    unsafe { Library::open(Some(name), libc::RTLD_NOW) }.map(Into::into)
}

#[cfg(feature = "isolate")]
pub(in crate::sys) fn already_loaded(name: &OsStr) -> Option<libloading::Library> {
    // SAFETY: with this flag nothing is loaded, so no initialiser runs.
    let library = unsafe { Library::open(Some(name), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    library.ok().map(Into::into)
}

pub(in crate::sys) fn program() -> Option<libloading::Library> {
    Some(Library::this().into())
}

/// <https://man7.org/linux/man-pages/man3/dladdr.3.html>
pub(in crate::sys) fn holding(address: *const c_void) -> Option<Mapped> {
    let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: the address is only compared, and zeroes are a valid `Dl_info`.
    let (found, info) = unsafe { (libc::dladdr(address, info.as_mut_ptr()), info.assume_init()) };
    if found == 0 || info.dli_fname.is_null() {
        return None;
    }
    // SAFETY: the name is a C string that lives as long as its library.
    let name = OsStr::from_bytes(unsafe { CStr::from_ptr(info.dli_fname) }.to_bytes());
    let file = path::absolute(name).unwrap_or_else(|_| name.into());
    Some(Mapped { file, base: info.dli_fbase.addr() })
}
