//! The keeper on Linux. It forks the runner before any driver is loaded, and shares memory with it.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read as _};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd as _, FromRawFd as _, OwnedFd, RawFd};
use std::os::unix::process::parent_id;
use std::time::{Duration, Instant};
use std::{process, ptr};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGQUIT, SIGTERM, c_int, c_ulong, pid_t};

use super::ring::Ring;
use super::{PIECE, TICK, TIME_TO_DIE, unix};
use crate::isolate::serve::serve;
use crate::isolate::wire::{Exit, Request, frame};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

pub(super) fn keep(request: Request) -> ! {
    // SAFETY: the caller made descriptor 1 our output, and nothing else in this process uses it.
    let mut caller = unsafe { File::from_raw_fd(1) };
    let exit = Keeper::start(request).and_then(|mut keeper| {
        let exit = keeper.watch(&mut caller);
        keeper.clear_away();
        keeper.relay_the_rest(&mut caller)?;
        exit
    });
    let exit = exit.unwrap_or_else(|error| Exit::Lost(error.to_string()));
    // If this fails, nobody is left to tell.
    let _ = frame::write_json(&mut caller, &exit);
    // SAFETY: this ends the process without the program's own exit handlers.
    unsafe { libc::_exit(0) }
}

struct Keeper {
    runner: pid_t,
    ring: &'static Ring,
    /// The runner's standard output and error, until every writer has closed them.
    printed: Option<PipeReader>,
    signals: File,
}

impl Keeper {
    fn start(request: Request) -> io::Result<Self> {
        // An ignored `SIGCHLD` is inherited, and would throw the runner's status away.
        unix::restore_default(SIGCHLD);
        let blocked = unix::block_only(&[SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM]);
        // SAFETY: the set is initialised, and the new descriptor has no other owner.
        let signals =
            unsafe { File::from(OwnedFd::from_raw_fd(check(libc::signalfd(-1, &blocked, 0))?)) };
        // What the runner started becomes ours to wait for, so that it leaves no zombie.
        prctl(libc::PR_SET_CHILD_SUBREAPER, 1);

        let (ring, (printed, prints), keeper) = (Ring::shared()?, io::pipe()?, process::id());
        // SAFETY: `init` is the first statement of `main`, so this process has one thread.
        let runner = check(unsafe { libc::fork() })?;
        if runner == 0 {
            drop((printed, signals));
            become_runner(keeper, prints);
            serve(request, ring.writer());
        }
        // SAFETY: this touches no memory. The runner does it too, since either may run first.
        unsafe { libc::setpgid(runner, runner) };
        Ok(Self { runner, ring, printed: Some(printed), signals })
    }

    /// Relays until the runner ends, or is no longer wanted.
    fn watch(&mut self, caller: &mut File) -> io::Result<Exit> {
        let parent = parent_id();
        let mut wait = TICK;
        loop {
            let printed = self.printed.as_ref().map_or(-1, |pipe| pipe.as_raw_fd());
            let [abandoned, signalled, printed] =
                ready([0, self.signals.as_raw_fd(), printed], wait);
            if printed {
                self.relay_printed(caller)?;
            }
            let told_to_end = signalled && self.next_signal()? != SIGCHLD;
            if let Some(exit) = self.exit() {
                return Ok(exit);
            }
            // A process that the caller forked may hold our input open after the caller's death.
            if abandoned || told_to_end || parent_id() != parent {
                return Ok(Exit::Lost("it was stopped".to_owned()));
            }
            // A runner that has said much may be waiting for room.
            wait = if self.relay_said(caller)? >= PIECE { Duration::from_millis(1) } else { TICK };
        }
    }

    /// How the runner ended, if it has. It stays a zombie, so that its number is not used again.
    fn exit(&self) -> Option<Exit> {
        let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: zeroes are a valid `siginfo_t`, and `waitid` fills in the fields of a child.
        let (pid, code, status) = unsafe {
            libc::waitid(libc::P_PID, self.runner.cast_unsigned(), info.as_mut_ptr(), flags);
            let info = info.assume_init();
            (info.si_pid(), info.si_code, info.si_status())
        };
        let exit = if code == libc::CLD_EXITED { Exit::Status } else { Exit::Signal };
        (pid != 0).then(|| exit(status))
    }

