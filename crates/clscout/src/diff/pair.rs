//! Decides which device of one machine is which of another.
//!
//! Ids alone would not do: a report or a redacted snapshot knows less and so has other ids, and
//! twins are numbered in their order. So each round pairs what is left by a weaker sign.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::compare::{Comparer, Scope};
use crate::machine::{Device, Identity, Platform, Uuid};

/// Positions on the first and on the second machine, in the order of the first.
pub(super) type Pairs = Vec<(usize, usize)>;

/// Comparing each twin with each is quadratic, so past this many pairs a few traits decide.
const MAX_COMPARED: usize = 1024;

/// What a round takes as the sign that two devices of one driver are the same device.
#[derive(Clone, Copy)]
enum Sign {
    Id,
    AddressAndUuid,
    Address,
    AddressWithoutDomain,
    /// The model and a UUID of its own, which finds a card that has moved.
    ModelAndUuid,
    /// The same model in the same slot, whatever its UUID.
    ModelAndAddress,
    Model,
    /// Only between two machines, where neither slot nor UUID says that it is another card.
    ModelAnywhere,
}

impl Sign {
    const STRONGEST_FIRST: [Self; 8] = [
        Self::Id,
        Self::AddressAndUuid,
        Self::Address,
        Self::AddressWithoutDomain,
        Self::ModelAndUuid,
        Self::ModelAndAddress,
        Self::Model,
        Self::ModelAnywhere,
    ];

    /// What two devices must have in common, or `None` where this one lacks the sign.
    fn key(self, device: &Identity, shared_uuids: &HashSet<Uuid>) -> Option<String> {
        Some(match self {
            Self::Id => without_ordinal(&device.id).to_owned(),
            Self::AddressAndUuid => format!("{} {}", device.pci?, device.uuid?),
            Self::Address => device.pci?.to_string(),
            Self::AddressWithoutDomain => device.pci?.without_domain().to_string(),
            Self::ModelAndUuid => {
                // A UUID that several cards have names only their model.
                let own = device.uuid.filter(|uuid| !shared_uuids.contains(uuid))?;
                format!("{} {own}", device.model)
            }
            Self::ModelAndAddress => format!("{} {}", device.model, device.pci?.without_domain()),
            Self::Model | Self::ModelAnywhere => device.model.clone(),
        })
    }

    /// Whether two devices with the same key may be paired, for all else that is known of them.
    fn allows(self, a: &Identity, b: &Identity) -> bool {
        match self {
            Self::Id | Self::AddressAndUuid | Self::ModelAndUuid | Self::ModelAnywhere => true,
            Self::ModelAndAddress => !elsewhere(a, b),
            Self::Address => !other_nvidia_card(a, b),
            Self::AddressWithoutDomain => !elsewhere(a, b) && !other_nvidia_card(a, b),
            Self::Model => !elsewhere(a, b) && (a.on_host || !uuids_differ(a, b)),
        }
    }
}

pub(super) fn devices(before: &[Device], after: &[Device], comparer: Comparer) -> Pairs {
    let mut shared = shared_uuids(before);
    shared.extend(shared_uuids(after));
    let mut matching = Matching::new(before, after);
    for sign in Sign::STRONGEST_FIRST {
        if matches!(sign, Sign::ModelAnywhere) && comparer.scope == Scope::OneMachine {
            continue;
        }
        let groups = matching.groups(|device| {
            let identity = device.identity();
            Some((&identity.family, sign.key(identity, &shared)?))
        });
        for group in groups {
            for (a, b) in candidates(before, after, group, comparer) {
                if sign.allows(before[a].identity(), after[b].identity()) {
                    matching.join(a, b);
                }
            }
        }
    }
    matching.into_pairs()
}

/// Platforms go with their paired devices, and else by name.
pub(super) fn platforms<'a>(
    before: &[Platform],
    after: &[Platform],
    paired: impl Iterator<Item = (&'a Device, &'a Device)>,
) -> Pairs {
    let mut matching = Matching::new(before, after);
    for (ours, theirs) in paired {
        matching.join(ours.platform_position(), theirs.platform_position());
    }
    for group in matching.groups(|platform| Some(platform.name())) {
        for (a, b) in group.before.into_iter().zip(group.after) {
            matching.join(a, b);
        }
    }
    matching.into_pairs()
}

