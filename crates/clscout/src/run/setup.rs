//! Writes the files that a loader reads, and collects the variables that point it at them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clscout_shim::answers::{self, Platform};
use clscout_shim::filter::{self, Shown};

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

pub(super) struct Setup<'a> {
    folder: &'a Folder,
    variables: Variables,
}

impl<'a> Setup<'a> {
    pub(super) fn new(folder: &'a Folder) -> Self {
        let mut variables = Variables::from(STALE.map(|name| (name, None)));
        if Selector::from_env().is_ok_and(|selector| selector.names_an_index()) {
            variables.insert(Selector::VARIABLE, None);
        }
        Self { folder, variables }
    }

    pub(super) fn into_variables(self) -> Variables {
        self.variables
    }

    pub(super) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, Some(value.into()));
    }

    /// Makes either loader load these drivers and no other, in this order.
    ///
    /// Loaders read a folder in the file system's order, which has nothing to do with names. So the
    /// files are made first, and filled in the order in which the folder then lists them. See
    /// `_open_drivers` in <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
    pub(super) fn register(&mut self, libraries: &[OsString]) -> io::Result<()> {
        for number in 0..libraries.len() {
            self.folder.write(format!("{number}.icd"), b"")?;
        }
        let mut files = fs::read_dir(self.folder.path())?.collect::<io::Result<Vec<_>>>()?;
        files.retain(|file| file.path().extension() == Some(OsStr::new("icd")));
        for (file, library) in files.iter().zip(libraries) {
            self.folder.write(file.file_name(), &[library.as_encoded_bytes(), b"\n"].concat())?;
        }
        // Older Khronos loaders put nothing between the folder and a file's name:
        // <https://github.com/KhronosGroup/OpenCL-ICD-Loader/commit/6d0b214b>
        let with_slash = self.folder.path().join("");
        self.set(variable::VENDORS, &with_slash);
        self.set(variable::VENDOR_PATH, with_slash);
        self.set(variable::PLATFORM_SORT, "none");
        self.variables.insert(variable::FILENAMES, None);
        Ok(())
    }

    /// Puts the layer in force, in place of an enclosing run's and with its filters too.
    ///
    /// It is the first layer and the only one of ours, since ocl-icd 2.3.1 cuts the list after the
    /// first for a program's children
    /// (<https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L828-L834>).
    pub(super) fn filter(&mut self, shown: &[Shown], layers: &Layers) -> io::Result<()> {
        let text = [layers.filters.as_str(), &filter::write(shown)].concat();
        let ours = self.unpack(FILTER_LIBRARY, filter::path, &text)?;
        self.set_layers(&[&[ours], &layers.foreign[..]].concat());
        Ok(())
    }

    /// Makes the replay driver the only one.
    pub(super) fn replay(&mut self, platforms: &[Platform], layers: &Layers) -> io::Result<()> {
        let driver = self.unpack(REPLAY_LIBRARY, answers::path, &answers::write(platforms))?;
        self.register(&[driver])?;
        // Platforms recorded on macOS do not list the extension, and ocl-icd would drop them:
        // <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c#L556-L569>
        if !platforms.iter().all(fill_in::lists_icd_extension) {
            self.set("OCL_ICD_ASSUME_ICD_EXTENSION", "1");
        }
        // An enclosing run's layer knows none of the recorded platforms, and would hide them all.
        if layers.is_filtered() {
            self.set_layers(&layers.foreign);
        }
        Ok(())
    }

    /// Keeps from the loader the layers of its variable, and those of its folder.
    pub(super) fn switch_layers_off(&mut self) {
        self.set_layers(&[]);
        self.set(variable::LAYER_PATH, self.folder.path());
    }

    fn set_layers(&mut self, layers: &[OsString]) {
        let list = (!layers.is_empty()).then(|| layers.join(OsStr::new(":")));
        self.variables.insert(variable::LAYERS, list);
    }

    /// Writes a copy of the shim, and `beside` it the file that tells it what to do.
    fn unpack(&self, name: &str, beside: fn(&Path) -> PathBuf, text: &str) -> io::Result<OsString> {
        self.folder.write(name, clscout_shim::library().ok_or(io::ErrorKind::Unsupported)?)?;
        self.folder.check_loadable(name)?;
        self.folder.write(beside(Path::new(name)), text.as_bytes())?;
        Ok(self.folder.path().join(name).into())
    }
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
