//! Decides which device of one machine is which of another.
//!
//! Ids alone would not do: a report or a redacted snapshot knows less and so has other ids, and
//! twins are numbered in their order. So each round pairs what is left by a weaker sign.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::compare::Comparer;
use crate::machine::{Device, Identity, Platform, Uuid};
use crate::value::PciAddress;

/// Positions on the first and on the second machine, in the order of the first.
pub(super) type Pairs = Vec<(usize, usize)>;

/// Comparing each twin with each is quadratic, so past this many pairs a few traits decide.
const MAX_COMPARED: usize = 1024;

pub(super) fn devices(sides: &[Vec<Device>; 2], comparer: Comparer) -> Pairs {
    let identity = |side: usize, at: usize| sides[side][at].identity();
    let mut matching = Matching::new(sides);
    let mut round = |key: &dyn Fn(&Identity) -> Option<String>,
                     fit: fn(&Identity, &Identity) -> bool| {
        let key = |side, at| Some((&identity(side, at).family, key(identity(side, at))?));
        for group in matching.groups(key) {
            let fitting = |&(a, b): &(usize, usize)| fit(identity(0, a), identity(1, b));
            for (a, b) in candidates(sides, group, comparer).into_iter().filter(fitting) {
                matching.join(a, b);
            }
        }
    };
    round(&|device| Some(without_ordinal(&device.id).to_owned()), |_, _| true);
    round(&|device| Some(format!("{} {}", device.pci?, device.uuid?)), |_, _| true);
    round(&|device| Some(device.pci?.to_string()), |a, b| !other_nvidia_card(a, b));
    round(&|device| Some(device.pci.map(PciAddress::without_domain)?.to_string()), |a, b| {
        !elsewhere(a, b) && !other_nvidia_card(a, b)
    });
    let shared = sides.each_ref().map(|side| shared_uuids(side));
    // A card that has moved. A UUID that several cards have names only their model.
    let own_uuid = |device: &Identity| {
        device.uuid.filter(|uuid| !shared.iter().any(|side| side.contains(uuid)))
    };
    round(&|device| Some(format!("{} {}", device.model, own_uuid(device)?)), |_, _| true);
    round(&|device| Some(device.model.clone()), |a, b| {
        !elsewhere(a, b) && (a.on_host || a.uuid.zip(b.uuid).is_none_or(|(a, b)| a == b))
    });
    matching.into_pairs()
}

/// Platforms go with their devices, and else by name.
pub(super) fn platforms(
    sides: &[Vec<Platform>; 2],
    devices: &[Vec<Device>; 2],
    paired: &Pairs,
) -> Pairs {
    let mut matching = Matching::new(sides);
    for &(a, b) in paired {
        matching.join(devices[0][a].positions().0, devices[1][b].positions().0);
    }
    for [ours, theirs] in matching.groups(|side, at| Some(sides[side][at].name())) {
        ours.into_iter().zip(theirs).for_each(|(a, b)| matching.join(a, b));
    }
    matching.into_pairs()
}

/// The pairs that a group could form, most alike first.
fn candidates(sides: &[Vec<Device>; 2], group: [Vec<usize>; 2], comparer: Comparer) -> Pairs {
    if group[0].len() * group[1].len() > MAX_COMPARED {
        return by_traits(sides, group);
    }
    let mut pairs: Pairs =
        group[0].iter().flat_map(|a| group[1].iter().map(|b| (*a, *b))).collect();
    pairs.sort_by_cached_key(|&(a, b)| comparer.devices(&sides[0][a], &sides[1][b]).len());
    pairs
}

/// Pairs those of the same name and size, and then the rest in order.
fn by_traits(sides: &[Vec<Device>; 2], [ours, theirs]: [Vec<usize>; 2]) -> Pairs {
    let traits = |device: &Device| (device.name(), device.memory(), device.compute_units());
    let mut waiting: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for b in theirs {
        waiting.entry(traits(&sides[1][b])).or_default().push_back(b);
    }
    let (mut pairs, mut rest) = (Pairs::new(), Vec::new());
    for a in ours {
        match waiting.get_mut(&traits(&sides[0][a])).and_then(VecDeque::pop_front) {
            Some(b) => pairs.push((a, b)),
            None => rest.push(a),
        }
    }
    rest.sort_by_cached_key(|a| traits(&sides[0][*a]));
    pairs.extend(rest.into_iter().zip(waiting.into_values().flatten()));
    pairs
}

fn without_ordinal(id: &str) -> &str {
    id.split_once('.').map_or(id, |(stem, _)| stem)
}

fn elsewhere(a: &Identity, b: &Identity) -> bool {
    a.pci.zip(b.pci).is_some_and(|(a, b)| !a.fits(b))
}

/// NVIDIA's UUID is the card's own. Other drivers may change theirs in an update.
fn other_nvidia_card(a: &Identity, b: &Identity) -> bool {
    a.family == "nvidia" && a.uuid.zip(b.uuid).is_some_and(|(a, b)| a != b)
}

fn shared_uuids(devices: &[Device]) -> HashSet<Uuid> {
    let mut seen = HashSet::new();
    let uuids =
        devices.iter().filter_map(|device| Some((device.positions().0, device.identity().uuid?)));
    uuids.filter(|on_platform| !seen.insert(*on_platform)).map(|(_, uuid)| uuid).collect()
}

/// For each side, the partner of each member so far.
struct Matching([Vec<Option<usize>>; 2]);

impl Matching {
    fn new<T>(sides: &[Vec<T>; 2]) -> Self {
        Self(sides.each_ref().map(|side| vec![None; side.len()]))
    }

    /// Pairs two members, unless either has a partner.
    fn join(&mut self, a: usize, b: usize) {
        if self.0[0][a].is_none() && self.0[1][b].is_none() {
            (self.0[0][a], self.0[1][b]) = (Some(b), Some(a));
        }
    }

    /// The members without a partner that share a key, side by side.
    fn groups<K: Eq + Hash>(
        &self,
        key: impl Fn(usize, usize) -> Option<K>,
    ) -> Vec<[Vec<usize>; 2]> {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        for (side, partners) in self.0.iter().enumerate() {
            for at in (0..partners.len()).filter(|at| partners[*at].is_none()) {
                if let Some(key) = key(side, at) {
                    groups.entry(key).or_default()[side].push(at);
                }
            }
        }
        groups.into_values().collect()
    }

    fn into_pairs(self) -> Pairs {
        self.0[0].iter().enumerate().filter_map(|(a, b)| Some((a, (*b)?))).collect()
    }
}
