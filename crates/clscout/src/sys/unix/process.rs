//! Starting, preparing and ending the processes of a worker.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd as _, RawFd};
use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdout};

use super::signals;
pub(crate) use super::signals::describe_signal;
use crate::sys::Exit;
#[cfg(target_os = "linux")]
pub(crate) use crate::sys::linux::program::OwnProgram;

/// The running program, to start copies of.
#[cfg(not(target_os = "linux"))]
#[derive(Clone, Debug)]
pub(crate) struct OwnProgram(std::path::PathBuf);

#[cfg(not(target_os = "linux"))]
impl OwnProgram {
    pub(crate) fn locate() -> Option<Self> {
        std::env::current_exe().ok().map(Self)
    }

    pub(crate) fn path(&self) -> &std::path::Path {
        &self.0
    }

    pub(crate) fn command(&self) -> Command {
        Command::new(&self.0)
    }
}

/// Whether this code is part of the program's own file, and not of a shared library.
#[cfg(not(target_os = "linux"))]
pub(crate) fn is_in_program(code: *const std::ffi::c_void) -> bool {
    let holder = crate::sys::Mapped::holding(code).and_then(|it| it.file.canonicalize().ok());
    holder.is_none() || holder == std::env::current_exe().and_then(fs::canonicalize).ok()
}

#[cfg(target_os = "linux")]
pub(crate) use crate::sys::linux::program::is_in_program;

/// Gives a process a group of its own: the terminal's Ctrl-C does not reach it, and
/// [`kill_with_descendants`] reaches what it starts.
pub(crate) fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Kills a [detached](detach) process and its group. It has not been waited for, or else its group
/// still has members, so the number is not another's.
pub(crate) fn kill_with_descendants(process: &mut Child) {
    // Each fails only where nothing is left to kill.
    let _ = kill_process_group(Pid::from_child(process), Signal::KILL);
    let _ = process.kill();
}

/// Makes this process fit to supervise a child.
#[cfg(any(not(target_os = "linux"), feature = "__portable-supervisor"))]
pub(crate) fn become_supervisor() -> io::Result<()> {
    // An ignored `SIGCHLD` is inherited, and would throw the child's status away:
    // <https://man7.org/linux/man-pages/man2/wait.2.html>
    signals::restore_default(libc::SIGCHLD);
    signals::mask(libc::SIG_SETMASK, &[libc::SIGPIPE]);
    Ok(())
}

pub(crate) fn exit_of(status: ExitStatus) -> Exit {
    status.signal().map_or(Exit::Status(status.code().unwrap_or(0)), Exit::Signal)
}

/// Makes a write to a closed pipe an error in this thread, whatever the program does on `SIGPIPE`.
pub(crate) fn ignore_broken_pipes() {
    signals::mask(libc::SIG_BLOCK, &[libc::SIGPIPE]);
}

/// Takes standard output for our own messages. What is printed from now on goes to standard error.
pub(crate) fn take_output() -> io::Result<File> {
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    dup2_stdout(io::stderr())?;
    Ok(output.into())
}

/// Throws away whatever is written to standard error from now on.
pub(crate) fn discard_errors() -> io::Result<()> {
    Ok(dup2_stderr(File::options().write(true).open("/dev/null")?)?)
}

/// Closes the descriptors that the caller left open for writing, so that no driver can write on
/// its files or hold its pipes. Those for reading may be how a library or an `.icd` file is named.
pub(crate) fn close_inherited() {
    let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let open: Vec<RawFd> = listed.filter_map(|at| at.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: Rust opens everything with `FD_CLOEXEC`, so nothing here owns one without it.
        // The number may be closed by now, as the listing's own is, which `rustix` does not allow.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0
                && libc::fcntl(descriptor, libc::F_GETFL) & libc::O_ACCMODE != libc::O_RDONLY
            {
                libc::close(descriptor);
            }
        }
    }
}

/// Makes this process what drivers are written for: a plain C program.
pub(crate) fn prepare_for_drivers() {
    signals::mask(libc::SIG_SETMASK, &[]);
    // Rust handles the first two, which would swallow a driver's `raise`, and ignores the third.
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGPIPE] {
        signals::restore_default(signal);
    }
    // A crash leaves no core file. Linux also calls no crash reporter at a limit of one byte
    // (<https://github.com/torvalds/linux/blob/008f05a7/fs/coredump.c>, `cprm.limit == 1`). The
    // call fails only where the limit is 0 already.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(1), maximum: Some(1) });
}

/// Ends this process without the program's exit handlers.
pub(crate) fn exit_at_once(status: i32) -> ! {
    // SAFETY: the call has no preconditions.
    unsafe { libc::_exit(status) }
}
