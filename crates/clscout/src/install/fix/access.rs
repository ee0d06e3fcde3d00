//! Asks the system what this user may do, without trying it.

#![allow(unsafe_code)]

use std::path::Path;

#[cfg(unix)]
fn allows(path: &Path, mode: libc::c_int) -> bool {
    let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else {
        return false;
    };
    // SAFETY: the path ends in NUL and outlives the call.
    unsafe { libc::access(path.as_ptr(), mode) == 0 }
}

/// Whether the user may read and write a file. A container's rules on devices count too.
pub(crate) fn may_use(path: &Path) -> bool {
    #[cfg(unix)]
    return allows(path, libc::R_OK | libc::W_OK);
    #[cfg(not(unix))]
    path.metadata().is_ok_and(|file| !file.permissions().readonly())
}

/// The number of the user. 0 is root, and stands for any user of a system without `sudo`.
pub(crate) fn user() -> u32 {
    #[cfg(unix)]
    // SAFETY: it takes nothing and cannot fail.
    return unsafe { libc::getuid() };
    #[cfg(not(unix))]
    0
}

/// The owner, the group and the permission bits of a file.
pub(crate) fn ownership(path: &Path) -> Option<(u32, u32, u32)> {
    let file = path.metadata().ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt as _;
        Some((file.uid(), file.gid(), file.mode() & 0o777))
    }
    #[cfg(not(unix))]
    Some((0, 0, if file.permissions().readonly() { 0o444 } else { 0o666 }))
}
