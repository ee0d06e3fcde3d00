//! The `.icd` files themselves.

use std::collections::BTreeMap;
use std::path::Path;

use super::words::{self, list, redirect};
use crate::doctor::facts::{Facts, Flaw, Registered};
use crate::install::fix::{self, Place};
use crate::install::{Flavour, Source, Unread};
use crate::problem::{Problem, ProblemKind, Severity};

/// What is called `.icd` is no file that this user can read.
pub(super) fn unreadable(facts: &Facts) -> Vec<Problem> {
    let problem = |driver: &Registered| {
        let Source::File { content: Err(why), .. } = &driver.entry.source else { return None };
        let place = driver.place.as_ref()?;
        let (kind, fix) = match why {
            Unread::Denied => (ProblemKind::Permission, fix::open_up(&place.closed)),
            _ => (ProblemKind::IcdMalformed, fix::set_aside(place)),
        };
        let effect =
            if driver.blocks { "the loader waits on it for ever" } else { "the loader skips it" };
        let message = format!("{} {}, so {effect}", driver.name(), words::unread(why));
        Some(Problem::new(kind, Severity::Error, message).with_driver(driver.name()).with_fix(fix))
    };
    facts.drivers.iter().filter_map(problem).collect()
}

/// A file holds more, or less, than one name and a line feed.
pub(super) fn malformed(facts: &Facts) -> Vec<Problem> {
    let problem = |driver: &Registered| {
        let (place, flaws) = (driver.place.as_ref()?, &driver.text.flaws);
        let (severity, effect) = match flaws.first()? {
            _ if driver.text.names.is_empty() => (Severity::Error, "so it names no library"),
            _ if !driver.is_read_as_meant() => {
                (Severity::Error, "so loaders will not read the library's name from it")
            }
            _ if flaws.contains(&Flaw::SeveralNames) => (
                Severity::Warning,
                "but this loader reads only the first, and the Khronos loader none",
            ),
            _ => (Severity::Note, "which this loader ignores and the Khronos loader does not"),
        };
        let flaws = list(flaws.iter().map(|flaw| describe(*flaw)));
        let message = format!("{} {flaws}, {effect}", driver.name());
        let problem = Problem::new(ProblemKind::IcdMalformed, severity, message);
        Some(problem.with_driver(driver.name()).with_fix(rewrite(driver, place)))
    };
    facts.drivers.iter().filter_map(problem).collect()
}

fn describe(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Empty => "is empty",
        Flaw::Library => "is a library itself, where a line of text should be",
        Flaw::NotAName => "is not a line of plain text that could be a path",
        Flaw::Utf16 => "is saved as UTF-16",
        Flaw::ByteOrderMark => "starts with a byte order mark (BOM)",
        Flaw::CarriageReturn => "has a carriage return (CRLF line ends, as Windows saves them)",
        Flaw::Spaces => "has spaces around the name",
        Flaw::Quotes => "has quotes around the name",
        Flaw::ExtraLines => "has blank, repeated or comment lines",
        Flaw::SeveralNames => "has several lines",
    }
}

/// Gives each name a clean file of its own.
fn rewrite(driver: &Registered, place: &Place) -> String {
    if driver.text.flaws == [Flaw::Library] {
        // The name is free once the library has moved, so the folder decides who may write it.
        let file = Place { sudo_to_write: place.sudo_to_rename, ..place.clone() };
        return format!("{} && {}", fix::set_aside(place), fix::write(&file, place.aside.as_ref()));
    }
    let files = [place].into_iter().chain(&driver.new_files).zip(&driver.text.names);
    let writes: Vec<_> = files.map(|(file, name)| fix::write(file, name)).collect();
    if writes.is_empty() { fix::set_aside(place) } else { writes.join(" && ") }
}

/// Several files lead to one library.
pub(super) fn duplicates(facts: &Facts) -> Vec<Problem> {
    let mut by_library: BTreeMap<&Path, Vec<&Registered>> = BTreeMap::new();
    for driver in facts.drivers.iter().filter(|it| it.place.is_some() && it.is_read_as_meant()) {
        if let Some(library) = driver.library.as_ref().filter(|library| library.fault.is_none()) {
            by_library.entry(&library.file).or_default().push(driver);
        }
    }
    let effect = match facts.loader.as_ref().map(|loader| loader.flavour) {
        Some(Flavour::Khronos) => {
            "this loader lists it once, but ocl-icd lists its devices once for each file"
        }
        _ => "programs see its devices once for each file",
    };
    let problem = |(library, mut drivers): (&Path, Vec<&Registered>)| {
        // Keeps the shortest name: copies tend to add to it.
        drivers.sort_by_cached_key(|driver| (driver.name().len(), driver.name()));
        let files = list(drivers.iter().map(|driver| driver.name()));
        let message = format!("{files} name one library, {}: {effect}", library.display());
        let fixes: Vec<_> =
            drivers[1..].iter().map(|driver| redirect(facts, driver, None)).collect();
        let problem = Problem::new(ProblemKind::DuplicateDriver, Severity::Warning, message);
        Some(problem.with_driver(drivers.get(1)?.name()).with_fix(fixes.join(" && ")))
    };
    by_library.into_iter().filter_map(problem).collect()
}
