//! The half of a worker that loads drivers: it runs one task, and exits.

use std::io::Write;
use std::path::Path;
use std::process;

use super::protocol::{self, Finish, Request};
use super::task::TaskEvent;
use super::{Step, Task, TaskContext};
use crate::sys;

/// The status of a child that was given a request that it cannot serve.
const BAD_REQUEST: i32 = 2;

/// One kind of task that a worker can run.
pub(crate) struct Handler {
    pub(super) name: &'static str,
    run: fn(&Request, &mut dyn Write) -> serde_json::Result<()>,
}

impl Handler {
    pub(crate) const fn of<T: Task>() -> Self {
        Self { name: T::NAME, run: run::<T> }
    }
}

/// Runs the task of `request`, and exits. It calls `dismiss` first if the supervisor need not wait
/// for that.
pub(super) fn serve(
    handlers: &[Handler],
    request: &[u8],
    mut supervisor: impl Write,
    dismiss: impl FnOnce(),
) -> ! {
    sys::process::prepare_for_drivers();
    // The greeting has told the caller already if its version or its task is not ours.
    let Some(request) = Request::parse(request) else { process::exit(BAD_REQUEST) };
    let Some(handler) = handlers.iter().find(|handler| handler.name == request.name) else {
        process::exit(BAD_REQUEST)
    };
    if !request.lifted.iter().all(|resource| resource.lift()) {
        eprintln!("this user may not lift the limit");
        process::exit(BAD_REQUEST);
    }
    // Only where speed is the point. The doctor and `run` must see drivers as a plain program does.
    #[cfg(target_os = "linux")]
    if request.finish == Finish::Abandon {
        sys::linux::prefault::start();
    }
    if let Err(error) = (handler.run)(&request, &mut supervisor) {
        eprintln!("the request is not understood: {error}");
        process::exit(BAD_REQUEST);
    }
    send(&mut supervisor, &TaskEvent::<()>::Step(Step::Unload));
    match request.finish {
        Finish::Unload => process::exit(0),
        Finish::Exit => {}
        Finish::Abandon => dismiss(),
    }
    sys::process::exit_at_once(0)
}

fn run<T: Task>(request: &Request, supervisor: &mut dyn Write) -> serde_json::Result<()> {
    let task: T = request.task()?;
    let loader = request.loader.as_ref().map(Path::new);
    task.run(&mut TaskContext { loader, send: &mut |event| send(supervisor, &event) });
    Ok(())
}

fn send(supervisor: &mut dyn Write, event: &TaskEvent<impl serde::Serialize>) {
    if protocol::write_event(supervisor, event).is_err() {
        // Nobody is listening.
        process::exit(1);
    }
}
