//! A driver that is registered with the loader.
//!
//! A registration can go wrong at each step: the `.icd` file, the name in it, the library's file,
//! loading that library, and listing its platforms. [`RegisteredDriver`] holds what was found at
//! each of them. It also holds what a fix would need, such as a sound library of the same name,
//! since the checks may not look at the disk.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::dll;
use super::icd_text::IcdText;
use super::library::{LibraryFile, icd_stem};
use crate::discover::Probe;
use crate::hardware::{KnownDriver, stem};
use crate::install::{FixTarget, Linker, LoaderEntry, LoaderFile, NamedBy, as_text};
use crate::machine::{Discovery, Platform};
use crate::opencl::Refusal;
use crate::system::{Root, paths_in};

/// What every driver exports.
pub(super) const DRIVER_ENTRY: &str = "clGetExtensionFunctionAddress";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RegisteredDriver {
    pub entry: LoaderEntry,
    /// Its `.icd` file, if it has one.
    pub target: Option<FixTarget>,
    pub text: IcdText,
    /// Free names for the `.icd` files that it lacks: one for each library after the first of a
    /// file, or one for a library that no file names.
    pub new_files: Vec<FixTarget>,
    /// Whether the loader waits for ever on the file.
    pub blocks: bool,
    /// The library that it is meant to name.
    pub library: Option<LibraryFile>,
    /// A sound library of the same name, where that one is not.
    pub replacement: Option<LibraryFile>,
    /// What the loader lists through it.
    #[serde(skip)]
    pub platforms: Vec<Platform>,
    /// What it does in a process of its own.
    pub probe: Option<Probe>,
    /// Whether a probe was wanted, and no worker started or time ran out.
    pub lacks_probe: bool,
    /// On Windows, a library that it imports and that is not found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missing_import: Option<String>,
    /// A folder near the library that holds the dependency which the probe missed.
    #[serde(with = "as_text")]
    pub dependency_folder: Option<PathBuf>,
}

impl RegisteredDriver {
    pub(super) fn examine(
        entry: LoaderEntry,
        loader: &LoaderFile,
        root: &Root,
        linker: &Linker,
    ) -> Self {
        let mut text = match &entry.named_by {
            NamedBy::File { content, unread: None, .. } => IcdText::parse(content),
            _ => IcdText { names: entry.library.iter().cloned().collect(), flaws: Vec::new() },
        };
        // A library's name may really end in a space, or hold a quote.
        let literal = entry.library.as_ref().filter(|name| !text.names.contains(name));
        if let Some(name) = literal.filter(|name| linker.find(name).is_some_and(|it| it.is_file()))
        {
            text = IcdText { names: vec![name.clone()], flaws: Vec::new() };
        }
        // Of several lines, those that name no library are remarks.
        if text.names.len() > 1 {
            let real = text.names.iter().filter(|name| linker.find(name).is_some()).cloned();
            let real: Vec<_> = real.collect();
            text.names = if real.is_empty() { text.names[..1].to_vec() } else { real };
        }
        let library = text.names.first().map(|name| LibraryFile::examine(name, linker));
        let broken = library.as_ref().filter(|library| library.fault.is_some() && cfg!(unix));
        Self {
            target: entry.file().map(FixTarget::of),
            new_files: new_files(&entry, &text.names, loader),
            blocks: loader.blocks_at(&entry),
            replacement: broken.and_then(|it| replacement(it, entry.file(), root, linker)),
            platforms: Vec::new(),
            probe: None,
            lacks_probe: false,
            missing_import: None,
            dependency_folder: None,
            entry,
            text,
            library,
        }
    }

    pub(super) fn find_platforms(&mut self, found: &Discovery) {
        if let Some(driver) = self.entry.registration().map(|it| it.driver()) {
            self.platforms = found.platforms().filter(|it| it.driver() == Some(&driver)).collect();
        }
    }

    /// What problems call it: its `.icd` file, else its library.
    pub(crate) fn name(&self) -> String {
        self.entry.name()
    }

    /// The name by which its library is loaded. It is empty where its file names none.
    pub(crate) fn opened(&self) -> &OsStr {
        self.entry.opened().unwrap_or_default()
    }

