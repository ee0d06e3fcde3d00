//! Turns a test that hangs into one that fails.
//!
//! Tests hang when they wait for a process that never ends. So once a machine has outlived its time
//! limit, every process that sees it is killed, and the test fails as the machine is dropped. If
//! the test does not get that far either, the whole test program is ended.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::os;

/// The variable that marks the processes of a machine. Its value is the machine's folder.
pub(crate) const MARK: &str = "CLSCOUT_TEST_MACHINE";

/// Far more than any test takes on a loaded machine.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(600);
/// How often, a second apart, the processes are killed before the test itself is taken to be stuck.
const ROUNDS: usize = 60;

#[derive(Debug)]
pub(crate) struct Watchdog {
    /// Dropping it ends the thread.
    alive: Option<Sender<()>>,
    /// It returns whether the time ran out.
    thread: Option<JoinHandle<bool>>,
}

impl Watchdog {
    pub(crate) fn start(root: PathBuf, limit: Duration) -> Self {
        let test = thread::current().name().unwrap_or("a test").to_owned();
        let (alive, dropped) = mpsc::channel();
        let thread = thread::spawn(move || watch(&test, &root, limit, &dropped));
        Self { alive: Some(alive), thread: Some(thread) }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.alive = None;
        let ran_out = self.thread.take().is_some_and(|thread| thread.join().unwrap_or(true));
        assert!(!ran_out || thread::panicking(), "the watchdog ended this test, which hung");
    }
}

fn watch(test: &str, root: &Path, limit: Duration, dropped: &Receiver<()>) -> bool {
    if dropped.recv_timeout(limit) != Err(RecvTimeoutError::Timeout) {
        return false;
    }
    eprintln!("watchdog: {test} has run for {limit:?}, so its processes are killed");
    for _ in 0..ROUNDS {
        os::processes_of(root).into_iter().for_each(os::kill);
        if dropped.recv_timeout(Duration::from_secs(1)) != Err(RecvTimeoutError::Timeout) {
            return true;
        }
    }
    // Not with `eprintln!`, whose text the harness keeps until the test has ended.
    let _ = writeln!(io::stderr(), "watchdog: {test} is stuck, so this test program is ended");
    std::process::exit(101)
}
