//! The supervisor on Windows and macOS. The child is a new copy of the program, and its events come
//! through a pipe. A thread relays each of its two streams.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{PIECE, Supervisor, TIME_TO_DIE, child_command, send_end, stopped};
use crate::exec::protocol::frame;
use crate::exec::protocol::handshake::{self, Handshake};
use crate::exec::{Handler, child};
use crate::sys::{Exit, process};

pub(super) const SUPERVISOR: Supervisor = Supervisor { supervise, be_child };

/// How often the child is looked at.
const TICK: Duration = Duration::from_millis(1);

/// The stream to the caller, which the threads take turns at.
type Caller = Arc<Mutex<File>>;

fn supervise(_: &[Handler], request: &[u8], caller: File) -> io::Result<()> {
    let caller = Arc::new(Mutex::new(caller));
    let exit = run_child(request, &caller);
    send_end(&mut lock(&caller), exit)
}

fn be_child(handlers: &[Handler], request: &[u8]) -> io::Error {
    // The greeting parts the events from whatever the program has printed so far.
    let output = process::take_output();
    match output.and_then(|mut it| handshake::greet(&mut it, iter::empty()).map(|()| it)) {
        Ok(supervisor) => child::serve(handlers, request, supervisor, || ()),
        Err(error) => error,
    }
}

fn run_child(request: &[u8], caller: &Caller) -> io::Result<Exit> {
    process::become_supervisor()?;
    let mut command = child_command()?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    process::detach(&mut command);
    let mut child = command.spawn()?;

    let mut relays = Vec::new();
    let exit = connect(&mut child, request, caller, &mut relays).and_then(|()| wait(&mut child));
    process::kill_with_descendants(&mut child);
    // The pipes close with the child, unless a process that cannot be killed holds them.
    let start = Instant::now();
    while start.elapsed() < TIME_TO_DIE
        && !(relays.iter().all(JoinHandle::is_finished) && child.try_wait()?.is_some())
    {
        thread::sleep(TICK);
    }
    exit
}

/// Starts the threads that relay, and hands over the request.
fn connect(
    child: &mut Child,
    request: &[u8],
    caller: &Caller,
    relays: &mut Vec<JoinHandle<()>>,
) -> io::Result<()> {
    let (Some(mut input), Some(events), Some(printed)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let (first, second) = (Arc::clone(caller), Arc::clone(caller));
    relays.push(thread::Builder::new().spawn(move || relay_events(events, &first))?);
    relays.push(thread::Builder::new().spawn(move || relay(printed, frame::PRINTED, &second))?);
    frame::write(&mut input, frame::REQUEST, request)
}

/// Waits until the child ends, or is no longer wanted.
fn wait(child: &mut Child) -> io::Result<Exit> {
    let lifeline = thread::Builder::new().spawn(|| io::stdin().read(&mut [0]))?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(process::exit_of(status));
        }
        if lifeline.is_finished() {
            return Err(stopped());
        }
        thread::sleep(TICK);
    }
}

fn relay_events(output: ChildStdout, caller: &Caller) {
    let mut output = BufReader::new(output);
    Handshake::read(&mut output);
    relay(output, frame::EVENTS, caller);
}

fn relay(mut from: impl Read, tag: u8, caller: &Caller) {
    let mut piece = vec![0; PIECE];
    while let Ok(length @ 1..) = from.read(&mut piece) {
        if frame::write(&mut *lock(caller), tag, &piece[..length]).is_err() {
            return;
        }
    }
}

fn lock(caller: &Caller) -> MutexGuard<'_, File> {
    caller.lock().unwrap_or_else(PoisonError::into_inner)
}
