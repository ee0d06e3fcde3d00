//! Compares two platforms or two devices, value by value.
//!
//! Only what both sides can know counts as a difference. A query that one side never recorded is
//! passed over. A value from a clinfo report may have been rounded, so it needs only to agree with
//! the other, and not to equal it. Lists whose order means nothing are compared as sets.

use std::collections::HashSet;

use super::change::{Change, Side};
use super::importance::Importance;
use crate::catalog::{Kind, Object, Property, property};
use crate::formats::clinfo;
use crate::machine::{Device, Error, Platform, Result};
use crate::record::{Access, Answer, ImageFormat, ImageType, Silence};
use crate::value::{NameVersion, PciAddress, Value};

/// The queries that a PCI address comes from. Drivers and reports differ in which they have.
const ADDRESS: [&Property; 5] = [
    property::PCI_BUS_INFO_KHR.property(),
    property::TOPOLOGY_AMD.property(),
    property::PCI_DOMAIN_ID_NV.property(),
    property::PCI_BUS_ID_NV.property(),
    property::PCI_SLOT_ID_NV.property(),
];

/// What two records are to each other, which decides what counts as a difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// They may be of one machine, where another UUID means that a card was replaced.
    OneMachine,
    /// They are of two machines, whose cards are bound to have other UUIDs.
    TwoMachines,
    /// They are two of many, where what varies among alike machines would bury the odd one.
    Fleet,
}

#[derive(Clone, Copy)]
pub(super) struct Comparer {
    pub scope: Scope,
    /// Whether each was rebuilt from a clinfo report.
    pub before_is_report: bool,
    pub after_is_report: bool,
}

impl Comparer {
    pub(super) fn platforms(self, before: &Platform, after: &Platform) -> Vec<Change> {
        once_each(comparable(Object::Platform).filter_map(|row| {
            self.change(row, of_platform(before, row)?, of_platform(after, row)?)
        }))
    }

    pub(super) fn devices(self, before: &Device, after: &Device) -> Vec<Change> {
        let changes = comparable(Object::Device).filter_map(|row| match row {
            _ if row == ADDRESS[0] => self.address(before, after),
            _ if ADDRESS.contains(&row) || has_same_answer(before, after, row) => None,
            _ => self.change(row, of_device(before, row)?, of_device(after, row)?),
        });
        let deep = kernel_multiple(before, after).into_iter().chain(image_formats(before, after));
        let mut changes = once_each(changes.chain(deep));
        changes.retain(|change| !self.is_expected(change, after));
        changes.sort_by_key(Importance::of);
        changes
    }

    fn is_expected(self, change: &Change, device: &Device) -> bool {
        match self.scope {
            Scope::OneMachine => false,
            _ if Importance::of(change) == Importance::Uuid => true,
            Scope::TwoMachines => false,
            // Drivers keep a little memory for themselves, and not the same on every card. Without
            // cpufreq, PoCL gives the CPU's clock of the moment:
            // <https://github.com/pocl/pocl/blob/00c09a57/lib/CL/devices/cpuinfo.c>
            Scope::Fleet => {
                let is_clock = change.property() == Some(property::MAX_CLOCK_FREQUENCY.property());
                change.is_of_close_sizes() || (is_clock && device.identity().on_host)
            }
        }
    }

    fn change(self, property: &'static Property, before: Side, after: Side) -> Option<Change> {
        let sets = match (&before, &after) {
            (Ok(ours), Ok(theirs)) if self.agree(property, ours, theirs) => return None,
            (Ok(ours), Ok(theirs)) => names(property, ours).zip(names(property, theirs)),
            (Err(_), Err(_)) => return None,
            // clinfo asks in its own way, so what failed for one of us may have worked for the other.
            _ if self.before_is_report != self.after_is_report => return None,
            _ => None,
        };
        let change = Change::of_property(property, before, after);
        match sets {
            Some((ours, theirs)) => change.between_sets(&ours, &theirs),
            None => Some(change),
        }
    }

    fn agree(self, property: &Property, ours: &Value, theirs: &Value) -> bool {
        ours == theirs
            || (self.before_is_report && clinfo::agrees(property, ours, theirs))
            || (self.after_is_report && clinfo::agrees(property, theirs, ours))
    }

    fn address(self, before: &Device, after: &Device) -> Option<Change> {
        let (ours, theirs) = (before.pci_address(), after.pci_address());
        let differs = match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                !believed(ours, self.before_is_report).fits(believed(theirs, self.after_is_report))
            }
            (None, Some(_)) => was_asked_for_address(before),
            (Some(_), None) => was_asked_for_address(after),
            (None, None) => false,
        };
        differs.then(|| Change::new("pci", "PCI address", address_side(ours), address_side(theirs)))
    }
}

/// The part of an address that can be believed. clinfo prints domain 0 where it was given none
/// (<https://github.com/Oblomov/clinfo/blob/c57b7e73/src/clinfo.c#L2449>).
fn believed(address: PciAddress, is_report: bool) -> PciAddress {
    if is_report && address.domain() == Some(0) { address.without_domain() } else { address }
}

fn was_asked_for_address(device: &Device) -> bool {
    ADDRESS.iter().all(|row| of_device(device, row).is_some())
}

