//! The `-d` option, and the selectors that people type without it.

use std::path::{Path, PathBuf};

use clscout::text::escape;
use clscout::{Device, Platform, Selector};

use crate::input::is_stdin;
use crate::outcome::{Failure, Outcome};

/// What to say where a command takes a selector for something else.
pub const USE_THE_OPTION: &str = "a selector goes after -d";

#[derive(Debug, clap::Args)]
pub struct Filter {
    /// Only the devices that match, such as 0:1, gpu or 'fp64 and memory >= 4GB'
    #[arg(short = 'd', long = "device", value_name = "SELECTOR")]
    pub device: Option<String>,
}

/// The arguments of a command that has no other use for them, as in `list gpu`.
#[derive(Debug, clap::Args)]
pub struct BareSelector {
    /// The same as -d SELECTOR
    #[arg(value_name = "SELECTOR")]
    pub words: Vec<String>,
}

impl Filter {
    /// The selector, parsed here rather than by clap so that a mistake keeps its caret.
    pub fn selector(&self) -> Outcome<Selector> {
        Ok(self.device.as_deref().map_or_else(|| Ok(Selector::any()), str::parse)?)
    }

    /// Takes `words` as if they had followed `-d`. `file_option` is how the command reads a file.
    pub fn add_words(&mut self, words: &[String], file_option: &str) -> Outcome<()> {
        if words.is_empty() {
            return Ok(());
        }
        if let Some(file) = words.iter().find(|word| is_file(word)) {
            return Err(Failure::new(format_args!(
                "`{}` is not a selector\nhelp: a file goes after {file_option}",
                escape(file)
            )));
        }
        let text = words.join(" ");
        text.parse::<Selector>()?;
        match self.device.replace(text) {
            None => Ok(()),
            Some(_) => Err(Failure::new(
                "there is a selector both with and without -d; join the two with `and` or `or`",
            )),
        }
    }
}

/// Any word with a hyphen would pass for a device's id, and is more likely something else.
pub fn is_selector(text: &str) -> bool {
    text.parse::<Selector>().is_ok() && (text.contains(' ') || !text.contains('-'))
}

/// Whether a word that should be a selector names a file, a folder or standard input instead.
pub fn is_file(word: &str) -> bool {
    let path = Path::new(word);
    is_stdin(path) || (path.exists() && !is_selector(word))
}

/// Fails where one of a command's files does not exist and is a selector, as in `build gpu k.cl`.
pub fn refuse_as_files(paths: &[PathBuf]) -> Outcome<()> {
    let mut missing = paths.iter().filter(|path| !path.exists()).filter_map(|path| path.to_str());
    match missing.find(|word| is_selector(word)) {
        None => Ok(()),
        Some(word) => Err(Failure::new(format_args!(
            "there is no file `{}`\nhelp: {USE_THE_OPTION}",
            escape(word)
        ))),
    }
}

/// One platform's part of some devices that are in the order of their indices.
pub fn on_platform<'a>(chosen: &'a [Device], platform: &Platform) -> &'a [Device] {
    let start = chosen.partition_point(|device| device.index().platform() < platform.index());
    let end = chosen.partition_point(|device| device.index().platform() <= platform.index());
    &chosen[start..end]
}
