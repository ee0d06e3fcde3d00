//! `clscout bench`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Measure compute, bandwidth and latency
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
