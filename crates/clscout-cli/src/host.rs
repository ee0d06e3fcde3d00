//! This machine, and how long its drivers may take.

use clscout::{Discovery, Options};

/// The first thing that `main` does.
pub fn start() {}

#[derive(Debug, clap::Args)]
pub struct Host {
    /// How long a driver may stay silent [default: 30, or 600 while it compiles]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

impl Host {
    pub fn options(&self) -> Options {
        Options::new()
    }

    pub fn discover(&self) -> Discovery {
        self.options().discover()
    }
}
