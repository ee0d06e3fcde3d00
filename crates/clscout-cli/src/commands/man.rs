//! `clscout man`

use std::fs::{self, File};
use std::io::{self, BufWriter, Write as _};
use std::path::{Path, PathBuf};

use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use clscout::text::escape;

use crate::cli;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Output;

/// Write the man pages into a folder
#[derive(Debug, clap::Args)]
#[command(arg = cli::unused_verbose())]
pub struct Args {
    /// Where to put clscout.1 and a page for each command, such as ~/.local/share/man/man1
    #[arg(value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, _: &mut Output) -> Outcome {
        let mut program = cli::documented().disable_help_subcommand(true);
        program.build();
        let mut commands = [&program].into_iter().chain(program.get_subcommands());
        fs::create_dir_all(&self.folder)
            .and_then(|()| commands.try_for_each(|command| write_page(command, &self.folder)))
            .map_err(|error| {
                let folder = self.folder.to_string_lossy();
                Failure::new(format_args!("cannot write to {}: {error}", escape(&folder)))
            })?;
        Ok(Status::Done)
    }
}

/// clap_mangen would run the lines of the examples together, so they are added here.
fn write_page(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let man = Man::new(command.clone().after_help(None::<&str>));
    let mut file = BufWriter::new(File::create(folder.join(man.get_filename()))?);
    man.render(&mut file)?;
    if let Some(notes) = command.get_after_help() {
        let mut roff = Roff::new();
        roff.control("SH", ["NOTES"]);
        for paragraph in notes.to_string().split("\n\n") {
            let is_prose = !paragraph.contains('\n');
            roff.control("PP", []).control(if is_prose { "fi" } else { "nf" }, []);
            for line in paragraph.lines() {
                roff.text([roman(line)]);
            }
        }
        roff.to_writer(&mut file)?;
    }
    file.flush()
}
