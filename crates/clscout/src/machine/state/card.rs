//! One entry for each physical card, whether or not OpenCL lists it.

use std::collections::{HashMap, HashSet};

use crate::catalog::{Property, property};
use crate::hardware::{Vendor, pci};
use crate::machine::{Device, DeviceType, Discovery, Selector};
use crate::record::{
    Answer, CardRecord, DeviceRecord, MAX_PLATFORMS, PlatformRecord, Record, State,
};
use crate::value::PciAddress;

/// A physical card, or the host's processor, with its state at one moment.
///
/// ```
/// for card in clscout::discover().cards(&clscout::Selector::any()) {
///     let name = card.name().unwrap_or_default();
///     println!("{name}: {:?} °C, OpenCL device {:?}", card.state().temperature, card.device());
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Card {
    /// Its device or else a stand-in, which answers what the system knows of the card.
    pub(in crate::machine) described_by: Device,
    pub(in crate::machine) state: State,
    listing: Listing,
}

/// Whether OpenCL lists a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Listing {
    Listed,
    /// Devices of its maker give no address, and it may be any of them.
    Uncertain,
    Missing,
    /// It is set aside for a virtual machine.
    Reserved,
}

impl Card {
    /// The card under its best driver. `None` where OpenCL has no device for it, or where devices
    /// give no address and which one it is cannot be told.
    pub fn device(&self) -> Option<&Device> {
        Some(&self.described_by).filter(|_| self.listing == Listing::Listed)
    }

    /// Whether it is certain that OpenCL has no device for the card.
    pub fn lacks_opencl(&self) -> bool {
        matches!(self.listing, Listing::Missing | Listing::Reserved)
    }

    /// The name of the product or of the device, or else that in the system's `pci.ids`.
    pub fn name(&self) -> Option<String> {
        self.described_by.board_name().or_else(|| self.described_by.name())
    }

    /// Where the card is on the PCI bus.
    pub fn pci_address(&self) -> Option<PciAddress> {
        self.state.card.or_else(|| self.described_by.pci_address())
    }

    /// Its state when the card was asked for, or when its machine was recorded.
    pub fn state(&self) -> &State {
        &self.state
    }

    fn maker(&self) -> Vendor {
        self.described_by.maker()
    }

    fn of(device: Device) -> Self {
        Self { state: device.state(), described_by: device, listing: Listing::Listed }
    }
}

#[cfg(feature = "check")]
impl Device {
    /// A number that the devices of one card share, whatever their drivers.
    pub(crate) fn card_number(&self) -> usize {
        number_of(self)
    }
}

impl Discovery {
    /// Each physical card that matches, once: those with a device in the order of their indices,
    /// and then the GPUs that have none. Such a GPU can match by its type, maker, name, address or
    /// state.
    pub fn cards(&self, selector: &Selector) -> Vec<Card> {
        let mut cards = self.cards_of(selector.filter(self));
        let mut others = self.other_cards();
        let matching: HashSet<_> = match others.first() {
            Some(card) => {
                let stand_ins = card.described_by.discovery();
                selector.filter_others(self, &stand_ins).iter().map(Device::index).collect()
            }
            None => return cards,
        };
        // Where a maker's devices cannot be told apart, its cards are shown in their place, if
        // there are enough of them, and if the selector does not single some devices out.
        let unplaced = self.unplaced();
        let is_unplaced = |card: &Card| unplaced.contains_key(&number_of(&card.described_by));
        let chosen = count_makers(cards.iter().filter(|it| is_unplaced(it)).map(Card::maker));
        let all = count_makers(unplaced.values().copied());
        let uncertain = others.iter().filter(|card| card.listing == Listing::Uncertain);
        let mut replacing = count_makers(uncertain.map(Card::maker));
        replacing.retain(|maker, count| {
            chosen.get(maker).is_none_or(|chosen| *chosen == all[maker]) && *count >= all[maker]
        });

        cards.retain(|card| !is_unplaced(card) || !replacing.contains_key(&card.maker()));
        others.retain(|card| {
            let matches = matching.contains(&card.described_by.index());
            match card.listing {
                Listing::Uncertain if !replacing.contains_key(&card.maker()) => false,
                Listing::Uncertain => matches || chosen.contains_key(&card.maker()),
                _ => matches,
            }
        });
        cards.extend(others);
        cards
    }

    /// The GPUs whose maker has no device at all. Those beside a listed one of their maker are
    /// left out, as they are mostly withheld on purpose, and so are those of a virtual machine.
    pub fn gpus_without_opencl(&self) -> Vec<Card> {
        let mut cards = self.other_cards();
        cards.retain(|card| {
            card.listing == Listing::Missing
                && !self.devices_of_type(DeviceType::Gpu).any(|it| it.maker() == card.maker())
        });
        cards
    }

