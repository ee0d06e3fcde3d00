//! A vendors folder that loaders read in a known order.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Creates an empty `NUMBER-NAME.icd` for each name, such that the folder lists them in that order.
///
/// Loaders follow the order of the folder, which on many file systems is that of a salted hash.
/// Tests with fixed file names would pass on one machine and fail on the next. So this creates
/// candidates until the wanted order is among them, and deletes the rest.
pub(crate) fn create_in_order(folder: &Path, names: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut round = 0;
    loop {
        for name in names {
            fs::write(folder.join(format!("{round}-{name}.icd")), "")?;
        }
        round += 1;
        let (mut chosen, mut spare) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().into_owned();
            let name = file.split_once('-').and_then(|(_, rest)| rest.strip_suffix(".icd"));
            let next = name == names.get(chosen.len()).copied();
            if next { &mut chosen } else { &mut spare }.push(entry.path());
        }
        if chosen.len() == names.len() {
            spare.into_iter().try_for_each(fs::remove_file)?;
            return Ok(chosen);
        }
    }
}
