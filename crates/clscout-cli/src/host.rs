//! This machine, where its drivers run, and how long they may take.

use std::io::{self, IsTerminal as _, Write as _};
use std::time::Duration;

use clscout::doctor::Doctor;
use clscout::{Discovery, Options, Problem};

/// The first thing that `main` does. In a worker it never returns.
pub fn start() {
    clscout::isolate::init();
}

/// The help of `--timeout` for a command that never compiles.
pub const QUERY_TIMEOUT_HELP: &str = "How long a driver may stay silent [default: 30]";

#[derive(Debug, clap::Args)]
pub struct Host {
    /// How long a driver may stay silent [default: 30, or 600 while it compiles]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Run drivers in this process, with no guard against a crash or a hang
    #[arg(long)]
    no_isolation: bool,
    #[arg(skip)]
    skips_unloading: bool,
    /// What all of the command's calls are made with, once they share a deadline.
    #[arg(skip)]
    shared: Option<Options>,
}

impl Host {
    /// For a command that opens devices: puts that work under the same deadline as its discovery.
    pub fn share_one_deadline(&mut self) {
        self.shared = Some(self.options().one_deadline());
    }

    /// For a command that only says what drivers answer: it ends without waiting for them to unload.
    pub fn skip_unloading(&mut self) {
        self.skips_unloading = true;
    }

    pub fn options(&self) -> Options {
        if let Some(options) = &self.shared {
            return options.clone();
        }
        let mut options = Options::new().on_wait(say_waiting);
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        if self.skips_unloading {
            options = options.skip_unloading();
        }
        if self.no_isolation { options.no_isolation() } else { options }
    }

    pub fn discover(&self) -> Discovery {
        self.options().discover()
    }

    /// The problems to report of a machine: its own or, where this one has no device, their causes.
    pub fn problems_of(&self, machine: &Discovery) -> Vec<Problem> {
        if machine.source().is_none() && machine.devices().next().is_none() {
            return Doctor::new(self.options()).explain(machine);
        }
        machine.problems().to_vec()
    }
}

fn say_waiting(subject: &str) {
    if io::stderr().is_terminal() {
        // One write, since several threads may be waiting. A notice may get lost.
        let _ = io::stderr().write_all(format!("waiting for {subject}\n").as_bytes());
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
