//! Where a command's machines come from: files, or else this machine.

use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use clscout::Discovery;
use clscout::snapshot::{self, Fleet, ReadError};
use clscout::text::escape;

use crate::host::Host;
use crate::outcome::{Failure, Outcome};
use crate::{output, wildcards};

/// The help of `--from` for a command that cannot take a fleet.
pub const FROM_ONE_HELP: &str =
    "Read a snapshot or a clinfo report instead of this machine; - is standard input";

#[derive(Debug, clap::Args)]
pub struct Input {
    /// Read a snapshot, a clinfo report, or a folder or labelled stream of them instead of this
    /// machine; - is standard input; may be repeated
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,

    #[command(flatten)]
    pub host: Host,
}

impl Input {
    /// For `--working`, which needs the devices themselves and not a record of them.
    pub fn prepare_trials(&mut self) -> Outcome<()> {
        if !self.from.is_empty() {
            return Err(Failure::new(
                "--working cannot be used with --from: a recorded device runs no kernel",
            ));
        }
        self.host.share_one_deadline();
        Ok(())
    }

    /// The machines of `--from`, or else this one.
    pub fn machines(&self) -> Outcome<Machines> {
        if self.from.is_empty() {
            return Ok(Machines::one(self.host.discover()));
        }
        Machines::read(&wildcards::expand(&self.from)?)
    }

    /// The machine, for a command that cannot take a fleet.
    pub fn one(&self) -> Outcome<Discovery> {
        match self.from.as_slice() {
            [] => Ok(self.host.discover()),
            [path] => Ok(read(&wildcards::expand_to_one(path)?)?),
            _ => Err(Failure::new("this command takes one machine; give --from once")),
        }
    }
}

/// Machines that are read one at a time.
pub struct Machines {
    is_fleet: bool,
    rest: Box<dyn Iterator<Item = Discovery>>,
}

impl Machines {
    /// In a fleet, a bad file is a machine with only a problem. A file that stands alone must be good.
    pub fn read(paths: &[PathBuf]) -> Outcome<Self> {
        stdin_at_most_once(paths)?;
        let runs = paths.chunk_by(|a, b| !is_stdin(a) && !is_stdin(b));
        let mut rest = runs.map(fleet).collect::<Vec<_>>().into_iter().flatten().peekable();
        // A machine goes by another name than its file's only where it has a label.
        if let [path] = paths
            && (is_stdin(path) || !path.is_dir())
            && let Some(machine) = rest.next_if(|it| it.source() == Some(&path.to_string_lossy()))
        {
            return match machine.read_error() {
                Some(problem) => Err(Failure::new(escape(problem.message()))),
                None => Ok(Self::one(machine)),
            };
        }
        Ok(Self { is_fleet: true, rest: Box::new(rest) })
    }

    pub fn one(machine: Discovery) -> Self {
        Self { is_fleet: false, rest: Box::new(iter::once(machine)) }
    }

    /// Whether there may be several machines, so that each row must name its source.
    pub fn is_fleet(&self) -> bool {
        self.is_fleet
    }

    /// The machine, unless this is a fleet.
    pub fn alone(&mut self) -> Option<Discovery> {
        if self.is_fleet { None } else { self.next() }
    }
}

impl Iterator for Machines {
    type Item = Discovery;

    fn next(&mut self) -> Option<Discovery> {
        self.rest.next()
    }
}

/// The machines in some files, or on standard input for `-` alone.
fn fleet(paths: &[PathBuf]) -> Fleet {
    match paths {
        [path] if is_stdin(path) => Fleet::from_reader(stdin(), "-"),
        _ => Fleet::new(paths),
    }
}

/// The machine in a file, or on standard input for `-`.
pub fn read(path: &Path) -> Result<Discovery, ReadError> {
    if is_stdin(path) { snapshot::read_from(stdin(), "-") } else { snapshot::read(path) }
}

/// Standard input, after a word to whoever sits at it.
fn stdin() -> io::Stdin {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        output::remark(format_args!("Paste a snapshot or a clinfo report, then press {end}."));
    }
    io::stdin()
}

pub fn stdin_at_most_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Outcome<()> {
    match paths.into_iter().filter(|path| is_stdin(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new("standard input (-) can be read only once")),
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}
