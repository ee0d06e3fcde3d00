//! What a caller and its worker say to each other, over the worker's standard input and output.
//!
//! 1. The caller sends one frame, with a [`Request`].
//! 2. The supervisor answers with a greeting (`handshake`). The worker may be another program, of
//!    another version, so the caller trusts nothing before it has checked that.
//! 3. The supervisor sends frames (`frame`): pieces of the child's stream of events (`event`), and
//!    what the child printed. The last frame says how the child ended.
//!
//! The caller keeps the worker's input open all along. When it closes, the supervisor kills the child.

mod event;
pub(super) mod frame;
pub(super) mod handshake;

use std::ffi::OsString;

pub(super) use event::{EventReader, RawEvent, write_event};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{Budget, Executor, Task};
use crate::sys::{Exit, Resource};

/// The version of everything that is sent: frames, events, and each task with its messages. Raise
/// it with any change to them. A new task needs none, as the greeting lists the tasks. The request's frame and the greeting's first words never change.
pub(super) const VERSION: u32 = 4;

/// The one argument that a worker is started with.
pub(super) const WORKER_ARGUMENT: &str = "--clscout-worker";

/// The supervisor's last word: how the child ended, or why that is not known.
pub(super) type ChildEnd = Result<Exit, String>;

/// How a child ends once its task is complete, from the slowest way to the quickest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Finish {
    /// It exits as a C program does, so that the drivers' destructors run and can be seen to fail.
    Unload,
    /// It exits without running them.
    Exit,
    /// The same, and nobody waits while the kernel closes its devices and frees its memory. That is
    /// most of what unloading costs. Process 1 collects it.
    Abandon,
}

/// The one thing that a worker is started for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    version: u32,
    /// The loader to use in place of the system's.
    pub(super) loader: Option<OsString>,
    /// The limits to take off the child before it begins.
    pub(super) lifted: Vec<Resource>,
    /// What the child does once its task is complete.
    pub(super) finish: Finish,
    /// The [name](Task::NAME) of the task.
    pub name: String,
    task: Box<RawValue>,
}

impl Request {
    pub(super) fn new<T: Task>(
        task: T,
        executor: &Executor,
        budget: &Budget,
    ) -> serde_json::Result<Self> {
        let (loader, lifted) = (executor.loader.clone().map(Into::into), executor.lifted.clone());
        Ok(Self {
            version: VERSION,
            loader,
            lifted,
            finish: budget.finish,
            name: T::NAME.to_owned(),
            task: to_raw_value(&task)?,
        })
    }

    /// The request in `json`, if it is one of our version.
    pub(super) fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|request: &Self| request.version == VERSION)
    }

    pub(crate) fn task<T: Task>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.task.get())
    }
}
