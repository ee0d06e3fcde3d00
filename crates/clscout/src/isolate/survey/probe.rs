//! Tries one library alone, to learn why the loader passes over it.

use super::report;
use super::sheet::Sheet;
use crate::discover::Options;
use crate::isolate::Refusal;
use crate::isolate::wire::{Asks, Route};
use crate::isolate::worker::Limits;
use crate::machine::Discovery;
use crate::record::{Driver, Origin, Record};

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
    /// Loads one library in a worker, with no loader. Threads may call this side by side. Where
    /// isolation is off there is no worker, and the problems say so.
    pub(crate) fn probe(&self, driver: &Driver) -> Probe {
        let mut sheet = Sheet::new(Route::Direct(driver.clone()));
        let outcome = sheet.attempt(Asks::Platforms, Limits::new(self));
        sheet.faults.extend(outcome.fault);

        let problems = report::blame(&sheet, 0);
        sheet.platforms.iter_mut().enumerate().for_each(|(index, platform)| platform.index = index);
        let record = Record { platforms: sheet.platforms, problems, ..Record::new(Origin::Host) };
        let found = Discovery::from_record(record);
        Probe { refusal: sheet.refusal, found, output: outcome.printed }
    }
}
