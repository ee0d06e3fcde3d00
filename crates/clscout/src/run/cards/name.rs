//! Names a card in terms that every job agrees on, whichever drivers and devices it sees.
//!
//! An index depends on the loader and an id on the driver, so the name is the PCI address wherever
//! there is one. Drivers know more or less of it, so a name has up to three parts, and one that
//! stops early stands for all that begin with it:
//!
//! | Part | Tells apart |
//! |---|---|
//! | The bus, device and function | Most cards |
//! | The PCI domain | Cards with the same bus number |
//! | The UUID, under NVIDIA's driver | The MIG instances of a card |
//!
//! Releases share cards only while they give the same names.

use crate::hardware::Implementation;
use crate::machine::Device;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Name(Vec<String>);

impl Name {
    /// The name that this device alone gives its card.
    pub(super) fn of(device: &Device) -> Self {
        if device.class().is_on_host() {
            // Every driver's first is the processor. PoCL can be told to list more.
            let on_host = device.platform().devices().filter(|it| it.class().is_on_host());
            let earlier = on_host.filter(|it| it.index() < device.index()).count();
            return Self(vec![format!("host {earlier}")]);
        }
        Self::by_address(device).unwrap_or_else(|| Self(vec![format!("id {}", device.id())]))
    }

    /// Every name that another job may have for the card, the device's own first. There are several
    /// where one of its drivers gives no address.
    pub(super) fn all_of(device: &Device) -> Vec<Self> {
        let (cards, has_address) = (device.cards(), Self::by_address(device).is_some());
        let mut names = vec![Self::of(device)];
        for other in device.discovery().devices() {
            if other.index() != device.index()
                && cards.card(&other).number == cards.card(device).number
                && !(has_address && Self::by_address(&other).is_some())
            {
                names.push(Self::of(&other));
            }
        }
        names
    }

    pub(super) fn parts(&self) -> &[String] {
        &self.0
    }

    /// Whether the two may be the same card.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0) || other.0.starts_with(&self.0)
    }

    fn by_address(device: &Device) -> Option<Self> {
        let on_bus = device.state().card;
        let address = device.pci_address().or(on_bus)?;
        let (bus, slot, function) = (address.bus(), address.device(), address.function());
        let mut parts = vec![format!("pci {bus} {slot} {function}")];
        if let Some(domain) = address.domain().or_else(|| on_bus?.domain()) {
            parts.push(domain.to_string());
            if *device.cards().profile(device).driver == Implementation::NVIDIA {
                parts.extend(device.uuid().map(|uuid| uuid.to_string()));
            }
        }
        Some(Self(parts))
    }
}
