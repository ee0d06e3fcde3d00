//! Follows a loader through its variables, its vendors folder and the `.icd` files there.
//!
//! Loaders do not tell which drivers they tried, so their search is repeated here. The two common
//! loaders differ in details, such as what an empty variable means and where a name ends, and those
//! details decide whether a driver is found. The rules are those of `__initClIcd` and
//! `_open_driver` in ocl-icd (<https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>),
//! and of `khrIcdOsVendorsEnumerate` in the Khronos loader
//! (<https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/linux/icd_linux.c>).
//! Those for Windows are in `registry`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::c_text::{c_string, os_string};
use super::linker::Linker;
use super::loader::{LoaderFile, LoaderKind, variable};
use super::registry::{self, Mention, Registry, RegistryParts};
use super::{Lookup, Registration, as_text};
use crate::system::{Unread, paths_in, read_regular};

/// Twice the longest path, so that a path in UTF-16 fits.
const MAX_ICD: u64 = 8192;

/// One place where a loader looks for a driver or a layer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LoaderEntry {
    pub named_by: NamedBy,
    /// What the loader hands to the dynamic linker. `None` where it finds no name.
    #[serde(with = "as_text")]
    pub library: Option<OsString>,
    /// The file of that name in the loader's run path, where the name alone would not lead us.
    #[serde(with = "as_text")]
    in_run_path: Option<OsString>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NamedBy {
    File {
        #[serde(with = "as_text")]
        path: PathBuf,
        /// A file may hold anything, so this is not stored.
        #[serde(skip)]
        content: Vec<u8>,
        unread: Option<Unread>,
    },
    Variable(#[serde(with = "as_text")] variable::Name),
    /// The Windows registry, or a package. [`Registry`] knows where.
    Registry,
}

impl LoaderEntry {
    pub(crate) fn file(&self) -> Option<&Path> {
        match &self.named_by {
            NamedBy::File { path, .. } => Some(path),
            _ => None,
        }
    }

    /// What problems call it: its file, else its library.
    #[cfg(feature = "doctor")]
    pub(crate) fn name(&self) -> String {
        let name = self.file().map(Path::as_os_str).or(self.library.as_deref());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The name by which we load what the loader does.
    pub(crate) fn opened(&self) -> Option<&OsStr> {
        self.in_run_path.as_deref().or(self.library.as_deref())
    }

    pub(crate) fn registration(&self) -> Option<Registration> {
        Some(Registration { icd: self.file().map(Path::to_owned), library: self.opened()?.into() })
    }
}

impl LoaderFile {
    /// Every place where this loader looks for a driver, in its order.
    pub(crate) fn entries(&self, lookup: Lookup) -> Vec<LoaderEntry> {
        let registry = Registry::read(self.registry);
        let mut entries = self.listed_in(variable::FILENAMES, lookup, &registry);
        entries.extend(self.in_registry(&registry.driver_mentions(self.registry)));
        match self.single_driver(lookup) {
            Some(name) => entries.push(self.single_entry(name, lookup)),
            None => entries.extend(self.folder(lookup).iter().flat_map(|at| self.icd_files(at))),
        }
        entries
    }

    /// The folder whose `.icd` files it reads, unless it is told to load one driver.
    pub(crate) fn folder(&self, lookup: Lookup) -> Option<PathBuf> {
        if self.single_driver(lookup).is_some() {
            return None;
        }
        self.value(variable::VENDORS, lookup).map(PathBuf::from).or(self.default_folder(lookup))
    }

    /// The `.icd` files of `folder`, in the order of the folder, as this loader reads them.
    pub(crate) fn icd_files(&self, folder: &Path) -> Vec<LoaderEntry> {
        let depth = if self.conda { usize::MAX } else { 1 };
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(self.conda);
        let mut entries = Vec::new();
        for found in walk {
            // A link that leads nowhere is an error of the walk, and still a file to the loader.
            let path = match &found {
                Ok(entry) => Some(entry.path()),
                Err(error) => error.path().filter(|_| error.depth() > 0),
            };
            if let Some(path) = path
                && self.has_extension(path.file_name().unwrap_or_default(), ".icd")
            {
                entries.push(self.read_entry(path.to_owned()));
            }
        }
        entries
    }

    /// The layers that it would try: the `.lay` files by name or the registry's, then the variable's.
    pub(crate) fn layer_entries(&self, lookup: Lookup) -> Vec<LoaderEntry> {
        let folder = self.value(variable::LAYER_PATH, lookup).map(PathBuf::from);
        let folder = folder.or_else(|| self.layers.clone());
        let mut files: Vec<_> = folder.iter().flat_map(|at| paths_in(at)).collect();
        files.retain(|file| self.has_extension(file.file_name().unwrap_or_default(), ".lay"));
        files.sort();
        let files = files.into_iter().map(|path| self.read_entry(path));
        let parts = RegistryParts { layers: self.registry.layers, ..RegistryParts::default() };
        let registry = Registry::read(parts);
        let registered = self.in_registry(&registry.layer_mentions(parts));
        files.chain(registered).chain(self.listed_in(variable::LAYERS, lookup, &registry)).collect()
    }

    /// Whether the loader waits for ever at this entry. Only ocl-icd opens a named pipe.
    pub(crate) fn blocks_at(&self, entry: &LoaderEntry) -> bool {
        self.kind == LoaderKind::OclIcd
            && matches!(entry.named_by, NamedBy::File { unread: Some(Unread::Pipe), .. })
    }

    /// A variable as this loader sees it. To ocl-icd an empty one is unset.
    fn value(&self, name: &str, lookup: Lookup) -> Option<OsString> {
        lookup(name)
            .filter(|v| self.reads(name) && !(v.is_empty() && self.kind == LoaderKind::OclIcd))
    }

    fn default_folder(&self, lookup: Lookup) -> Option<PathBuf> {
        self.value(variable::VENDOR_PATH, lookup).map(PathBuf::from).or(self.vendors.clone())
    }

    fn single_driver(&self, lookup: Lookup) -> Option<OsString> {
        let name = self.value(variable::VENDORS, lookup)?;
        (self.kind == LoaderKind::OclIcd && !Path::new(&name).is_dir()).then_some(name)
    }

    /// A bare `NAME.icd` is looked for in the vendors folder, then in the working directory.
    fn single_entry(&self, name: OsString, lookup: Lookup) -> LoaderEntry {
        if !self.has_extension(&name, ".icd") {
            return self.entry(NamedBy::Variable(variable::VENDORS), Some(name));
        }
        let folder = self.default_folder(lookup).filter(|_| !Linker::is_path(&name));
        let within = folder.map(|folder| folder.join(&name));
        let chosen = within.filter(|within| within.exists() || !Path::new(&name).exists());
        self.read_entry(chosen.unwrap_or_else(|| name.into()))
    }

    fn in_registry(&self, mentions: &[Mention]) -> Vec<LoaderEntry> {
        let libraries = registry::tried(mentions).into_iter();
        libraries.map(|library| self.entry(NamedBy::Registry, Some(library.into()))).collect()
    }

    /// In an elevated process, the loader takes no library from a variable.
    fn listed_in(
        &self,
        name: &'static str,
        lookup: Lookup,
        registry: &Registry,
    ) -> Vec<LoaderEntry> {
        let list = self.value(name, lookup).filter(|_| !registry.is_elevated).unwrap_or_default();
        split_list(&list)
            .map(|library| self.entry(NamedBy::Variable(name), Some(library)))
            .collect()
    }

    /// ocl-icd passes over a file that is called `.icd` and no more.
    fn has_extension(&self, name: &OsStr, extension: &str) -> bool {
        let stem = name.as_encoded_bytes().strip_suffix(extension.as_bytes());
        stem.is_some_and(|stem| !stem.is_empty() || self.kind != LoaderKind::OclIcd)
    }

    fn read_entry(&self, path: PathBuf) -> LoaderEntry {
        let (content, unread) = match read_regular(&path, MAX_ICD) {
            Ok(content) => (content, None),
            Err(unread) => (Vec::new(), Some(unread)),
        };
        let name = self.library_name(&content);
        let library = (!name.is_empty()).then(|| os_string(name));
        self.entry(NamedBy::File { path, content, unread }, library)
    }

    fn entry(&self, named_by: NamedBy, library: Option<OsString>) -> LoaderEntry {
        let in_run_path = library.as_ref().and_then(|name| self.find_in_run_path(name));
        LoaderEntry { named_by, library, in_run_path }
    }

    fn find_in_run_path(&self, name: &OsStr) -> Option<OsString> {
        if Linker::is_path(name) || !self.run_path.iter().any(|at| at.join(name).exists()) {
            return None;
        }
        let linker = Linker::new();
        let ours = linker.real_file(name);
        let loaders = linker.with_run_path(&self.run_path).find(name)?;
        (dunce::canonicalize(&loaders).ok()? != ours).then(|| loaders.into())
    }

    /// ocl-icd takes the first line, and Khronos the whole file. Each drops one `\n` and no more.
    fn library_name<'a>(&self, content: &'a [u8]) -> &'a [u8] {
        c_string(match self.kind {
            LoaderKind::OclIcd => content.split(|&byte| byte == b'\n').next().unwrap_or_default(),
            _ => content.strip_suffix(b"\n").unwrap_or(content),
        })
    }
}

