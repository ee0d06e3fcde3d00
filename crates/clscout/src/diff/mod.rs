//! Compares two machines or two devices, and [groups](Grouping) the alike machines of a fleet.
//!
//! Devices are paired by what they are, not by where they are listed. These are no difference:
//! order and indices, the order within a list of names, volatile values such as free memory, the
//! paths of drivers, and whatever only one side can know.
//!
//! ```
//! use clscout::diff::Diff;
//! use clscout::snapshot::{self, Snapshot};
//!
//! let saved = Snapshot::new(&clscout::discover()).to_string();
//! let before = snapshot::read_from(saved.as_bytes(), "before")?;
//!
//! let diff = Diff::new(&before, &clscout::discover());
//! for device in diff.devices().lost() {
//!     println!("lost {device}");
//! }
//! for pair in diff.devices().changed() {
//!     for change in pair.changes() {
//!         println!("{}: {change}", pair.after());
//!     }
//! }
//! # Ok::<(), clscout::snapshot::ReadError>(())
//! ```

mod change;
mod compare;
mod groups;
mod importance;
mod json;
mod pair;

use std::collections::HashSet;
use std::hash::Hash;

pub use change::Change;
pub use groups::{Group, Grouping};

use crate::formats::redact;
use crate::machine::{Device, Discovery, Platform, Uuid};
use crate::record::History;
use compare::{Comparer, Scope};

/// The differences between two machines.
#[derive(Clone, Debug)]
pub struct Diff {
    platforms: Differences<Platform>,
    devices: Differences<Device>,
}

impl Diff {
    /// What it takes to get from `before` to `after`.
    ///
    /// Where each has several cards with a UUID and they share none, they are taken for two
    /// machines, whose UUIDs are no difference.
    pub fn new(before: &Discovery, after: &Discovery) -> Self {
        let (ours, theirs) = (card_uuids(before), card_uuids(after));
        let are_two = ours.len() > 1 && theirs.len() > 1 && ours.is_disjoint(&theirs);
        Self::within(if are_two { Scope::TwoMachines } else { Scope::OneMachine }, before, after)
    }

    fn within(scope: Scope, before: &Discovery, after: &Discovery) -> Self {
        let comparer = comparer(scope, before, after);
        // The comparison is between comparable copies. Its result holds the machines as they were
        // given, in which each platform and device has the same position.
        let (ours, theirs) = (comparable(before, after), comparable(after, before));
        let (our_platforms, their_platforms) = (platforms(&ours), platforms(&theirs));
        let (our_devices, their_devices) = (devices(&ours), devices(&theirs));
        let device_pairs = pair::devices(&our_devices, &their_devices, comparer);
        let paired = device_pairs.iter().map(|&(a, b)| (&our_devices[a], &their_devices[b]));
        let platform_pairs = pair::platforms(&our_platforms, &their_platforms, paired);
        Self {
            platforms: Differences::new([before, after].map(platforms), platform_pairs, |a, b| {
                comparer.platforms(&our_platforms[a], &their_platforms[b])
            }),
            devices: Differences::new([before, after].map(devices), device_pairs, |a, b| {
                comparer.devices(&our_devices[a], &their_devices[b])
            }),
        }
    }

    /// Compares two devices and their platforms, however unlike they are.
    pub fn of_devices(before: &Device, after: &Device) -> Self {
        let comparer = comparer(Scope::OneMachine, &before.discovery(), &after.discovery());
        let (ours, theirs) = (before.platform(), after.platform());
        let platforms = [vec![ours.clone()], vec![theirs.clone()]];
        let devices = [vec![before.clone()], vec![after.clone()]];
        Self {
            platforms: Differences::new(platforms, vec![(0, 0)], |_, _| {
                comparer.platforms(ours, theirs)
            }),
            devices: Differences::new(devices, vec![(0, 0)], |_, _| {
                comparer.devices(before, after)
            }),
        }
    }

    /// Keeps what concerns these devices of the first machine and those of the second.
    #[must_use]
    pub fn only(mut self, before: &[Device], after: &[Device]) -> Self {
        self.devices.retain(
            &before.iter().map(Device::index).collect(),
            &after.iter().map(Device::index).collect(),
            Device::index,
        );
        self.platforms.retain(&platform_indices(before), &platform_indices(after), Platform::index);
        self
    }

