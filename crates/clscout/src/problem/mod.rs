//! Something wrong with a machine's OpenCL, as data.
//!
//! A problem has a kind, a subject, a summary, perhaps a log, and a typed [`Fix`]. Code that needs
//! to know what a problem is about reads those fields. The message and the shell command are made
//! from them last, when somebody asks, and nothing parses them.

mod fix;
#[cfg(feature = "serde")]
mod json;
mod kind;
mod powershell;
mod quote;
#[cfg(feature = "doctor")]
mod revise;
#[cfg(feature = "doctor")]
pub(crate) mod stored;

use std::fmt;
use std::sync::OnceLock;

pub(crate) use fix::{Fix, Shell};
pub use kind::{ProblemKind, Severity};
#[cfg(feature = "doctor")]
pub(crate) use quote::quote;

use crate::text::escape;
use crate::value::DeviceIndex;

/// Something that hides a device, harms a program or leaves a report incomplete.
///
/// Discovery never fails: it returns the devices that it found, and problems that explain the rest.
/// Two problems are equal if they read alike.
///
/// ```
/// for problem in clscout::discover().problems() {
///     eprintln!("{}: {problem}", problem.severity());
/// }
/// ```
#[derive(Clone)]
pub struct Problem {
    /// Boxed, since a problem is the error of many results.
    parts: Box<Parts>,
    sentences: OnceLock<Sentences>,
}

#[derive(Clone, Debug)]
struct Parts {
    kind: ProblemKind,
    severity: Severity,
    subject: Subject,
    /// The driver at fault.
    driver: Option<String>,
    /// The file that the machine was read from.
    source: Option<String>,
    /// Whether the message starts with `source`, as it does among the problems of many files.
    names_source: bool,
    summary: String,
    log: Option<Log>,
    fix: Option<Fix>,
    tried: bool,
    /// Each with what it is for.
    other_fixes: Vec<(String, Fix)>,
    shell: Shell,
}

#[derive(Clone)]
struct Sentences {
    message: String,
    fix: Option<String>,
    other_fixes: Vec<String>,
}

/// What a problem is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The driver that the problem names, or else the machine as a whole.
    Installation,
    #[cfg(feature = "serde")]
    Device(DeviceIndex),
    /// Drivers that fail together, by name.
    #[cfg(feature = "isolate")]
    Drivers(Vec<String>),
    /// Layers, by their libraries. Older bug reports name none, and mean all that are in force.
    #[cfg(feature = "isolate")]
    Layers(Vec<String>),
    /// An environment variable, by name.
    #[cfg(feature = "doctor")]
    Variable(String),
    /// GPUs, by their positions among the doctor's facts.
    #[cfg(feature = "doctor")]
    Gpus(Vec<usize>),
}

/// Text from a driver that backs a problem.
#[derive(Clone, Debug)]
pub(crate) enum Log {
    /// What a compiler said, in any number of lines.
    #[cfg(feature = "doctor")]
    Build(String),
    /// The end of what a process printed before it failed, as one line.
    #[cfg(feature = "isolate")]
    LastWords(String),
}

impl Log {
    fn text(&self) -> &str {
        match *self {
            #[cfg(feature = "doctor")]
            Self::Build(ref text) => text,
            #[cfg(feature = "isolate")]
            Self::LastWords(ref text) => text,
        }
    }

    /// The log as the end of a message.
    fn in_message(&self) -> String {
        match *self {
            #[cfg(feature = "doctor")]
            Self::Build(ref text) => format!(". The build log:\n{text}"),
            #[cfg(feature = "isolate")]
            Self::LastWords(ref text) => format!("; its last words: \"{text}\""),
        }
    }
}

impl Problem {
    /// A problem that names no driver and no fix.
    pub fn new(kind: ProblemKind, severity: Severity, message: impl Into<String>) -> Self {
        let parts = Parts {
            kind,
            severity,
            subject: Subject::Installation,
            driver: None,
            source: None,
            names_source: false,
            summary: message.into(),
            log: None,
            fix: None,
            tried: false,
            other_fixes: Vec::new(),
            shell: Shell::HOST,
        };
        Self { parts: Box::new(parts), sentences: OnceLock::new() }
    }

    /// Names the driver at fault.
    #[must_use]
    pub fn with_driver(self, driver: impl Into<String>) -> Self {
        self.edit(|parts| parts.driver = Some(driver.into()))
    }

