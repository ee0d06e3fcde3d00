//! What Windows knows of the modules in this process. Only the test library is built for it.

#![allow(unsafe_code)]

use std::ffi::{OsString, c_void};
use std::os::windows::ffi::OsStringExt as _;
use std::path::PathBuf;

unsafe extern "system" {
    /// The linker puts this symbol at the start of a module, whose address is its handle.
    static __ImageBase: c_void;
    fn GetModuleFileNameW(module: *const c_void, name: *mut u16, room: u32) -> u32;
}

/// Where this copy of the library was loaded from.
pub(crate) fn library() -> Option<PathBuf> {
    let mut name = [0; 1024];
    // SAFETY: the module is this one, and the buffer has the room that is stated.
    let length = unsafe { GetModuleFileNameW(&raw const __ImageBase, name.as_mut_ptr(), 1024) };
    name.get(..length as usize).map(|name| OsString::from_wide(name).into())
}
