//! A keeper as its caller holds it: a process, and a thread that talks to it.

use std::io::{self, BufReader};
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::{Transcript, program};
use crate::isolate::keeper::TIME_TO_DIE;
use crate::isolate::wire::frame::{self, Decoder};
use crate::isolate::wire::{Exit, Message, Request};

/// How long a keeper may take to end, on top of its wait for the runner.
const TIME_TO_END: Duration = Duration::from_millis(100);

pub(super) enum Event {
    Said(Vec<Message>),
    /// The keeper's last word.
    Ended(Exit),
}

/// Dropping it ends the worker.
pub(super) struct Process {
    keeper: Child,
    /// The keeper kills the runner when this closes, which our own death does too.
    lifeline: Option<Arc<ChildStdin>>,
    events: Receiver<Event>,
    printed: Arc<Mutex<Transcript>>,
    listener: Option<thread::JoinHandle<()>>,
}

impl Process {
    pub(super) fn start(request: Request) -> io::Result<Self> {
        let mut keeper = program::spawn()?;
        let pipes = keeper.stdin.take().map(Arc::new).zip(keeper.stdout.take());
        let (sender, events) = mpsc::channel();
        let printed = Arc::default();
        let mut process = Self { keeper, lifeline: None, events, printed, listener: None };

        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        process.lifeline = Some(Arc::clone(&input));
        let printed = Arc::clone(&process.printed);
        process.listener = Some(thread::Builder::new().spawn(move || {
            ignore_broken_pipes();
            let sent = frame::write_json(&mut &*input, &request);
            drop((input, request));
            let exit = sent.and_then(|()| listen(output, &sender, &printed));
            let lost = |_| Exit::Lost("it ended without a word".to_owned());
            let _ = sender.send(Event::Ended(exit.unwrap_or_else(lost)));
        })?);
        Ok(process)
    }

    /// The next event, unless none comes within `wait`.
    pub(super) fn next(&self, wait: Duration) -> Option<Event> {
        match self.events.recv_timeout(wait) {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Event::Ended(Exit::Lost("it is gone".to_owned())))
            }
        }
    }

    /// Ends the worker, and returns what drivers printed.
    pub(super) fn finish(mut self) -> String {
        self.end();
        mem::take(&mut *self.printed.lock().unwrap_or_else(PoisonError::into_inner)).text()
    }

    fn end(&mut self) {
        self.lifeline = None;
        let limit = Instant::now() + TIME_TO_DIE + TIME_TO_END;
        let ended = loop {
            match self.events.recv_timeout(limit.saturating_duration_since(Instant::now())) {
                Ok(_) => {}
                Err(cause) => break cause == RecvTimeoutError::Disconnected,
            }
        };
        // The keeper runs no driver, so it can be killed, and waited for. Where the program ignores
        // `SIGCHLD` or reaps every child, waiting fails and its number may be another's.
        if matches!(self.keeper.try_wait(), Ok(None)) {
            let _ = self.keeper.kill();
            let _ = self.keeper.wait();
        }
        if let Some(listener) = self.listener.take().filter(|_| ended) {
            let _ = listener.join();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.lifeline.is_some() {
            self.end();
        }
    }
}

/// Passes on what the keeper relays, up to its last word.
fn listen(
    output: ChildStdout,
    events: &Sender<Event>,
    printed: &Mutex<Transcript>,
) -> io::Result<Exit> {
    let (mut output, mut decoder) = (BufReader::new(output), Some(Decoder::default()));
    loop {
        match frame::read(&mut output)? {
            (frame::RELAYED, piece) => {
                let Some(messages) = decoder.as_mut().map(|decoder| decoder.feed(&piece)) else {
                    continue;
                };
                let garbled = || {
                    decoder = None;
                    Event::Ended(Exit::Lost("its messages were overwritten".to_owned()))
                };
                let _ = events.send(messages.map_or_else(garbled, Event::Said));
            }
            (frame::PRINTED, text) => {
                printed.lock().unwrap_or_else(PoisonError::into_inner).push(&text);
            }
            (_, exit) => return Ok(serde_json::from_slice(&exit)?),
        }
    }
}

/// Makes a write to a dead keeper an error in this thread, whatever the program does on `SIGPIPE`.
#[allow(unsafe_code)]
fn ignore_broken_pipes() {
    #[cfg(unix)]
    // SAFETY: `sigemptyset` initialises the set, and only this thread's mask changes.
    unsafe {
        let mut set = mem::MaybeUninit::uninit();
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, set.as_ptr(), std::ptr::null_mut());
    }
}
