//! Signal masks, actions and names.

use std::mem::MaybeUninit;
use std::ptr;

use libc::c_int;

/// Changes this thread's mask, and returns `signals` as a set. `how` is `SIG_BLOCK` or
/// `SIG_SETMASK`: <https://man7.org/linux/man-pages/man3/pthread_sigmask.3.html>
pub(in crate::sys) fn mask(how: c_int, signals: &[c_int]) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in signals {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(how, set.as_ptr(), ptr::null_mut());
        set.assume_init()
    }
}

pub(in crate::sys) fn restore_default(signal: c_int) {
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

/// Such as `SIGSEGV (signal 11)`.
pub(crate) fn describe_signal(number: i32) -> String {
    macro_rules! named {
        ($($name:ident)*) => { [$((libc::$name, stringify!($name))),*] };
    }
    let names = named!(SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGQUIT
        SIGSEGV SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGXCPU SIGXFSZ);
    match names.iter().find(|(known, _)| *known == number) {
        Some((_, name)) => format!("{name} (signal {number})"),
        None => format!("signal {number}"),
    }
}
