//! Drivers that are installed, and that the loader does not try.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::driver::{DRIVER_ENTRY, Registered};
use super::icd_text::IcdText;
use super::library::Library;
use super::loaders::Folder;
use super::root::Root;
use crate::doctor::known::{KNOWN, Known, icd_stem, stem};
use crate::install::fix::Place;
use crate::install::{
    Linker, LoaderFile, Lookup, Source, paths_in, read_regular, split_list, variable,
};
use crate::isolate::Probe;

const SYSTEM_VENDORS: &str = "/etc/OpenCL/vendors";
/// What follows `.icd` in the name of a file that was saved wrongly, not set aside.
const SLIPS: [&str; 5] = ["", ".txt", ".icd", ".conf", ".json"];

/// Why the loader does not try a driver.
#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// `OCL_ICD_FILENAMES` lists it, and the loader does not read that.
    Listed,
    /// Its file in the vendors folder does not end in `.icd`.
    Misnamed(Place),
    /// Someone has renamed its file to switch it off.
    SetAside(Place),
    /// Its `.icd` file is in a folder from which this variable turns the loader away.
    Hidden(PathBuf, &'static str),
    /// Its `.icd` file is in a folder that this loader never reads.
    Elsewhere(PathBuf),
    Unregistered,
}

pub(crate) struct Spare {
    pub reason: Reason,
    pub library: Library,
    /// A new `.icd` file that would register it.
    pub place: Place,
    pub probe: Option<Probe>,
}

impl Spare {
    pub(crate) fn known(&self) -> Option<&'static Known> {
        Known::of(&self.library.name)
    }

    /// Whether the user has chosen to do without it. Then it is not even probed.
    pub(crate) fn is_switched_off(&self) -> bool {
        matches!(self.reason, Reason::SetAside(_) | Reason::Hidden(..))
    }

    /// How many devices it lists in a process of its own.
    pub(crate) fn devices(&self) -> usize {
        self.probe.as_ref().map_or(0, |probe| probe.found.devices().count())
    }
}

pub(super) struct Search<'a> {
    pub loader: &'a LoaderFile,
    pub lookup: Lookup<'a>,
    pub root: &'a Root,
    pub linker: &'a Linker,
}

impl Search<'_> {
    /// Each library once, under the first reason that fits it.
    pub(super) fn spares(&self, folder: Option<&Folder>, drivers: &[Registered]) -> Vec<Spare> {
        let home = folder.filter(|folder| folder.fault.is_none() || folder.chosen_by.is_none());
        let Some(home) = home.map(|folder| &folder.path).or(self.loader.vendors.as_ref()) else {
            return Vec::new();
        };
        let named = drivers.iter().flat_map(|driver| &driver.text.names).map(|it| self.examine(it));
        let mut seen: Vec<Library> = named.collect();
        seen.extend(drivers.iter().filter_map(|driver| driver.replacement.clone()));

        let mut spares = Vec::new();
        let candidates = [self.listed(), self.strays(folder), self.elsewhere(folder), self.known()];
        for (reason, library) in candidates.into_iter().flatten() {
            // A second copy of a driver, in another version, is nothing to register.
            let guessed = matches!(reason, Reason::Unregistered);
            let same = |other: &Library| {
                other.file == library.file || (guessed && stem(&other.name) == stem(&library.name))
            };
            if library.fault.is_none() && !seen.iter().any(same) {
                let place = Place::new_icd(home, &icd_stem(&library.name));
                seen.push(library.clone());
                spares.push(Spare { reason, library, place, probe: None });
            }
        }
        // The drivers of GPUs are what people miss most.
        spares.sort_by_key(|spare| spare.known().is_none_or(|known| known.maker.is_none()));
        spares
    }

    fn listed(&self) -> Vec<(Reason, Library)> {
        let list = (self.lookup)(variable::FILENAMES).unwrap_or_default();
        split_list(&list).map(|name| (Reason::Listed, self.examine(&name))).collect()
    }

    /// The files of the vendors folder that name a driver, and do not end in `.icd`.
    fn strays(&self, folder: Option<&Folder>) -> Vec<(Reason, Library)> {
        let stray = |file: PathBuf| {
            let name = file.file_name()?.to_string_lossy().to_lowercase();
            let library = self.named_in(&read_regular(&file, 4096).ok()?)?;
            let slip = match name.split_once(".icd") {
                Some((_, ending)) => SLIPS.contains(&ending.trim()),
                None => SLIPS.contains(&name.rfind('.').map_or("", |dot| &name[dot..])),
            };
            let reason = if slip { Reason::Misnamed } else { Reason::SetAside };
            (!library.lacks(DRIVER_ENTRY)).then(|| (reason(Place::of(&file)), library))
        };
        let files = folder.into_iter().flat_map(|folder| paths_in(&folder.path));
        files
            .filter(|file| file.extension().is_none_or(|it| it != "icd"))
            .filter_map(stray)
            .collect()
    }

    /// What is registered in the system's folder, the loader's own and conda's.
    fn elsewhere(&self, in_use: Option<&Folder>) -> Vec<(Reason, Library)> {
        let conda =
            (self.lookup)("CONDA_PREFIX").map(|at| Path::new(&at).join(&SYSTEM_VENDORS[1..]));
        let folders = [self.loader.vendors.clone(), Some(SYSTEM_VENDORS.into()), conda];
        let turned_by = in_use.map_or(Some(variable::VENDORS), |folder| folder.chosen_by);
        let folders = folders.into_iter().flatten().map(|folder| self.root.join(folder));
        let entries = folders.flat_map(|folder| self.loader.icd_files(&folder));
        let candidate = |source| {
            let Source::File { path, content } = source else { return None };
            let library = self.named_in(&content.ok()?)?;
            Some(match turned_by {
                Some(variable) => (Reason::Hidden(path, variable), library),
                None => (Reason::Elsewhere(path), library),
            })
        };
        entries.filter_map(|entry| candidate(entry.source)).collect()
    }

    fn known(&self) -> Vec<(Reason, Library)> {
        let installed = |known: &Known| {
            let by_name = self.examine(known.library.as_ref());
            let paths = self.root.libraries(known.library, known.folders, self.linker);
            let mut libraries = paths.into_iter().map(|path| self.examine(path.as_os_str()));
            let library = libraries.find(|library| library.fault.is_none())?;
            // The bare name outlives an update that moves the file.
            Some(if by_name.file == library.file { by_name } else { library })
        };
        KNOWN.iter().filter_map(installed).map(|library| (Reason::Unregistered, library)).collect()
    }

    fn named_in(&self, content: &[u8]) -> Option<Library> {
        let library = self.examine(IcdText::parse(content).names.first()?);
        library.fault.is_none().then_some(library)
    }

    fn examine(&self, name: &OsStr) -> Library {
        Library::examine(name, self.linker)
    }
}
