//! Which devices on the PCI bus are GPUs that can have an OpenCL driver.

use super::Vendor;

/// The base classes of <https://github.com/torvalds/linux/blob/v6.12/include/linux/pci_ids.h>.
const DISPLAY: u32 = 0x03;
const ACCELERATOR: u32 = 0x12;

/// ATI's chips on the boards of servers, which <https://pci-ids.ucw.cz/read/PC/1002> calls Rage XL,
/// Radeon 7000 and ES1000. The last is the Radeon 7000's chip again, in
/// <https://github.com/torvalds/linux/blob/v6.12/include/drm/drm_pciids.h>.
const ATI_DISPLAY_ONLY: [u32; 4] = [0x4752, 0x5159, 0x515E, 0x5969];

/// Whether a device of this 24-bit class may be a GPU.
pub(crate) fn may_be_gpu(class: u32) -> bool {
    matches!(class >> 16, DISPLAY | ACCELERATOR)
}

/// The maker of the device with these ids, if it is such a GPU. AMD's Instinct cards call
/// themselves accelerators; Intel's accelerators are NPUs.
pub(crate) fn gpu_maker(class: u32, vendor: u32, model: u32) -> Option<Vendor> {
    let maker = Vendor::of_pci_gpu(vendor)?;
    let computes = match maker {
        Vendor::Amd => may_be_gpu(class) && !ATI_DISPLAY_ONLY.contains(&model),
        _ => class >> 16 == DISPLAY,
    };
    computes.then_some(maker)
}

/// The same for a device that is known to be a display controller.
#[cfg(feature = "doctor")]
pub(crate) fn display_maker(vendor: u32, model: u32) -> Option<Vendor> {
    gpu_maker(DISPLAY << 16, vendor, model)
}

/// Whether a kernel driver only holds a card for a virtual machine.
pub(crate) fn reserves_for_guest(kernel_driver: Option<&str>) -> bool {
    matches!(kernel_driver, Some("vfio-pci" | "pci-stub"))
}
