//! Reads the command line.
//!
//! clap does the parsing, after the arguments have been put in the order that it needs. People type
//! options before the command's name, or no command at all, which means `list`. A copy of the
//! program that is called `clinfo` takes clinfo's flags, which are passed on unparsed.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use clscout::text::escape;

use crate::commands::{self, Command};
use crate::filter::{USE_THE_OPTION, is_selector};

const AFTER_HELP: &str = "\
Most commands also take, before or after their name:
  -d SELECTOR        only the devices that match, such as 0:1 or 'gpu and fp64'
  --from PATH        a snapshot or a clinfo report instead of this machine
  --json             one JSON document on stdout
  --timeout SECONDS  how long a driver may stay silent
  --no-isolation     run drivers in this process, where no worker can start

Exit status: 0 done; 1 the answer is no (no device, no match, a failed build, a difference, a \
failed check, an error found by doctor); 2 bad usage, bad input, or output that could not be written.";

/// Find, describe, choose and diagnose OpenCL devices
#[derive(Debug, Parser)]
#[command(name = "clscout", bin_name = "clscout", version)]
#[command(after_help = AFTER_HELP, override_usage = "clscout [COMMAND] [OPTIONS]")]
pub struct Cli {
    /// Log each step to stderr
    #[arg(short, long, global = true, overrides_with = "verbose", display_order = 900)]
    pub verbose: bool,

    #[command(subcommand)]
    pub command: Command,
}

/// A mistake on the command line, or the help that it asks for.
pub struct Usage {
    pub error: clap::Error,
    pub status: u8,
}

/// The commands as man pages and completions describe them: `clinfo` with the flags that it parses
/// itself.
pub fn documented() -> clap::Command {
    Cli::command().mut_subcommand("clinfo", |_| commands::clinfo_flags())
}

/// `-v` for a command that has no step to log. It is accepted, and left out of the help.
pub fn unused_verbose() -> clap::Arg {
    let flag = clap::Arg::new("verbose").short('v').long("verbose");
    flag.action(clap::ArgAction::SetTrue).overrides_with("verbose").hide(true)
}

pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, Usage> {
    let mut definition = Cli::command();
    let called_as = arguments.first().and_then(|path| Path::new(path).file_stem());
    if called_as.is_some_and(|name| name.eq_ignore_ascii_case("clinfo")) {
        arguments.insert(1, "clinfo".into());
    } else {
        put_command_first(&definition, &mut arguments);
    }
    if arguments.get(1..).is_some_and(|words| words == ["help", "clinfo"]) {
        arguments.splice(1.., ["clinfo".into(), "--help".into()]);
    }
    // Like `env`, `run` keeps the low statuses for its program.
    let status = if arguments.get(1).is_some_and(|name| name == "run") { 125 } else { 2 };
    if arguments.get(1).is_some_and(|name| name == "clinfo") {
        // Its flags are clinfo's, `-v` included.
        arguments.insert(2, "--".into());
    }
    (definition.try_get_matches_from_mut(arguments))
        .and_then(|matches| Cli::from_arg_matches(&matches))
        .map_err(|error| Usage { error: escaped(with_selector_tip(error)), status })
}

/// Moves the command's name ahead of any options typed before it, or supplies `list`.
///
/// Each command declares only the options that mean something to it, so none can be global.
fn put_command_first(definition: &clap::Command, arguments: &mut Vec<OsString>) {
    let mut at = 1;
    while let Some(argument) = arguments.get(at).map(|argument| argument.to_string_lossy()) {
        match argument.as_ref() {
            "-h" | "--help" | "-V" | "--version" if at == 1 => return,
            "-V" | "--version" => return arguments[1..=at].rotate_right(1),
            "--" => break,
            option if option.starts_with('-') => {
                at += if takes_value(definition, option) { 2 } else { 1 }
            }
            _ => return arguments[1..=at].rotate_right(1),
        }
    }
    arguments.insert(arguments.len().min(1), "list".into());
}

/// Whether some command has this option, and takes the next argument as its value.
fn takes_value(definition: &clap::Command, option: &str) -> bool {
    let mut all = definition.get_subcommands().flat_map(clap::Command::get_arguments);
    all.any(|argument| names(option, argument) && argument.get_action().takes_values())
}

/// Whether `option`, as it was typed, ends with the name of `argument`.
fn names(option: &str, argument: &clap::Arg) -> bool {
    if let Some(long) = option.strip_prefix("--") {
        return argument.get_long() == Some(long);
    }
    let Some(short) = argument.get_short() else { return false };
    // In a cluster such as `-vd`, only the last letter can lack its value.
    option[1..].find(short).is_some_and(|at| at + 2 == option.len())
        && option[1..option.len() - 1].chars().all(|flag| flag == 'v')
}

/// Points to `-d` where the word that clap did not expect is a selector, as in `snapshot gpu`.
fn with_selector_tip(mut error: clap::Error) -> clap::Error {
    let unexpected = match error.kind() {
        ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg),
        ErrorKind::InvalidSubcommand => error.get(ContextKind::InvalidSubcommand),
        _ => None,
    };
    if matches!(unexpected, Some(ContextValue::String(word)) if is_selector(word)) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![USE_THE_OPTION.into()]));
    }
    error
}

/// clap quotes what it did not understand, control characters and all.
fn escaped(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(text)) = error.get(kind)
            && escape(text) != *text
        {
            error.insert(kind, ContextValue::String(escape(text).into_owned()));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}
