//! Looks at a library's file, without loading it.
//!
//! Loading a library runs its code, and the dynamic linker's message seldom says what is really
//! wrong. The start of the file tells an archive, a linker script or a library for another
//! processor from a sound one, and its headers tell whether it is whole and what it exports.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};

use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{ReadCache, elf};
use serde::{Deserialize, Serialize};

use super::dll;
use crate::hardware::{KnownDriver, stem};
use crate::install::{Architecture, ElfHeader, Linker, Unreadable, as_text, os_string};
use crate::system::{Unread, read_regular};

/// Enough of a file to tell what it is.
const START: u64 = 512;

/// Why a file cannot be loaded, as far as the file itself shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FileFault {
    Unread(Unread),
    Empty,
    Archive,
    LinkerScript,
    Text,
    /// A library of the system with this name.
    OtherSystem(String),
    /// A library for the first processor, where this program is for the second.
    Foreign(Architecture, Architecture),
    Truncated,
    /// An object file or a program.
    NotShared,
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LibraryFile {
    /// A path, or a name for the dynamic linker.
    #[serde(with = "as_text")]
    pub name: OsString,
    /// The file behind the name and all links, or the name where there is none.
    #[serde(with = "as_text")]
    pub file: PathBuf,
    pub fault: Option<FileFault>,
    pub unreadable: Unreadable,
}

impl LibraryFile {
    pub(super) fn examine(name: &OsStr, linker: &Linker) -> Self {
        let found = if Linker::is_path(name) {
            Some(PathBuf::from(name))
        } else {
            linker.find(name).or_else(|| linker.candidates(name).next())
        };
        let fault = found.as_deref().map_or(Some(FileFault::Unread(Unread::Missing)), fault);
        let file =
            found.map_or_else(|| name.into(), |path| dunce::canonicalize(&path).unwrap_or(path));
        Self { name: name.to_owned(), unreadable: Unreadable::on_way_to(&file), file, fault }
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self.fault, Some(FileFault::Unread(Unread::Missing | Unread::Dangling)))
    }

    /// Whether the library is known to lack this function.
    pub(super) fn lacks(&self, function: &str) -> bool {
        let exports = if cfg!(windows) { dll::exports } else { exports };
        self.fault.is_none() && exports(&self.file, function) == Some(false)
    }
}

fn fault(path: &Path) -> Option<FileFault> {
    let start = match read_regular(path, START) {
        Ok(start) if start.is_empty() => return Some(FileFault::Empty),
        Ok(start) => start,
        Err(unread) => return Some(FileFault::Unread(unread)),
    };
    if cfg!(windows) {
        return match start[..] {
            [b'M', b'Z', ..] => dll::fault(path),
            [0x7f, b'E', b'L', b'F', ..] => Some(FileFault::OtherSystem("Linux".into())),
            _ => Some(not_elf(&start)),
        };
    }
    // On other systems whose libraries are not ELF files, the dynamic linker's own words must do.
    let host = Architecture::host()?;
    Some(match Architecture::parse(&start) {
        Some(target) if target == host => return elf_fault(path),
        Some(target) => FileFault::Foreign(target, host),
        None => not_elf(&start),
    })
}

fn not_elf(start: &[u8]) -> FileFault {
    match start {
        [0x7f, b'E', b'L', b'F', ..] => FileFault::Truncated,
        [b'!', b'<', b'a' | b't', ..] => FileFault::Archive,
        [b'M', b'Z', ..] => FileFault::OtherSystem("Windows".into()),
        [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..] => FileFault::OtherSystem("macOS".into()),
        _ if start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) => {
            FileFault::Unknown
        }
        _ if is_linker_script(start) => FileFault::LinkerScript,
        _ => FileFault::Text,
    }
}

fn is_linker_script(text: &[u8]) -> bool {
    const SIGNS: [&[u8]; 4] = [b"GNU ld script", b"INPUT(", b"INPUT (", b"GROUP"];
    SIGNS.iter().any(|sign| text.windows(sign.len()).any(|window| window == *sign))
}

/// A file that ends inside a segment is worth finding: the linker maps it and dies of `SIGBUS`
/// (<https://man7.org/linux/man-pages/man2/mmap.2.html>).
fn elf_fault(path: &Path) -> Option<FileFault> {
    let file = File::open(path).ok()?;
    let length = file.metadata().ok()?.len();
    header_fault(&ReadCache::new(file), length).unwrap_or(Some(FileFault::Truncated))
}

fn header_fault(data: &ReadCache<File>, length: u64) -> object::Result<Option<FileFault>> {
    let header = ElfHeader::parse(data)?;
    let endian = header.endian()?;
    if header.e_type(endian) != elf::ET_DYN {
        return Ok(Some(FileFault::NotShared));
    }
    let mut ranges = header.program_headers(endian, data)?.iter().map(|s| s.file_range(endian));
    let is_cut = ranges.any(|(start, size)| size > 0 && start.saturating_add(size) > length);
    Ok(is_cut.then_some(FileFault::Truncated))
}

/// Whether a library exports a function, where its table of symbols can be read.
fn exports(path: &Path, function: &str) -> Option<bool> {
    let data = &ReadCache::new(File::open(path).ok()?);
    let header = ElfHeader::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let sections = header.sections(endian, data).ok()?;
    let symbols = sections.symbols(endian, data, elf::SHT_DYNSYM).ok().filter(|s| !s.is_empty())?;
    let names = sections.section(symbols.string_section()).ok()?.data(endian, data).ok()?;
    let wanted = [function.as_bytes(), b"\0"].concat();
    let mut defined = symbols.iter().filter(|symbol| !symbol.is_undefined(endian));
    Some(defined.any(|symbol| {
        names.get(symbol.st_name(endian) as usize..).is_some_and(|name| name.starts_with(&wanted))
    }))
}

/// What to call a new `.icd` file for a library.
pub(super) fn icd_stem(library: &OsStr) -> OsString {
    let own = stem(library);
    let own = own.strip_prefix(b"lib").filter(|rest| !rest.is_empty()).unwrap_or(own);
    KnownDriver::of(library).map_or_else(|| os_string(own), |known| known.icd.into())
}
