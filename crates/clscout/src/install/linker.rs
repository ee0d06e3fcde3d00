//! Finds the file that the dynamic linker would load for a name.
//!
//! An `.icd` file often holds a bare name, and asking the linker would mean loading the library. So
//! its search is repeated here: the folders of `LD_LIBRARY_PATH`, then glibc's cache, then the
//! system's folders (<https://man7.org/linux/man-pages/man8/ld.so.8.html>).

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::c_text::{c_string, os_string};
use crate::system::read_regular;

const CACHE: &str = "/etc/ld.so.cache";
const CACHE_MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
const CACHE_HEADER: usize = 48;
const CACHE_ENTRY: usize = 24;
const MAX_CACHE: u64 = 64 << 20;

/// What follows `gnu` in the name of this program's target.
const ABI: &str = if cfg!(target_abi = "eabihf") {
    "eabihf"
} else if cfg!(target_abi = "eabi") {
    "eabi"
} else if cfg!(target_abi = "abi64") {
    "abi64"
} else if cfg!(target_abi = "x32") {
    "x32"
} else {
    ""
};

/// The dynamic linker's search path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linker {
    /// The folders that the environment names, and then any run path.
    first: Vec<PathBuf>,
    cache: Vec<u8>,
    /// The system's own folders.
    last: Vec<PathBuf>,
}

impl Linker {
    /// The search path of this process.
    pub(crate) fn new() -> Self {
        if cfg!(windows) {
            let beside = env::current_exe().ok().and_then(|exe| Some(exe.parent()?.to_owned()));
            let system = env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"));
            let first = beside.into_iter().chain(system).collect();
            return Self { first, cache: Vec::new(), last: folders_in("PATH") };
        }
        let name = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
        let cache = read_regular(Path::new(CACHE), MAX_CACHE).unwrap_or_default();
        let mut last = Self::system_folders();
        // glibc reaches /usr/local/lib through its cache alone; other linkers search it.
        if cache.is_empty() {
            last.insert(0, "/usr/local/lib".into());
        }
        Self { first: folders_in(name), cache, last }
    }

    /// The search path of a library with this run path.
    pub(crate) fn with_run_path(mut self, folders: &[PathBuf]) -> Self {
        self.first.extend_from_slice(folders);
        self
    }

    /// The folders that the linker searches with no configuration.
    pub(crate) fn system_folders() -> Vec<PathBuf> {
        let multiarch =
            format!("lib/{}", multiarch(env::consts::ARCH, cfg!(target_endian = "little"), ABI));
        let mut folders = Vec::new();
        for name in [&multiarch, "lib64", "lib"] {
            folders.extend([Path::new("/").join(name), Path::new("/usr").join(name)]);
        }
        folders
    }

    /// The file that loading `name` opens. Like the linker, the search passes over libraries for
    /// another processor.
    pub(crate) fn find(&self, name: &OsStr) -> Option<PathBuf> {
        if Self::is_path(name) {
            return Path::new(name).exists().then(|| name.into());
        }
        self.candidates(name).find(|path| !Architecture::is_foreign(path))
    }

    /// What tells whether two names are one library: the file behind all links, or else the name.
    pub(crate) fn real_file(&self, name: &OsStr) -> PathBuf {
        self.find(name)
            .and_then(|file| dunce::canonicalize(file).ok())
            .unwrap_or_else(|| name.into())
    }

    /// Every file of this name on the search path, in the linker's order.
    pub(crate) fn candidates<'a>(&'a self, name: &'a OsStr) -> impl Iterator<Item = PathBuf> + 'a {
        let first = self.first.iter().map(move |folder| folder.join(name));
        let cached = cache_entries(&self.cache)
            .filter(move |(key, _)| *key == name.as_encoded_bytes())
            .map(|(_, path)| os_string(path).into());
        let last = self.last.iter().map(move |folder| folder.join(name));
        first.chain(cached).chain(last).filter(|path| path.exists())
    }

    /// Every library of these names under `root`: on the search path, then in `folders`. Those of
    /// `folders` that are relative lie in the system's library folders.
    #[cfg(feature = "doctor")]
    pub(crate) fn installed(
        &self,
        names: &[&str],
        folders: &[&str],
        root: &crate::system::Root,
    ) -> Vec<PathBuf> {
        let system = Self::system_folders();
        let inner = folders.iter().flat_map(|inner| system.iter().map(move |at| at.join(inner)));
        let folders: Vec<_> = system.iter().cloned().chain(inner).map(|at| root.join(at)).collect();
        let mut found = Vec::new();
        for name in names.iter().map(OsStr::new) {
            let searched = self.candidates(name);
            found.extend(searched.filter(|path| path.starts_with(&root.0) || path.is_relative()));
            found.extend(folders.iter().map(|at| at.join(name)).filter(|path| path.exists()));
        }
        found
    }

