//! Tells of edits to a snapshot that have no effect, so that none is lost in silence.

use super::document::DeviceEntry;
use super::section::SectionValue;
use super::value::Stored;
use crate::catalog::{Object, Property, property};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::{Answers, Foreign};
use crate::value::{DeviceIndex, Layout, Value};

/// The summary keys of a device that are plain copies of one property.
pub(super) struct Claims([(&'static str, &'static Property, Option<String>); 5]);

impl Claims {
    pub(super) fn take(entry: &mut DeviceEntry) -> Self {
        Self([
            ("name", property::NAME.property(), entry.name.take()),
            ("vendor", property::VENDOR.property(), entry.vendor.take()),
            ("driver_version", property::DRIVER_VERSION.property(), entry.driver_version.take()),
            ("compute_units", property::MAX_COMPUTE_UNITS.property(), exact(&entry.compute_units)),
            ("memory", property::GLOBAL_MEM_SIZE.property(), exact(&entry.memory)),
        ])
    }

    pub(super) fn check(
        self,
        device: DeviceIndex,
        answers: &Answers,
        layout: Layout,
    ) -> impl Iterator<Item = Problem> {
        self.0.into_iter().filter_map(move |(key, property, claim)| {
            let value: Value = answers.get(&property.id())?.decode(property.into(), layout).ok()?;
            (claim? != value.to_string()).then(|| {
                ignored(format!(
                    "device {device}: `{key}` differs from {property} under `properties`, \
                     which is the one that counts"
                ))
            })
        })
    }
}

/// A number as text, unless it is so large that `jq` may have rounded it.
fn exact(number: &Option<serde_json::Number>) -> Option<String> {
    Some(number.as_ref()?.as_f64().filter(|number| *number < 9e15)?.to_string())
}

/// A known property is foreign only if its value has a flag or constant that is not known.
pub(super) fn unknown_names(owner: &str, foreign: &Foreign) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (section, name) in foreign.keys() {
        if *section == Stored::SECTION && is_catalogued(name) {
            let message =
                format!("{owner}: {name} has a name in it that this clscout does not know");
            problems.push(ignored(message));
        }
    }
    problems
}

fn is_catalogued(name: &str) -> bool {
    Property::by_name(Object::Device, name).is_some()
        || Property::by_name(Object::Platform, name).is_some()
}

fn ignored(message: String) -> Problem {
    Problem::new(ProblemKind::IgnoredValue, Severity::Warning, message)
}
