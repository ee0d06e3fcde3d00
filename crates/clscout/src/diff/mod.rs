//! Compares two machines, or two devices.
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
mod json;
mod pair;

use std::collections::HashSet;

pub use change::Change;

use crate::formats::redact;
use crate::machine::{Device, Discovery, Platform};
use crate::record::History;
use compare::Comparer;

/// The differences between two machines.
#[derive(Clone, Debug)]
pub struct Diff {
    platforms: Differences<Platform>,
    devices: Differences<Device>,
}

impl Diff {
    /// What it takes to get from `before` to `after`.
    pub fn new(before: &Discovery, after: &Discovery) -> Self {
        let comparer = comparer(before, after);
        let alike = [comparable(before, after), comparable(after, before)];
        let platforms = |machine: &Discovery| machine.platforms().collect::<Vec<_>>();
        let devices = |machine: &Discovery| machine.devices().collect::<Vec<_>>();
        let (all_platforms, all_devices) =
            (alike.each_ref().map(platforms), alike.each_ref().map(devices));
        let device_pairs = pair::devices(&all_devices, comparer);
        let platform_pairs = pair::platforms(&all_platforms, &all_devices, &device_pairs);
        Self {
            platforms: Differences::new([before, after].map(platforms), platform_pairs, |a, b| {
                comparer.platforms(&all_platforms[0][a], &all_platforms[1][b])
            }),
            devices: Differences::new([before, after].map(devices), device_pairs, |a, b| {
                comparer.devices(&all_devices[0][a], &all_devices[1][b])
            }),
        }
    }

    /// Compares two devices and their platforms, however unlike they are.
    pub fn of_devices(before: &Device, after: &Device) -> Self {
        let comparer = comparer(&before.discovery(), &after.discovery());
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
        let indices =
            [before, after].map(|side| side.iter().map(Device::index).collect::<HashSet<_>>());
        let platforms = (indices.each_ref())
            .map(|side| side.iter().map(|index| index.platform()).collect::<HashSet<_>>());
        self.devices.retain(|side, device| indices[side].contains(&device.index()));
        self.platforms.retain(|side, platform| platforms[side].contains(&platform.index()));
        self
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

fn comparer(before: &Discovery, after: &Discovery) -> Comparer {
    Comparer { reports: [before, after].map(|machine| history(machine).from_report) }
}

/// Only a file has one, and the record of a live machine would cost every query.
fn history(machine: &Discovery) -> History {
    machine.source().map(|_| machine.record().history).unwrap_or_default()
}

/// The machine, redacted if the other is.
fn comparable(machine: &Discovery, other: &Discovery) -> Discovery {
    if history(other).redacted { redact(machine) } else { machine.clone() }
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
        let pair = |(a, b): (usize, usize)| {
            Some(Pair {
                before: before[a].take()?,
                after: after[b].take()?,
                changes: compare(a, b),
            })
        };
        let pairs = pairs.into_iter().filter_map(pair).collect();
        let [lost, gained] = [before, after].map(|side| side.into_iter().flatten().collect());
        Self { lost, gained, pairs }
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

    /// `wanted` gets 0 for the first machine and 1 for the second.
    fn retain(&mut self, wanted: impl Fn(usize, &T) -> bool) {
        self.lost.retain(|item| wanted(0, item));
        self.gained.retain(|item| wanted(1, item));
        self.pairs.retain(|pair| wanted(0, &pair.before) || wanted(1, &pair.after));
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

    /// What differs, in the order in which properties are shown.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}
