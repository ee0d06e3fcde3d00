//! A driver or a layer that is registered with the loader.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::icd_text::IcdText;
use super::library::Library;
use super::root::Root;
use crate::doctor::known::{Known, RUSTICL, icd_stem, stem};
use crate::install::fix::Place;
use crate::install::{Entry, Linker, LoaderFile, Source, paths_in};
use crate::isolate::{Probe, Refusal};
use crate::machine::{Discovery, Platform};

/// What every driver exports.
pub(super) const DRIVER_ENTRY: &str = "clGetExtensionFunctionAddress";

pub(crate) struct Registered {
    pub entry: Entry,
    /// Its `.icd` file, if it has one.
    pub place: Option<Place>,
    pub text: IcdText,
    /// Free names for the `.icd` files that it lacks: one for each library after the first of a
    /// file, or one for a library that no file names.
    pub new_files: Vec<Place>,
    /// Whether the loader waits for ever on the file.
    pub blocks: bool,
    /// The library that it is meant to name.
    pub library: Option<Library>,
    /// A sound library of the same name, where that one is not.
    pub replacement: Option<Library>,
    /// What the loader lists through it.
    pub platforms: Vec<Platform>,
    /// What it does in a process of its own.
    pub probe: Option<Probe>,
    /// A folder near the library that holds the dependency which the probe missed.
    pub dependency_folder: Option<PathBuf>,
}

impl Registered {
    pub(super) fn examine(
        entry: Entry,
        loader: &LoaderFile,
        found: &Discovery,
        root: &Root,
        linker: &Linker,
    ) -> Self {
        let mut text = match &entry.source {
            Source::File { content: Ok(content), .. } => IcdText::parse(content),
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
        let library = text.names.first().map(|name| Library::examine(name, linker));
        let broken = library.as_ref().filter(|library| library.fault.is_some());
        let driver = entry.registration().map(|registration| registration.driver());
        let listed = |platform: &Platform| driver.is_some() && platform.driver() == driver.as_ref();
        Self {
            place: entry.file().map(Place::of),
            new_files: new_files(&entry, &text.names, loader),
            blocks: loader.blocks_at(&entry),
            replacement: broken.and_then(|it| replacement(it, entry.file(), root, linker)),
            platforms: found.platforms().filter(listed).collect(),
            probe: None,
            dependency_folder: None,
            entry,
            text,
            library,
        }
    }

    /// What problems call it: its `.icd` file, else its library.
    pub(crate) fn name(&self) -> String {
        let name = self.entry.file().map(Path::as_os_str).or(self.entry.library.as_deref());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn known(&self) -> Option<&'static Known> {
        let rusticl = self.platforms.iter().any(|it| it.name().as_deref() == Some("rusticl"));
        if rusticl { Some(&RUSTICL) } else { Known::of(&self.library.as_ref()?.name) }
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
        let glibc = words.split_once(": cannot open shared object file").map(|(name, _)| name);
        let musl =
            || Some(words.strip_prefix("Error loading shared library ")?.split_once(": ")?.0);
        glibc.or_else(musl).filter(|name| self.entry.library.as_deref() != Some(OsStr::new(name)))
    }

    pub(super) fn add_probe(&mut self, probe: Option<Probe>) {
        self.probe = probe;
        let (Some(dependency), Some(library)) = (self.missing_dependency(), &self.library) else {
            return;
        };
        let above = library.file.ancestors().skip(1).take(2);
        let mut near = above.flat_map(|at| [at.to_owned(), at.join("lib"), at.join("lib64")]);
        self.dependency_folder =
            near.find(|at| Path::new(dependency).is_relative() && at.join(dependency).is_file());
    }
}

fn new_files(entry: &Entry, names: &[OsString], loader: &LoaderFile) -> Vec<Place> {
    let Some(file) = entry.file() else {
        let place = |(folder, name): (&PathBuf, &OsString)| Place::new_icd(folder, &icd_stem(name));
        return loader.vendors.iter().zip(names).map(place).collect();
    };
    let place = |number| {
        let mut stem = file.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-line{number}"));
        Place::new_icd(file.parent().unwrap_or(file), &stem)
    };
    (2..=names.len()).map(place).collect()
}

/// The same library in another version, in another folder, or shared where `broken` is static.
fn replacement(
    broken: &Library,
    icd: Option<&Path>,
    root: &Root,
    linker: &Linker,
) -> Option<Library> {
    let path = Path::new(&broken.name);
    let folders = [path.parent(), icd.and_then(Path::parent)].into_iter().flatten();
    let searched =
        if Linker::is_path(&broken.name) { Vec::new() } else { Linker::system_folders() };
    let folders = folders.map(Path::to_owned).chain(searched.iter().map(|at| root.join(at)));
    let mut beside: Vec<_> =
        folders.filter(|at| at.is_absolute()).flat_map(|at| paths_in(&at)).collect();
    beside.retain(|file| stem(file.as_os_str()) == stem(&broken.name));
    // `libx.so.2` outlives updates that `libx.so.2.1` does not, and `libx.so` is for developers.
    let unversioned = |file: &Path| file.extension().is_some_and(|ending| ending == "so");
    beside.sort_by_key(|file| (unversioned(file), file.as_os_str().len(), file.clone()));
    let known = Known::of(&broken.name).into_iter();
    let installed = known.flat_map(|known| root.libraries(known.library, known.folders, linker));
    let candidates = beside.into_iter().chain(path.file_name().map(Into::into)).chain(installed);
    let mut libraries = candidates.map(|name| Library::examine(name.as_os_str(), linker));
    libraries.find(|library| library.fault.is_none() && !library.lacks(DRIVER_ENTRY))
}

pub(crate) struct Layer {
    pub entry: Entry,
    /// Its `.lay` file, if it has one.
    pub place: Option<Place>,
    pub library: Option<Library>,
    /// Whether the library lacks a function that loaders need of a layer.
    pub not_a_layer: bool,
}

impl Layer {
    pub(super) fn examine(entry: Entry, linker: &Linker) -> Self {
        let library = entry.library.as_ref().map(|name| Library::examine(name, linker));
        let lacks =
            |library: &Library| library.lacks("clInitLayer") || library.lacks("clGetLayerInfo");
        let not_a_layer = library.as_ref().is_some_and(lacks);
        Self { place: entry.file().map(Place::of), entry, library, not_a_layer }
    }

    pub(crate) fn name(&self) -> String {
        let name = self.entry.file().map(Path::as_os_str).or(self.entry.library.as_deref());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }
}
