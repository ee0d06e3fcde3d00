//! Isolated discovery.
//!
//! One worker asks every driver through the loader, and on a healthy machine that is all. If it
//! fails, each driver gets workers of its own, side by side. Last, the drivers that passed are tried
//! together, in case they clash. Each of the three rounds can take one timeout.

mod clash;
mod order;
#[cfg(feature = "doctor")]
mod probe;
mod report;
mod sheet;
mod suspects;

use std::time::{Duration, Instant};

#[cfg(feature = "doctor")]
pub(crate) use probe::Probe;
use sheet::Sheet;

use super::wire::{Asks, Route};
use super::worker::Limits;
use crate::discover::Options;
use crate::machine::Discovery;

/// Discovery ends a second after its third timeout. The other half is for clearing up.
const OVERTIME: Duration = Duration::from_millis(500);

impl Options {
    /// Discovers in workers.
    pub(crate) fn survey(&self) -> Discovery {
        let deadline = Some(Instant::now() + 3 * self.silence_limit() + OVERTIME);
        let limits = Limits { deadline, ..Limits::new(self) };
        let mut joint = Sheet::new(Route::All);
        match joint.attempt(Asks::Everything, limits).fault {
            None => report::of_one(joint),
            Some(fault) => suspects::investigate(joint, fault, limits),
        }
    }
}
