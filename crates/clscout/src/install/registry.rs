//! The drivers that Windows registers: those of display adapters, then those of the Khronos key.
//!
//! The loader also orders adapters as DXGI prefers them and reads app packages; this does not.

#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt as _;
use std::path::Path;
use std::ptr;

use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Registry::{
    HKEY_LOCAL_MACHINE, KEY_READ, REG_DWORD, RRF_RT_REG_MULTI_SZ, RRF_RT_REG_SZ, RegCloseKey,
    RegEnumValueW, RegGetValueW, RegOpenKeyExW,
};

use super::entries::{Entry, Source};

const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
/// The device classes of display adapters and of their software components.
const CLASSES: [&str; 2] =
    ["{4d36e968-e325-11ce-bfc1-08002be10318}", "{5c4c3332-344d-483c-8739-259e934c9cc8}"];
/// A class numbers its devices from 0, with gaps.
const MAX_DEVICES: u32 = 64;
/// The loader's own limit on a library's path.
const MAX_NAME: usize = 1024;

pub(super) fn entries() -> Vec<Entry> {
    let devices = CLASSES.iter().flat_map(|class| (0..MAX_DEVICES).map(move |n| (class, n)));
    let mut libraries = Vec::new();
    for library in devices.filter_map(|(class, number)| adapter_driver(class, number)) {
        // The key of an adapter that was taken out stays, after its files are gone.
        if Path::new(&library).exists() && !libraries.contains(&library) {
            libraries.push(library);
        }
    }
    libraries.extend(vendors());
    let entry = |library| Entry { source: Source::Registry, library: Some(library) };
    libraries.into_iter().map(entry).collect()
}

fn adapter_driver(class: &str, number: u32) -> Option<OsString> {
    let key = wide(&format!(r"SYSTEM\CurrentControlSet\Control\Class\{class}\{number:04}"));
    let emulated = std::env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    let value = wide(if emulated { "OpenCLDriverNameWow" } else { "OpenCLDriverName" });
    let mut text = [0u16; MAX_NAME];
    let mut size = size_of_val(&text) as u32;
    // SAFETY: both names end in NUL, and `size` is the size of `text` in bytes.
    let status = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            key.as_ptr(),
            value.as_ptr(),
            RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
            ptr::null_mut(),
            text.as_mut_ptr().cast(),
            &mut size,
        )
    };
    (status == ERROR_SUCCESS).then(|| before_nul(&text))
}

/// Each value is named for a library, and is 0 where that library is enabled.
fn vendors() -> Vec<OsString> {
    let (path, mut key) = (wide(VENDORS), ptr::null_mut());
    // SAFETY: the name ends in NUL, and `key` has room for a handle.
    let status = unsafe { RegOpenKeyExW(HKEY_LOCAL_MACHINE, path.as_ptr(), 0, KEY_READ, &mut key) };
    if status != ERROR_SUCCESS {
        return Vec::new();
    }
    let mut libraries = Vec::new();
    for index in 0.. {
        let (mut name, mut length) = ([0u16; MAX_NAME], MAX_NAME as u32);
        let (mut kind, mut data, mut size) = (0, [0u8; 4], 4);
        // SAFETY: the key is open, and each buffer is as long as its length says.
        let status = unsafe {
            RegEnumValueW(
                key,
                index,
                name.as_mut_ptr(),
                &mut length,
                ptr::null(),
                &mut kind,
                data.as_mut_ptr(),
                &mut size,
            )
        };
        if status != ERROR_SUCCESS {
            break;
        }
        if kind == REG_DWORD && data == [0; 4] {
            libraries.push(before_nul(&name));
        }
    }
    // SAFETY: the key is open, and is not used again.
    unsafe { RegCloseKey(key) };
    libraries
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

fn before_nul(text: &[u16]) -> OsString {
    OsString::from_wide(text.split(|&unit| unit == 0).next().unwrap_or_default())
}
