//! Starting, preparing and ending the processes of a worker.

use std::ffi::c_void;
use std::fs::File;
use std::os::windows::io::{AsHandle as _, AsRawHandle as _, IntoRawHandle as _};
use std::os::windows::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::{env, io, mem, ptr};

use windows_sys::Win32::System::Console::{STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Threading::{DETACHED_PROCESS, GetCurrentProcess};

use crate::sys::{Exit, Mapped};

/// The running program, to start copies of.
#[derive(Clone, Debug)]
pub(crate) struct OwnProgram(PathBuf);

impl OwnProgram {
    pub(crate) fn locate() -> Option<Self> {
        env::current_exe().ok().map(Self)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn command(&self) -> Command {
        Command::new(&self.0)
    }
}

/// Whether this code is part of the program's own file, and not of a DLL.
pub(crate) fn is_in_program(code: *const c_void) -> bool {
    // SAFETY: null asks for the program's own module.
    let program = unsafe { GetModuleHandleW(ptr::null()) };
    Mapped::holding(code).is_none_or(|holder| holder.base == program.addr())
}

/// Keeps the console's Ctrl-C from a process.
pub(crate) fn detach(command: &mut Command) {
    command.creation_flags(DETACHED_PROCESS);
}

/// What the process started ends with the job of [`become_supervisor`].
pub(crate) fn kill_with_descendants(process: &mut Child) {
    // It fails only where the process has ended.
    let _ = process.kill();
}

/// Puts this process into a job, which its child and all that it starts inherit. This process holds
/// the only handle, so however it ends, they end with it.
pub(crate) fn become_supervisor() -> io::Result<()> {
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

/// An exception that nothing handles becomes the exit code, and nothing else tells the two apart
/// (<https://learn.microsoft.com/windows/win32/api/processthreadsapi/nf-processthreadsapi-getexitcodeprocess>).
/// Programs exit with small numbers, such as 1 or -1. The codes of exceptions use the upper half,
/// as 0xC0000005, 0x80000003 (a breakpoint) and 0xE06D7363 (C++) do.
pub(crate) fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(0);
    if code.unsigned_abs() > 0xFFFF { Exit::Signal(code) } else { Exit::Status(code) }
}

/// Such as `exception 0xC0000005`.
pub(crate) fn describe_signal(code: i32) -> String {
    format!("exception {:#010X}", code.cast_unsigned())
}

/// A write to a closed pipe is an error already.
pub(crate) fn ignore_broken_pipes() {}

/// Takes standard output for our own messages. What is printed from now on goes to standard error.
pub(crate) fn take_output() -> io::Result<File> {
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: these calls replace standard output, both the C runtime's and the system's.
    unsafe {
        libc::dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
    }
    Ok(output.into())
}

/// Throws away whatever is written to standard error from now on.
pub(crate) fn discard_errors() -> io::Result<()> {
    let nothing = File::options().write(true).open("NUL")?;
    // SAFETY: the handle is never closed.
    unsafe { SetStdHandle(STD_ERROR_HANDLE, nothing.into_raw_handle()) };
    Ok(())
}

/// Inherited handles cannot be listed here.
pub(crate) fn close_inherited() {}

/// Keeps a crash from waiting at a dialog.
pub(crate) fn prepare_for_drivers() {
    // SAFETY: the call only sets flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

pub(crate) fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}
