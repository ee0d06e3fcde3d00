//! Phrases and fixes that several checks share.

use std::ffi::OsStr;

use super::place_of;
use crate::collect::facts::{Facts, FileFault, RegisteredDriver, Unread, UnregisteredDriver};
use crate::diagnosis::case::Remedy;
use crate::install::{
    Architecture, FixTarget, LoaderEntry, LoaderFile, LoaderKind, NamedBy, variable,
};
use crate::problem::Fix;

/// Such as `ocl-icd 2.3.1`.
pub(crate) fn describe_loader(loader: &LoaderFile) -> String {
    let name = match loader.kind {
        LoaderKind::OclIcd if loader.conda => "conda's ocl-icd",
        LoaderKind::OclIcd => "ocl-icd",
        LoaderKind::Khronos => "Khronos loader",
        LoaderKind::Other if loader.vendors.is_some() || loader.registry.vendors => {
            "unknown loader"
        }
        LoaderKind::Other => "a driver in the loader's place",
    };
    loader.version.as_ref().map_or_else(|| name.to_owned(), |version| format!("{name} {version}"))
}

/// Such as `/usr/lib/libOpenCL.so.1 (ocl-icd 2.3.1)`.
pub(super) fn name_loader(loader: &LoaderFile) -> String {
    format!("{} ({})", loader.path.display(), describe_loader(loader))
}

/// Where a library is named: `FILE names LIBRARY`.
pub(super) fn naming(facts: &Facts, named_by: &NamedBy, library: &OsStr) -> String {
    let library = library.to_string_lossy();
    match named_by {
        NamedBy::File { path, .. } => format!("{} names {library}", path.display()),
        NamedBy::Variable(variable) => format!("{variable} names {library}"),
        NamedBy::Registry => match place_of(facts, &library) {
            Some(place) => format!("{} names {library}", facts.registry.name_of(place)),
            None => format!("the registry names {library}"),
        },
    }
}

/// What follows "it" or "which".
pub(super) fn unread(why: &Unread) -> String {
    match why {
        Unread::Missing => "does not exist".into(),
        Unread::Dangling => "is a symbolic link to a file that does not exist".into(),
        Unread::Denied => "may not be read by this user".into(),
        Unread::Folder => "is a folder".into(),
        Unread::Pipe => "is a named pipe".into(),
        Unread::Special => "is a device or a socket".into(),
        Unread::Failed(cause) => format!("cannot be read: {cause}"),
    }
}

/// What follows "it" or "which".
pub(super) fn file_fault(fault: &FileFault) -> String {
    match fault {
        FileFault::Unread(why) => unread(why),
        FileFault::Empty => "is an empty file".into(),
        FileFault::Archive => "is a static archive, not a shared library".into(),
        FileFault::LinkerScript => "is a linker script, not a shared library".into(),
        FileFault::Text => "is a text file, not a shared library".into(),
        FileFault::OtherSystem(system) => format!("is a library for {system}"),
        FileFault::Foreign(target, host) => foreign(*target, *host),
        FileFault::Truncated => "is truncated or damaged".into(),
        FileFault::NotShared => "is a program or an object file, not a shared library".into(),
        FileFault::Unknown => "is not a shared library".into(),
    }
}

fn foreign(target: Architecture, host: Architecture) -> String {
    if target.bits != host.bits {
        return format!(
            "is a {}-bit library, and this is a {}-bit program",
            target.bits, host.bits
        );
    }
    use object::elf;
    let processor = match target.machine {
        elf::EM_X86_64 => "x86-64".into(),
        elf::EM_AARCH64 => "AArch64".into(),
        elf::EM_PPC64 => "POWER".into(),
        elf::EM_RISCV => "RISC-V".into(),
        other => format!("ELF machine {other}"),
    };
    format!("is built for another architecture ({processor})")
}

/// Makes an entry name `library`, or with `None` takes it out of the loader's sight.
pub(super) fn redirect(facts: &Facts, driver: &RegisteredDriver, library: Option<&OsStr>) -> Fix {
    change(facts, &driver.entry, driver.target.as_ref(), library)
}

/// Puts `new` in the place of an entry's library, wherever that is named.
pub(super) fn change(
    facts: &Facts,
    entry: &LoaderEntry,
    file: Option<&FixTarget>,
    new: Option<&OsStr>,
) -> Fix {
    let old = entry.library.as_deref().unwrap_or_default();
    match (&entry.named_by, file, new) {
        (NamedBy::Variable(name), ..) => {
            let kept = facts
                .system
                .split_list(facts.variable(name).unwrap_or_default())
                .into_iter()
                .filter_map(|item| if item == old { new.map(Into::into) } else { Some(item) });
            set_list(facts, name, kept)
        }
        (_, Some(file), Some(library)) => file.write(library),
        (_, Some(file), None) => file.disable(),
        (_, None, _) => (facts.registry.switch_off(&old.to_string_lossy()))
            .unwrap_or_else(|| Fix::Advice(format!("unregister {}", old.display()))),
    }
}

/// Makes a variable list these libraries, or with none removes it.
pub(super) fn set_list(
    facts: &Facts,
    name: &'static str,
    libraries: impl Iterator<Item: AsRef<OsStr>>,
) -> Fix {
    let libraries: Vec<_> = libraries.map(|library| library.as_ref().to_owned()).collect();
    let list = libraries.join(OsStr::new(facts.system.list_separator()));
    if list.is_empty() { Fix::unset(name) } else { Fix::set(name, list) }
}

/// Creates the `.icd` file of a driver, and makes the loader read its folder.
pub(super) fn register(facts: &Facts, driver: &UnregisteredDriver) -> Remedy {
    let write = driver.target.write(&driver.library.name);
    let misleading = match &facts.folder {
        Some(folder) => folder.chosen_by.filter(|_| folder.fault.is_some()),
        None => Some(variable::VENDORS),
    };
    let fix = match misleading {
        Some(variable) => Fix::All(vec![Fix::unset(variable), write]),
        None => write,
    };
    Remedy::from(fix).adding([driver.library.name.clone()])
}

pub(super) fn update() -> Fix {
    Fix::Advice("Update or reinstall the driver, or report this to its makers".to_owned())
}
