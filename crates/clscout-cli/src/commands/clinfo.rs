//! `clscout clinfo`

use crate::outcome::{Failure, Outcome};
use crate::output::Output;

/// Speak clinfo's flags and formats
#[derive(Debug, clap::Args)]
pub struct Args {
    /// clinfo's own flags
    #[arg(value_name = "ARGS")]
    arguments: Vec<std::ffi::OsString>,
}

impl Args {
    pub fn run(self, _out: &mut Output) -> Outcome {
        Err(Failure::new("not written yet"))
    }
}