    /// Adds a fix.
    #[must_use]
    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        self.fixed_by(Fix::Text(fix.into()))
    }

    /// What kind of problem it is.
    pub fn kind(&self) -> &ProblemKind {
        &self.parts.kind
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.parts.severity
    }

    /// The `.icd` file of the driver at fault, or else its library.
    pub fn driver(&self) -> Option<&str> {
        self.parts.driver.as_deref()
    }

    /// The device that it is about, if it is about one.
    pub fn device(&self) -> Option<DeviceIndex> {
        match self.parts.subject {
            #[cfg(feature = "serde")]
            Subject::Device(index) => Some(index),
            _ => None,
        }
    }

    /// The file that it comes from, or `None` on this machine.
    pub fn source(&self) -> Option<&str> {
        self.parts.source.as_deref()
    }

    /// The cause in plain words, and then the [log](Self::log). It may quote a driver; `Display`
    /// prints it escaped.
    pub fn message(&self) -> &str {
        &self.sentences().message
    }

    /// The cause without the [log](Self::log), for a program that shows the two apart.
    pub fn summary(&self) -> &str {
        &self.parts.summary
    }

    /// What the driver had to say: its build log, or its last words. Control characters are kept.
    ///
    /// A problem that was read from JSON has its log in its summary.
    pub fn log(&self) -> Option<&str> {
        self.parts.log.as_ref().map(Log::text)
    }

    /// How to fix it: where there is one, a command that can be pasted into a shell. On Windows that
    /// is PowerShell.
    pub fn fix(&self) -> Option<&str> {
        self.sentences().fix.as_deref()
    }

    /// Whether the doctor tried the [fix](Self::fix) in a worker, and it worked.
    pub fn tried(&self) -> bool {
        self.parts.tried
    }

    /// Further commands, each after what it is for: to make the fix last, or as a last resort.
    pub fn other_fixes(&self) -> impl Iterator<Item = (&str, &str)> {
        let purposes = self.parts.other_fixes.iter().map(|(purpose, _)| purpose.as_str());
        purposes.zip(self.sentences().other_fixes.iter().map(String::as_str))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn marked_tried(self, tried: bool) -> Self {
        self.edit(|parts| parts.tried = tried)
    }

    /// Adds to the [other fixes](Self::other_fixes).
    #[cfg(feature = "serde")]
    pub(crate) fn or_else(self, purpose: &str, fix: Fix) -> Self {
        self.edit(|parts| parts.other_fixes.push((purpose.to_owned(), fix)))
    }

    #[cfg(any(feature = "doctor", feature = "run"))]
    pub(crate) fn subject(&self) -> &Subject {
        &self.parts.subject
    }

    #[cfg(feature = "serde")]
    pub(crate) fn about(self, subject: Subject) -> Self {
        self.edit(|parts| parts.subject = subject)
    }

    /// Replaces the fix, or with `None` removes it.
    pub(crate) fn fixed_by(self, fix: impl Into<Option<Fix>>) -> Self {
        self.edit(|parts| parts.fix = fix.into())
    }

    #[cfg(feature = "isolate")]
    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        self.edit(|parts| parts.severity = severity)
    }

    /// Adds a log, unless it is blank.
    #[cfg(feature = "isolate")]
    pub(crate) fn with_log(self, log: Log) -> Self {
        let is_blank = log.text().trim().is_empty();
        self.edit(|parts| parts.log = (!is_blank).then_some(log))
    }

    /// Puts `text` at the end of the summary.
    #[cfg(feature = "isolate")]
    pub(crate) fn adding(self, text: &str) -> Self {
        self.edit(|parts| parts.summary += text)
    }

    /// Puts `context` and a colon before the summary.
    #[cfg(feature = "bench")]
    pub(crate) fn in_context(self, context: &str) -> Self {
        self.edit(|parts| parts.summary = format!("{context}: {}", parts.summary))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn with_source(self, file: &str) -> Self {
        self.edit(|parts| parts.source = Some(file.to_owned()))
    }

    /// The summary, never with its file before it.
    #[cfg(feature = "diff")]
    pub(crate) fn cause(&self) -> &str {
        &self.parts.summary
    }

    /// Starts the message with the file that the problem comes from, if it has one.
    #[cfg(feature = "snapshot-files")]
    pub(crate) fn naming_its_source(self) -> Self {
        self.edit(|parts| parts.names_source = true)
    }

    /// Passes every text through `redact`. The fix becomes plain text, and the others are dropped.
    #[cfg(feature = "snapshot-files")]
    pub(crate) fn redacted(&self, redact: impl Fn(&str) -> String) -> Self {
        let mut redacted = Self::new(self.kind().clone(), self.severity(), redact(self.message()));
        redacted.parts.subject = self.device().map_or(Subject::Installation, Subject::Device);
        redacted.parts.driver = self.driver().map(&redact);
        redacted.fixed_by(self.fix().map(&redact).map(Fix::Text)).marked_tried(self.tried())
    }

    fn edit(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(&mut self.parts);
        Self { parts: self.parts, sentences: OnceLock::new() }
    }

    fn sentences(&self) -> &Sentences {
        self.sentences.get_or_init(|| self.parts.sentences())
    }
}

impl Parts {
    fn sentences(&self) -> Sentences {
        let mut message = match &self.source {
            Some(file) if self.names_source => format!("{file}: {}", self.summary),
            _ => self.summary.clone(),
        };
        if let Some(log) = &self.log {
            message += &log.in_message();
        }
        let other_fixes = self.other_fixes.iter().map(|(_, fix)| fix.line(self.shell)).collect();
        Sentences { message, fix: self.fix.as_ref().map(|fix| fix.line(self.shell)), other_fixes }
    }
}

/// By the texts alone, so that a problem equals its copy from a snapshot.
impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        (self.kind(), self.severity(), self.driver(), self.message(), self.fix())
            == (other.kind(), other.severity(), other.driver(), other.message(), other.fix())
    }
}

impl Eq for Problem {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(self.message()))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("kind", self.kind())
            .field("severity", &self.severity())
            .field("driver", &self.driver())
            .field("message", &self.message())
            .field("fix", &self.fix())
            .finish()
    }
}
