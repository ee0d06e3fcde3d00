//! Decides whether the last value of a run that has no end can be believed.

use super::pending_row::{Clues, PendingRow};
use super::run::{ClinfoRun, DeviceSection, has_versions};
use crate::catalog::{Kind, Property, property, property::platform};
use crate::formats::clinfo::table::Dialect;
use crate::record::{Answer, Answers};

/// Whether `entry`, which is not yet in `run`, is whole. What is not, or may not be, is noted.
///
/// Of `names_only`, as grep leaves them, nothing would be left without the last.
pub(super) fn believes(
    run: &mut ClinfoRun,
    entry: &PendingRow,
    dialect: Dialect,
    names_only: bool,
) -> bool {
    let counted = match entry.row.property {
        Some(it) if it == property::EXTENSIONS_WITH_VERSION.property() => {
            run.last_device().and_then(|device| extensions(&device.answers))
        }
        _ => None,
    };
    let is_extension = |name: &str| {
        let catalog = Property::all().flat_map(Property::extensions).copied();
        let devices = run.sections.iter().flat_map(|it| &it.devices).map(|it| &it.answers);
        let listed = run.descriptions.iter().chain(devices).filter_map(extensions).flatten();
        let rests = catalog.map(|it| it.as_bytes()).chain(listed);
        let rests = rests.filter_map(|known| known.strip_prefix(name.as_bytes()));
        // Whole names are often the start of others, but only up to an underscore past the vendor.
        let may_be_whole = name.matches('_').count() >= 2;
        rests.filter(|rest| !(may_be_whole && rest.starts_with(b"_"))).map(<[u8]>::is_empty).max()
    };
    let clues = Clues { extensions: counted.map(Iterator::count), is_extension: &is_extension };
    let is_open = !entry.terminated
        && (names_only || entry.row.property.is_some_and(|it| it.kind() == Kind::Words));
    let is_whole = names_only || (entry.is_whole(&clues) && (!is_open || could_end(run, dialect)));
    if !is_whole {
        run.gaps.push(format!("it ends at line {}, inside {}", entry.line, entry.row.name()));
    } else if is_open {
        run.open_line = Some(entry.line);
    }
    is_whole
}

/// Whether a whole report could end with the extensions of the last device in `run`.
fn could_end(run: &ClinfoRun, dialect: Dialect) -> bool {
    let is_last = |section: &DeviceSection| section.declared == Some(section.devices.len());
    dialect != Dialect::Human
        && run.declared == Some(run.sections.len())
        && run.sections.last().is_some_and(is_last)
        && run.last_device().is_some_and(|device| !has_versions(&device.answers))
}

/// The extensions of a platform or a device.
fn extensions(answers: &Answers) -> Option<impl Iterator<Item = &[u8]>> {
    let ids = [property::EXTENSIONS.property().id(), platform::EXTENSIONS.property().id()];
    let Answer::Bytes(bytes) = ids.iter().find_map(|id| answers.get(id))? else { return None };
    Some(bytes.split(|byte| matches!(byte, b' ' | 0)).filter(|name| !name.is_empty()))
}
