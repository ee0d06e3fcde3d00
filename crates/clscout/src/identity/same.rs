//! Finds one card, or the host's CPU, under several drivers.
//!
//! Only a PCI address proves that two cards are one. A UUID may name just the model, so it serves
//! only to choose among cards whose addresses fit.

use std::collections::{HashMap, HashSet};

use super::{Identities, Identity, Positions, each};
use crate::machine::{PciAddress, Uuid};

#[derive(Debug, Default)]
pub(super) struct Hardware {
    on_host: Vec<Positions>,
    /// By address without the domain.
    slots: HashMap<PciAddress, Slot>,
}

/// The devices whose addresses differ at most in the domain.
#[derive(Debug, Default)]
struct Slot {
    devices: Vec<Positions>,
    domains: HashSet<u32>,
    per_platform: HashMap<usize, usize>,
    per_domain: HashMap<(usize, Option<u32>), usize>,
    per_uuid: HashMap<(usize, Option<Uuid>), usize>,
}

impl Hardware {
    pub(super) fn new(platforms: &[Vec<Identity>]) -> Self {
        let mut hardware = Self::default();
        for (positions @ (platform, _), device) in each(platforms) {
            if device.on_host {
                hardware.on_host.push(positions);
            } else if let Some(address) = device.pci {
                let slot = hardware.slots.entry(address.without_domain()).or_default();
                slot.devices.push(positions);
                slot.domains.extend(address.domain());
                *slot.per_platform.entry(platform).or_default() += 1;
                *slot.per_domain.entry((platform, address.domain())).or_default() += 1;
                *slot.per_uuid.entry((platform, device.uuid)).or_default() += 1;
            }
        }
        hardware
    }

    /// The devices of other platforms that are the same hardware as `ours`.
    pub(super) fn same_as<'a>(
        &'a self,
        all: &'a Identities,
        ours: Positions,
    ) -> impl Iterator<Item = Positions> + 'a {
        let device = all.of(ours);
        let address = device.pci.filter(|_| !device.on_host);
        let slot = address.and_then(|address| self.slots.get(&address.without_domain()));
        let candidates = match slot {
            Some(slot) => slot.devices.as_slice(),
            None if device.on_host => &self.on_host,
            None => &[],
        };
        // Candidates are in order, so those of our own platform are skipped in one step.
        let before = candidates.partition_point(|theirs| theirs.0 < ours.0);
        let after = candidates.partition_point(|theirs| theirs.0 <= ours.0);
        candidates[..before].iter().chain(&candidates[after..]).copied().filter(move |theirs| {
            slot.is_none_or(|slot| slot.are_one([(ours.0, device), (theirs.0, all.of(*theirs))]))
        })
    }
}

impl Slot {
    /// Whether two devices, each with its platform, fit each other and no other card.
    fn are_one(&self, pair: [(usize, &Identity); 2]) -> bool {
        let [ours, theirs] = pair.map(|(_, device)| device.pci.and_then(PciAddress::domain));
        let by_address = match (ours, theirs) {
            (Some(ours), Some(theirs)) if ours != theirs => return false,
            (Some(_), Some(_)) => {
                pair.iter().all(|(platform, _)| self.per_domain.get(&(*platform, ours)) == Some(&1))
            }
            _ => {
                self.domains.len() <= 1
                    && pair.iter().all(|(platform, _)| self.per_platform.get(platform) == Some(&1))
            }
        };
        let uuid = pair[0].1.uuid;
        let has_it_alone = |(platform, device): &(usize, &Identity)| {
            device.uuid == uuid && self.per_uuid.get(&(*platform, uuid)) == Some(&1)
        };
        // Only a platform with several of these cards can show that its UUIDs tell them apart.
        let names_a_card = uuid.is_some()
            && pair.iter().any(|(platform, _)| self.per_platform.get(platform) > Some(&1));
        by_address || (pair.iter().all(has_it_alone) && names_a_card)
    }
}
