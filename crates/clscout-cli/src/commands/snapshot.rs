//! `clscout snapshot`

use std::io;
use std::path::{Path, PathBuf};

use clscout::snapshot::{self, Snapshot};
use clscout::text::escape;

use crate::choice::Choice;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Output;
use crate::source::Source;
use crate::survey::Survey;

/// Save every answer of every device as JSON, for --from, diff and run
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write to this file, in one step, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Open each device, to add its image formats and kernel work-group multiple
    #[arg(long)]
    deep: bool,
    /// Leave out UUIDs and home folders, for a public bug report
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    source: Source,
    /// Accepted as on other commands; a snapshot is always JSON
    #[arg(long)]
    json: bool,
    /// Print the JSON Schema of snapshots instead
    #[arg(long, conflicts_with_all = ["output", "deep", "redact", "device", "from"])]
    schema: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        if self.schema {
            write!(out, "{}", snapshot::schema())?;
            return Ok(Status::Done);
        }
        let Taken { snapshot, survey, matched } = take(&self.source, &self.choice, self.deep)?;
        let snapshot = if self.redact { snapshot.redacted() } else { snapshot };
        match self.output.as_deref().filter(|path| !is_stdout(path)) {
            None => write!(out, "{snapshot}")?,
            // A mistyped selector must not replace a good file with an empty one.
            Some(_) if !matched => {}
            Some(path) => snapshot.save(path).map_err(|error| unwritten(path, &error))?,
        }
        survey.finish(out)
    }
}

pub struct Taken {
    pub snapshot: Snapshot,
    pub survey: Survey,
    /// False if `-d` was given and chose nothing.
    matched: bool,
}

/// The snapshot of one machine's chosen devices.
pub fn take(source: &Source, choice: &Choice, deep: bool) -> Outcome<Taken> {
    let selector = choice.selector()?;
    let mut machine = source.one()?;
    let chosen = selector.filter(&machine);
    if deep {
        machine = super::show::deepen(&source.host, &machine, &chosen);
    }
    let mut survey = Survey::new(selector, false);
    survey.add(&source.host, &machine, !chosen.is_empty());
    let matched = choice.device.is_none() || !chosen.is_empty();
    let snapshot = Snapshot::new(&machine).only(chosen).with_problems(survey.problems.clone());
    Ok(Taken { snapshot, survey, matched })
}

/// `/dev/stdout` cannot be opened again where it is a socket.
fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdout"
}

fn unwritten(path: &Path, error: &io::Error) -> Failure {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Failure::of_output(error);
    }
    Failure::new(escape(&format!("cannot write {}: {error}", path.display())))
}
