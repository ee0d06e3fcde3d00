//! Tells real differences from those that come from a report's way of printing a value.
//!
//! A report shows some values only in part. Without this module, comparing a machine with its own
//! report would list each of those as a change.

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
        // Every version has the key `OpenCL C`, so a JSON tool keeps only the last.
        _ if property == property::OPENCL_C_ALL_VERSIONS.property() => {
            ours.len() == 1 && ours.last() == theirs.last()
        }
        // A report has the addresses of handles, which are read as `?`.
        (Kind::Devices, ..) => {
            ours.len() == theirs.len() && ours.iter().all(|it| it.as_str() == Some("?"))
        }
        (Kind::QueueFamilies, ..) => {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(ours, theirs)| family_agrees(ours, theirs))
        }
        // clinfo prints nothing of a topology of type 0
        // (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L2379-L2381>).
        (Kind::Topology, ..) => {
            [reported, other].iter().all(|it| it.field("type").and_then(Value::as_u64) == Some(0))
        }
        _ => false,
    }
}

/// clinfo does not print a queue family's capabilities, so they are read as 0.
fn family_agrees(reported: &Value, other: &Value) -> bool {
    ["name", "count", "properties"].iter().all(|name| reported.field(name) == other.field(name))
        && reported.field("capabilities").and_then(Value::as_u64) == Some(0)
}

/// The flags that no form leaves out.
fn always_shown(property: &Property) -> u64 {
    let mut shown = u64::MAX;
    for row in rows_of(property.object()).iter().filter(|row| row.is(property)) {
        if let Notation::Checklist(names, _) | Notation::Precision(names, _) = row.notation {
            shown &= names.always_listed_bits();
        }
    }
    shown
}
