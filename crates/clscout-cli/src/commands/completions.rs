//! `clscout completions`

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use clscout::Field;

use super::show::groups;
use crate::cli;
use crate::outcome::{Outcome, Status};
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  clscout completions bash > ~/.local/share/bash-completion/completions/clscout
  clscout completions fish > ~/.config/fish/completions/clscout.fish";

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(arg = cli::unused_verbose())]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let registry = Field::all().filter_map(|field| Some(field.property()?.name().to_owned()));
        let names: Vec<String> = Field::all().map(Field::name).chain(registry).collect();
        // Each command with its positional argument, and the words to offer for that.
        let offers = [("get", "names", names), ("show", "words", groups::names())];
        let mut program = cli::documented().mut_subcommands(without_hidden_options);
        for (command, argument, words) in &offers {
            let offered = PossibleValuesParser::new(words.clone());
            program = program
                .mut_subcommand(command, |it| it.mut_arg(argument, |it| it.value_parser(offered)));
        }
        // clap_complete panics where it cannot write, so it gets memory to write to.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "clscout", &mut script);
        out.stream(|stdout| stdout.write_all(&script))?;
        if self.shell == Shell::Fish {
            // The generator for fish leaves positional arguments out.
            for (command, _, words) in &offers {
                let condition = format!("__fish_seen_subcommand_from {command}");
                writeln!(out, "complete -c clscout -n '{condition}' -f -a '{}'", words.join(" "))?;
            }
        }
        Ok(Status::Done)
    }
}

/// clap_complete offers hidden options too, and clap cannot remove one from a command.
fn without_hidden_options(command: clap::Command) -> clap::Command {
    clap::Command::new(command.get_name().to_owned())
        .about(command.get_about().cloned().unwrap_or_default())
        .disable_help_flag(command.is_disable_help_flag_set())
        .disable_version_flag(true)
        .version(env!("CARGO_PKG_VERSION"))
        .args(command.get_arguments().filter(|argument| !argument.is_hide_set()).cloned())
}
