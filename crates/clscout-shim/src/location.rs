//! Where this copy of the library was loaded from.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;

#[repr(C)]
struct DlInfo {
    file_name: *const c_char,
    rest: [*const c_void; 3],
}

unsafe extern "C" {
    fn dladdr(address: *const c_void, info: *mut DlInfo) -> c_int;
}

pub(crate) fn library() -> Option<PathBuf> {
    let mut info = DlInfo { file_name: ptr::null(), rest: [ptr::null(); 3] };
    // SAFETY: `DlInfo` has the layout of `Dl_info`, and the address is only looked up.
    if unsafe { dladdr(library as *const c_void, &mut info) } == 0 || info.file_name.is_null() {
        return None;
    }
    // SAFETY: the name is a C string that lives as long as this library is loaded.
    let name = unsafe { CStr::from_ptr(info.file_name) };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}