/// The pairs that a group could form, most alike first.
fn candidates(before: &[Device], after: &[Device], group: SameKey, comparer: Comparer) -> Pairs {
    if group.before.len() * group.after.len() > MAX_COMPARED {
        return by_traits(before, after, group);
    }
    let mut pairs = Pairs::new();
    for &a in &group.before {
        pairs.extend(group.after.iter().map(|&b| (a, b)));
    }
    pairs.sort_by_cached_key(|&(a, b)| comparer.devices(&before[a], &after[b]).len());
    pairs
}

/// Pairs those of the same name and size, and then the rest in order.
fn by_traits(before: &[Device], after: &[Device], group: SameKey) -> Pairs {
    let mut waiting: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for b in group.after {
        waiting.entry(traits(&after[b])).or_default().push_back(b);
    }
    let (mut pairs, mut rest) = (Pairs::new(), Vec::new());
    for a in group.before {
        match waiting.get_mut(&traits(&before[a])).and_then(VecDeque::pop_front) {
            Some(b) => pairs.push((a, b)),
            None => rest.push(a),
        }
    }
    rest.sort_by_cached_key(|a| traits(&before[*a]));
    pairs.extend(rest.into_iter().zip(waiting.into_values().flatten()));
    pairs
}

fn traits(device: &Device) -> (Option<String>, Option<u64>, Option<u32>) {
    (device.name(), device.memory(), device.compute_units())
}

fn without_ordinal(id: &str) -> &str {
    id.split_once('.').map_or(id, |(stem, _)| stem)
}

fn elsewhere(a: &Identity, b: &Identity) -> bool {
    a.pci.zip(b.pci).is_some_and(|(a, b)| !a.fits(b))
}

/// NVIDIA's UUID is the card's own, and never changes
/// (<https://nvidia.github.io/cuda-python/cuda-bindings/13.5.1/module/generated/cuda.bindings.nvml.device_get_uuid.html>).
/// We know of no such promise for other drivers.
fn other_nvidia_card(a: &Identity, b: &Identity) -> bool {
    a.family == "nvidia" && uuids_differ(a, b)
}

fn uuids_differ(a: &Identity, b: &Identity) -> bool {
    a.uuid.zip(b.uuid).is_some_and(|(a, b)| a != b)
}

/// The UUIDs that several devices of one platform have.
fn shared_uuids(devices: &[Device]) -> HashSet<Uuid> {
    let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
    for device in devices {
        if let Some(uuid) = device.identity().uuid
            && !seen.insert((device.platform_position(), uuid))
        {
            shared.insert(uuid);
        }
    }
    shared
}

/// The platforms or the devices of two machines, and the pairs that they have formed so far.
struct Matching<'a, T> {
    before: &'a [T],
    after: &'a [T],
    /// For each member of `before`, the position of its partner in `after`.
    partners: Vec<Option<usize>>,
    /// For each member of `after`, whether it has a partner.
    taken: Vec<bool>,
}

/// The positions, on each machine, of the members that have one key.
#[derive(Default)]
struct SameKey {
    before: Vec<usize>,
    after: Vec<usize>,
}

impl<'a, T> Matching<'a, T> {
    fn new(before: &'a [T], after: &'a [T]) -> Self {
        Self { before, after, partners: vec![None; before.len()], taken: vec![false; after.len()] }
    }

    /// Pairs two members, unless either has a partner.
    fn join(&mut self, a: usize, b: usize) {
        if self.partners[a].is_none() && !self.taken[b] {
            self.partners[a] = Some(b);
            self.taken[b] = true;
        }
    }

    /// The members that have no partner yet, grouped by their key.
    fn groups<K: Eq + Hash>(&self, key: impl Fn(&'a T) -> Option<K>) -> Vec<SameKey> {
        let mut groups: HashMap<K, SameKey> = HashMap::new();
        for (a, member) in self.before.iter().enumerate() {
            if self.partners[a].is_none()
                && let Some(key) = key(member)
            {
                groups.entry(key).or_default().before.push(a);
            }
        }
        for (b, member) in self.after.iter().enumerate() {
            if !self.taken[b]
                && let Some(key) = key(member)
            {
                groups.entry(key).or_default().after.push(b);
            }
        }
        groups.into_values().collect()
    }

    fn into_pairs(self) -> Pairs {
        self.partners.into_iter().enumerate().filter_map(|(a, b)| Some((a, b?))).collect()
    }
}
