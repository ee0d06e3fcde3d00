//! `clscout diff`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Compare two machines, or one with this machine
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
