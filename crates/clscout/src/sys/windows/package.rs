//! The app packages that are installed for this user.
//!
//! The calls are those of
//! <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows_apppackage.c>.

use std::ptr;

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, ERROR_SUCCESS, MAX_PATH};
use windows_sys::Win32::Storage::Packaging::Appx::{
    GetPackagePathByFullName, GetPackagesByPackageFamily,
};

use crate::sys::Library;

/// The full name and the folder of the first package of a family.
pub(crate) fn first_of_family(family: &str) -> Option<(String, String)> {
    // Wine 8 lacks these functions, and ends a program that calls one.
    let kernel32 = Library::already_loaded("kernel32.dll".as_ref())?;
    let functions = [c"GetPackagesByPackageFamily", c"GetPackagePathByFullName"];
    if functions.iter().any(|name| kernel32.symbol(name).is_null()) {
        return None;
    }
    let name = first_name(family)?;
    let (mut folder, mut length) = ([0; MAX_PATH as usize], MAX_PATH);
    // SAFETY: the name ends with a NUL, and the buffer has the room that is stated.
    let status =
        unsafe { GetPackagePathByFullName(name.as_ptr(), &mut length, folder.as_mut_ptr()) };
    (status == ERROR_SUCCESS).then(|| (text(&name), text(&folder)))
}

/// It ends with a NUL.
fn first_name(family: &str) -> Option<Vec<u16>> {
    let family: Vec<u16> = family.encode_utf16().chain([0]).collect();
    let (mut count, mut length) = (0, 0);
    let mut ask = |names, buffer| {
        // SAFETY: the family ends with a NUL. The buffers are null, or have the room that the call
        // before asked for.
        let status = unsafe {
            GetPackagesByPackageFamily(family.as_ptr(), &mut count, names, &mut length, buffer)
        };
        (status, count as usize, length as usize)
    };
    let (ERROR_INSUFFICIENT_BUFFER, count, length) = ask(ptr::null_mut(), ptr::null_mut()) else {
        return None;
    };
    let (mut names, mut buffer) = (vec![ptr::null_mut(); count], vec![0_u16; length]);
    let (ERROR_SUCCESS, ..) = ask(names.as_mut_ptr(), buffer.as_mut_ptr()) else { return None };
    // The names point into the buffer.
    let start = names.first()?.addr().checked_sub(buffer.as_ptr().addr())? / size_of::<u16>();
    let name = buffer.get(start..)?.iter().copied().take_while(|unit| *unit != 0);
    Some(name.chain([0]).collect())
}

fn text(units: &[u16]) -> String {
    String::from_utf16_lossy(units.split(|unit| *unit == 0).next().unwrap_or_default())
}
