//! `clscout completions`

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use clscout::Field;

use crate::cli::Cli;
use crate::outcome::{Outcome, Status};
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  clscout completions bash > ~/.local/share/bash-completion/completions/clscout
  clscout completions fish > ~/.config/fish/completions/clscout.fish";

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let registry = Field::all().filter_map(|field| Some(field.property()?.name().to_owned()));
        let names: Vec<String> = Field::all().map(Field::name).chain(registry).collect();
        let offered = PossibleValuesParser::new(names.clone());
        let mut command = Cli::command()
            .mut_subcommand("get", |get| get.mut_arg("names", |names| names.value_parser(offered)));
        // clap_complete panics where it cannot write, so it gets memory to write to.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "clscout", &mut script);
        out.stream(|stdout| stdout.write_all(&script))?;
        if self.shell == Shell::Fish {
            // The generator for fish leaves positional arguments out.
            let condition = "__fish_seen_subcommand_from get";
            writeln!(out, "complete -c clscout -n '{condition}' -f -a '{}'", names.join(" "))?;
        }
        Ok(Status::Done)
    }
}
