//! The supervisor on Linux. The child's events come through shared memory.
//!
//! The child is forked, which is a millisecond quicker than starting the program again. That is
//! safe only while the supervisor has one thread. Where `init` is called with threads running, as
//! under `#[tokio::main]`, the child is a new copy of the program, and gets the memory as a file.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read as _};
use std::os::fd::AsFd;
use std::os::unix::process::parent_id;
use std::time::{Duration, Instant};

use super::{PIECE, Supervisor, TIME_TO_DIE, child_command, send_end, stopped};
use crate::exec::protocol::frame;
use crate::exec::{Handler, child};
use crate::sys::Exit;
use crate::sys::linux::child::{Child, Fork, Signals, become_child, readable};
use crate::sys::linux::orphans;
use crate::sys::linux::ring::Ring;

pub(super) const SUPERVISOR: Supervisor = Supervisor { supervise, be_child };

/// How often the shared memory is looked at. Writing to it wakes nobody.
const TICK: Duration = Duration::from_millis(10);

struct Supervision {
    child: Child,
    events: &'static Ring,
    /// The child's standard output and error, until every writer has closed them.
    printed: Option<PipeReader>,
    signals: Signals,
}

fn supervise(handlers: &[Handler], request: &[u8], mut caller: File) -> io::Result<()> {
    let exit = match start_child(request) {
        Ok(Role::Supervisor(mut supervision)) => supervision.run(&mut caller),
        Ok(Role::ForkedChild { events, output }) => {
            // No driver may reach the caller.
            drop(caller);
            become_child(events.reader(), output.as_fd())?;
            drop(output);
            child::serve(handlers, request, events.writer(), || events.close())
        }
        Err(error) => Err(error),
    };
    send_end(&mut caller, exit)
}

/// What this process is, once the child has been started.
enum Role {
    Supervisor(Supervision),
    ForkedChild { events: &'static Ring, output: PipeWriter },
}

fn start_child(request: &[u8]) -> io::Result<Role> {
    let signals = Signals::become_supervisor()?;
    let (printed, output) = io::pipe()?;
    let events = Ring::for_fork()?;
    let (child, events) = match Child::fork()? {
        Fork::InChild => return Ok(Role::ForkedChild { events, output }),
        Fork::InParent(child) => (child, events),
        Fork::Unsafe => spawn(request, output)?,
    };
    Ok(Role::Supervisor(Supervision { child, events, printed: Some(printed), signals }))
}

fn spawn(request: &[u8], output: PipeWriter) -> io::Result<(Child, &'static Ring)> {
    let mut framed = Vec::new();
    frame::write(&mut framed, frame::REQUEST, request)?;
    let (events, input) = Ring::for_spawn(&framed)?;
    let mut command = child_command()?;
    command.stdin(input).stdout(output.try_clone()?).stderr(output);
    Ok((Child::spawn(&mut command)?, events))
}

fn be_child(handlers: &[Handler], request: &[u8]) -> io::Error {
    let events = Ring::from_standard_input();
    match events.and_then(|ring| become_child(ring.reader(), io::stderr().as_fd()).map(|()| ring)) {
        Ok(events) => child::serve(handlers, request, events.writer(), || events.close()),
        Err(error) => error,
    }
}

impl Supervision {
    fn run(&mut self, caller: &mut File) -> io::Result<Exit> {
        // Asked now, while the child is at work.
        let may_abandon = !orphans::are_piling_up();
        let exit = self.relay_until_exit(caller);
        self.child.kill();
        if !(may_abandon && self.events.is_closed()) {
            self.wait_until_all_are_gone();
        }
        self.relay_the_rest(caller)?;
        exit
    }

    /// Relays until the child ends, says that it is about to, or is no longer wanted.
    fn relay_until_exit(&mut self, caller: &mut File) -> io::Result<Exit> {
        let (lifeline, parent) = (io::stdin(), parent_id());
        let mut wait = TICK;
        loop {
            let printed = self.printed.as_ref().map(AsFd::as_fd);
            let [lifeline_closed, signalled, has_printed] =
                readable([Some(lifeline.as_fd()), Some(self.signals.as_fd()), printed], wait);
            if has_printed {
                self.relay_printed(caller)?;
            }
            let told_to_end = signalled && self.signals.next_is_to_end()?;
            if self.events.is_closed() {
                return Ok(Exit::Status(0));
            }
            if let Some(exit) = self.child.exit() {
                return Ok(exit);
            }
            // A process that the caller forked may hold our input open after the caller's death.
            if lifeline_closed || told_to_end || parent_id() != parent {
                return Err(stopped());
            }
            // A child that has sent much may be waiting for room.
            wait =
                if self.relay_events(caller)? >= PIECE { Duration::from_millis(1) } else { TICK };
        }
    }

    /// Gives the killed child and its group a moment to go.
    fn wait_until_all_are_gone(&mut self) {
        let start = Instant::now();
        while !self.child.reap() && start.elapsed() < TIME_TO_DIE {
            if readable([Some(self.signals.as_fd())], TICK) == [true] {
                let _ = self.signals.next_is_to_end();
            }
        }
    }

    fn relay_the_rest(&mut self, caller: &mut File) -> io::Result<()> {
        self.relay_events(caller)?;
        // A process that left the group may print for ever, so read no more than a pipe can hold.
        for _ in 0..16 {
            if readable([self.printed.as_ref().map(AsFd::as_fd)], Duration::ZERO) == [false] {
                break;
            }
            self.relay_printed(caller)?;
        }
        Ok(())
    }

    /// Returns how many bytes there were.
    fn relay_events(&mut self, caller: &mut File) -> io::Result<usize> {
        let piece = self.events.take();
        if !piece.is_empty() {
            frame::write(caller, frame::EVENTS, &piece)?;
        }
        Ok(piece.len())
    }

    fn relay_printed(&mut self, caller: &mut File) -> io::Result<()> {
        let mut piece = vec![0; PIECE];
        match self.printed.as_mut().map(|pipe| pipe.read(&mut piece)) {
            Some(Ok(length @ 1..)) => frame::write(caller, frame::PRINTED, &piece[..length])?,
            _ => self.printed = None,
        }
        Ok(())
    }
}
