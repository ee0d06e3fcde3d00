//! Isolated discovery.
//!
//! One worker asks every driver through the loader, and on a healthy machine that is all. If it
//! fails, each driver gets workers of its own, side by side. Last, the drivers that passed are tried
//! together, in case they clash. Each of the three rounds can take one timeout.

mod clash;
mod order;
mod report;
mod sheet;
mod suspects;

use std::thread;
use std::time::{Duration, Instant};

use sheet::Sheet;

use super::Refusal;
use super::wire::{Asks, Route};
use super::worker::Limits;
use crate::discover::Options;
use crate::machine::Discovery;
use crate::record::Driver;

/// Discovery ends a second after its third timeout. The other half is for clearing up.
const OVERTIME: Duration = Duration::from_millis(500);

/// A discovery, and what the drivers printed meanwhile.
#[derive(Debug)]
pub(crate) struct Survey {
    pub found: Discovery,
    pub output: Vec<Printed>,
}

#[derive(Debug)]
pub(crate) struct Printed {
    /// `None` where several drivers ran in one process.
    pub driver: Option<Driver>,
    pub text: String,
}

/// What one library gives with no loader.
#[derive(Debug)]
pub(crate) struct Probe {
    pub refusal: Option<Refusal>,
    /// Its platforms with their answers, its devices with none, and any crash, exit or hang.
    pub found: Discovery,
    /// What it printed.
    pub output: String,
}

impl Options {
    /// Discovers, in workers where isolation is on.
    pub(crate) fn survey(&self) -> Survey {
        if !super::is_on() {
            return Survey { found: self.discover_in_process(), output: Vec::new() };
        }
        let deadline = Some(Instant::now() + 3 * self.silence_limit() + OVERTIME);
        let limits = Limits { deadline, ..Limits::new(self) };
        let mut joint = Sheet::new(Route::All);
        match joint.attempt(Asks::Everything, limits) {
            None => report::of_one(joint),
            Some(fault) => suspects::investigate(joint, fault, limits),
        }
    }

    /// Loads one library in a worker, with no loader. Threads may call this side by side. Where
    /// isolation is off there is no worker, and the problems say so.
    pub(crate) fn probe(&self, driver: &Driver) -> Probe {
        let mut sheet = Sheet::new(Route::Direct(driver.clone()));
        let fault = sheet.attempt(Asks::Platforms, Limits::new(self));
        sheet.faults.extend(fault);
        let (refusal, output) = (sheet.refusal.clone(), sheet.printed.text());
        Probe { refusal, found: report::of_probe(sheet), output }
    }
}

/// Does `work` on each item, each in a thread of its own as far as there are threads.
fn side_by_side<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let count = items.len();
    let queue = std::sync::Mutex::new(items.iter_mut());
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..count {
            // If it cannot start, another thread takes its item.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
