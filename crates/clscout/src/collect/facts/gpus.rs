//! The GPUs that the system shows: on the PCI bus, by a device node, or as display adapters.

use serde::{Deserialize, Serialize};

use super::Facts;
use crate::hardware::chips::Chip;
use crate::hardware::nodes::{Node, board_gpu};
use crate::hardware::{Vendor, pci};
use crate::install::as_text;
use crate::install::registry::Adapter;
use crate::machine::{Device, DeviceType, Discovery};
use crate::record::CardRecord;
use crate::system::{PciGpu, PciNames, Root};
use crate::value::PciAddress;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Gpu {
    pub address: Option<PciAddress>,
    #[serde(with = "as_text")]
    pub maker: Vendor,
    /// The PCI device id.
    pub model: Option<u32>,
    pub name: String,
    pub kernel_driver: Option<String>,
    /// On Windows, its position among the display adapters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapter: Option<usize>,
    /// An OpenCL device that is this GPU.
    #[serde(skip)]
    pub device: Option<Device>,
}

impl Gpu {
    pub(crate) fn chip(&self) -> Option<Chip> {
        Some(Chip { maker: self.maker, model: self.model? })
    }

    pub(crate) fn is_reserved(&self) -> bool {
        pci::reserves_for_guest(self.kernel_driver.as_deref())
    }

    /// Whether it has no device, and is not meant for a virtual machine.
    pub(crate) fn is_missing(&self) -> bool {
        self.device.is_none() && !self.is_reserved()
    }

    /// What `RUSTICL_ENABLE` calls Mesa's driver for it.
    pub(crate) fn mesa_driver(&self) -> Option<&'static str> {
        let kernel_driver = self.kernel_driver.as_deref();
        match (board_gpu(kernel_driver.unwrap_or_default()), self.chip()) {
            (Some((_, name)), _) => Some(name),
            (None, chip) => chip?.mesa_driver(kernel_driver),
        }
    }

    pub(super) fn of_card(card: &CardRecord) -> Option<Self> {
        let maker = Vendor::of_pci_gpu(card.vendor_id)?;
        Some(Self {
            address: Some(card.pci),
            maker,
            model: Some(card.device_id),
            name: card.name.clone().unwrap_or_else(|| format!("{maker} GPU")),
            kernel_driver: card.kernel_driver.clone(),
            adapter: None,
            device: None,
        })
    }
}

/// The GPUs that can have an OpenCL driver. Boards, WSL and some sandboxes show none on the bus.
pub(super) fn all(root: &Root, facts: &Facts) -> Vec<Gpu> {
    let (mut gpus, names) = (Vec::new(), PciNames::under(root));
    for PciGpu { address, maker, vendor, model, kernel_driver, .. } in PciGpu::all(root, None) {
        let (address, name) = (Some(address), names.card(vendor, model));
        gpus.push(Gpu {
            address,
            maker,
            model: Some(model),
            name,
            kernel_driver,
            adapter: None,
            device: None,
        });
    }
    let own_nodes = facts.nodes.iter().filter(|node| !matches!(node.kind(), Some(Node::Shared(_))));
    let of_nodes = own_nodes.filter_map(|node| Some((node.maker?, node.kernel_driver.clone())));
    for (maker, kernel_driver) in
        of_nodes.chain(facts.system.wsl_cuda.then_some((Vendor::Nvidia, None)))
    {
        if gpus.iter().all(|gpu| gpu.maker != maker) {
            let name = format!("{maker} GPU");
            gpus.push(Gpu {
                address: None,
                maker,
                model: None,
                name,
                kernel_driver,
                adapter: None,
                device: None,
            });
        }
    }
    gpus
}

/// The same of Windows' display adapters.
pub(super) fn of_adapters(adapters: &[Adapter]) -> Vec<Gpu> {
    let mut gpus = Vec::new();
    for (position, adapter) in adapters.iter().enumerate() {
        if let Some((vendor, model)) = adapter.pci_ids
            && let Some(maker) = pci::display_maker(vendor, model)
        {
            gpus.push(Gpu {
                address: adapter.address,
                maker,
                model: Some(model),
                name: adapter.name.clone(),
                kernel_driver: None,
                adapter: Some(position),
                device: None,
            });
        }
    }
    gpus
}

/// Gives each GPU a device that is at its address, or else one of its maker's that is nowhere else.
pub(super) fn find_devices(gpus: &mut [Gpu], found: &Discovery) {
    if gpus.is_empty() {
        return;
    }
    let mut unplaced = Vec::new();
    for device in found.devices().filter(|device| device.device_type() != Some(DeviceType::Cpu)) {
        let address = device.state().card.or_else(|| device.pci_address());
        let is_at =
            |gpu: &Gpu| address.zip(gpu.address).is_some_and(|(one, other)| one.fits(other));
        if let Some(gpu) = gpus.iter_mut().find(|gpu| gpu.device.is_none() && is_at(gpu)) {
            gpu.device = Some(device);
        } else if !gpus.iter().any(is_at) {
            unplaced.push(device);
        }
    }
    // Some drivers give no address, and in a sandbox the bus may have others than the driver's.
    for device in unplaced {
        let maker = maker_of(&device);
        let Some(free) = gpus.iter().position(|gpu| gpu.is_missing() && Some(gpu.maker) == maker)
        else {
            continue;
        };
        let twins = device.same_hardware_as();
        if !gpus.iter().flat_map(|gpu| &gpu.device).any(|placed| twins.contains(placed)) {
            gpus[free].device = Some(device);
        }
    }
}

/// Who made a device, if it is a GPU.
pub(crate) fn maker_of(device: &Device) -> Option<Vendor> {
    (device.device_type() != Some(DeviceType::Cpu)).then(|| device.maker())
}
