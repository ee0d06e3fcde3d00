//! Who runs this process, and on what. Windows keeps these in variables.

/// The number of the user. 0 is root, and stands for any user of a system without `sudo`.
pub(crate) fn user() -> u32 {
    #[cfg(unix)]
    return rustix::process::getuid().as_raw();
    #[cfg(not(unix))]
    0
}

#[cfg(feature = "snapshot-files")]
pub(crate) fn host_name() -> Option<String> {
    #[cfg(unix)]
    return Some(rustix::system::uname().nodename().to_string_lossy().into_owned());
    #[cfg(not(unix))]
    None
}

#[cfg(feature = "doctor")]
pub(crate) fn kernel_release() -> Option<String> {
    #[cfg(unix)]
    return Some(rustix::system::uname().release().to_string_lossy().into_owned());
    #[cfg(not(unix))]
    Some(super::windows::host::version())
}
