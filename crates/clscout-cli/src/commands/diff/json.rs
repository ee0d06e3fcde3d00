//! The differences as JSON.

use clscout::diff::{Change, Diff, Differences, Pair};
use clscout::{Discovery, Problem};
use serde::Serialize;
use serde_json::{Value, json};

pub fn document(diff: &Diff, [before, after]: [&Discovery; 2], problems: &[Problem]) -> Value {
    json!({
        "before": before.source(),
        "after": after.source(),
        "different": !diff.is_empty(),
        "platforms": differences(diff.platforms()),
        "devices": differences(diff.devices()),
        "problems": problems,
    })
}

fn differences<T: Serialize>(differences: &Differences<T>) -> Value {
    let pair = |pair: &Pair<T>| {
        let changes: Value = pair.changes().iter().map(change).collect();
        json!({ "before": pair.before(), "after": pair.after(), "changes": changes })
    };
    let changed: Value = differences.changed().map(pair).collect();
    json!({ "lost": differences.lost(), "gained": differences.gained(), "changed": changed })
}

/// A set of names is given by what came and went, and not twice in full.
fn change(change: &Change) -> Value {
    let is_set = !change.added().is_empty() || !change.removed().is_empty();
    json!({
        "name": change.name(),
        "label": change.label(),
        "before": change.before().filter(|_| !is_set),
        "after": change.after().filter(|_| !is_set),
        "added": change.added(),
        "removed": change.removed(),
    })
}
