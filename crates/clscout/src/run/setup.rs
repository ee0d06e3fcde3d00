//! The files that a loader is to read, and the variables that point it at them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clscout_shim::answers::{self, Platform};
use clscout_shim::filter;

use super::{Error, Folder, fill_in};
use crate::install::{split_list, variable};
use crate::machine::Selector;
use crate::record::Driver;

const REPLAY_LIBRARY: &str = "libclscout-replay.so";
const FILTER_LIBRARY: &str = "libclscout-filter.so";

/// Variables that hold an index, which means another device once the devices are numbered anew.
const STALE: [&str; 3] = ["OCL_ICD_DEFAULT_PLATFORM", "PYOPENCL_CTX", "PYOPENCL_TEST"];

/// The variables to set, and with `None` those to remove.
pub(super) type Variables = BTreeMap<&'static str, Option<OsString>>;

/// All that a program is given, before there is a folder for it.
#[derive(Debug)]
pub(super) struct Setup {
    /// The only drivers to load, in order.
    drivers: Option<Vec<OsString>>,
    /// The text of the layer's file, and the layers to load after ours.
    filter: Option<(String, Vec<OsString>)>,
    /// The text of the replay driver's file.
    answers: Option<String>,
    hides_system_layers: bool,
    /// The variables that do not name the folder.
    variables: Variables,
}

impl Setup {
    pub(super) fn new() -> Self {
        let mut variables = Variables::from(STALE.map(|name| (name, None)));
        if Selector::from_env().is_ok_and(|selector| selector.names_an_index()) {
            variables.insert(Selector::VARIABLE, None);
        }
        Self { drivers: None, filter: None, answers: None, hides_system_layers: false, variables }
    }

    pub(super) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, Some(value.into()));
    }

    /// Makes either loader load these drivers and no other, in this order.
    pub(super) fn register(&mut self, libraries: Vec<OsString>) {
        self.drivers = Some(libraries);
    }

    /// Puts the layer in force, in place of an enclosing run's: with its filters, and then `more`.
    ///
    /// It is the first layer and the only one of ours, since ocl-icd 2.3.1 cuts the list after the
    /// first for a program's children
    /// (<https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L828-L834>).
    pub(super) fn filter(&mut self, more: &str, layers: Layers) {
        self.filter = Some((layers.filters + more, layers.foreign));
    }

    /// Makes the replay driver the only one.
    pub(super) fn replay(&mut self, platforms: &[Platform], layers: &Layers) {
        self.answers = Some(answers::write(platforms));
        // Platforms recorded on macOS do not list the extension, and ocl-icd would drop them:
        // <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L556-L569>
        if !platforms.iter().all(fill_in::lists_icd_extension) {
            self.set("OCL_ICD_ASSUME_ICD_EXTENSION", "1");
        }
        // An enclosing run's layer knows none of the recorded platforms, and would hide them all.
        if layers.is_filtered() {
            self.variables.insert(variable::LAYERS, layer_list(&layers.foreign));
        }
    }

    /// Keeps from the loader the layers of its variable, and those of its folder.
    pub(super) fn switch_layers_off(&mut self) {
        self.variables.insert(variable::LAYERS, None);
        self.hides_system_layers = true;
    }

    #[cfg(target_os = "linux")]
    pub(super) fn is_replay(&self) -> bool {
        self.answers.is_some()
    }

    /// A digest of the files, in hexadecimal. The shim's own bytes are left out, so that it stays
    /// the same after an upgrade. Its processor is not: machines may share a home folder.
    #[cfg(target_os = "linux")]
    pub(super) fn digest(&self) -> String {
        use sha2::{Digest, Sha256};

        let drivers = self.drivers.iter().flatten().map(|name| name.as_encoded_bytes());
        let filter = self.filter.as_ref().map(|(text, _)| text.as_str());
        let texts = [Some(env::consts::ARCH), filter, self.answers.as_deref()];
        let mut digest = Sha256::new();
        for part in texts.map(|text| text.unwrap_or_default().as_bytes()).into_iter().chain(drivers)
        {
            digest.update(part);
            digest.update([0]);
        }
        format!("{:.16x}", digest.finalize())
    }

    /// Gives `folder` the files that it lacks, and returns the variables for it.
    pub(super) fn write(&self, folder: &Folder) -> io::Result<Variables> {
        let mut variables = self.variables.clone();
        let drivers = match &self.answers {
            Some(text) => Some(vec![unpack(folder, REPLAY_LIBRARY, answers::path, text)?]),
            None => self.drivers.clone(),
        };
        if let Some(libraries) = drivers {
            write_icd_files(folder, &libraries)?;
            // Older Khronos loaders put nothing between the folder and a file's name:
            // <https://github.com/KhronosGroup/OpenCL-ICD-Loader/commit/6d0b214b>
            let with_slash = folder.path().join("").into_os_string();
            variables.insert(variable::VENDORS, Some(with_slash.clone()));
            variables.insert(variable::VENDOR_PATH, Some(with_slash));
            variables.insert(variable::PLATFORM_SORT, Some("none".into()));
            variables.insert(variable::FILENAMES, None);
        }
        if let Some((text, foreign)) = &self.filter {
            let ours = unpack(folder, FILTER_LIBRARY, filter::path, text)?;
            variables.insert(variable::LAYERS, layer_list(&[&[ours], &foreign[..]].concat()));
        }
        if self.hides_system_layers {
            variables.insert(variable::LAYER_PATH, Some(folder.path().into()));
        }
        Ok(variables)
    }
}

