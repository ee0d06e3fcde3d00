//! The state of NVIDIA's cards, from NVML, the library behind nvidia-smi.
//!
//! The units and the meaning of each call are those of <https://docs.rs/nvml-wrapper/0.13.0>.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use nvml_wrapper::bitmasks::device::ThrottleReasons;
use nvml_wrapper::enum_wrappers::device::{Clock, EccCounter, MemoryError, TemperatureSensor};
use nvml_wrapper::{Device, Nvml};

use super::Reading;
use super::link::is_width;
use crate::record::{CardRecord, Limits, State, Throttle};
use crate::value::PciAddress;

const VENDOR_ID: u32 = 0x10DE;
/// No machine has more cards, nor a card more instances. A larger count is nonsense.
const MOST: u32 = 256;

/// An idle card and a clock that someone has chosen are "reasons" too, and no throttling.
const REASONS: [(Throttle, ThrottleReasons); 3] = [
    (Throttle::Power, ThrottleReasons::SW_POWER_CAP),
    (
        Throttle::Thermal,
        ThrottleReasons::SW_THERMAL_SLOWDOWN.union(ThrottleReasons::HW_THERMAL_SLOWDOWN),
    ),
    (
        Throttle::Hardware,
        ThrottleReasons::HW_SLOWDOWN.union(ThrottleReasons::HW_POWER_BRAKE_SLOWDOWN),
    ),
];

/// What NVML says of one card.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NvmlCard {
    /// The address, and the PCI device id.
    pci: Option<(PciAddress, u32)>,
    uuid: Option<String>,
    name: Option<String>,
    state: State,
    /// Under MIG, the UUID of each instance, with its free and its total memory.
    instances: Option<Vec<(String, u64, u64)>>,
}

/// The name or the path by which it is loaded. On Windows, NVIDIA's DCH drivers put it in
/// `System32`, and the others in a folder that no search includes:
/// <https://docs.nvidia.com/deploy/nvml-api/nvml-api-reference.html>
pub(crate) fn library() -> PathBuf {
    const DLL: &str = "nvml.dll";

    if !cfg!(windows) {
        return "libnvidia-ml.so.1".into();
    }
    let places = [("SystemRoot", "System32"), ("ProgramW6432", r"NVIDIA Corporation\NVSMI")];
    let mut files = places.into_iter().filter_map(|(variable, folder)| {
        Some(Path::new(&env::var_os(variable)?).join(folder).join(DLL))
    });
    files.find(|file| file.is_file()).unwrap_or_else(|| DLL.into())
}

/// Loads NVML into this process, for good, and passes on each card: all, or those at `only`.
pub(crate) fn ask(
    only: Option<&[PciAddress]>,
    mut found: impl FnMut(NvmlCard),
) -> Result<(), String> {
    if only.is_some_and(<[_]>::is_empty) {
        return Ok(());
    }
    let nvml = start()?;
    if let Some(addresses) = only {
        let devices = addresses.iter().flat_map(|at| nvml.device_by_pci_bus_id(at.to_string()));
        devices.for_each(|device| found(card(&device)));
    } else {
        let count = nvml.device_count().map_err(|error| error.to_string())?;
        // A card that a container or a scheduler withholds gives an error.
        let devices = (0..count.min(MOST)).flat_map(|index| nvml.device_by_index(index));
        devices.for_each(|device| found(card(&device)));
    }
    Ok(())
}

/// The processes that use a card, and whether the card admits no second one.
#[cfg(feature = "doctor")]
pub(crate) fn users(card: PciAddress) -> Option<(Vec<super::processes::Client>, bool)> {
    use nvml_wrapper::enum_wrappers::device::ComputeMode;
    use nvml_wrapper::enums::device::UsedGpuMemory;

    let device = start().ok()?.device_by_pci_bus_id(card.to_string()).ok()?;
    let lists = [device.running_compute_processes(), device.running_graphics_processes()];
    let users = lists.into_iter().flatten().flatten().map(|user| match user.used_gpu_memory {
        UsedGpuMemory::Used(bytes) => (user.pid, Some(bytes)),
        UsedGpuMemory::Unavailable => (user.pid, None),
    });
    Some((users.collect(), device.compute_mode().is_ok_and(|mode| mode != ComputeMode::Default)))
}

fn start() -> Result<&'static Nvml, String> {
    static NVML: OnceLock<Nvml> = OnceLock::new();
    if let Some(nvml) = NVML.get() {
        return Ok(nvml);
    }
    let started = Nvml::builder().lib_path(library().as_os_str()).init();
    let started = started.map_err(|error| error.to_string())?;
    Ok(NVML.get_or_init(|| started))
}

fn card(device: &Device<'_>) -> NvmlCard {
    let pci = device.pci_info().ok().and_then(|pci| {
        let by_parts = PciAddress::new(Some(pci.domain), pci.bus.into(), pci.device.into(), 0);
        Some((pci.bus_id.parse().ok().or(by_parts)?, pci.pci_device_id >> 16))
    });
    let is_split = device.mig_mode().is_ok_and(|mode| mode.current == 1);
    NvmlCard {
        pci,
        uuid: device.uuid().ok(),
        name: device.name().ok().filter(|name| !name.is_empty()),
        state: state(device),
        instances: is_split.then(|| instances(device)),
    }
}

