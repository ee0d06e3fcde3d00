//! Finds the alternative of a selector that wins.
//!
//! That is the first which matches anything, with one exception. Microsoft's Basic Render Driver
//! calls itself a GPU, and `gpu else cpu` must not choose it over the processor that it runs on.
//! So a software device, like one whose driver crashes on a vital query, is a last resort: it wins
//! an alternative only where that asks for it, or where nothing better matches a later one.

use std::collections::HashMap;

use super::expr::Expr;
use super::rank::Health;
use super::reason::{Reason, ReasonKind};
use crate::catalog::property;
use crate::machine::{Device, DeviceClass, Discovery};
use crate::value::DeviceIndex;

/// The devices of the alternative that won.
#[derive(Default)]
pub(super) struct Outcome {
    /// In the order of their indices.
    pub devices: Vec<Device>,
    /// How many alternatives there are up to and with that one, or all if none won.
    pub tried: usize,
    /// Whether an earlier alternative matched last resorts.
    pub passed_over: bool,
    /// Devices that match, and take no part.
    pub dropped: HashMap<DeviceIndex, Reason>,
}

/// Among the devices that there is no `objection` to under an alternative.
pub(super) fn winner(
    alternatives: &[Expr],
    found: &Discovery,
    mut objection: impl FnMut(&Expr, &Device) -> Option<Reason>,
) -> Outcome {
    let mut outcome = Outcome { tried: alternatives.len(), ..Outcome::default() };
    let mut last_resorts = HashMap::new();
    for (tried, alternative) in (1..).zip(alternatives) {
        let mut devices = Vec::new();
        for device in found.devices().filter(|device| alternative.matches(device)) {
            match objection(alternative, &device) {
                Some(reason) => _ = outcome.dropped.insert(device.index(), reason),
                None => devices.push(device),
            }
        }
        if devices.iter().any(|device| !is_last_resort(alternative, device)) {
            outcome.passed_over = !last_resorts.is_empty();
            outcome.dropped.extend(last_resorts.values().map(passed_over));
            (outcome.devices, outcome.tried) = (devices, tried);
            break;
        }
        last_resorts.extend(devices.iter().map(|device| (device.index(), device.clone())));
        if outcome.devices.is_empty() && !devices.is_empty() {
            (outcome.devices, outcome.tried) = (devices, tried);
        }
    }
    if !outcome.dropped.is_empty() {
        outcome.devices.iter().for_each(|device| _ = outcome.dropped.remove(&device.index()));
    }
    outcome
}

/// The reason against a device that its driver calls unavailable, unless the user has named it.
pub(super) fn unavailable(alternative: &Expr, device: &Device) -> Option<Reason> {
    (!device.get(property::AVAILABLE).unwrap_or(true) && !alternative.names_devices())
        .then(Reason::unavailable)
}

fn is_last_resort(alternative: &Expr, device: &Device) -> bool {
    (device.class() == DeviceClass::Software || Health::of(device) == Health::Broken)
        && !alternative.asks_for(device)
}

fn passed_over(device: &Device) -> (DeviceIndex, Reason) {
    let flaw = match device.class() {
        DeviceClass::Software => "it is a software device",
        _ => "its driver crashed or hung when it was asked about it",
    };
    let text = format!("matches, but {flaw}, and a later alternative gives a better device");
    (device.index(), Reason::new(ReasonKind::Outranked, text))
}