    /// Like [`only`](Self::only), but a device counts as lost or gained if its partner is not kept.
    fn strictly_only(self, before: &[Device], after: &[Device]) -> Self {
        let mut diff = self.only(before, after);
        let [before, after] =
            [before, after].map(|side| side.iter().map(Device::index).collect::<HashSet<_>>());
        let Differences { lost, gained, pairs } = &mut diff.devices;
        let lone = pairs.extract_if(.., |pair| !after.contains(&pair.after.index()));
        lost.extend(lone.map(|pair| pair.before));
        let lone = pairs.extract_if(.., |pair| !before.contains(&pair.before.index()));
        gained.extend(lone.map(|pair| pair.after));
        diff
    }

    /// The differences among platforms.
    pub fn platforms(&self) -> &Differences<Platform> {
        &self.platforms
    }

    /// The differences among devices.
    pub fn devices(&self) -> &Differences<Device> {
        &self.devices
    }

    /// Whether there is no difference.
    pub fn is_empty(&self) -> bool {
        self.platforms.is_empty() && self.devices.is_empty()
    }
}

fn platforms(machine: &Discovery) -> Vec<Platform> {
    machine.platforms().collect()
}

fn devices(machine: &Discovery) -> Vec<Device> {
    machine.devices().collect()
}

fn platform_indices(devices: &[Device]) -> HashSet<usize> {
    devices.iter().map(|device| device.index().platform()).collect()
}

fn card_uuids(machine: &Discovery) -> HashSet<Uuid> {
    machine.devices().filter(|it| !it.identity().on_host).filter_map(|it| it.uuid()).collect()
}

fn comparer(scope: Scope, before: &Discovery, after: &Discovery) -> Comparer {
    Comparer {
        scope,
        before_is_report: history(before).from_report,
        after_is_report: history(after).from_report,
    }
}

/// Only a file has one, and the record of a live machine would cost every query.
fn history(machine: &Discovery) -> History {
    machine.source().map(|_| machine.record().history).unwrap_or_default()
}

/// The machine, redacted if the other is.
fn comparable(machine: &Discovery, other: &Discovery) -> Discovery {
    if history(other).redacted {
        redact(machine, &crate::record::Personal::from_variables())
    } else {
        machine.clone()
    }
}

/// The platforms, or the devices, that two machines do not have alike.
#[derive(Clone, Debug)]
pub struct Differences<T> {
    lost: Vec<T>,
    gained: Vec<T>,
    pairs: Vec<Pair<T>>,
}

impl<T> Differences<T> {
    fn new(
        sides: [Vec<T>; 2],
        pairs: pair::Pairs,
        compare: impl Fn(usize, usize) -> Vec<Change>,
    ) -> Self {
        let [mut before, mut after] =
            sides.map(|side| side.into_iter().map(Some).collect::<Vec<_>>());
        let mut paired = Vec::with_capacity(pairs.len());
        for (a, b) in pairs {
            if let (Some(before), Some(after)) = (before[a].take(), after[b].take()) {
                paired.push(Pair { before, after, changes: compare(a, b) });
            }
        }
        let [lost, gained] = [before, after].map(|side| side.into_iter().flatten().collect());
        Self { lost, gained, pairs: paired }
    }

    /// Those that only the first machine has.
    pub fn lost(&self) -> &[T] {
        &self.lost
    }

    /// Those that only the second machine has.
    pub fn gained(&self) -> &[T] {
        &self.gained
    }

    /// Those that both have, changed or not, in the order of the first machine.
    pub fn pairs(&self) -> &[Pair<T>] {
        &self.pairs
    }

    /// The pairs that have a change.
    pub fn changed(&self) -> impl Iterator<Item = &Pair<T>> {
        self.pairs.iter().filter(|pair| !pair.changes.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.gained.is_empty() && self.changed().next().is_none()
    }

    /// Keeps what has one of these indices on the first machine, or one of those on the second.
    fn retain<I: Eq + Hash>(
        &mut self,
        before: &HashSet<I>,
        after: &HashSet<I>,
        index: fn(&T) -> I,
    ) {
        self.lost.retain(|item| before.contains(&index(item)));
        self.gained.retain(|item| after.contains(&index(item)));
        self.pairs.retain(|pair| {
            before.contains(&index(&pair.before)) || after.contains(&index(&pair.after))
        });
    }
}

/// One platform or device, as each machine has it.
#[derive(Clone, Debug)]
pub struct Pair<T> {
    before: T,
    after: T,
    changes: Vec<Change>,
}

impl<T> Pair<T> {
    /// On the first machine.
    pub fn before(&self) -> &T {
        &self.before
    }

    /// On the second machine.
    pub fn after(&self) -> &T {
        &self.after
    }

    /// What differs. For a device, what matters most comes first: what it is, its driver, its
    /// version of OpenCL, its memory and its capabilities.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}
