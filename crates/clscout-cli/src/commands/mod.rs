//! The commands. Each is a module with an `Args` that has a `run`, and one line here.

use crate::outcome::Outcome;
use crate::output::Output;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self, out: &mut Output) -> Outcome {
                match self {
                    $(Self::$variant(arguments) => arguments.run(out),)*
                }
            }
        }
    };
}

mod bench;
mod build;
mod check;
mod clinfo;
mod completions;
mod diff;
mod doctor;
mod env;
mod get;
mod list;
mod man;
mod run;
mod select;
mod show;
mod snapshot;
mod status;

pub use clinfo::flags as clinfo_flags;

commands! {
    List => list,
    Show => show,
    Status => status,
    Get => get,
    Select => select,
    Build => build,
    Check => check,
    Doctor => doctor,
    Snapshot => snapshot,
    Diff => diff,
    Run => run,
    Env => env,
    Clinfo => clinfo,
    Bench => bench,
    Completions => completions,
    Man => man,
}
