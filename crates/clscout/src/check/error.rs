//! Why there are no requirements.

use std::fmt;

use crate::text::escape;

/// A mistake in a requirement file, or the name of a program that is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: Option<usize>,
    message: String,
}

impl Error {
    pub(super) fn new(line: Option<usize>, message: String) -> Self {
        Self { line, message }
    }

    /// The line of the mistake, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, and what may have been meant.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&escape(&self.message))
    }
}

impl std::error::Error for Error {}
