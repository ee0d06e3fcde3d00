//! Looks at the headers of a Windows library, without loading it.

use std::env::{self, consts};
use std::fs::File;
use std::path::Path;

use object::read::pe::{ImageNtHeaders, PeFile};
use object::{FileKind, LittleEndian as LE, Object as _, ReadCache, elf, pe};

use super::library::FileFault;
use crate::install::{Architecture, Linker};

#[cfg(target_pointer_width = "64")]
type Headers = pe::ImageNtHeaders64;
#[cfg(not(target_pointer_width = "64"))]
type Headers = pe::ImageNtHeaders32;

/// Why a file that starts like a program for Windows cannot be loaded by this one.
pub(super) fn fault(path: &Path) -> Option<FileFault> {
    let file = File::open(path).ok()?;
    let length = file.metadata().ok()?.len();
    let data = &ReadCache::new(file);
    let found = match FileKind::parse(data) {
        Ok(FileKind::Pe32) => header_fault::<pe::ImageNtHeaders32>(data, length),
        Ok(FileKind::Pe64) => header_fault::<pe::ImageNtHeaders64>(data, length),
        _ => return Some(FileFault::Truncated),
    };
    found.unwrap_or(Some(FileFault::Truncated))
}

fn header_fault<Pe: ImageNtHeaders>(
    data: &ReadCache<File>,
    length: u64,
) -> object::Result<Option<FileFault>> {
    let mut offset = pe::ImageDosHeader::parse(data)?.nt_headers_offset().into();
    let (headers, _) = Pe::parse(data, &mut offset)?;
    let header = headers.file_header();
    let machine = header.machine.get(LE);
    // On Arm an x64 program can load an Arm64X file, so only loading tells whether such a one will do:
    // <https://learn.microsoft.com/windows/arm/arm64x-pe>
    let may_be_arm64x =
        (machine, host_machine()) == (pe::IMAGE_FILE_MACHINE_ARM64, pe::IMAGE_FILE_MACHINE_AMD64);
    let target = architecture(machine).filter(|_| !may_be_arm64x);
    let host = architecture(host_machine());
    if let Some((target, host)) = target.zip(host).filter(|(target, host)| target != host) {
        return Ok(Some(FileFault::Foreign(target, host)));
    }
    if header.characteristics.get(LE) & pe::IMAGE_FILE_DLL == 0 {
        return Ok(Some(FileFault::NotShared));
    }
    let mut ranges = headers.sections(data, offset)?.iter().map(|it| it.pe_file_range());
    let is_cut =
        ranges.any(|(start, size)| size > 0 && u64::from(start) + u64::from(size) > length);
    Ok(is_cut.then_some(FileFault::Truncated))
}

fn host_machine() -> u16 {
    match consts::ARCH {
        "x86" => pe::IMAGE_FILE_MACHINE_I386,
        "x86_64" => pe::IMAGE_FILE_MACHINE_AMD64,
        "aarch64" => pe::IMAGE_FILE_MACHINE_ARM64,
        _ => pe::IMAGE_FILE_MACHINE_UNKNOWN,
    }
}

/// The facts name processors by ELF's numbers.
fn architecture(machine: u16) -> Option<Architecture> {
    let (bits, machine) = match machine {
        pe::IMAGE_FILE_MACHINE_I386 => (32, elf::EM_386),
        pe::IMAGE_FILE_MACHINE_ARMNT => (32, elf::EM_ARM),
        pe::IMAGE_FILE_MACHINE_AMD64 => (64, elf::EM_X86_64),
        pe::IMAGE_FILE_MACHINE_ARM64 => (64, elf::EM_AARCH64),
        _ => return None,
    };
    Some(Architecture { bits, machine })
}

/// Whether a library exports a function, where its table of exports can be read.
pub(super) fn exports(path: &Path, function: &str) -> Option<bool> {
    let data = &ReadCache::new(File::open(path).ok()?);
    let exports = PeFile::<Headers, _>::parse(data).ok()?.exports().ok()?;
    Some(exports.iter().any(|export| export.name() == function.as_bytes()))
}

/// The first library that this one imports, and that is neither beside it nor where Windows looks.
/// The error of `LoadLibrary` does not name it.
pub(super) fn missing_import(path: &Path) -> Option<String> {
    let data = &ReadCache::new(File::open(path).ok()?);
    let imports = PeFile::<Headers, _>::parse(data).ok()?.imports().ok()?;
    let mut names: Vec<_> =
        imports.iter().map(|it| String::from_utf8_lossy(it.library())).collect();
    names.dedup();
    let folders: Vec<_> =
        path.parent().map(Into::into).into_iter().chain(env::current_dir()).collect();
    let linker = Linker::new().with_run_path(&folders);
    // An API set is no file:
    // <https://learn.microsoft.com/windows/win32/apiindex/windows-apisets>
    names.retain(|name| !["api-", "ext-"].iter().any(|it| name.to_lowercase().starts_with(it)));
    names.into_iter().find(|name| linker.find((**name).as_ref()).is_none()).map(Into::into)
}
