//! Which changes matter most, and so are told first.

use super::Change;
use crate::catalog::{Group, Property, property};

/// From most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Importance {
    /// What the device is.
    Device,
    Driver,
    Version,
    Memory,
    /// What it can do, and which slot it is in.
    Capability,
    Detail,
    Uuid,
}

const RANKED: [(&Property, Importance); 13] = [
    (property::NAME.property(), Importance::Device),
    (property::BOARD_NAME_AMD.property(), Importance::Device),
    (property::TYPE.property(), Importance::Device),
    (property::AVAILABLE.property(), Importance::Device),
    (property::DRIVER_VERSION.property(), Importance::Driver),
    (property::VERSION.property(), Importance::Version),
    (property::GLOBAL_MEM_SIZE.property(), Importance::Memory),
    (property::MAX_COMPUTE_UNITS.property(), Importance::Capability),
    (property::IMAGE_SUPPORT.property(), Importance::Capability),
    (property::DOUBLE_FP_CONFIG.property(), Importance::Capability),
    (property::COMPILER_AVAILABLE.property(), Importance::Capability),
    (property::UUID.property(), Importance::Uuid),
    (property::DRIVER_UUID.property(), Importance::Uuid),
];

impl Importance {
    pub(super) fn of(change: &Change) -> Self {
        match change.property() {
            Some(property) => Self::of_property(property),
            None if change.name() == "pci" => Self::Capability,
            None => Self::Detail,
        }
    }

    pub(super) fn of_property(property: &Property) -> Self {
        match RANKED.iter().find(|(ranked, _)| *ranked == property) {
            Some((_, importance)) => *importance,
            None if property.group() == Group::Extensions => Self::Capability,
            None => Self::Detail,
        }
    }
}