fn layer_list(layers: &[OsString]) -> Option<OsString> {
    (!layers.is_empty()).then(|| layers.join(OsStr::new(":")))
}

/// Loaders read a folder in the file system's order, which has nothing to do with names. So the
/// files are made first, and filled in the order in which the folder then lists them. See
/// `_open_drivers` in <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
fn write_icd_files(folder: &Folder, libraries: &[OsString]) -> io::Result<()> {
    let lines: Vec<_> =
        libraries.iter().map(|it| [it.as_encoded_bytes(), b"\n"].concat()).collect();
    let present = icd_files(folder.path())?;
    if present.iter().map(|file| fs::read(file).unwrap_or_default()).eq(lines.iter().cloned()) {
        return Ok(());
    }
    present.iter().try_for_each(fs::remove_file)?;
    for number in 0..lines.len() {
        folder.append(format!("{number}.icd"), b"")?;
    }
    let files = icd_files(folder.path())?;
    files.iter().zip(&lines).try_for_each(|(file, line)| folder.append(file, line))
}

fn icd_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension() == Some(OsStr::new("icd")));
    Ok(files)
}

/// Writes a copy of the shim, and `beside` it the file that tells it what to do.
fn unpack(
    folder: &Folder,
    name: &str,
    beside: fn(&Path) -> PathBuf,
    text: &str,
) -> io::Result<OsString> {
    folder.replace(name, clscout_shim::library().ok_or(io::ErrorKind::Unsupported)?)?;
    folder.check_loadable(name)?;
    folder.replace(beside(Path::new(name)), text.as_bytes())?;
    Ok(folder.path().join(name).into())
}

/// The layers that this process was started with.
pub(super) struct Layers {
    /// The text of the filters of the runs that enclose this one.
    filters: String,
    /// The user's own layers.
    foreign: Vec<OsString>,
}

impl Layers {
    pub(super) fn in_force() -> Result<Self, Error> {
        let mut layers = Self { filters: String::new(), foreign: Vec::new() };
        for name in split_list(&env::var_os(variable::LAYERS).unwrap_or_default()) {
            let library = Path::new(&name);
            if !library.ends_with(FILTER_LIBRARY) {
                layers.foreign.push(name);
            } else if library.exists() {
                let path = filter::path(library);
                let text = fs::read_to_string(&path);
                layers.filters += &text.map_err(|cause| Error::Io { path, cause })?;
            }
        }
        Ok(layers)
    }

    pub(super) fn forget_foreign(&mut self) {
        self.foreign.clear();
    }

    pub(super) fn is_filtered(&self) -> bool {
        !self.filters.is_empty()
    }
}

/// Whether these drivers are all the replay driver of an enclosing run.
pub(super) fn are_replays(drivers: Vec<&Driver>) -> bool {
    drivers.iter().all(|driver| Path::new(driver.library()).ends_with(REPLAY_LIBRARY))
}
