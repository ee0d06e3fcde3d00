//! The measurements. Each checks its result on the host, and gives a figure only if it is right.

pub(super) mod arithmetic;
pub(super) mod latency;
pub(super) mod memory;
pub(super) mod number;
pub(super) mod transfer;

use std::fmt::Write;
use std::time::{Duration, Instant};

use super::pace::Pace;
use super::tuning::Tuning;
use crate::catalog::property;
use crate::compute::{Compute, Kernel, WorkSize};
use crate::machine::Error;

/// Why a measurement gave no figure.
#[derive(Debug)]
pub(super) enum Failure {
    Driver(Error),
    /// The device did not do the work that it was timed on. The text says what differed.
    Wrong(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Driver(error)
    }
}

/// An open device, and how to load it.
pub(super) struct Harness<'a> {
    pub compute: &'a Compute,
    pub tuning: Tuning,
    pub pace: Pace,
    /// Called whenever the driver has answered, so that a long measurement is not taken for a hang.
    pub alive: &'a dyn Fn(),
}

impl<'a> Harness<'a> {
    /// At the pace of a device whose launches cost nothing.
    pub fn new(compute: &'a Compute, tuning: Tuning, alive: &'a dyn Fn()) -> Self {
        Self { compute, tuning, pace: Pace::new(Duration::ZERO, tuning.settle()), alive }
    }

    /// The time from the start of `enqueue` until the device has done all of it.
    fn timed(&self, enqueue: impl FnOnce() -> Result<(), Error>) -> Result<Duration, Error> {
        let start = Instant::now();
        enqueue()?;
        self.compute.finish()?;
        let took = start.elapsed().max(Duration::from_nanos(1));
        (self.alive)();
        Ok(took)
    }
}

/// Thousands of millions per second.
fn giga_rate(amount: f64, time: Duration) -> f64 {
    amount / time.as_secs_f64() / 1e9
}

/// The largest power of two up to `wanted` that `kernel` takes as the size of a group.
fn group_size(compute: &Compute, kernel: &Kernel, wanted: usize) -> Result<usize, Error> {
    let dimensions: Vec<usize> = compute.device().get(property::MAX_WORK_ITEM_SIZES)?;
    let most: usize = kernel.get(property::kernel::WORK_GROUP_SIZE)?;
    let size = wanted.min(most).min(dimensions.first().copied().unwrap_or(1));
    Ok(1 << size.max(1).ilog2())
}

fn groups(count: usize, size: usize) -> WorkSize<1> {
    WorkSize::new([count * size]).local([size])
}

/// The name of the vector of `width` scalars.
fn vector(scalar: &str, width: usize) -> String {
    if width == 1 { scalar.to_owned() } else { format!("{scalar}{width}") }
}

/// `template` with macros that end where it ends, so that one program can hold it several times.
fn instantiate(template: &str, macros: &[(&str, String)]) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for (signature, body) in macros {
        let name = signature.split('(').next().unwrap_or(signature);
        let _ = writeln!(before, "#define {signature} {body}");
        let _ = writeln!(after, "#undef {name}");
    }
    before + template + &after
}
