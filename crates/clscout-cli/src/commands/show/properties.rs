//! The properties of a platform or a device, group by group.

use std::collections::{HashMap, HashSet};

use clscout::{
    Code, Device, Error, Field, Group, Object, Platform, Property, Silence, Value, property,
};

use super::groups::{self, Groups};
use super::page::Page;
use crate::outcome::Outcome;

/// The keys that say something which no single property does: each with its label and its group.
const KEYS: &[(&str, &str, Group)] = &[
    ("id", "Id", Group::Identity),
    ("class", "Class", Group::Identity),
    ("pci", "PCI address", Group::Identity),
    ("free_memory", "Free memory", Group::Memory),
    ("same_hardware_as", "Same hardware as", Group::Identity),
];

/// A label and its value.
type Row = (&'static str, String);

/// `below` are the devices whose extensions will follow, and need not be printed here too.
pub fn platform(page: &mut Page, platform: &Platform, below: &[Device]) -> Outcome<()> {
    page.title(&format!("Platform {platform}"))?;
    let listed_below = below.iter().flat_map(Device::extensions).map(String::as_str).collect();
    let mut all = rows(Object::Platform, Group::Platform, |it| platform.value(it));
    merge_extensions(
        &mut all,
        [
            property::platform::EXTENSIONS.property(),
            property::platform::EXTENSIONS_WITH_VERSION.property(),
        ],
        |it| platform.value(it),
        &listed_below,
    );
    all.iter().try_for_each(|(label, text)| page.row(label, text))?;
    if let Some(driver) = platform.driver() {
        if let Some(icd) = driver.icd() {
            page.row("Registered by", icd)?;
        }
        page.row("Library", driver.library())?;
    }
    match platform.devices().len() {
        0 => page.row("Devices", "none"),
        _ => Ok(()),
    }
}

pub fn device(page: &mut Page, device: &Device, groups: &Groups) -> Outcome<()> {
    page.title(&format!("Device {device}"))?;
    let keys = keys(device, groups)?;
    if groups.is_all() {
        keys.iter().try_for_each(|(_, (label, text))| page.row(label, text))?;
    }
    for group in groups::all().into_iter().filter(|it| *it != Group::Platform && groups.has(*it)) {
        let mut all = rows(Object::Device, group, |it| device.value(it));
        if group == Group::Extensions {
            merge_extensions(
                &mut all,
                [property::EXTENSIONS.property(), property::EXTENSIONS_WITH_VERSION.property()],
                |it| device.value(it),
                &HashSet::new(),
            );
        }
        if !groups.is_all() {
            for (_, row) in keys.iter().filter(|(of, _)| *of == group) {
                if !all.contains(row) {
                    all.push(row.clone());
                }
            }
        } else if all.is_empty() {
            continue;
        }
        page.heading(group)?;
        all.iter().try_for_each(|(label, text)| page.row(label, text))?;
        if all.is_empty() {
            page.row("Properties", "(none known)")?;
        }
    }
    Ok(())
}

fn keys(device: &Device, groups: &Groups) -> Outcome<Vec<(Group, Row)>> {
    let mut rows = Vec::new();
    for (key, label, group) in KEYS.iter().filter(|(.., group)| groups.has(*group)) {
        let field: Field = key.parse()?;
        let text = field.read(device).map(|value| field.format(&value)).unwrap_or_default();
        if !text.is_empty() {
            rows.push((*group, (*label, text)));
        }
    }
    Ok(rows)
}

fn rows(
    object: Object,
    group: Group,
    read: impl Fn(&Property) -> clscout::Result<Value>,
) -> Vec<Row> {
    let properties = Property::all().filter(|it| it.object() == object && it.group() == group);
    properties.filter_map(|it| Some((it.label(), describe(it, read(it))?))).collect()
}

/// Drivers list their extensions twice, by name and with versions. This leaves one row that names
/// each once, with its version if it has one, and only counts those that are listed `elsewhere`.
fn merge_extensions(
    rows: &mut Vec<Row>,
    [by_name, with_versions]: [&Property; 2],
    read: impl Fn(&Property) -> clscout::Result<Value>,
    elsewhere: &HashSet<&str>,
) {
    let Ok(Value::List(plain)) = read(by_name) else { return };
    let mut names: Vec<String> = plain.iter().map(Value::to_string).collect();
    let mut versions = HashMap::new();
    if let Ok(Value::List(items)) = read(with_versions) {
        rows.retain(|(label, _)| *label != with_versions.label());
        for item in items {
            let Some(name) = item.field("name").map(Value::to_string) else { continue };
            versions.insert(name.clone(), with_versions.format(&Value::List(vec![item])));
            names.push(name);
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    let own = names.iter().filter(|name| !elsewhere.contains(name.as_str()));
    let mut items: Vec<_> = own.map(|name| versions.get(name).unwrap_or(name).clone()).collect();
    if let shared @ 1.. = names.len() - items.len() {
        let and = if items.is_empty() { "" } else { "and " };
        items.push(format!("{and}{shared} of those listed below"));
    }
    if let Some((_, text)) = rows.iter_mut().find(|(label, _)| *label == by_name.label())
        && !items.is_empty()
    {
        *text = items.join(", ");
    }
}

/// A value or a failure in words, or `None` for a property that the object does not have.
fn describe(property: &Property, value: clscout::Result<Value>) -> Option<String> {
    match value {
        Ok(Value::Text(text)) if text.is_empty() => Some("(empty)".to_owned()),
        Ok(value) => Some(property.format(&value)),
        Err(Error::Unsupported { .. } | Error::Unanswered { reason: Silence::NotRecorded, .. }) => {
            None
        }
        Err(Error::Call { code: Code::INVALID_VALUE, .. }) => {
            Some("(refused by the driver)".to_owned())
        }
        Err(Error::Call { code, .. }) => Some(format!("(failed with {code})")),
        Err(Error::Unanswered { reason, .. }) => Some(format!("({reason})")),
        Err(error) => Some(format!("({error})")),
    }
}
