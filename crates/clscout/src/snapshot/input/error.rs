//! Why a file gave no machine.

use std::{fmt, io};

use crate::problem::{Problem, ProblemKind, Severity};
use crate::text::escape;

/// A reason may quote the file, which may be one line of megabytes.
const MAX_REASON_CHARS: usize = 400;

/// Why a file gave no machine. Its text names the file and, where it can, the line.
pub struct ReadError {
    file: String,
    line: Option<usize>,
    reason: String,
    io: Option<io::ErrorKind>,
}

impl ReadError {
    pub(crate) fn new(file: &str, line: Option<usize>, reason: &str) -> Self {
        Self { file: file.to_owned(), line, reason: shortened(reason), io: None }
    }

    pub(super) fn io(file: &str, cause: io::Error) -> Self {
        Self { io: Some(cause.kind()), ..Self::new(file, None, &cause.to_string()) }
    }

    /// Adds what else is known, in brackets.
    pub(super) fn with_remark(self, remark: &str) -> Self {
        Self { reason: format!("{} ({})", self.reason, shortened(remark)), ..self }
    }

    /// The file, under the name that it was given by.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The kind of failure, if it was the system that could not read the file.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }

    /// What is wrong, and on which line.
    fn cause(&self) -> String {
        let line = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        line + &self.reason
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_REASON_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// An error of the kind [`ProblemKind::UnreadableFile`].
impl From<ReadError> for Problem {
    fn from(error: ReadError) -> Self {
        Self::new(ProblemKind::UnreadableFile, Severity::Error, error.cause())
            .with_source(&error.file)
            .naming_its_source()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", escape(&self.file), escape(&self.cause()))
    }
}

/// The same text as `Display`, because this is what `?` in `main` and `unwrap` show to a user.
impl fmt::Debug for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ReadError {}
