//! How a worker failed, and the words for it.

use std::fmt;
use std::time::Duration;

use super::wire::{Exit, Step};
use crate::install::fix::{self, Place};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::Driver;
use crate::text::escape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exit(Exit),
    /// It said nothing for this long.
    Silent(Duration),
    /// The deadline came first, so the step is not to blame.
    OutOfTime,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub ending: Ending,
    pub step: Step,
    /// The end of what drivers printed.
    pub words: String,
}

impl Fault {
    pub(super) fn kind(&self) -> ProblemKind {
        match self.ending {
            Ending::OutOfTime => ProblemKind::IncompleteReport,
            _ if self.step == Step::Start => ProblemKind::NoWorker,
            Ending::Silent(_) => ProblemKind::Hang,
            Ending::Exit(Exit::Status(_)) => ProblemKind::Exit,
            Ending::Exit(Exit::Signal(_) | Exit::Lost(_)) => ProblemKind::Crash,
        }
    }

    /// Whether a driver did this, rather than the clock or the system.
    pub(super) fn is_harm(&self) -> bool {
        self.ending != Ending::OutOfTime && self.step != Step::Start
    }

    pub(super) fn is_hang(&self) -> bool {
        matches!(self.ending, Ending::Silent(_))
    }

    /// The problem that blames `subject`, which is `driver` where that is known.
    pub(super) fn problem(
        &self,
        subject: &str,
        driver: Option<&Driver>,
        severity: Severity,
    ) -> Problem {
        if self.kind() == ProblemKind::NoWorker {
            let message = format!("cannot run drivers in a worker: it {}", self.ending);
            return Problem::new(ProblemKind::NoWorker, severity, message);
        }
        let problem = Problem::new(self.kind(), severity, format!("{subject} {self}"));
        problem.blaming(driver)
    }
}

/// What completes a sentence about the driver: "crashed with SIGSEGV (signal 11) in …".
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ending, self.step.during())?;
        if self.words.is_empty() {
            Ok(())
        } else {
            write!(f, "; its last words: \"{}\"", self.words)
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(Exit::Status(status)) => write!(f, "exited with status {status}"),
            Self::Exit(Exit::Signal(number)) => write!(f, "crashed with {}", signal(*number)),
            Self::Exit(Exit::Lost(reason)) => write!(f, "failed ({reason})"),
            Self::Silent(limit) => write!(f, "hung for {} s", limit.as_secs_f64()),
            Self::OutOfTime => f.write_str("ran out of time"),
        }
    }
}

impl Step {
    pub(super) fn during(self) -> String {
        match self {
            Self::Start => "at the start".into(),
            Self::LoadLoader => "while loading the OpenCL loader".into(),
            Self::LoadDriver if cfg!(windows) => "while loading (LoadLibrary)".into(),
            Self::LoadDriver => "while loading (dlopen)".into(),
            Self::Platforms => "in clGetPlatformIDs".into(),
            Self::Devices => "in clGetDeviceIDs".into(),
            Self::Query(question) => format!("in {}", question.call()),
            Self::Find => "in clGetDeviceInfo".into(),
            Self::Job => "while the device was in use".into(),
            Self::Compile => "while compiling (clBuildProgram)".into(),
            Self::Unload => "while unloading at exit".into(),
        }
    }
}

/// How to keep a driver away from every program.
pub(super) fn disable(driver: &Driver) -> String {
    match driver.icd() {
        Some(icd) => {
            format!("{}  # or update the driver", fix::set_aside(&Place::of(icd.as_ref())))
        }
        None => format!("# Update or remove the driver {}", escape(driver.library())),
    }
}

#[cfg(unix)]
fn signal(number: i32) -> String {
    macro_rules! named {
        ($($name:ident)*) => { [$((libc::$name, stringify!($name))),*] };
    }
    let names = named!(SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGQUIT
        SIGSEGV SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGXCPU SIGXFSZ);
    match names.iter().find(|(known, _)| *known == number) {
        Some((_, name)) => format!("{name} (signal {number})"),
        None => format!("signal {number}"),
    }
}

#[cfg(not(unix))]
fn signal(code: i32) -> String {
    format!("exception {:#010X}", code.cast_unsigned())
}
