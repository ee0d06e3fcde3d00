//! Threads that read a fleet's next files while the caller works on the last.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::{ReadError, read};
use crate::machine::Discovery;

/// The caller's own work on each machine soon bounds the gain, and each thread may hold 64 MiB.
const MAX_THREADS: usize = 4;

type Request = (PathBuf, Sender<Result<Discovery, ReadError>>);

/// The threads end when this is dropped.
#[derive(Debug)]
pub(super) struct Readers {
    threads: Vec<Sender<Request>>,
    turn: usize,
}

/// A file that is being read.
#[derive(Debug)]
pub(super) struct Reading {
    path: PathBuf,
    result: Receiver<Result<Discovery, ReadError>>,
}

impl Readers {
    pub(super) fn start() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let wanted = if cores == 1 { 0 } else { cores.min(MAX_THREADS) };
        let spawn = |_| {
            let (thread, requests) = mpsc::channel::<Request>();
            let serve = move || requests.iter().try_for_each(|(path, to)| to.send(read(path)).ok());
            thread::Builder::new()
                .name("clscout-fleet".to_owned())
                .spawn(serve)
                .ok()
                .map(|_| thread)
        };
        Self { threads: (0..wanted).map_while(spawn).collect(), turn: 0 }
    }

    /// How many files to have in hand so that no thread waits.
    pub(super) fn ahead(&self) -> usize {
        3 * self.threads.len() + 1
    }

    pub(super) fn read(&mut self, path: PathBuf) -> Reading {
        let (sender, result) = mpsc::channel();
        self.turn = (self.turn + 1) % self.threads.len().max(1);
        if let Some(thread) = self.threads.get(self.turn) {
            // If the request is lost, `wait` reads the file.
            let _ = thread.send((path.clone(), sender));
        }
        Reading { path, result }
    }
}

impl Reading {
    /// The machine. Where no thread took the file, it is read now.
    pub(super) fn wait(self) -> Result<Discovery, ReadError> {
        self.result.recv().unwrap_or_else(|_| read(self.path))
    }
}
