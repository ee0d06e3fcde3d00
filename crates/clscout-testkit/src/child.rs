//! Running things under a machine.

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{env, fs, thread};

use crate::{Machine, os};

/// In the child, which call of [`in_child`] it is there for.
const TURN: &str = "CLSCOUT_TEST_CHILD_TURN";
/// In the child, the file that it creates once the body has passed.
const PROOF: &str = "CLSCOUT_TEST_CHILD_PROOF";

/// Runs `body` in a new process that sees the machine, and panics unless it ran to its end.
///
/// The new process runs the calling test again from its start, so call this on the test's own
/// thread. A test may call it many times, in a loop too: each call gets its own process, which
/// skips the other calls and ends after its body.
///
/// Returns the machine, for a look at its logs. The calls that a child skips return `None`.
#[track_caller]
pub fn in_child(machine: impl FnOnce() -> Machine, body: impl FnOnce()) -> Option<Machine> {
    in_process(machine, |machine, program| machine.command(program), body)
}

/// Like [`in_child`], but the new process is started by `launcher`: a command such as
/// `clscout run --`, which is given the program and its arguments after its own.
#[track_caller]
pub fn in_program(
    machine: impl FnOnce() -> Machine,
    launcher: impl FnOnce(&Machine) -> Command,
    body: impl FnOnce(),
) -> Option<Machine> {
    let start = |machine: &Machine, program| {
        let mut command = launcher(machine);
        command.arg(program);
        command
    };
    in_process(machine, start, body)
}

#[track_caller]
fn in_process(
    machine: impl FnOnce() -> Machine,
    start: impl FnOnce(&Machine, PathBuf) -> Command,
    body: impl FnOnce(),
) -> Option<Machine> {
    thread_local!(static CALLS: AtomicUsize = const { AtomicUsize::new(0) });
    let turn = CALLS.with(|calls| calls.fetch_add(1, SeqCst)).to_string();

    if let (Ok(wanted), Some(proof)) = (env::var(TURN), env::var_os(PROOF)) {
        if wanted != turn {
            return None;
        }
        body();
        fs::write(proof, "").expect("cannot tell the parent that the test passed");
        process::exit(0);
    }

    let machine = machine();
    let proof = machine.root().join("passed");
    let thread = thread::current();
    let test = thread.name().expect("call `in_child` on the test's own thread");
    let output = start(&machine, env::current_exe().expect("cannot find the test binary"))
        .args([test, "--exact", "--include-ignored", "--nocapture"])
        .env(TURN, &turn)
        .env(PROOF, &proof)
        .output()
        .expect("cannot run the test binary");
    assert!(
        output.status.success() && proof.exists(),
        "child {turn} of {test} at {} did not pass ({})\n{}{}",
        Location::caller(),
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    Some(machine)
}

/// Whether this process has loaded the library with this [file name](crate::names).
pub fn is_loaded(file: &str) -> bool {
    os::is_loaded(file)
}

/// Runs a command and returns its standard output. Panics unless it succeeds.
#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot run {:?}: {error}; install it", command.get_program()),
    };
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}\n{text}{errors}", output.status);
    text
}

/// Compiles a C program, or with the flag `-shared` a library, into the file `output`. A test
/// under Wine has no compiler, so one that calls this is for Linux.
#[track_caller]
pub fn compile_c(source: &str, flags: &[&str], output: &Path) {
    let file = output.with_extension("c");
    fs::write(&file, source).expect("cannot write the C source");
    stdout(Command::new("cc").args(["-fPIC", "-o"]).arg(output).arg(file).args(flags));
}