    /// Kills the runner and its group, and gives them a moment to go.
    fn clear_away(&mut self) {
        unix::kill_group(self.runner);
        // SAFETY: the runner is our child still. A driver may have moved it to another group.
        unsafe { libc::kill(self.runner, SIGKILL) };
        let (start, mut reaped) = (Instant::now(), false);
        while start.elapsed() < TIME_TO_DIE {
            // SAFETY: the status may be null.
            while let child @ 1.. = unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } {
                reaped |= child == self.runner;
            }
            // SAFETY: signal 0 only tells whether the group has members.
            if reaped && unsafe { libc::kill(-self.runner, 0) } != 0 {
                return;
            }
            if ready([self.signals.as_raw_fd()], TICK) == [true] {
                let _ = self.next_signal();
            }
        }
    }

    fn relay_the_rest(&mut self, caller: &mut File) -> io::Result<()> {
        self.relay_said(caller)?;
        // A process that left the group may print for ever, so read no more than a pipe can hold.
        for _ in 0..16 {
            match &self.printed {
                Some(pipe) if ready([pipe.as_raw_fd()], Duration::ZERO) == [true] => {
                    self.relay_printed(caller)?;
                }
                _ => break,
            }
        }
        Ok(())
    }

    fn relay_said(&self, caller: &mut File) -> io::Result<usize> {
        let said = self.ring.take();
        if !said.is_empty() {
            frame::write(caller, frame::RELAYED, &said)?;
        }
        Ok(said.len())
    }

    fn relay_printed(&mut self, caller: &mut File) -> io::Result<()> {
        let mut piece = vec![0; PIECE];
        match self.printed.as_mut().map(|pipe| pipe.read(&mut piece)) {
            Some(Ok(length @ 1..)) => frame::write(caller, frame::PRINTED, &piece[..length])?,
            _ => self.printed = None,
        }
        Ok(())
    }

    fn next_signal(&mut self) -> io::Result<c_int> {
        let mut info = [0; size_of::<libc::signalfd_siginfo>()];
        self.signals.read_exact(&mut info)?;
        let [a, b, c, d, ..] = info;
        Ok(c_int::from_ne_bytes([a, b, c, d]))
    }
}

/// Cuts the forked process off from the caller, and ties its life to the keeper's.
fn become_runner(keeper: u32, prints: PipeWriter) {
    prctl(libc::PR_SET_PDEATHSIG, SIGKILL as c_ulong);
    let nothing = File::open("/dev/null");
    // SAFETY: these calls replace the standard descriptors, which this process no longer uses.
    // C's `stdout` has not been written to, so its buffer may still be changed.
    unsafe {
        if parent_id() != keeper {
            libc::_exit(1);
        }
        libc::setpgid(0, 0);
        libc::dup2(nothing.as_ref().map_or(prints.as_raw_fd(), File::as_raw_fd), 0);
        libc::dup2(prints.as_raw_fd(), 1);
        libc::dup2(prints.as_raw_fd(), 2);
        // Last words that are still in a buffer would be lost.
        libc::setvbuf(stdout, ptr::null_mut(), libc::_IONBF, 0);
    }
    unix::prepare_runner();
}

/// Waits until one of the descriptors can be read or is closed, and says which. -1 is never ready.
fn ready<const N: usize>(descriptors: [RawFd; N], wait: Duration) -> [bool; N] {
    let mut polled = descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and the length are those of the array.
    unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, wait.as_millis() as c_int) };
    polled.map(|polled| polled.revents != 0)
}

fn prctl(option: c_int, value: c_ulong) {
    // SAFETY: both options that are used take one integer.
    unsafe { libc::prctl(option, value) };
}

fn check(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
