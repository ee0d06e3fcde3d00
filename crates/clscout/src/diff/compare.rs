//! Compares two platforms or two devices, value by value.

use std::collections::HashSet;

use super::change::{Change, Side};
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

/// Knows, of each of two machines, whether it was rebuilt from a clinfo report.
#[derive(Clone, Copy)]
pub(super) struct Comparer {
    pub reports: [bool; 2],
}

impl Comparer {
    pub(super) fn platforms(self, before: &Platform, after: &Platform) -> Vec<Change> {
        let read = |platform: &Platform, row: &Property| {
            reading(&platform.answer(row.id()), platform.value(row))
        };
        let rows = comparable(Object::Platform);
        once_each(rows.filter_map(|row| self.change(row, read(before, row)?, read(after, row)?)))
    }

    pub(super) fn devices(self, before: &Device, after: &Device) -> Vec<Change> {
        let read =
            |device: &Device, row: &Property| reading(&device.answer(row.id()), device.value(row));
        let changes = comparable(Object::Device).filter_map(|row| match row {
            _ if row == ADDRESS[0] => self.address(before, after),
            _ if ADDRESS.contains(&row) => None,
            _ => self.change(row, read(before, row)?, read(after, row)?),
        });
        once_each(changes.chain(kernel_multiple(before, after)).chain(image_formats(before, after)))
    }

    fn change(self, property: &'static Property, before: Side, after: Side) -> Option<Change> {
        let sets = match (&before, &after) {
            (Ok(ours), Ok(theirs)) if self.agree(property, ours, theirs) => return None,
            (Ok(ours), Ok(theirs)) => names(property, ours).zip(names(property, theirs)),
            (Err(_), Err(_)) => return None,
            // clinfo asks in its own way, so what failed for one of us may have worked for the other.
            _ if self.reports[0] != self.reports[1] => return None,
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
            || (self.reports[0] && clinfo::agrees(property, ours, theirs))
            || (self.reports[1] && clinfo::agrees(property, theirs, ours))
    }

    fn address(self, before: &Device, after: &Device) -> Option<Change> {
        let addresses = [before.pci_address(), after.pci_address()];
        let was_asked = |device: &Device| {
            ADDRESS.iter().all(|row| reading(&device.answer(row.id()), device.value(row)).is_some())
        };
        let differs = match addresses {
            [Some(ours), Some(theirs)] => {
                // clinfo prints domain 0 where it was given none.
                let believed = |address: PciAddress, report: bool| match address.domain() {
                    Some(0) if report => address.without_domain(),
                    _ => address,
                };
                !believed(ours, self.reports[0]).fits(believed(theirs, self.reports[1]))
            }
            [None, Some(_)] => was_asked(before),
            [Some(_), None] => was_asked(after),
            [None, None] => false,
        };
        let [ours, theirs] = addresses
            .map(|it| it.map(|it| Value::Text(it.to_string())).ok_or_else(|| "none".to_owned()));
        differs.then(|| Change::new("pci", "PCI address", ours, theirs))
    }
}

/// Handles are only indices.
fn comparable(object: Object) -> impl Iterator<Item = &'static Property> {
    Property::all().filter(move |row| {
        let is_handle = matches!(row.kind(), Kind::Platform | Kind::Device | Kind::Devices);
        row.object() == object && !row.is_volatile() && !is_handle
    })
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
    let keep = |mut change: Change| {
        let has_versions = change.property().is_some_and(|row| row.kind() == Kind::NameVersions);
        if !has_versions || change.added.len() + change.removed.len() == 0 {
            told.extend(change.added.iter().chain(&change.removed).cloned());
            return Some(change);
        }
        let is_news =
            |item: &String| item.rsplit_once(' ').is_none_or(|(name, _)| !told.contains(name));
        change.added.retain(is_news);
        change.removed.retain(is_news);
        (change.added.len() + change.removed.len() > 0).then_some(change)
    };
    changes.filter_map(keep).collect()
}

fn kernel_multiple(before: &Device, after: &Device) -> Option<Change> {
    let read =
        |device: &Device| Some(Value::Integer(device.deep().kernel_work_group_multiple()?.into()));
    let (ours, theirs) = (read(before)?, read(after)?);
    (ours != theirs).then(|| {
        Change::new(
            "kernel_work_group_multiple",
            "Kernel work-group multiple",
            Ok(ours),
            Ok(theirs),
        )
    })
}

/// A format that one side lacks is told by name; one that both have, by the uses that differ.
fn image_formats(before: &Device, after: &Device) -> Option<Change> {
    let sides = [before.deep().image_formats()?, after.deep().image_formats()?];
    let names =
        sides.each_ref().map(|side| side.iter().map(ToString::to_string).collect::<HashSet<_>>());
    let members = |format: &ImageFormat| {
        let name = format.to_string();
        if !names.iter().all(|side| side.contains(&name)) {
            return vec![name];
        }
        let uses =
            Access::ALL.iter().flat_map(|access| ImageType::ALL.iter().map(move |it| (it, access)));
        (uses.filter(|(image, access)| format.supports(**image, **access)))
            .map(|(image, access)| format!("{name} ({image}, {access})"))
            .collect()
    };
    let [ours, theirs] =
        sides.each_ref().map(|side| side.iter().flat_map(members).collect::<Vec<_>>());
    let [had, has] = sides.each_ref().map(|side| Ok(Value::Integer(side.len() as i128)));
    Change::new("image_formats", "Image formats", had, has).between_sets(&ours, &theirs)
}