fn address_side(address: Option<PciAddress>) -> Side {
    match address {
        Some(address) => Ok(Value::Text(address.to_string())),
        None => Err("none".to_owned()),
    }
}

fn comparable(object: Object) -> impl Iterator<Item = &'static Property> {
    Property::all().filter(move |row| row.object() == object && is_comparable(row))
}

/// Handles are only indices.
pub(super) fn is_comparable(row: &Property) -> bool {
    !row.is_volatile() && !matches!(row.kind(), Kind::Platform | Kind::Device | Kind::Devices)
}

/// Most answers are the same bytes on both sides, and need no decoding.
fn has_same_answer(before: &Device, after: &Device, row: &Property) -> bool {
    before.answer(row.id()) == after.answer(row.id()) && before.provides(row) == after.provides(row)
}

fn of_platform(platform: &Platform, row: &Property) -> Option<Side> {
    reading(&platform.answer(row.id()), platform.value(row))
}

fn of_device(device: &Device, row: &Property) -> Option<Side> {
    reading(&device.answer(row.id()), device.value(row))
}

/// What one side has for a query, or `None` if it cannot know.
fn reading(answer: &Answer, value: Result<Value>) -> Option<Side> {
    Some(match (answer, value) {
        (Answer::Silent(Silence::NotRecorded | Silence::NotAsked), _) => return None,
        (_, Ok(value)) => Ok(value),
        (Answer::Bytes(bytes), Err(Error::Malformed { .. })) => Ok(Value::Bytes(bytes.clone())),
        (_, Err(Error::Unsupported { .. })) => Err("not supported".to_owned()),
        (Answer::Failed(code), _) => Err(format!("failed with {code}")),
        (Answer::Silent(reason), _) => Err(reason.to_string()),
        (_, Err(error)) => Err(error.to_string()),
    })
}

/// The members of a value whose order means nothing.
fn names(property: &Property, value: &Value) -> Option<Vec<String>> {
    use Kind::*;
    match (property.kind(), value) {
        (_, Value::Flags(flags)) => {
            Some(flags.names().map(str::to_owned).chain(flags.unknown_text()).collect())
        }
        (NameVersions, Value::List(items)) => {
            items.iter().map(|item| Some(NameVersion::from_fields(item)?.to_string())).collect()
        }
        (Words | Semicolons | CStrings | Enums(_), Value::List(items)) => {
            Some(items.iter().map(Value::to_string).collect())
        }
        (Sizes, Value::List(items)) if property == property::SUB_GROUP_SIZES_INTEL.property() => {
            Some(items.iter().map(Value::to_string).collect())
        }
        _ => None,
    }
}

/// A name that came or went is in a plain list and again in a list with versions. It is told once.
fn once_each(changes: impl Iterator<Item = Change>) -> Vec<Change> {
    let mut told: HashSet<String> = HashSet::new();
    let mut kept = Vec::new();
    for mut change in changes {
        let has_versions = change.property().is_some_and(|row| row.kind() == Kind::NameVersions);
        if has_versions && change.is_of_sets() {
            change.added.retain(|item| is_news(item, &told));
            change.removed.retain(|item| is_news(item, &told));
            if !change.is_of_sets() {
                continue;
            }
        } else {
            told.extend(change.added.iter().chain(&change.removed).cloned());
        }
        kept.push(change);
    }
    kept
}

/// Whether the name in an item such as `cl_khr_fp64 1.0` is yet to be told.
fn is_news(item: &str, told: &HashSet<String>) -> bool {
    item.rsplit_once(' ').is_none_or(|(name, _)| !told.contains(name))
}

fn kernel_multiple(before: &Device, after: &Device) -> Option<Change> {
    let ours = Value::Integer(before.deep().kernel_work_group_multiple()?.into());
    let theirs = Value::Integer(after.deep().kernel_work_group_multiple()?.into());
    if ours == theirs {
        return None;
    }
    let (name, label) = ("kernel_work_group_multiple", "Kernel work-group multiple");
    Some(Change::new(name, label, Ok(ours), Ok(theirs)))
}

/// A format that one side lacks is told by name; one that both have, by the uses that differ.
fn image_formats(before: &Device, after: &Device) -> Option<Change> {
    if before.record().deep.image_formats == after.record().deep.image_formats {
        return None;
    }
    let (ours, theirs) = (before.deep().image_formats()?, after.deep().image_formats()?);
    let had = Ok(Value::Integer(ours.len() as i128));
    let has = Ok(Value::Integer(theirs.len() as i128));
    Change::new("image_formats", "Image formats", had, has)
        .between_sets(&format_names(&ours, &theirs), &format_names(&theirs, &ours))
}

/// The name of each format that `others` lack, and a name for each use of the rest.
fn format_names(formats: &[ImageFormat], others: &[ImageFormat]) -> Vec<String> {
    let others: HashSet<String> = others.iter().map(ToString::to_string).collect();
    let mut names = Vec::new();
    for format in formats {
        let name = format.to_string();
        if !others.contains(&name) {
            names.push(name);
            continue;
        }
        for &access in Access::ALL {
            for &image in ImageType::ALL {
                if format.supports(image, access) {
                    names.push(format!("{name} ({image}, {access})"));
                }
            }
        }
    }
    names
}