    /// The physical cards of these devices, each once.
    pub(crate) fn cards_of(&self, matching: Vec<Device>) -> Vec<Card> {
        let indices: HashSet<_> = matching.iter().map(Device::index).collect();
        let ranked = Selector::any().rank_where(self, |it| indices.contains(&it.index()));
        let mut devices = ranked.distinct().devices().to_vec();
        // A device that is not available is not ranked, and still has a card.
        let mut numbers: HashSet<_> = devices.iter().map(number_of).collect();
        let unavailable =
            matching.into_iter().filter(|it| it.get(property::AVAILABLE).is_ok_and(|yes| !yes));
        devices.extend(unavailable.filter(|device| numbers.insert(number_of(device))));

        // The system may show that two drivers' devices are one card where OpenCL does not.
        let mut driver_of_card = HashMap::new();
        let mut cards: Vec<_> = devices.into_iter().map(Card::of).collect();
        cards.retain(|card| {
            let driver = (card.described_by.platform_position(), card.described_by.is_wrapped());
            card.state.card.is_none_or(|at| *driver_of_card.entry(at).or_insert(driver) == driver)
        });
        cards.sort_by_key(|card| card.described_by.index());
        cards
    }

    /// The makers of the GPUs that no driver gives an address for, and that were not found on the
    /// bus, by the number of their card.
    fn unplaced(&self) -> HashMap<usize, Vendor> {
        let (placed, others): (Vec<_>, Vec<_>) = (self.devices().filter(|it| it.class().is_gpu()))
            .partition(|gpu| gpu.pci_address().is_some() || gpu.state().card.is_some());
        let mut unplaced: HashMap<_, _> =
            others.iter().map(|it| (number_of(it), it.maker())).collect();
        placed.iter().for_each(|gpu| _ = unplaced.remove(&number_of(gpu)));
        unplaced
    }

    fn other_cards(&self) -> Vec<Card> {
        let records = match self.machine.live {
            Some(_) => self.join_now().other_cards,
            None => self.machine.record.other_cards.clone(),
        };
        if records.is_empty() {
            return Vec::new();
        }
        let unplaced: HashSet<_> = self.unplaced().into_values().collect();
        let mut cards = Vec::new();
        for (stand_in, record) in self.stand_ins(&records).devices().zip(&records) {
            let listing = if pci::reserves_for_guest(record.kernel_driver.as_deref()) {
                Listing::Reserved
            } else if unplaced.contains(&stand_in.maker()) {
                Listing::Uncertain
            } else {
                Listing::Missing
            };
            cards.push(Card { listing, ..Card::of(stand_in) });
        }
        cards
    }

    /// A machine with a made-up device for each card, so that selectors and fields work on them.
    /// Its platform has an index that no real one can have.
    fn stand_ins(&self, cards: &[CardRecord]) -> Self {
        let devices = cards.iter().enumerate().map(|(index, card)| stand_in(index, card)).collect();
        let platform = PlatformRecord { index: MAX_PLATFORMS, devices, ..Default::default() };
        let origin = self.machine.record.origin.clone();
        Self::from_record(Record { platforms: vec![platform], ..Record::new(origin) })
    }
}

fn stand_in(index: usize, card: &CardRecord) -> DeviceRecord {
    const GPU: u64 = 1 << 2;
    let pci = card.pci;
    let address =
        [pci.domain().unwrap_or(0), pci.bus().into(), pci.device().into(), pci.function().into()];
    let mut answers: Vec<(&Property, Vec<u8>)> = vec![
        (property::TYPE.property(), GPU.to_ne_bytes().into()),
        (property::VENDOR_ID.property(), card.vendor_id.to_ne_bytes().into()),
        (property::NAME.property(), card.name.clone().unwrap_or_default().into()),
        (property::PCI_BUS_INFO_KHR.property(), address.map(u32::to_ne_bytes).concat()),
    ];
    if let Some(integrated) = card.state.integrated {
        let shares_memory = u32::from(integrated).to_ne_bytes().into();
        answers.push((property::HOST_UNIFIED_MEMORY.property(), shares_memory));
    }
    let answers = answers.into_iter().map(|(row, bytes)| (row.id(), Answer::Bytes(bytes)));
    let state = Some(Box::new(card.state.clone()));
    DeviceRecord { index, answers: answers.collect(), state, ..DeviceRecord::default() }
}

/// Equal for the devices that ranking takes for one card.
fn number_of(device: &Device) -> usize {
    device.cards().card(device).number
}

fn count_makers(makers: impl Iterator<Item = Vendor>) -> HashMap<Vendor, usize> {
    let mut counts = HashMap::new();
    makers.for_each(|maker| *counts.entry(maker).or_default() += 1);
    counts
}
