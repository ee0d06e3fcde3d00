//! A file that a fix may change, and what it takes to change it.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

use super::access::{may_use, ownership, user};

/// The ending of an `.icd` file that a fix has set aside.
const ASIDE: &str = ".disabled";

#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// Absolute, so that a fix works in any folder.
    pub path: PathBuf,
    /// A name beside it that is free, and that loaders pass over.
    pub aside: PathBuf,
    /// Its folder, if that does not exist yet.
    pub missing_folder: Option<PathBuf>,
    pub sudo_to_write: bool,
    pub sudo_to_rename: bool,
    pub closed: Closed,
}

impl Place {
    pub(crate) fn of(file: &Path) -> Self {
        let path = path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let folder = path.parent().unwrap_or(&path);
        let needs_sudo =
            |at: &Path| user() != 0 && !at.ancestors().find(|at| at.exists()).is_some_and(may_use);
        Self {
            aside: free_name(path.as_os_str(), ASIDE),
            missing_folder: (!folder.exists()).then(|| folder.to_owned()),
            sudo_to_write: needs_sudo(&path),
            sudo_to_rename: needs_sudo(folder),
            closed: Closed::on_way_to(&path),
            path,
        }
    }

    /// An `.icd` file that does not exist yet: `STEM.icd`, else `STEM-2.icd` and so on.
    pub(crate) fn new_icd(folder: &Path, stem: &OsStr) -> Self {
        Self::of(&free_name(folder.join(stem).as_os_str(), ".icd"))
    }
}

/// What keeps the user from a file that cannot be read: the file, or a folder above it.
#[derive(Clone, Debug)]
pub(crate) struct Closed {
    pub path: PathBuf,
    pub needs_sudo: bool,
}

impl Closed {
    /// The deepest part of the path that the user can still see.
    pub(crate) fn on_way_to(file: &Path) -> Self {
        let file = path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let seen = file.ancestors().find_map(|at| Some((at, ownership(at)?.0)));
        let (path, owner) = seen.unwrap_or((&file, 0));
        Self { path: path.to_owned(), needs_sudo: ![0, owner].contains(&user()) }
    }
}

fn free_name(start: &OsStr, ending: &str) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = start.to_owned();
        name.push(if number == 1 { ending.to_owned() } else { format!("-{number}{ending}") });
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
