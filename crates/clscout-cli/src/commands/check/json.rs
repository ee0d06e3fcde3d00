//! One machine's entry in `check --json`.

use clscout::check::{Fit, Miss};
use serde_json::{Value, json, to_value};

use super::Checked;

pub fn machine(checked: &Checked) -> serde_json::Result<Value> {
    let Checked { machine, assessment, .. } = checked;
    let (mut usable, mut rejected) = (Vec::new(), Vec::new());
    for finding in &assessment.devices {
        let mut entry = to_value(&finding.device)?;
        if finding.fit == Fit::Usable {
            entry["advice"] = texts(&finding.advice);
            usable.push(entry);
        } else {
            entry["fit"] = finding.fit.to_string().into();
            entry["rules"] = finding.reasons.iter().filter_map(|it| it.rule.as_deref()).collect();
            entry["reasons"] = texts(&finding.reasons);
            rejected.push(entry);
        }
    }
    Ok(json!({
        "source": machine.source(),
        "ok": assessment.ok,
        "cards": assessment.cards,
        "devices": usable,
        "rejected": rejected,
        "reasons": assessment.explanation().collect::<Vec<_>>(),
    }))
}

fn texts(misses: &[Miss]) -> Value {
    misses.iter().map(|miss| miss.text.as_str()).collect()
}
