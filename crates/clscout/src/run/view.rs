//! The platforms and devices that a program is to see.

use std::collections::HashSet;

use super::Error;
use crate::machine::{Device, Discovery, Platform};
use crate::record::Driver;

pub(super) struct View {
    pub machine: Discovery,
    /// In their new order.
    pub platforms: Vec<VisiblePlatform>,
}

/// A platform, and those of its devices that stay visible, in their new order.
pub(super) struct VisiblePlatform {
    pub platform: Platform,
    pub devices: Vec<Device>,
}

impl View {
    pub(super) fn new(devices: &[Device]) -> Result<Self, Error> {
        let machine = devices.first().ok_or(Error::NoDevice)?.discovery();
        let mut platforms: Vec<VisiblePlatform> = Vec::new();
        let mut seen = HashSet::new();
        for device in devices {
            // Each machine has its own identities, so their address tells machines apart.
            if !std::ptr::eq(device.identities(), devices[0].identities()) {
                return Err(Error::SeveralMachines);
            }
            if !seen.insert(device.index()) {
                continue;
            }
            let (platform, device) = (device.platform().clone(), device.clone());
            match platforms.iter_mut().find(|known| known.platform.index() == platform.index()) {
                Some(known) => known.devices.push(device),
                None => platforms.push(VisiblePlatform { platform, devices: vec![device] }),
            }
        }
        Ok(Self { machine, platforms })
    }

    pub(super) fn everything(machine: &Discovery) -> Self {
        let platforms = machine.platforms().map(VisiblePlatform::whole).collect();
        Self { machine: machine.clone(), platforms }
    }

    /// Whether these are all of the machine's platforms and devices, in its own order.
    pub(super) fn is_everything(&self) -> bool {
        let chosen = self.platforms.iter().map(|chosen| chosen.platform.index());
        chosen.eq(self.machine.platforms().map(|platform| platform.index()))
            && self.platforms.iter().all(VisiblePlatform::is_whole)
    }

    /// The drivers of the chosen platforms, each once and in their order, if all are known.
    pub(super) fn drivers(&self) -> Option<Vec<&Driver>> {
        let mut drivers = Vec::new();
        for chosen in &self.platforms {
            let driver = chosen.platform.driver()?;
            if !drivers.contains(&driver) {
                drivers.push(driver);
            }
        }
        Some(drivers)
    }
}

impl VisiblePlatform {
    fn whole(platform: Platform) -> Self {
        Self { devices: platform.devices().collect(), platform }
    }

    /// Whether these are all of the platform's devices, in its own order.
    pub(super) fn is_whole(&self) -> bool {
        let all = self.platform.devices().map(|device| device.index());
        all.eq(self.devices.iter().map(Device::index))
    }
}
