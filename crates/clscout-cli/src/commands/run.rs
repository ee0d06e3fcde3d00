//! `clscout run`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Run a program that sees only the chosen, or the recorded, devices
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
