//! Expands `*` and `?` in the paths of a command line on Windows, whose shells leave that to programs.

use std::path::{Path, PathBuf};

use clscout::text::escape;
use glob::MatchOptions;

use crate::outcome::{Failure, Outcome};

/// The paths, with its matches in the place of each pattern. A pattern with none is an error.
pub fn expand(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for path in paths {
        match pattern(path) {
            Some(pattern) => expanded.extend(matches(path, &pattern)?),
            None => expanded.push(path.clone()),
        }
    }
    Ok(expanded)
}

/// For an option that takes one file.
pub fn expand_to_one(path: &Path) -> Outcome<PathBuf> {
    match <[PathBuf; 1]>::try_from(expand(&[path.to_owned()])?) {
        Ok([file]) => Ok(file),
        Err(files) => {
            Err(failure(path, format_args!("matches {} files, and one is wanted", files.len())))
        }
    }
}

/// The path in the syntax of `glob`, if it has a wildcard. No name on Windows has one.
fn pattern(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|_| cfg!(windows))?;
    if !text.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return None;
    }
    // Brackets are common in names there.
    Some(text.replace('[', "[[]"))
}

fn matches(path: &Path, pattern: &str) -> Outcome<Vec<PathBuf>> {
    let ignoring_case = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found = glob::glob_with(pattern, ignoring_case)
        .map_err(|error| failure(path, format_args!("is not a pattern: {}", error.msg)))?;
    match found.collect::<Result<Vec<_>, _>>() {
        Ok(files) if files.is_empty() => Err(failure(path, "matches no file")),
        Ok(files) => Ok(files),
        Err(error) => Err(Failure::new(escape(&error.to_string()))),
    }
}

fn failure(path: &Path, what: impl std::fmt::Display) -> Failure {
    Failure::new(format_args!("{} {what}", escape(&path.to_string_lossy())))
}