    pub(crate) fn known(&self) -> Option<&'static KnownDriver> {
        let by_library = self.library.as_ref().and_then(|library| KnownDriver::of(&library.name));
        by_library.or_else(|| KnownDriver::of_platform(&self.platforms.first()?.name()?))
    }

    /// Whether the loader gets the name that the file's author meant.
    pub(crate) fn is_read_as_meant(&self) -> bool {
        self.entry.library.is_some() && self.entry.library.as_ref() == self.text.names.first()
    }

    pub(crate) fn has_devices(&self) -> bool {
        self.platforms.iter().any(|platform| platform.devices().len() > 0)
    }

    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        self.probe.as_ref()?.refusal.as_ref()
    }

    /// Whether the library is known to load. The linker has more places to look than we know of.
    pub(crate) fn loads(&self) -> bool {
        let refused = matches!(self.refusal(), Some(Refusal::Unloadable(_)));
        !self.platforms.is_empty() || (self.probe.is_some() && !refused)
    }

    /// The dependency that the dynamic linker could not find.
    pub(crate) fn missing_dependency(&self) -> Option<&str> {
        let Refusal::Unloadable(words) = self.refusal()? else { return None };
        if let Some(name) = &self.missing_import {
            return Some(name);
        }
        let (name, _) = match words.strip_prefix("Error loading shared library ") {
            Some(words_of_musl) => words_of_musl.split_once(": ")?,
            None => words.split_once(": cannot open shared object file")?,
        };
        (self.opened() != name).then_some(name)
    }

    pub(super) fn add_probe(&mut self, probe: Option<Probe>) {
        self.probe = probe;
        if cfg!(windows) && matches!(self.refusal(), Some(Refusal::Unloadable(_))) {
            self.missing_import =
                self.library.as_ref().and_then(|it| dll::missing_import(&it.file));
        }
        let (Some(dependency), Some(library)) = (self.missing_dependency(), &self.library) else {
            return;
        };
        let above = library.file.ancestors().skip(1).take(2);
        let inner = if cfg!(windows) { ["bin", "lib"] } else { ["lib", "lib64"] };
        let mut near = above.flat_map(|at| [at.to_owned(), at.join(inner[0]), at.join(inner[1])]);
        self.dependency_folder =
            near.find(|at| Path::new(dependency).is_relative() && at.join(dependency).is_file());
    }
}

fn new_files(entry: &LoaderEntry, names: &[OsString], loader: &LoaderFile) -> Vec<FixTarget> {
    let Some(file) = entry.file() else {
        let first = loader.vendors.iter().zip(names);
        return first.map(|(folder, name)| FixTarget::new_icd(folder, &icd_stem(name))).collect();
    };
    (2..=names.len()).map(|line| file_for_line(file, line)).collect()
}

fn file_for_line(file: &Path, line: usize) -> FixTarget {
    let mut stem = file.file_stem().unwrap_or_default().to_owned();
    stem.push(format!("-line{line}"));
    FixTarget::new_icd(file.parent().unwrap_or(file), &stem)
}

/// The same library in another version, in another folder, or shared where `broken` is static.
fn replacement(
    broken: &LibraryFile,
    icd: Option<&Path>,
    root: &Root,
    linker: &Linker,
) -> Option<LibraryFile> {
    let path = Path::new(&broken.name);
    let folders = [path.parent(), icd.and_then(Path::parent)].into_iter().flatten();
    let searched =
        if Linker::is_path(&broken.name) { Vec::new() } else { Linker::system_folders() };
    let folders = folders.map(Path::to_owned).chain(searched.iter().map(|at| root.join(at)));
    let mut beside: Vec<_> =
        folders.filter(|at| at.is_absolute()).flat_map(|at| paths_in(&at)).collect();
    beside.retain(|file| stem(file.as_os_str()) == stem(&broken.name));
    // `libx.so.2` outlives updates that `libx.so.2.1` does not, and `libx.so` is for developers.
    beside.sort_by_key(|file| {
        let is_unversioned = file.extension().is_some_and(|ending| ending == "so");
        (is_unversioned, file.as_os_str().len(), file.clone())
    });
    let known = KnownDriver::of(&broken.name).into_iter();
    let installed = known.flat_map(|known| linker.installed(known.libraries, known.folders, root));
    let candidates = beside.into_iter().chain(path.file_name().map(Into::into)).chain(installed);
    let mut libraries = candidates.map(|name| LibraryFile::examine(name.as_os_str(), linker));
    libraries.find(|library| library.fault.is_none() && !library.lacks(DRIVER_ENTRY))
}
