//! `clscout snapshot`

use std::io;
use std::path::{Path, PathBuf};

use clscout::report::Survey;
use clscout::snapshot::{self, Snapshot};
use clscout::text::escape;

use crate::filter::Filter;
use crate::input::{FROM_ONE_HELP, Input};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Output;
use crate::survey;

/// Save every answer of every device as JSON, for --from, diff and run
#[derive(Debug, clap::Args)]
#[command(mut_arg("from", |it| it.help(FROM_ONE_HELP)))]
pub struct Args {
    /// Write to this file, in one step, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Open each device, to add its image formats and kernel work-group multiple
    #[arg(long)]
    deep: bool,
    /// Leave out UUIDs, home folders and the names of the user and the host, for a public bug report
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    /// Accepted as on other commands; a snapshot is always JSON
    #[arg(long)]
    json: bool,
    /// Print the JSON Schema of snapshots instead
    #[arg(long, conflicts_with_all = ["output", "deep", "redact", "device", "from"])]
    schema: bool,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        if self.schema {
            write!(out, "{}", snapshot::schema())?;
            return Ok(Status::Done);
        }
        let Taken { snapshot, survey, matched } = take(&mut self.input, &self.filter, self.deep)?;
        let snapshot = if self.redact { snapshot.redacted() } else { snapshot };
        match self.output.as_deref().filter(|path| !is_stdout(path)) {
            None => write!(out, "{snapshot}")?,
            // A mistyped selector must not replace a good file with an empty one.
            Some(_) if !matched => {}
            Some(path) => save(&snapshot, path)?,
        }
        survey::finish(&survey, out)
    }
}

pub struct Taken {
    pub snapshot: Snapshot,
    pub survey: Survey,
    /// False if `-d` was given and chose nothing.
    matched: bool,
}

/// The snapshot of one machine's chosen devices.
pub fn take(input: &mut Input, filter: &Filter, deep: bool) -> Outcome<Taken> {
    let mut survey = Survey::of_one(filter.selector()?);
    if deep {
        input.host.share_one_deadline();
    }
    let mut machine = input.one()?;
    if deep {
        machine = super::show::deepen(&input.host, &machine, &survey.selector().filter(&machine));
    }
    let chosen = survey::add(&mut survey, &input.host, &machine);
    let matched = filter.device.is_none() || !chosen.is_empty();
    let snapshot = Snapshot::new(&machine).only(chosen).with_problems(survey.problems().to_vec());
    Ok(Taken { snapshot, survey, matched })
}

/// `/dev/stdout` cannot be opened again where it is a socket.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdout"
}

pub fn save(snapshot: &Snapshot, path: &Path) -> Outcome<()> {
    snapshot.save(path).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::of_output(&error),
        _ => Failure::new(escape(&format!("cannot write {}: {error}", path.display()))),
    })
}
