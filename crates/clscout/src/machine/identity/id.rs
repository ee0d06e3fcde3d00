//! Gives each device its id. Users store ids, so these rules may never change their result.
//!
//! An id is the driver's family and then the most lasting thing that is known of the device:
//!
//! | The device has | Its id |
//! |---|---|
//! | NVIDIA's UUID, which is the card's own | `nvidia-` and a hash of the UUID |
//! | A PCI address | `amd-pci-03-00-0` |
//! | Another UUID, and is not the host's CPU | `arm-mali-g610-` and a hash of the UUID |
//! | Only a name | `pocl-cpu`, `clover-raven` |
//!
//! Devices that would share an id get what else tells them apart, and at last `.2`, `.3` and so on:
//! the larger first, and in the loader's order only where nothing differs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::{Identity, Positions, each};
use crate::machine::{Device, Discovery, Uuid};
use crate::value::PciAddress;

pub(super) fn assign(platforms: &mut [Vec<Identity>], machine: &Discovery) {
    for devices in platforms.iter_mut() {
        let uuids = count(devices.iter().map(|device| device.uuid));
        for device in devices.iter_mut() {
            let mut forms = forms(device, uuids.get(&device.uuid) == Some(&1));
            device.id = forms.remove(0);
            device.former_ids = forms;
        }
        tell_apart(devices, |device| device.uuid.filter(|_| !device.on_host).map(hash));
        tell_apart(devices, |device| Some(device.model.clone()));
    }
    let mut twins: HashMap<String, Vec<Device>> = HashMap::new();
    for (device, identity) in machine.devices().zip(platforms.iter().flatten()) {
        twins.entry(identity.id.clone()).or_default().push(device);
    }
    for (id, mut devices) in twins {
        devices.sort_by_cached_key(precedence);
        for (ordinal, device) in (1..).zip(devices).skip(1) {
            let (platform, position) = device.positions();
            platforms[platform][position].id = format!("{id}.{ordinal}");
        }
    }
}

/// Orders devices that share an id, such as a Vega 56 and a Vega 64 that are both `gfx900`, so that
/// their numbers survive a new order. What is least likely to change in an update comes first.
pub(crate) fn precedence(device: &Device) -> impl Ord + use<> {
    // What a driver keeps for itself varies from boot to boot.
    let nearest_gib = device.memory().map(|bytes| (bytes + (1 << 29)) >> 30);
    let names = [device.board_name(), device.name(), device.platform().name()];
    (Reverse((device.compute_units(), nearest_gib)), names, device.driver_version())
}

/// Every id that selects a device. One that several devices could have had selects none.
pub(super) fn index(platforms: &[Vec<Identity>]) -> HashMap<String, Option<Positions>> {
    let mut index = HashMap::new();
    for (positions, device) in each(platforms) {
        for former in &device.former_ids {
            index
                .entry(former.clone())
                .and_modify(|owner| *owner = None)
                .or_insert(Some(positions));
        }
    }
    index.extend(each(platforms).map(|(positions, device)| (device.id.clone(), Some(positions))));
    index
}

/// The ids that a device could have, best first. There is always one.
fn forms(device: &Identity, uuid_is_unique: bool) -> Vec<String> {
    let Identity { family, model, .. } = device;
    let mut forms = Vec::new();
    // The UUID of a software device may hold the driver's version, as llvmpipe's does in
    // <https://github.com/wvdschel/llamaland/blob/1a36a431/testdata/clinfo.txt>.
    let uuid = device.uuid.filter(|_| !device.on_host).map(hash);
    if let Some(uuid) = uuid.as_ref().filter(|_| family == "nvidia" && uuid_is_unique) {
        forms.push(format!("{family}-{uuid}"));
    }
    if let Some(address) = device.pci {
        let mut places = vec![place(address), place(address.without_domain())];
        places.dedup();
        forms.extend(places.iter().map(|place| format!("{family}-pci-{place}")));
        if let Some(uuid) = &uuid {
            forms.push(format!("{family}-pci-{}-{uuid}", places[0]));
        }
    }
    if let Some(uuid) = &uuid {
        forms.push(format!("{family}-{model}-{uuid}"));
    }
    forms.push(format!("{family}-{model}"));
    forms
}

/// Appends `mark` to the ids that several devices of a platform share, where it differs among them.
fn tell_apart(devices: &mut [Identity], mark: impl Fn(&Identity) -> Option<String>) {
    let ids = count(devices.iter().map(|device| device.id.clone()));
    if ids.len() == devices.len() {
        return;
    }
    let marked = count(devices.iter().map(|device| (device.id.clone(), mark(device))));
    for device in devices {
        let key = (device.id.clone(), mark(device));
        if let (shared, Some(mark)) = &key
            && marked[&key] < ids[shared]
        {
            device.id = format!("{shared}-{mark}");
            device.former_ids.retain(|former| *former != device.id);
            device.former_ids.insert(0, shared.clone());
        }
    }
}

fn count<T: Eq + Hash>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// Domain 0 is left out, so that a driver which starts to give the domain changes no id.
fn place(address: PciAddress) -> String {
    let address = if address.domain() == Some(0) { address.without_domain() } else { address };
    address.to_string().replace([':', '.'], "-")
}

/// 48 bits of FNV-1a. It is short to type, and does not give the UUID away.
fn hash(uuid: Uuid) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in uuid.to_bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    format!("{:012x}", (hash ^ (hash >> 48)) & 0xFFFF_FFFF_FFFF)
}
