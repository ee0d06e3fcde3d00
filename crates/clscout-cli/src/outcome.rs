//! How a command ends.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use clscout::Severity;

use crate::output;

/// What every command returns.
pub type Outcome<T = Status> = Result<T, Failure>;

/// The end of a command that did its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// The answer is no: no device, no match, a failed build, a difference, an error found.
    No,
    /// Another status, whose cause has been reported.
    Code(u8),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::No => 1,
            Status::Code(code) => code,
        })
    }
}

/// Why a command could not do its work. Any error converts to one, with status 2.
#[derive(Debug)]
pub struct Failure {
    message: Option<String>,
    status: u8,
}

impl Failure {
    /// Text from outside in `message` must be escaped already.
    pub fn new(message: impl Display) -> Self {
        Self { message: Some(message.to_string()), status: 2 }
    }

    /// A reader that has gone, as `head` does, has all it wants.
    pub fn of_output(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { message: None, status: 0 },
            _ => Self::new(format_args!("cannot write the output: {error}")),
        }
    }

    pub fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            output::report(Severity::Error, message);
        }
        ExitCode::from(self.status)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
