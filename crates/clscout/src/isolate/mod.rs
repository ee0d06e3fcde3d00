//! Runs drivers in a worker process, so that none can harm the caller.
//!
//! A driver may crash, exit, hang, print, or change signal handlers in any process that loads it.
//! Call [`init`] first thing in `main`, and [`discover`](crate::discover) asks the drivers in a copy
//! of your program instead. A broken driver then becomes a [`Problem`](crate::Problem) that names
//! it, and the other devices are listed.
//!
//! ```
//! fn main() -> clscout::Result<()> {
//!     clscout::isolate::init();
//!
//!     let found = clscout::discover();
//!     for problem in found.problems() {
//!         eprintln!("{}: {problem}", problem.severity());
//!     }
//!     if let Some(device) = found.devices().next() {
//!         // Loads this device's driver into the process, and no other.
//!         let _compute = device.open()?;
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A [`Choice`] remembers a device, and finds it again at the cost of its own driver alone.

// A worker is two processes. The caller starts a keeper (`worker`), which loads no driver. The
// keeper starts the runner (`keeper`), which does (`serve`), relays what it says (`wire`), reports
// how it ended, and kills it when the caller goes.

mod choice;
mod fault;
mod jobs;
mod keeper;
mod serve;
mod survey;
mod target;
mod waiting;
mod wire;
mod worker;

pub use choice::Choice;
pub(crate) use serve::tell::compiling;
#[cfg(feature = "doctor")]
pub(crate) use survey::Probe;
pub(crate) use target::attach;
pub(crate) use waiting::Waiting;

pub(crate) use crate::opencl::icd::Refusal;

/// Turns isolation on for this process. Call it as the first statement of `main`.
///
/// Workers are copies of the running program, started with the one argument `--clscout-worker`.
/// In a worker this function serves its request and never returns, so whatever `main` does before
/// the call is done in each worker too. Anywhere else it returns at once, and changes no signal
/// handler, descriptor or variable.
///
/// A program that runs with raised privileges (set-user-ID) gets no worker, since anyone could
/// start one and have it load a library. Discovery then reports a `no-worker` problem.
pub fn init() {
    keeper::serve_if_worker();
    worker::program::remember();
}

/// Whether [`init`] has been called, so that drivers run in workers.
pub fn is_on() -> bool {
    worker::program::is_known()
}
