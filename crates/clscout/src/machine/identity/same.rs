//! Finds one card, or the host's CPU, under several drivers.
//!
//! Only a PCI address proves that two cards are one. A UUID may name just the model
//! (<https://github.com/intel/compute-runtime/issues/573>), so it serves only to choose among cards
//! whose addresses fit.

use std::collections::{HashMap, HashSet};

use super::{Identities, Identity, Positions, each};
use crate::machine::Uuid;
use crate::record::MAX_PLATFORMS;
use crate::value::PciAddress;

#[derive(Debug, Default)]
pub(super) struct Hardware {
    on_host: Vec<Positions>,
    /// By address without the domain.
    slots: HashMap<PciAddress, PciSlot>,
}

/// The devices whose addresses differ at most in the domain.
#[derive(Debug, Default)]
struct PciSlot {
    /// In order, and each once.
    platforms: Vec<usize>,
    domains: HashSet<u32>,
    /// By platform and mark: the device that has the mark, or `None` if several have.
    marked: HashMap<(usize, Mark), Option<usize>>,
}

/// What may single a card out among those in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mark {
    Any,
    Domain(u32),
    Uuid(Uuid),
}

impl Hardware {
    pub(super) fn new(platforms: &[Vec<Identity>]) -> Self {
        let mut hardware = Self::default();
        for (positions, device) in each(platforms) {
            if device.on_host {
                hardware.on_host.push(positions);
            } else if let Some(address) = device.pci {
                let slot = hardware.slots.entry(address.without_domain()).or_default();
                slot.add(positions, address.domain(), device.uuid);
            }
        }
        hardware
    }

    /// The devices of other platforms that are the same hardware as `ours`, in order.
    pub(super) fn same_as(&self, all: &Identities, ours: Positions) -> Vec<Positions> {
        let (device, (own_platform, _)) = (all.of(ours), ours);
        if device.on_host {
            let before = self.on_host.partition_point(|(platform, _)| *platform < own_platform);
            let after = self.on_host.partition_point(|(platform, _)| *platform <= own_platform);
            let others = self.on_host[..before].iter().chain(&self.on_host[after..]);
            // Thousands of CPUs that all listed each other would make the output quadratic.
            return others.take(MAX_PLATFORMS).copied().collect();
        }
        let slot = device.pci.and_then(|address| self.slots.get(&address.without_domain()));
        let Some(slot) = slot else { return Vec::new() };
        let others = slot.platforms.iter().filter(|platform| **platform != own_platform);
        others.filter_map(|platform| slot.partner(all, ours, *platform)).collect()
    }
}

impl PciSlot {
    fn add(&mut self, (platform, device): Positions, domain: Option<u32>, uuid: Option<Uuid>) {
        if self.platforms.last() != Some(&platform) {
            self.platforms.push(platform);
        }
        self.domains.extend(domain);
        let marks = [Some(Mark::Any), domain.map(Mark::Domain), uuid.map(Mark::Uuid)];
        for mark in marks.into_iter().flatten() {
            let entry = self.marked.entry((platform, mark));
            entry.and_modify(|only| *only = None).or_insert(Some(device));
        }
    }

    /// The device of `platform` that fits `ours`, where neither fits another card.
    fn partner(&self, all: &Identities, ours: Positions, platform: usize) -> Option<Positions> {
        let (address, uuid) = (all.of(ours).pci?, all.of(ours).uuid);
        if let Some(domain) = address.domain()
            && let Some(theirs) = self.counterpart(ours, platform, Mark::Domain(domain))
        {
            return Some(theirs);
        }
        if let Some(theirs) = self.counterpart(ours, platform, Mark::Any) {
            return (self.domains.len() <= 1).then_some(theirs);
        }
        // Only a platform with several of these cards can show that its UUIDs tell them apart.
        let theirs = self.counterpart(ours, platform, Mark::Uuid(uuid?))?;
        all.of(theirs).pci?.fits(address).then_some(theirs)
    }

    /// The device of `platform` that has `mark`, if exactly one has it there and on our platform.
    fn counterpart(
        &self,
        (own_platform, _): Positions,
        platform: usize,
        mark: Mark,
    ) -> Option<Positions> {
        self.only_device(own_platform, mark)?;
        Some((platform, self.only_device(platform, mark)?))
    }

    fn only_device(&self, platform: usize, mark: Mark) -> Option<usize> {
        *self.marked.get(&(platform, mark))?
    }
}
