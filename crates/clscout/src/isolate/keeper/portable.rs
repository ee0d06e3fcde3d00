//! The keeper on Windows and macOS, where the runner has to be started afresh and speaks on a pipe.

use std::io::{self, Read, Write as _};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::time::Instant;
use std::{env, thread};

#[cfg(unix)]
use self::on_unix as system;
#[cfg(windows)]
use super::windows as system;
use super::{PIECE, TICK, TIME_TO_DIE};
use crate::isolate::serve::serve;
use crate::isolate::wire::{Exit, Request, frame};

/// The only argument of a runner.
pub(super) const RUNNER: &str = "--clscout-runner";

pub(super) fn keep(request: Request) -> ! {
    let exit = watch(&request).unwrap_or_else(|error| Exit::Lost(error.to_string()));
    let mut caller = io::stdout().lock();
    // If this fails, nobody is left to tell.
    let _ = frame::write_json(&mut caller, &exit).and_then(|()| caller.flush());
    process::exit(0)
}

pub(super) fn run(request: Request) -> ! {
    match system::take_output() {
        Ok(keeper) => serve(request, keeper),
        Err(_) => process::exit(1),
    }
}

fn watch(request: &Request) -> io::Result<Exit> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(RUNNER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    system::contain(&mut command)?;
    let mut runner = command.spawn()?;

    let outcome = attend(&mut runner, request);
    system::kill(&mut runner);
    let (status, relays) = outcome?;
    // The pipes close with the runner, unless a process that cannot be killed holds them.
    let start = Instant::now();
    while start.elapsed() < TIME_TO_DIE
        && !(relays.iter().all(thread::JoinHandle::is_finished) && runner.try_wait()?.is_some())
    {
        thread::sleep(TICK / 10);
    }
    Ok(status.map_or_else(|| Exit::Lost("it was stopped".to_owned()), system::exit))
}

/// Hands over the request, and waits until the runner ends or is no longer wanted.
fn attend(
    runner: &mut Child,
    request: &Request,
) -> io::Result<(Option<ExitStatus>, [thread::JoinHandle<()>; 2])> {
    let pipes = runner.stdin.take().zip(runner.stdout.take()).zip(runner.stderr.take());
    let ((mut input, said), printed) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let relays = [relay(said, frame::RELAYED)?, relay(printed, frame::PRINTED)?];
    frame::write_json(&mut input, request)?;
    drop(input);
    let abandoned = thread::Builder::new().spawn(|| io::stdin().read(&mut [0]))?;
    loop {
        let status = runner.try_wait()?;
        if status.is_some() || abandoned.is_finished() {
            return Ok((status, relays));
        }
        thread::sleep(TICK / 10);
    }
}

fn relay(mut from: impl Read + Send + 'static, tag: u8) -> io::Result<thread::JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        let mut piece = vec![0; PIECE];
        while let Ok(length @ 1..) = from.read(&mut piece) {
            let mut caller = io::stdout().lock();
            if frame::write(&mut caller, tag, &piece[..length])
                .and_then(|()| caller.flush())
                .is_err()
            {
                return;
            }
        }
    })
}

#[cfg(unix)]
mod on_unix {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsFd as _;
    use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
    use std::process::{Child, Command, ExitStatus};

    use super::super::unix;
    use super::Exit;

    pub(super) fn contain(command: &mut Command) -> io::Result<()> {
        // An ignored `SIGCHLD` is inherited, and would throw the runner's status away.
        unix::restore_default(libc::SIGCHLD);
        unix::block_only(&[libc::SIGPIPE]);
        command.process_group(0);
        Ok(())
    }

    pub(super) fn kill(runner: &mut Child) {
        unix::kill_group(runner.id().cast_signed());
    }

    pub(super) fn exit(status: ExitStatus) -> Exit {
        status.signal().map_or(Exit::Status(status.code().unwrap_or(0)), Exit::Signal)
    }

    /// Takes standard output for the runner's messages, and sends what drivers print to standard
    /// error.
    pub(super) fn take_output() -> io::Result<File> {
        let output = io::stdout().as_fd().try_clone_to_owned()?;
        // SAFETY: this replaces a standard descriptor, which nothing owns.
        unsafe { libc::dup2(2, 1) };
        unix::prepare_runner();
        Ok(output.into())
    }
}
