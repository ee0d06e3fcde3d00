//! Phrases and fixes that several checks share.

use std::ffi::OsStr;

use crate::doctor::facts::{Facts, FileFault, Registered, Spare};
use crate::install::fix::{self, Place};
use crate::install::{Flavour, LoaderFile, Source, Target, Unread, split_list, variable};

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Such as `ocl-icd 2.3.1`.
pub(crate) fn describe_loader(loader: &LoaderFile) -> String {
    let name = match loader.flavour {
        Flavour::OclIcd if loader.conda => "conda's ocl-icd",
        Flavour::OclIcd => "ocl-icd",
        Flavour::Khronos => "Khronos loader",
        Flavour::Other if loader.vendors.is_some() => "unknown loader",
        Flavour::Other => "a driver in the loader's place",
    };
    loader.version.as_ref().map_or_else(|| name.to_owned(), |version| format!("{name} {version}"))
}

/// Such as `/usr/lib/libOpenCL.so.1 (ocl-icd 2.3.1)`.
pub(super) fn name_loader(loader: &LoaderFile) -> String {
    format!("{} ({})", loader.path.display(), describe_loader(loader))
}

/// Where a library is named: `FILE names LIBRARY`.
pub(super) fn naming(source: &Source, library: &OsStr) -> String {
    let library = library.display();
    match source {
        Source::File { path, .. } => format!("{} names {library}", path.display()),
        Source::Variable(variable) => format!("{variable} names {library}"),
        #[cfg(windows)]
        Source::Registry => format!("the registry names {library}"),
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
        FileFault::Foreign(target) => foreign(*target),
        FileFault::Truncated => "is truncated or damaged".into(),
        FileFault::NotShared => "is a program or an object file, not a shared library".into(),
        FileFault::Unknown => "is not a shared library".into(),
    }
}

fn foreign(target: Target) -> String {
    if u32::from(target.bits) != usize::BITS {
        return format!(
            "is a {}-bit library, and this is a {}-bit program",
            target.bits,
            usize::BITS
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
pub(super) fn redirect(facts: &Facts, driver: &Registered, library: Option<&OsStr>) -> String {
    change(
        facts,
        &driver.entry.source,
        driver.place.as_ref(),
        driver.entry.library.as_deref(),
        library,
    )
}

/// Puts `new` in the place of `old`, wherever `source` names it.
pub(super) fn change(
    facts: &Facts,
    source: &Source,
    place: Option<&Place>,
    old: Option<&OsStr>,
    new: Option<&OsStr>,
) -> String {
    match (source, place, new) {
        (Source::Variable(name), ..) => {
            let value = facts.variable(name).unwrap_or_default();
            let swap = |item| {
                if old == Some(OsStr::new(&item)) { new.map(Into::into) } else { Some(item) }
            };
            let kept = std::env::join_paths(split_list(value).filter_map(swap)).unwrap_or_default();
            if kept.is_empty() { fix::unset(name) } else { fix::export(name, kept) }
        }
        (_, Some(place), Some(library)) => fix::write(place, library),
        (_, Some(place), None) => fix::set_aside(place),
        #[cfg(windows)]
        (_, None, _) => fix::unregister(old.unwrap_or_default()),
        #[cfg(not(windows))]
        (_, None, _) => String::new(),
    }
}

/// Creates the `.icd` file of a spare driver, and makes the loader read its folder.
pub(super) fn register(facts: &Facts, spare: &Spare) -> String {
    let write = fix::write(&spare.place, &spare.library.name);
    let astray = match &facts.folder {
        Some(folder) => folder.chosen_by.filter(|_| folder.fault.is_some()),
        None => Some(variable::VENDORS),
    };
    astray.map_or(write.clone(), |variable| format!("{}; {write}", fix::unset(variable)))
}
