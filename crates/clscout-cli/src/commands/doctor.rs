//! `clscout doctor`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Find what is broken and how to mend it
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