fn state(device: &Device<'_>) -> State {
    let memory = device.memory_info().ok().filter(|it| it.free <= it.total && it.total > 0);
    let temperature = device.temperature(TemperatureSensor::Gpu).ok().filter(|it| *it <= 200);
    let max_generation = device.max_pcie_link_gen().ok().filter(is_known);
    State {
        free_memory: memory.as_ref().map(|memory| memory.free),
        total_memory: memory.as_ref().map(|memory| memory.total),
        utilization: device.utilization_rates().ok().map(|it| it.gpu).filter(|it| *it <= 100),
        temperature: temperature.map(u32::cast_signed),
        power: device.power_usage().ok().and_then(watts),
        power_limit: device.enforced_power_limit().ok().and_then(watts).filter(is_known),
        throttled: device.current_throttle_reasons().ok().map(throttled),
        pcie_generation: device.current_pcie_link_gen().ok().filter(is_known),
        pcie_width: device.current_pcie_link_width().ok().filter(is_width),
        pcie_max_generation: max_generation,
        pcie_max_width: device.max_pcie_link_width().ok().filter(is_width),
        ecc_errors: device.total_ecc_errors(MemoryError::Uncorrected, EccCounter::Volatile).ok(),
        limits: Limits {
            cores: device.num_cores().ok().filter(is_known),
            clock_mhz: device.max_clock_info(Clock::SM).ok().filter(is_known),
            memory_bus_bits: device.memory_bus_width().ok().filter(is_known),
            memory_clock_mhz: device.max_clock_info(Clock::Memory).ok().filter(is_known),
            pcie_generation: max_generation,
        },
        ..State::default()
    }
}

fn instances(card: &Device<'_>) -> Vec<(String, u64, u64)> {
    let mut instances = Vec::new();
    // The count is that of the places for one, and some may be empty.
    for place in 0..card.mig_device_count().unwrap_or(0).min(MOST) {
        if let Ok(instance) = card.mig_device_by_index(place)
            && let (Ok(uuid), Ok(memory)) = (instance.uuid(), instance.memory_info())
        {
            instances.push((uuid, memory.free, memory.total));
        }
    }
    instances
}

fn is_known(number: &u32) -> bool {
    !matches!(*number, 0 | u32::MAX)
}

fn watts(milliwatts: u32) -> Option<u32> {
    Some(milliwatts.checked_add(500)? / 1000)
}

fn throttled(reasons: ThrottleReasons) -> Vec<Throttle> {
    REASONS.iter().filter(|(_, bits)| reasons.intersects(*bits)).map(|(cause, _)| *cause).collect()
}

impl Reading {
    /// The cards to ask NVML about, where that is not all of them: asking wakes a card.
    pub(crate) fn nvidia_cards_awake(&self) -> Option<Vec<PciAddress>> {
        let cards = self.cards.iter().filter(|card| card.vendor_id == VENDOR_ID);
        let (asleep, awake): (Vec<_>, Vec<_>) = cards.partition(|card| card.state.suspended);
        (!asleep.is_empty()).then(|| awake.iter().map(|card| card.pci).collect())
    }

    /// Whether NVIDIA's kernel module drives some card.
    #[cfg(feature = "isolate")]
    pub(crate) fn has_card_for_nvml(&self) -> bool {
        self.cards.iter().any(|card| card.kernel_driver.as_deref() == Some("nvidia"))
    }

    /// Adds what NVML says of a card to what sysfs has said, if it shows the card at all.
    pub(crate) fn add(&mut self, told: NvmlCard) {
        let NvmlCard { pci, uuid, name, mut state, instances } = told;
        if instances.is_some() {
            // Memory and cores belong to the instances, and no device has the whole card's.
            state = State { limits: Limits::default(), ..state.without_memory() };
        }
        if let Some((address, device_id)) = pci {
            let card = self.card_at(address, device_id);
            state = beside_sysfs(state, &card.state);
            (card.name, card.state) = (name, state.clone());
        }
        for (uuid, free, total) in instances.unwrap_or_default() {
            let (free_memory, total_memory) = (Some(free), Some(total));
            self.by_uuid.push((uuid, State { free_memory, total_memory, ..state.clone() }));
        }
        self.by_uuid.extend(uuid.map(|uuid| (uuid, state)));
    }

    /// Windows, WSL and some sandboxes show no PCI bus, so the card may be new.
    fn card_at(&mut self, pci: PciAddress, device_id: u32) -> &mut CardRecord {
        let at = self.cards.partition_point(|card| card.pci < pci);
        if self.cards.get(at).is_none_or(|card| card.pci != pci) {
            let state = State { card: Some(pci), ..State::default() };
            let (vendor_id, name, kernel_driver) = (VENDOR_ID, None, None);
            let card = CardRecord { pci, vendor_id, device_id, name, kernel_driver, state };
            self.cards.insert(at, card);
        }
        &mut self.cards[at]
    }
}

/// NVML's word on the link comes first, since a virtual machine makes its PCI tree up. But its
/// widest link is limited by the slot, and would hide a slot that is too narrow.
fn beside_sysfs(nvml: State, sysfs: &State) -> State {
    State {
        pcie_generation: nvml.pcie_generation.or(sysfs.pcie_generation),
        pcie_width: nvml.pcie_width.or(sysfs.pcie_width),
        pcie_max_generation: nvml.pcie_max_generation.or(sysfs.pcie_max_generation),
        pcie_max_width: nvml.pcie_max_width.max(sysfs.pcie_max_width),
        numa_node: sysfs.numa_node,
        local_cpus: sysfs.local_cpus.clone(),
        card: sysfs.card,
        ..nvml
    }
}
