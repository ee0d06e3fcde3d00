//! The `clscout` command: arguments and presentation. All it knows of OpenCL is the library's.

#![deny(unsafe_code)]

mod choice;
mod cli;
mod commands;
mod filter;
mod host;
mod input;
mod outcome;
mod output;
mod sizes;
mod survey;
mod table;
mod wildcards;
mod wrap;

use std::process::ExitCode;

use outcome::{Outcome, Status};
use output::Output;

fn main() -> ExitCode {
    host::start();
    let mut out = Output::new();
    let outcome = run(&mut out);
    let flushed = out.flush();
    match outcome.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status.into(),
        Err(failure) => failure.report(),
    }
}

fn run(out: &mut Output) -> Outcome {
    match cli::parse(std::env::args_os().collect()) {
        Ok(cli) => {
            if cli.verbose {
                output::log_steps();
            }
            cli.command.run(out)
        }
        Err(usage) if usage.error.use_stderr() => {
            // There is nowhere left to report a failure to write to stderr.
            let _ = usage.error.print();
            Ok(Status::Code(usage.status))
        }
        Err(help) => {
            let text = help.error.render();
            if out.has_colour() {
                write!(out, "{}", text.ansi())?;
            } else {
                write!(out, "{text}")?;
            }
            Ok(Status::Done)
        }
    }
}
