//! The runner's line to its keeper. It is the process's, so that a build can speak from any job.

use std::io::Write;
use std::process;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::isolate::wire::{Message, Step};

/// Unset, except in a runner.
static KEEPER: OnceLock<Mutex<Box<dyn Write + Send>>> = OnceLock::new();

pub(super) fn connect(keeper: Box<dyn Write + Send>) {
    KEEPER.get_or_init(|| Mutex::new(keeper));
}

pub(super) fn send(message: &Message) {
    let Some(keeper) = KEEPER.get() else { return };
    if message.write(&mut **keeper.lock().unwrap_or_else(PoisonError::into_inner)).is_err() {
        // Nobody is listening.
        process::exit(1);
    }
}

pub(super) fn step(step: Step) {
    send(&Message::Step(step));
}

/// Calls a compiler. In a worker, that may stay silent for longer than any other call.
pub(crate) fn compiling<T>(compile: impl FnOnce() -> T) -> T {
    step(Step::Compile);
    let result = compile();
    step(Step::Job);
    result
}
