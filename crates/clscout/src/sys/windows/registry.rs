//! Reads keys under `HKEY_LOCAL_MACHINE`. One that cannot be opened has no values.

use std::ptr;

use windows_registry::{LOCAL_MACHINE, Type};
use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Registry::RegEnumValueA;

/// The name of each value, in the system's order, with its number if it is a DWORD.
pub(crate) fn dwords(path: &str) -> Vec<(String, Option<u32>)> {
    let Ok(key) = LOCAL_MACHINE.open(path) else { return Vec::new() };
    let mut dwords = Vec::new();
    for (name, value) in key.values().into_iter().flatten() {
        let bytes = value.first_chunk().copied().unwrap_or_default();
        dwords.push((name, (value.ty() == Type::U32).then_some(u32::from_le_bytes(bytes))));
    }
    dwords
}

/// How many values come before the first that does not fit the loader's buffers. Their sizes apply
/// to text in the system's code page, so this makes the call that `khrIcdOsVendorsEnumerate` does:
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows.c>
pub(crate) fn count_read_by_loader(path: &str) -> usize {
    let Ok(key) = LOCAL_MACHINE.open(path) else { return 0 };
    let fits = |index: &u32| {
        let (mut name, mut data, mut kind) = ([0; 1024], [0; 4], 0);
        let (mut name_size, mut data_size) = (name.len() as u32, data.len() as u32);
        // SAFETY: the key is open, and each buffer has the room that is stated.
        let status = unsafe {
            let (key, name, data) = (key.as_raw(), name.as_mut_ptr(), data.as_mut_ptr());
            let reserved = ptr::null();
            RegEnumValueA(
                key,
                *index,
                name,
                &mut name_size,
                reserved,
                &mut kind,
                data,
                &mut data_size,
            )
        };
        status == ERROR_SUCCESS
    };
    (0..).take_while(fits).count()
}

/// A value up to its first NUL, and whether its type is `REG_SZ` or `REG_MULTI_SZ`.
pub(crate) fn text(path: &str, name: &str) -> Option<(String, bool)> {
    let value = LOCAL_MACHINE.open(path).ok()?.get_value(name).ok()?;
    let units = value.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit));
    let units: Vec<_> = units.take_while(|unit| *unit != 0).collect();
    Some((String::from_utf16_lossy(&units), matches!(value.ty(), Type::String | Type::MultiString)))
}
