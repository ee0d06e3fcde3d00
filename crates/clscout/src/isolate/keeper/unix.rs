//! What keepers and runners do on every Unix.

use std::mem::MaybeUninit;
use std::{fs, ptr};

use libc::c_int;

pub(super) fn is_privileged() -> bool {
    #[cfg(target_os = "linux")]
    // SAFETY: the call only reads the auxiliary vector.
    return unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    #[cfg(not(target_os = "linux"))]
    // SAFETY: these calls have no preconditions.
    unsafe {
        libc::getuid() != libc::geteuid() || libc::getgid() != libc::getegid()
    }
}

/// Closes the descriptors that the caller left open for writing, so that no driver can write on
/// its files or hold its pipes. Those for reading may be how a library or an `.icd` file is named.
pub(super) fn close_inherited() {
    let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let open: Vec<c_int> = listed.filter_map(|at| at.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: Rust opens everything with `FD_CLOEXEC`, so nothing here owns one without it.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0
                && libc::fcntl(descriptor, libc::F_GETFL) & libc::O_ACCMODE != libc::O_RDONLY
            {
                libc::close(descriptor);
            }
        }
    }
}

/// Blocks exactly these signals in this thread, and returns them as a set.
pub(super) fn block_only(signals: &[c_int]) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
        set.assume_init()
    }
}

pub(super) fn restore_default(signal: c_int) {
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

/// Makes the runner the process that drivers are written for: a plain C program.
pub(super) fn prepare_runner() {
    block_only(&[]);
    // Rust handles the first two, which would swallow a driver's `raise`, and ignores the third.
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGPIPE].into_iter().for_each(restore_default);
    // A crash leaves no core file. Linux also calls no crash reporter at a limit of one byte.
    let limit = libc::rlimit { rlim_cur: 1, rlim_max: 1 };
    // SAFETY: the pointer is to a valid limit. The call fails only where the limit is 0 already.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &limit) };
}

/// Kills the runner, which leads a process group, and whatever it started there.
///
/// `runner` is a child that has not been waited for, or else its group still has members.
pub(super) fn kill_group(runner: libc::pid_t) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(-runner, libc::SIGKILL) };
}
