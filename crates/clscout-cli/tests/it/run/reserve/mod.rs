//! `run --reserve`. Each machine has a `dev/full` of its own, so the tests share no locks.

mod identity;
mod lifetime;
mod load;
mod queue;
mod users;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};

use clscout_testkit::Machine;

use super::{gpu, refusal, run};

/// Prints the names of its devices on one line, and then lasts until its input ends.
const HOLD: &str = r"echo $(clinfo -l | sed -n 's/.*Device #.*: //p'); exec cat";

fn lock_file(machine: &Machine) -> PathBuf {
    machine.root().join("dev/full")
}

fn with_locks(machine: Machine) -> Machine {
    fs::create_dir(machine.root().join("dev")).unwrap();
    fs::write(lock_file(&machine), "").unwrap();
    machine
}

/// GPUs with these names, the best first.
fn workstation(names: &[&str]) -> Machine {
    let cards = (1..).zip(names).map(|(bus, name)| gpu(name, 64 - bus).pci(0, bus, 0, 0));
    with_locks(Machine::with_devices(cards))
}

fn reserve(machine: &Machine, options: &[&str]) -> Command {
    run(machine, &[&["--reserve"], options].concat())
}

#[track_caller]
fn assert_busy(mut no_wait: Command) {
    let message = refusal(&mut no_wait, 125);
    assert!(message.contains("too few cards are free"), "{message}");
}

/// A running command, which is killed on drop.
struct Job {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
}

impl Job {
    fn start(launcher: Command) -> Self {
        Self::of(launcher, &["sh", "-c", HOLD])
    }

    fn of(mut launcher: Command, program: &[&str]) -> Self {
        launcher.args(program).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = launcher.spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Self { child, stdout: BufReader::new(stdout), stderr: BufReader::new(stderr) }
    }

    /// Waits for the program to start, and checks its first line.
    #[track_caller]
    fn holds(mut self, cards: &str) -> Self {
        let line = next_line(&mut self.stdout);
        assert!(!line.is_empty(), "{}", self.other_messages());
        assert_eq!(line, cards);
        self
    }

    #[track_caller]
    fn waits(mut self) -> Self {
        let line = next_line(&mut self.stderr);
        assert!(line.starts_with("note: waiting until"), "{line}");
        self
    }

    fn signal(&self, signal: i32) {
        // SAFETY: this takes no pointer, and the child has not been waited for.
        assert_eq!(unsafe { libc::kill(self.child.id().cast_signed(), signal) }, 0);
    }

    /// The rest of stderr, once the program has ended.
    fn other_messages(&mut self) -> String {
        self.child.wait().unwrap();
        std::io::read_to_string(&mut self.stderr).unwrap()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn next_line(stream: &mut impl BufRead) -> String {
    stream.lines().next().map(Result::unwrap).unwrap_or_default()
}

#[test]
fn it_is_refused_with_a_file_and_no_wait_needs_it() {
    let machine = workstation(&["a"]);
    let file = super::snapshot(&machine);
    let message = refusal(&mut reserve(&machine, &["--from", file.to_str().unwrap()]), 125);
    assert!(message.contains("cannot be used with"), "{message}");
    assert!(refusal(&mut run(&machine, &["--no-wait"]), 125).contains("--reserve"));
}