    /// Whether the linker takes `name` as it stands, with no search.
    pub(crate) fn is_path(name: &OsStr) -> bool {
        name.to_string_lossy().contains(std::path::is_separator)
    }
}

/// Debian's folder for the libraries of a processor, which is given as Rust names it. The names are
/// those that `dpkg-architecture -a ARCHITECTURE -q DEB_HOST_MULTIARCH` prints.
fn multiarch(processor: &str, is_little_endian: bool, abi: &str) -> String {
    let processor = match (processor, is_little_endian) {
        ("x86", _) => "i386",
        ("powerpc64", true) => "powerpc64le",
        ("mips", true) => "mipsel",
        ("mips64", true) => "mips64el",
        _ => processor,
    };
    format!("{processor}-linux-gnu{abi}")
}

/// The folders that a variable such as `PATH` lists.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    match env::var_os(variable) {
        Some(list) if !list.is_empty() => env::split_paths(&list).collect(),
        _ => Vec::new(),
    }
}

/// The names and paths in glibc's cache. Its old format, if present, comes before the magic.
fn cache_entries(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let start = file.windows(CACHE_MAGIC.len()).position(|window| window == CACHE_MAGIC);
    let cache = start.map_or(&[][..], |start| &file[start..]);
    (0..number_at(cache, CACHE_MAGIC.len()).unwrap_or(0))
        .map(|index| CACHE_HEADER + index * CACHE_ENTRY)
        .map_while(move |entry| Some((text_at(cache, entry + 4)?, text_at(cache, entry + 8)?)))
}

fn number_at(cache: &[u8], at: usize) -> Option<usize> {
    let bytes = cache.get(at..)?.first_chunk()?;
    Some(u32::from_ne_bytes(*bytes) as usize)
}

/// The string whose offset is stored at `at`.
fn text_at(cache: &[u8], at: usize) -> Option<&[u8]> {
    Some(c_string(cache.get(number_at(cache, at)?..)?))
}

/// The processor that an ELF file is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Architecture {
    pub bits: u8,
    /// ELF's `e_machine`.
    pub machine: u16,
}

impl Architecture {
    const HEADER: usize = 20;

    /// Reads the start of an ELF file.
    pub(crate) fn parse(start: &[u8]) -> Option<Self> {
        let header = start.first_chunk::<{ Self::HEADER }>()?;
        let [0x7f, b'E', b'L', b'F', class @ (1 | 2), order, .., first, second] = *header else {
            return None;
        };
        let read = if order == 2 { u16::from_be_bytes } else { u16::from_le_bytes };
        Some(Self { bits: class * 32, machine: read([first, second]) })
    }

    /// This program's own, where it is an ELF file.
    pub(crate) fn host() -> Option<Self> {
        static HOST: OnceLock<Option<Architecture>> = OnceLock::new();
        *HOST.get_or_init(|| Self::of(&env::current_exe().ok()?))
    }

    pub(crate) fn is_foreign(path: &Path) -> bool {
        Self::of(path).zip(Self::host()).is_some_and(|(file, host)| file != host)
    }

    fn of(path: &Path) -> Option<Self> {
        Self::parse(&read_regular(path, Self::HEADER as u64).ok()?)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_processor_has_debians_folder() {
        for (processor, is_little_endian, abi, folder) in [
            ("x86_64", true, "", "x86_64-linux-gnu"),
            ("aarch64", true, "", "aarch64-linux-gnu"),
            ("x86", true, "", "i386-linux-gnu"),
            ("arm", true, "eabihf", "arm-linux-gnueabihf"),
            ("powerpc64", true, "", "powerpc64le-linux-gnu"),
            ("powerpc64", false, "", "powerpc64-linux-gnu"),
            ("mips64", true, "abi64", "mips64el-linux-gnuabi64"),
        ] {
            assert_eq!(multiarch(processor, is_little_endian, abi), folder);
        }
    }

    #[test]
    fn the_cache_is_read_and_no_cut_of_it_panics() {
        let cache = fs::read(CACHE).unwrap();
        assert!(cache_entries(&cache).any(|(name, _)| name == b"libc.so.6"));
        for length in (0..cache.len()).step_by(cache.len() / 50) {
            assert!(cache_entries(&cache[..length]).count() <= length / CACHE_ENTRY);
        }
    }

    #[test]
    fn the_environment_comes_first_and_other_processors_are_passed_over() {
        let (foreign, native) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut header = read_regular(&env::current_exe().unwrap(), 64).unwrap();
        fs::write(native.path().join("libc.so.6"), &header).unwrap();
        header[18] ^= 1;
        fs::write(foreign.path().join("libc.so.6"), &header).unwrap();

        let first = vec![foreign.path().to_owned(), native.path().to_owned()];
        let linker = Linker { first, ..Linker::new() };
        assert_eq!(linker.find("libc.so.6".as_ref()), Some(native.path().join("libc.so.6")));
        assert_eq!(linker.find("libnone.so.6".as_ref()), None);
    }
}
