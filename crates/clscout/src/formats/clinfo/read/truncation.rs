//! Decides whether the last value of a run was cut short.
//!
//! Where a text stops before the end of its report, the last value may look valid and be wrong:
//!
//! ```text
//!   Global memory size     83531          was     8353153024 (7.779GiB)
//!   Device Extensions      cl_khr_fp      was     cl_khr_fp64 cl_khr_icd
//! ```
//!
//! A missing value is better than a wrong one, so the last is kept only if something shows it to be
//! complete: its own notation, the rest of the report or, failing those, a line end after it.

use super::pending_row::{Checklist, PartialValue, PendingRow};
use super::run::{ClinfoRun, DeviceSection, expects_extension_versions};
use crate::catalog::{Kind, Property, property, property::platform};
use crate::formats::clinfo::table::{Dialect, Notation, Row};
use crate::record::{Answer, Answers};

/// What the text of a value shows about its end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Completeness {
    Complete,
    Truncated,
    Unknown,
}

impl Completeness {
    fn is_complete_or(self, if_unknown: bool) -> bool {
        match self {
            Self::Complete => true,
            Self::Truncated => false,
            Self::Unknown => if_unknown,
        }
    }
}

/// Returns whether to keep `last`, which is not yet in `run`. A row that is dropped, or kept in
/// doubt, is noted in `run`.
///
/// A run that has `names_only`, as grep leaves them, always keeps its last row, because it might
/// have nothing else.
pub(super) fn check_last_row(
    run: &mut ClinfoRun,
    last: &PendingRow,
    dialect: Dialect,
    names_only: bool,
) -> bool {
    // Even after a complete name, more names may have followed on the line.
    let is_in_doubt = !last.is_terminated && (names_only || last.row.kind() == Some(Kind::Words));
    let is_kept =
        names_only || (is_complete(last, run) && (!is_in_doubt || could_end_here(run, dialect)));
    if !is_kept {
        run.gaps.push(format!("it ends at line {}, inside {}", last.last_line, last.row.name()));
    } else if is_in_doubt {
        run.unterminated_line = Some(last.last_line);
    }
    is_kept
}

fn is_complete(last: &PendingRow, run: &ClinfoRun) -> bool {
    match &last.value {
        PartialValue::OneLine(_, completeness) => completeness.is_complete_or(last.is_terminated),
        // A checklist with no lines gives no answer, so it cannot give a wrong one.
        PartialValue::Checklist(Checklist { names, seen, .. }) => {
            *seen == 0 || names.printed().all(|flag| seen & flag.value != 0)
        }
        // Only for the extensions is it known how many items there should be.
        PartialValue::Versions { items, is_last_complete } => {
            let listed = run.last_device().and_then(|device| extensions(&device.answers));
            *is_last_complete
                && last.row.is(property::EXTENSIONS_WITH_VERSION.property())
                && listed.is_some_and(|listed| items.len() >= listed.count())
        }
        PartialValue::QueueFamilies(_) => false,
        PartialValue::WorkItemSizes(_) => last.is_terminated,
        PartialValue::Extensions { names, has_trailing_space } => {
            let name = names.rsplit(' ').next().unwrap_or_default();
            !name.is_empty()
                && (*has_trailing_space
                    || extension_completeness(name, run).is_complete_or(last.is_terminated))
        }
    }
}

/// What the notation of a one-line value shows, such as a closing bracket or a missing unit.
pub(super) fn completeness(row: &Row, dialect: Dialect, text: &str) -> Completeness {
    use Completeness::{Complete, Truncated, Unknown};
    let Some(kind) = row.kind() else { return Unknown };
    let is_human = dialect == Dialect::Human;
    match (row.notation, kind) {
        _ if text.is_empty() => Truncated,
        // These can have a bracket in the middle.
        (_, Kind::Text | Kind::Semicolons) if !text.starts_with(['<', '(']) => Unknown,
        (Notation::Named(_), Kind::Enums(_)) | (Notation::Interops, _) => Unknown,
        _ if text.ends_with(['>', ')', ']']) => Complete,
        // These are the sizes that are commonly too small to have a unit.
        (Notation::Memory, _) if matches!(text, "0" | "1024") => Unknown,
        (Notation::Memory | Notation::FreeMemory | Notation::Bits | Notation::Date, _)
            if is_human =>
        {
            Truncated
        }
        (Notation::Unit(unit) | Notation::Joined(_, _, unit), _)
            if is_human && !unit.is_empty() =>
        {
            if text.ends_with(unit) {
                Complete
            } else {
                Truncated
            }
        }
        // A part of one of these would not have parsed.
        (_, Kind::Bool | Kind::Uuid | Kind::Luid | Kind::Enum(_)) => Complete,
        _ => Unknown,
    }
}

/// Compares `name` with the extensions that the catalogue knows and those that `run` lists.
fn extension_completeness(name: &str, run: &ClinfoRun) -> Completeness {
    let in_catalog = Property::all().flat_map(Property::extensions).map(|it| it.as_bytes());
    let devices = run.sections.iter().flat_map(|it| &it.devices).map(|it| &it.answers);
    let in_run = run.descriptions.iter().chain(devices).filter_map(extensions).flatten();
    // A complete name is often the start of another, as `cl_khr_external_memory` is of
    // `cl_khr_external_memory_win32`. But then it goes past the vendor, and an underscore follows
    // it.
    let is_past_vendor = name.matches('_').count() >= 2;
    let mut completeness = Completeness::Unknown;
    for known in in_catalog.chain(in_run) {
        match known.strip_prefix(name.as_bytes()) {
            Some([]) => return Completeness::Complete,
            Some([b'_', ..]) if is_past_vendor => {}
            Some(_) => completeness = Completeness::Truncated,
            None => {}
        }
    }
    completeness
}

/// Whether a complete report could end with the extensions of the last device in `run`. The human
/// form cannot, because its trailer follows.
fn could_end_here(run: &ClinfoRun, dialect: Dialect) -> bool {
    dialect != Dialect::Human
        && run.declared_platforms == Some(run.sections.len())
        && run.sections.last().is_some_and(DeviceSection::has_declared_devices)
        && run.last_device().is_some_and(|device| !expects_extension_versions(&device.answers))
}

/// The extensions of a platform or a device.
fn extensions(answers: &Answers) -> Option<impl Iterator<Item = &[u8]>> {
    let ids = [property::EXTENSIONS.property().id(), platform::EXTENSIONS.property().id()];
    let Answer::Bytes(bytes) = ids.iter().find_map(|id| answers.get(id))? else { return None };
    Some(bytes.split(|byte| matches!(byte, b' ' | 0)).filter(|name| !name.is_empty()))
}
