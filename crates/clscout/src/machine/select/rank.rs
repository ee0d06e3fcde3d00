//! Orders devices from best to worst: by class, estimated speed, memory, then index.
//!
//! Ranking opens no device, so speed is estimated from the queries: compute units, times the clock,
//! times the lanes in a unit. That is a rough guide, and means nothing between a CPU and a GPU, so
//! the class comes first. Last, where one card is listed under several drivers, its maker's own
//! driver is moved ahead of the generic ones.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::catalog::{Key, Unit, property};
use crate::hardware::Vendor;
use crate::machine::{Device, DeviceClass};

/// Stands in for a clock that the driver does not give.
const USUAL_MHZ: u32 = 1000;

/// Parts of the names of platforms that serve other makers' cards, in lower case. Such a driver
/// yields to the maker's own, and the later ones here to the earlier.
const GENERIC_DRIVERS: &[&str] =
    &["rusticl", "portable computing", "clvk", "openclon12", "intel gen ocl", "clover"];

/// Where a device stands. The better one compares as less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RankKey {
    class: DeviceClass,
    speed: Reverse<u64>,
    memory: Reverse<u64>,
}

impl RankKey {
    pub(super) fn of(device: &Device) -> Self {
        let class = device.class();
        let clock = device.get(property::MAX_CLOCK_FREQUENCY).ok().filter(|mhz| *mhz > 0);
        let speed = u64::from(device.compute_units().unwrap_or(0))
            .saturating_mul(clock.unwrap_or(USUAL_MHZ).into())
            .saturating_mul(if is_gpu(class) { lanes(device) } else { 1 });
        Self { class, speed: Reverse(speed), memory: Reverse(device.memory().unwrap_or(0)) }
    }
}

/// Sorts devices that are in the order of their indices.
pub(super) fn sort(mut keyed: Vec<(RankKey, Device)>) -> Vec<Device> {
    keyed.sort_by_key(|(key, _)| *key);
    let mut devices: Vec<_> = keyed.into_iter().map(|(_, device)| device).collect();
    prefer_better_drivers(&mut devices);
    devices
}

/// Drivers count the units of one card differently, so among them the estimate means nothing. The
/// card keeps its places, and its drivers take them in their own order.
fn prefer_better_drivers(devices: &mut [Device]) {
    let mut tiers = HashMap::new();
    for device in devices.iter() {
        tiers.entry(device.platform_position()).or_insert_with(|| driver_tier(device));
    }
    if tiers.len() < 2 || tiers.values().all(|tier| *tier == 0) {
        return;
    }
    let mut places: HashMap<_, _> = devices.iter().map(Device::positions).zip(0..).collect();
    for place in 0..devices.len() {
        let device = &devices[place];
        let (ours, our_tier) = (device.positions(), tiers[&device.platform_position()]);
        if our_tier == 0 || device.identity().on_host {
            continue;
        }
        // Of the better drivers that rank below this one, the best takes its place.
        let mut better = Vec::new();
        for theirs @ (platform, _) in device.identities().same_hardware(ours) {
            if let (Some(&tier), Some(&other)) = (tiers.get(&platform), places.get(&theirs))
                && tier < our_tier
                && other > place
            {
                better.push((tier, other, theirs));
            }
        }
        if let Some((_, other, theirs)) = better.into_iter().min() {
            devices.swap(place, other);
            places.extend([(theirs, place), (ours, other)]);
        }
    }
}

/// 0 for a maker's own driver, and from 1 on for each of [`GENERIC_DRIVERS`].
fn driver_tier(device: &Device) -> usize {
    let platform = device.platform().name().unwrap_or_default().to_ascii_lowercase();
    GENERIC_DRIVERS.iter().position(|name| platform.contains(name)).map_or(0, |at| at + 1)
}

/// What puts `winner` ahead of `other`, as a clause such as "a discrete GPU ranks above a CPU".
pub(super) fn difference(winner: &Device, other: &Device) -> String {
    let (ours, theirs) = (RankKey::of(winner), RankKey::of(other));
    if driver_tier(winner) < driver_tier(other) && is_same_card(winner, other) {
        format!("{} is the same card under a better driver", winner.index())
    } else if ours.class < theirs.class {
        format!("{} ranks above {}", with_article(ours.class), with_article(theirs.class))
    } else if ours.speed < theirs.speed && theirs.speed.0 > 0 {
        let percent = (ours.speed.0 as f64 / theirs.speed.0 as f64 - 1.0) * 100.0;
        format!("the estimated speed of {} is {:.0}% higher", winner.index(), percent.max(1.0))
    } else if ours.speed != theirs.speed {
        format!("the estimated speed of {} is higher", winner.index())
    } else if ours.memory != theirs.memory {
        let [ours, theirs] = [ours, theirs].map(|key| Unit::Bytes.format(key.memory.0));
        format!("{} has more memory, {ours} against {theirs}", winner.index())
    } else {
        format!("they are alike, and {} comes first", winner.index())
    }
}

fn is_same_card(one: &Device, other: &Device) -> bool {
    !one.identity().on_host
        && one.identities().same_hardware(one.positions()).contains(&other.positions())
}

fn with_article(class: DeviceClass) -> String {
    let name = class.to_string();
    format!("{} {name}", if name.starts_with(['a', 'i', 'o']) { "an" } else { "a" })
}

fn is_gpu(class: DeviceClass) -> bool {
    matches!(class, DeviceClass::DiscreteGpu | DeviceClass::IntegratedGpu)
}

/// The FP32 lanes in what the GPU's driver calls a compute unit.
fn lanes(gpu: &Device) -> u64 {
    match gpu.maker() {
        // By compute capability, from the throughput table of the CUDA programming guide.
        Vendor::Nvidia => match number(gpu, property::COMPUTE_CAPABILITY_MAJOR_NV)
            .zip(number(gpu, property::COMPUTE_CAPABILITY_MINOR_NV))
        {
            Some((1, _)) => 8,
            Some((2, 0)) => 32,
            Some((2, _)) => 48,
            Some((3, _)) => 192,
            Some((6 | 8, 0) | (7, _)) => 64,
            _ => 128,
        },
        // AMD's own driver counts a pair of RDNA units as one, and says so here:
        // <https://github.com/ROCm/clr/blob/f9f995c6/rocclr/device/rocm/rocdevice.cpp#L1190-L1192>
        Vendor::Amd => number(gpu, property::SIMD_PER_COMPUTE_UNIT_AMD)
            .zip(number(gpu, property::SIMD_WIDTH_AMD))
            .map(|(simds, width)| simds * width)
            .filter(|lanes| matches!(lanes, 64 | 128))
            .unwrap_or(64),
        Vendor::Apple => 128,
        Vendor::Intel => 8,
        Vendor::Arm | Vendor::Imagination | Vendor::Qualcomm | Vendor::Other => 32,
    }
}

fn number(device: &Device, key: Key<u32>) -> Option<u64> {
    device.get(key).ok().map(u64::from)
}
