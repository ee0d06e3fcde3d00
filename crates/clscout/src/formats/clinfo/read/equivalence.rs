//! Which differences between a report and another record are only the report's way of saying it.

use crate::catalog::{Kind, Property, property};
use crate::formats::clinfo::table::{Notation, rows_of};
use crate::value::Value;

/// Whether `reported`, which was read from a report, can be what some form makes of `other`.
pub(crate) fn agrees(property: &Property, reported: &Value, other: &Value) -> bool {
    let (ours, theirs) =
        (reported.as_list().unwrap_or_default(), other.as_list().unwrap_or_default());
    match (property.kind(), reported, other) {
        _ if reported == other => true,
        // A paste may change the spaces.
        (Kind::Text, Value::Text(ours), Value::Text(theirs)) => {
            ours.split_whitespace().eq(theirs.split_whitespace())
        }
        (_, Value::Flags(ours), Value::Flags(theirs)) => {
            let (ours, theirs) = (ours.bits(), theirs.bits());
            ours & !theirs == 0 && (ours ^ theirs) & always_shown(property) == 0
        }
        // All are called `OpenCL C`, so a JSON tool keeps only the last.
        _ if property == property::OPENCL_C_ALL_VERSIONS.property() => {
            ours.len() == 1 && ours.last() == theirs.last()
        }
        // clinfo prints addresses.
        (Kind::Devices, ..) => {
            ours.len() == theirs.len() && ours.iter().all(|it| it.as_str() == Some("?"))
        }
        // clinfo does not print the capabilities.
        (Kind::QueueFamilies, ..) => {
            let same = |(ours, theirs): (&Value, &Value)| {
                ["name", "count", "properties"]
                    .iter()
                    .all(|name| ours.field(name) == theirs.field(name))
                    && ours.field("capabilities").and_then(Value::as_u64) == Some(0)
            };
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(same)
        }
        // clinfo prints nothing of a topology that is not PCI's.
        (Kind::Topology, ..) => {
            [reported, other].iter().all(|it| it.field("type").and_then(Value::as_u64) == Some(0))
        }
        _ => false,
    }
}

/// The flags that no form leaves out.
fn always_shown(property: &Property) -> u64 {
    let rows = rows_of(property.object()).iter().filter(|row| row.is(property));
    rows.fold(u64::MAX, |shown, row| match row.notation {
        Notation::Checklist(words, _) | Notation::Precision(words, _) => {
            shown & words.always_listed_bits()
        }
        _ => shown,
    })
}
