//! What keepers and runners do on Windows.

use std::fs::File;
use std::os::windows::io::{AsHandle as _, AsRawHandle as _};
use std::os::windows::process::CommandExt as _;
use std::process::{Child, Command, ExitStatus};
use std::{io, mem, ptr};

use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{DETACHED_PROCESS, GetCurrentProcess};

use crate::isolate::wire::Exit;

/// Puts the keeper into a job, which the runner and all that it starts inherit. The keeper holds
/// the only handle, so however it ends, they end with it.
pub(super) fn contain(command: &mut Command) -> io::Result<()> {
    command.creation_flags(DETACHED_PROCESS);
    // SAFETY: zeroes are valid limits, and the pointer and the size are those of `limits`.
    let contained = unsafe {
        let mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = mem::zeroed();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        !job.is_null()
            && SetInformationJobObject(job, class, ptr::from_ref(&limits).cast(), size) != 0
            && AssignProcessToJobObject(job, GetCurrentProcess()) != 0
    };
    if contained { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub(super) fn kill(runner: &mut Child) {
    // It fails only where the runner has ended.
    let _ = runner.kill();
}

/// An exception ends a process with its own code, which has the two highest bits set.
pub(super) fn exit(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(0);
    if code.cast_unsigned() >> 28 == 0xC { Exit::Signal(code) } else { Exit::Status(code) }
}

/// Takes standard output for the runner's messages, and sends what drivers print to standard error.
pub(super) fn take_output() -> io::Result<File> {
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: these calls replace standard output, both the C runtime's and the system's, and keep
    // a crash from waiting at a dialog.
    unsafe {
        libc::dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    }
    Ok(output.into())
}
