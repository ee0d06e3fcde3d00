//! `clscout man`

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;
use clscout::text::escape;

use crate::cli::Cli;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Output;

/// Write the man pages into a folder
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to put clscout.1 and a page for each command, such as ~/.local/share/man/man1
    #[arg(value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, _: &mut Output) -> Outcome {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .map_err(|error| {
                let folder = self.folder.to_string_lossy();
                Failure::new(format_args!("cannot write to {}: {error}", escape(&folder)))
            })?;
        Ok(Status::Done)
    }
}