/// The names in a list such as `OPENCL_LAYERS`.
pub(crate) fn split_list(list: &OsStr) -> impl Iterator<Item = OsString> {
    split_at(list, if cfg!(windows) { b';' } else { b':' })
}

/// The same for any system. Unlike Windows in its `PATH`, the loader knows no quotes.
pub(crate) fn split_at(list: &OsStr, separator: u8) -> impl Iterator<Item = OsString> {
    let names = list.as_encoded_bytes().split(move |byte| *byte == separator);
    names.filter(|name| !name.is_empty()).map(os_string)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    const OCL_ICD: &str = "OCL_ICD_PLATFORM_SORT\0OCL_ICD_VENDORS\0OPENCL_VENDOR_PATH\0";
    const KHRONOS: &str = "OCL_ICD_FILENAMES\0OCL_ICD_VENDORS\0";

    /// The libraries that a loader tries. `@` stands for a folder that holds `a.icd`.
    fn tried(loader: &str, icd: &str, variables: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.icd"), icd).unwrap();
        fs::write(folder.path().join("b.icd.bak"), "libb.so").unwrap();
        let lookup = |name: &str| {
            let (_, value) = variables.iter().find(|(set, _)| *set == name)?;
            Some(value.replace('@', folder.path().to_str().unwrap()).into())
        };
        let entries = LoaderFile::parse(Path::new("loader"), loader.as_bytes()).entries(&lookup);
        entries.iter().filter_map(LoaderEntry::registration).map(|r| r.driver().library).collect()
    }

    #[test]
    fn each_loader_strips_line_ends_its_own_way() {
        let folder = [(variable::VENDORS, "@")];
        for (icd, ocl_icd, khronos) in [
            ("liba.so", "liba.so", "liba.so"),
            ("liba.so\n", "liba.so", "liba.so"),
            ("liba.so\r\n", "liba.so\r", "liba.so\r"),
            ("liba.so\n\n", "liba.so", "liba.so\n"),
            ("liba.so\0junk\n", "liba.so", "liba.so"),
        ] {
            assert_eq!(tried(OCL_ICD, icd, &folder), [ocl_icd]);
            assert_eq!(tried(KHRONOS, icd, &folder), [khronos]);
        }
        assert!(tried(OCL_ICD, "\nliba.so", &folder).is_empty());
    }

    #[test]
    fn only_ocl_icd_takes_one_file_or_one_library() {
        for (value, library) in [("@/a.icd", "liba.so"), ("a.icd", "liba.so"), ("z.so", "z.so")] {
            let variables = [(variable::VENDORS, value), (variable::VENDOR_PATH, "@")];
            assert_eq!(tried(OCL_ICD, "liba.so", &variables), [library]);
            assert!(tried(KHRONOS, "liba.so", &variables).is_empty());
        }
    }

    #[test]
    fn only_ocl_icd_takes_an_empty_variable_as_unset() {
        let variables = [(variable::VENDORS, ""), (variable::VENDOR_PATH, "@")];
        assert_eq!(tried(OCL_ICD, "liba.so", &variables), ["liba.so"]);
        assert!(tried(KHRONOS, "liba.so", &variables).is_empty());
    }

    #[test]
    fn only_conda_reads_inner_folders() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();
        fs::write(folder.path().join("inner/a.icd"), "liba.so").unwrap();
        std::os::unix::fs::symlink("..", folder.path().join("inner/loop")).unwrap();
        fn count(folder: &Path, padding: usize) -> usize {
            let file = format!("{OCL_ICD}/env/etc/OpenCL/vendors{}", "\0".repeat(padding));
            LoaderFile::parse(Path::new("loader"), file.as_bytes()).icd_files(folder).len()
        }
        assert_eq!((count(folder.path(), 200), count(folder.path(), 8)), (1, 0));
    }

    #[test]
    fn only_khronos_reads_the_list_and_puts_it_first() {
        let variables = [(variable::VENDORS, "@"), (variable::FILENAMES, "x.so::y.so")];
        assert_eq!(tried(KHRONOS, "liba.so", &variables), ["x.so", "y.so", "liba.so"]);
        assert_eq!(tried(OCL_ICD, "liba.so", &variables), ["liba.so"]);
    }
}
