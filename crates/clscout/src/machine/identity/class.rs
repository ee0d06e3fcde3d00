//! Sorts devices into the classes that ranking starts from.

use std::fmt;

use crate::catalog::property;
use crate::hardware::Vendor;
use crate::machine::{Device, DeviceType};

/// Parts of the names of devices that only imitate hardware, in lower case.
const SOFTWARE: &[&str] = &[
    "basic render driver",
    "emulation",
    "emulator",
    "lavapipe",
    "llvmpipe",
    "oclgrind",
    "simulator",
    "softpipe",
    "swiftshader",
];

/// The GPUs inside AMD's processors, as drivers name them. Mesa says of these that they do not
/// share the host's memory, as of the gfx1151 in
/// <https://github.com/wvdschel/llamaland/blob/1a36a431/testdata/clinfo.txt>.
const AMD_APUS: &[&str] = &[
    "carrizo",
    "gfx902",
    "gfx909",
    "gfx90c",
    "gfx1033",
    "gfx1035",
    "gfx1036",
    "gfx1037",
    "gfx1103",
    "gfx1150",
    "gfx1151",
    "gfx1152",
    "gfx1153",
    "kabini",
    "kaveri",
    "mullins",
    "phoenix",
    "raphael",
    "raven",
    "raven2",
    "rembrandt",
    "renoir",
    "stoney",
    "vangogh",
];

/// What kind of hardware a device is. The better class compares as less, so it sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceClass {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// A GPU that shares the host's memory.
    IntegratedGpu,
    /// An FPGA, a DSP or another dedicated processor.
    Accelerator,
    /// The host's processor.
    Cpu,
    /// A software renderer, an emulator or a simulator.
    Software,
    /// A custom device, or one whose type is unknown.
    Other,
}

impl fmt::Display for DeviceClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DiscreteGpu => "discrete GPU",
            Self::IntegratedGpu => "integrated GPU",
            Self::Accelerator => "accelerator",
            Self::Cpu => "CPU",
            Self::Software => "software device",
            Self::Other => "other device",
        })
    }
}

impl Device {
    /// What kind of hardware the device is.
    pub fn class(&self) -> DeviceClass {
        match self.device_type() {
            _ if is_software(self) => DeviceClass::Software,
            Some(DeviceType::Gpu) if is_integrated(self) => DeviceClass::IntegratedGpu,
            Some(DeviceType::Gpu) => DeviceClass::DiscreteGpu,
            Some(DeviceType::Accelerator) => DeviceClass::Accelerator,
            Some(DeviceType::Cpu) => DeviceClass::Cpu,
            Some(DeviceType::Custom) | None => DeviceClass::Other,
        }
    }
}

pub(super) fn is_software(device: &Device) -> bool {
    let name = device.name().unwrap_or_default().to_ascii_lowercase();
    SOFTWARE.iter().any(|part| name.contains(part))
}

fn is_integrated(gpu: &Device) -> bool {
    let maker = gpu.maker();
    if maker == Vendor::Amd && is_amd_apu(gpu) {
        return true;
    }
    if maker == Vendor::Nvidia
        && let Ok(integrated) = gpu.get(property::INTEGRATED_MEMORY_NV)
    {
        return integrated;
    }
    if let Ok(unified) = gpu.get(property::HOST_UNIFIED_MEMORY) {
        return unified;
    }
    match maker {
        Vendor::Apple | Vendor::Arm | Vendor::Imagination | Vendor::Qualcomm => true,
        // Intel's integrated GPUs are on the root bus; its cards are behind a bridge.
        Vendor::Intel => gpu.pci_address().is_none_or(|address| address.bus() == 0),
        Vendor::Amd | Vendor::Nvidia | Vendor::Other => false,
    }
}

fn is_amd_apu(gpu: &Device) -> bool {
    let name = gpu.name().unwrap_or_default().to_ascii_lowercase();
    name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| AMD_APUS.contains(&word))
}
