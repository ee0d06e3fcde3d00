//! `clscout build`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Compile kernel files on each device
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
