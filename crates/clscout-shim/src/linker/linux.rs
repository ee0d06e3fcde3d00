//! What the dynamic linker knows of the libraries in this process.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::{self, NonNull};

const RTLD_LAZY: c_int = 1;
const RTLD_NOLOAD: c_int =
    if cfg!(any(target_arch = "mips", target_arch = "mips64")) { 8 } else { 4 };

#[repr(C)]
struct DlInfo {
    file_name: *const c_char,
    rest: [*const c_void; 3],
}

unsafe extern "C" {
    fn dladdr(address: *const c_void, info: *mut DlInfo) -> c_int;
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// Where this copy of the library was loaded from.
pub(crate) fn library() -> Option<PathBuf> {
    let name = name_at(library as *const c_void)?;
    Some(OsStr::from_bytes(name.to_bytes()).into())
}

/// The name of the library that holds an address.
pub(crate) fn name_at(address: *const c_void) -> Option<CString> {
    let mut info = DlInfo { file_name: ptr::null(), rest: [ptr::null(); 3] };
    // SAFETY: `DlInfo` has the layout of `Dl_info`, and the address is only looked up.
    if unsafe { dladdr(address, &mut info) } == 0 || info.file_name.is_null() {
        return None;
    }
    // SAFETY: the name is a C string that lives as long as its library is loaded.
    Some(unsafe { CStr::from_ptr(info.file_name) }.to_owned())
}

/// A reference to a library that someone else loaded. It is never given back, so the library stays.
pub(crate) struct PinnedLibrary(NonNull<c_void>);

impl PinnedLibrary {
    pub(crate) fn new(name: &CStr) -> Option<Self> {
        // SAFETY: the name is a C string, and with `RTLD_NOLOAD` no code is loaded or run.
        NonNull::new(unsafe { dlopen(name.as_ptr(), RTLD_LAZY | RTLD_NOLOAD) }).map(Self)
    }

    /// The address of an exported symbol, or null.
    pub(crate) fn symbol(&self, name: &CStr) -> *mut c_void {
        // SAFETY: the library is loaded, and the name is a C string.
        unsafe { dlsym(self.0.as_ptr(), name.as_ptr()) }
    }
}
