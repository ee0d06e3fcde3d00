//! Runs drivers in a worker process, so that none can harm the caller.
//!
//! A driver may crash, exit, hang, print, or change signal handlers in any process that loads it.
//! With isolation, [`discover`](crate::discover()) asks the drivers in another process instead. A
//! broken driver then becomes a [`Problem`](crate::Problem) that names it, and the other devices
//! are listed.
//!
//! | Your code is | Turn isolation on with |
//! |---|---|
//! | A program | [`init`], as the first statement of `main` |
//! | A test binary | [`init_before_main!`](crate::init_before_main) |
//! | A plugin or a library | [`Options::worker`](crate::Options::worker) |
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

mod choice;

use std::ffi::c_void;

pub use choice::Choice;

use crate::exec::{self, WorkerProgram};
use crate::options::DEFAULT_WORKER;
use crate::worker::HANDLERS;

/// Makes isolation the default in this process. Call it as the first statement of `main`.
///
/// Workers are copies of the running program, started with the one argument `--clscout-worker`.
/// In a worker this function serves its request and never returns, so whatever `main` does before
/// the call is done in each worker too. Anywhere else it returns at once, and changes no signal
/// handler, descriptor or variable.
///
/// No copy is started of a plugin's host, of a test binary that calls this in a `#[test]`, or of a
/// program with raised privileges (set-user-ID). There no driver runs, and discovery reports a
/// `no-worker` problem that says what to do.
#[inline]
pub fn init() {
    // Being inline, it is compiled into the caller's own file, even where this crate is a shared
    // library. So its address tells a program from a plugin.
    #[inline]
    fn in_the_caller() {}

    init_for(in_the_caller as *const c_void);
}

fn init_for(caller: *const c_void) {
    exec::serve_if_worker(HANDLERS);
    DEFAULT_WORKER.get_or_init(|| WorkerProgram::own(caller));
}

/// Whether [`init`] has been called, so that drivers run in workers by default.
pub fn is_on() -> bool {
    DEFAULT_WORKER.get().is_some()
}

/// Calls [`isolate::init`](crate::isolate::init) before `main`, for a test binary, whose `main`
/// belongs to the test harness. Write it once, outside any function.
///
/// ```standalone_crate
/// clscout::init_before_main!();
///
/// fn main() {
///     assert!(clscout::isolate::is_on());
/// }
/// ```
#[macro_export]
macro_rules! init_before_main {
    () => {
        const _: () = {
            extern "C" fn init() {
                $crate::isolate::init();
            }

            // The system calls each function in this section as it starts the program.
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(
                all(unix, not(target_vendor = "apple")),
                unsafe(link_section = ".init_array")
            )]
            static INIT: extern "C" fn() = init;
        };
    };
}
