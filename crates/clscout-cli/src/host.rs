//! This machine, and how long its drivers may take.

use std::io::{self, IsTerminal as _, Write as _};
use std::time::Duration;

use clscout::{Discovery, Options};

/// The first thing that `main` does. In a worker it never returns.
pub fn start() {
    clscout::isolate::init();
}

#[derive(Debug, clap::Args)]
pub struct Host {
    /// How long a driver may stay silent [default: 30, or 600 while it compiles]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

impl Host {
    pub fn options(&self) -> Options {
        let options = Options::new().on_wait(|subject| {
            if io::stderr().is_terminal() {
                // One write, since several threads may be waiting. A notice may get lost.
                let _ = io::stderr().write_all(format!("waiting for {subject}\n").as_bytes());
            }
        });
        match self.timeout {
            Some(timeout) => options.timeout(timeout),
            None => options,
        }
    }

    pub fn discover(&self) -> Discovery {
        self.options().discover()
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds.is_finite() => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds above 0, such as 5 or 0.5"),
    }
}
