//! Linux, macOS and the other Unix systems.

#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) mod files;
pub(super) mod library;
#[cfg(feature = "isolate")]
pub(crate) mod process;
#[cfg(feature = "isolate")]
pub(super) mod signals;

/// Whether this process may do more than the user who started it.
pub(crate) fn is_privileged() -> bool {
    // It covers file capabilities too: https://man7.org/linux/man-pages/man3/getauxval.3.html
    #[cfg(target_os = "linux")]
    // SAFETY: the call only reads the auxiliary vector.
    return unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    #[cfg(not(target_os = "linux"))]
    // SAFETY: these calls have no preconditions.
    unsafe {
        libc::getuid() != libc::geteuid() || libc::getgid() != libc::getegid()
    }
}
