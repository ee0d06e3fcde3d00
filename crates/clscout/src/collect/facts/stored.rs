//! The facts of a machine that was read from a file, which may hold anything.

use super::{Facts, Gpu, variables};
use crate::install::Registry;
use crate::machine::Discovery;
use crate::record::{MAX_EXAMINATION, Origin, Record};

/// The checks compare each of these things with each other.
const MAX_THINGS: usize = 256;
const MAX_NODES: usize = 1024;
const MAX_LIMITS: usize = 16;

/// Why a file gives no facts beyond its devices.
#[derive(Clone, Debug)]
pub(crate) enum Absence {
    /// It is a plain snapshot, or a clinfo report.
    NotRecorded,
    /// They are there, and this is what is wrong with them.
    Unreadable(String),
}

pub(super) fn no_machine() -> Discovery {
    Discovery::from_record(Record::new(Origin::Host))
}

impl Facts {
    /// What `machine` has stored, or else what its devices alone tell.
    pub(crate) fn of_recorded(machine: &Discovery) -> Self {
        let record = machine.record();
        let absence = match record.examination.as_deref().map(parse) {
            Some(Ok(facts)) => return Self { found: machine.clone(), ..facts }.linked(),
            Some(Err(why)) => Absence::Unreadable(why),
            None => Absence::NotRecorded,
        };
        let gpus = record.other_cards.iter().take(MAX_THINGS).filter_map(Gpu::of_card).collect();
        Self { absence: Some(absence), gpus, ..Self::of_machine(machine.clone()) }.linked()
    }

    /// What a bug report stores.
    #[cfg(feature = "snapshot-files")]
    pub(crate) fn to_json(&self) -> Option<String> {
        serde_json::to_string(self).ok().filter(|_| self.absence.is_none())
    }
}

fn parse(json: &str) -> Result<Facts, String> {
    if json.len() > MAX_EXAMINATION {
        return Err(format!("they are past the limit of {} MiB", MAX_EXAMINATION >> 20));
    }
    let mut facts: Facts = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let names = facts.drivers.iter().map(|driver| driver.text.names.len());
    let Registry { adapters, vendors, layers, .. } = &facts.registry;
    let keys: usize = adapters.iter().map(|adapter| 1 + adapter.components.len()).sum();
    for (what, count, most) in [
        ("registry entries", keys + vendors.len() + layers.len() + facts.skipped.len(), MAX_NODES),
        ("drivers", facts.drivers.len() + facts.unregistered.len(), MAX_THINGS),
        ("libraries", names.sum(), MAX_NODES),
        ("loaders", facts.other_loaders.len(), MAX_THINGS),
        ("layers", facts.layers.len(), MAX_THINGS),
        ("GPUs", facts.gpus.len(), MAX_THINGS),
        ("incidents", facts.incidents.len(), MAX_THINGS),
        ("variables", facts.variables.len(), MAX_THINGS),
        ("attempts", facts.attempts.len(), MAX_THINGS),
        ("limits", facts.surroundings.limits.len(), MAX_LIMITS),
        ("device nodes", facts.nodes.len(), MAX_NODES),
        ("trials", facts.trials.len(), MAX_NODES),
    ] {
        if count > most {
            return Err(format!("they are past the limit of {most} {what}"));
        }
    }
    facts.variables.retain(|name, _| variables::is_relevant(name));
    if !facts.system.is_windows() {
        facts.registry = Registry::default();
    }
    facts.trials.sort_by_key(|trial| trial.device);
    Ok(facts)
}
