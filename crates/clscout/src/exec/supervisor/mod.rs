//! The half of a worker that loads no driver, and so can be trusted.
//!
//! The supervisor reads a request from its standard input, greets the caller, and starts the child.
//! On its standard output it relays the child's events and what the child prints, and at last how
//! the child ended. When its input closes, because the caller gave up or died, it kills the child
//! and its process group.
//!
//! The caller cannot do this itself. It may ignore `SIGCHLD` or reap every child, which loses the
//! exit status, and once it is killed it clears nothing up.
//!
//! There are two supervisors. That of `linux` also withstands a driver that closes or writes on
//! every descriptor. `portable` serves the other systems.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(not(target_os = "linux"), feature = "__portable-supervisor"))]
mod portable;

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal as _};
use std::process::{self, Command};
use std::time::Duration;

use super::Handler;
use super::protocol::{ChildEnd, WORKER_ARGUMENT, frame, handshake};
use crate::sys::process::OwnProgram;
use crate::sys::{self, Exit};

/// The one argument of a child that is a new copy of the program.
const CHILD_ARGUMENT: &str = "--clscout-child";

/// How long a killed child may take to go. One that is stuck in the kernel is left behind.
pub(super) const TIME_TO_DIE: Duration = Duration::from_millis(250);

/// The most that is read from the child at once.
const PIECE: usize = 1 << 16;

/// One way to supervise a child.
struct Supervisor {
    /// Runs a child for the request, and relays to the caller until it has sent the last frame.
    supervise: fn(&[Handler], &[u8], File) -> io::Result<()>,
    /// What a child that is a new copy of the program does. It returns only if it cannot start.
    be_child: fn(&[Handler], &[u8]) -> io::Error,
}

/// If this process was started as a part of a worker, plays that part and never returns.
pub(crate) fn serve_if_worker(handlers: &[Handler]) {
    let mut arguments = env::args_os().skip(1);
    let (Some(role), None) = (arguments.next(), arguments.next()) else { return };
    if role != WORKER_ARGUMENT && role != CHILD_ARGUMENT {
        return;
    }
    // A person has typed the argument, or is using it to have a privileged program load a library.
    if io::stdin().is_terminal() || sys::is_privileged() {
        return;
    }
    let Ok((frame::REQUEST, request)) = frame::read(&mut io::stdin().lock()) else {
        eprintln!("{} is for clscout's own use", role.display());
        process::exit(2);
    };
    let error = if role == CHILD_ARGUMENT {
        (Supervisor::of_this_system().be_child)(handlers, &request)
    } else {
        match supervise(handlers, &request) {
            Ok(()) => sys::process::exit_at_once(0),
            Err(error) => error,
        }
    };
    eprintln!("{error}");
    sys::process::exit_at_once(1)
}

fn supervise(handlers: &[Handler], request: &[u8]) -> io::Result<()> {
    sys::process::close_inherited();
    // Both streams lead to the caller. From here on, nothing else in the program may write there.
    sys::process::discard_errors()?;
    let mut caller = sys::process::take_output()?;
    handshake::greet(&mut caller, handlers.iter().map(|handler| handler.name))?;
    (Supervisor::of_this_system().supervise)(handlers, request, caller)
}

/// Sends the last frame: how the child ended, or what went wrong in supervising it.
fn send_end(caller: &mut File, exit: io::Result<Exit>) -> io::Result<()> {
    let end: ChildEnd = exit.map_err(|error| error.to_string());
    frame::write_json(caller, frame::END, &end)
}

impl Supervisor {
    #[cfg(target_os = "linux")]
    fn of_this_system() -> Self {
        // The tests run the portable one on Linux too.
        #[cfg(feature = "__portable-supervisor")]
        if env::var_os("CLSCOUT_TEST_PORTABLE_SUPERVISOR").is_some() {
            return portable::SUPERVISOR;
        }
        linux::SUPERVISOR
    }

    #[cfg(not(target_os = "linux"))]
    fn of_this_system() -> Self {
        portable::SUPERVISOR
    }
}

/// Starts this program again, as a child.
fn child_command() -> io::Result<Command> {
    let program =
        OwnProgram::locate().ok_or_else(|| io::Error::other("its own file is unknown"))?;
    let mut command = program.command();
    command.arg(CHILD_ARGUMENT);
    Ok(command)
}

/// The error of a supervisor whose child is no longer wanted.
fn stopped() -> io::Error {
    io::Error::other("it was stopped")
}
