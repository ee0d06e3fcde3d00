//! Asks Windows for what the loader would read.

use std::env::consts::ARCH;

use super::{
    Adapter, CLASSES, COMPONENT_CLASS, DISABLED, DISPLAY_CLASS, DriverKey, KeyValue, LAYERS,
    PACKAGE, Package, Registry, RegistryParts, VENDORS,
};
use crate::sys::windows::devices::PnpDevice;
use crate::sys::windows::{host, package, registry};
use crate::value::PciAddress;

impl Registry {
    /// Reads these parts, and leaves the others empty.
    pub(crate) fn read(parts: RegistryParts) -> Self {
        let mut read = Self {
            is_elevated: host::is_elevated(),
            is_wow64: host::is_wow64(),
            ..Self::default()
        };
        if parts.adapters {
            let (present, value) = (PnpDevice::present(DISPLAY_CLASS), read.driver_value());
            read.adapters = present.into_iter().filter_map(|it| adapter(it, &value)).collect();
        }
        if parts.package {
            read.package = mapping_layers();
        }
        if parts.vendors {
            read.vendors = values(VENDORS);
        }
        if parts.layers {
            read.layers = values(LAYERS);
        }
        read
    }
}

/// Windows sends a 32-bit program to the key under `Wow6432Node` by itself.
fn values(key: &str) -> Vec<KeyValue> {
    let path = format!(r"SOFTWARE\{key}");
    let end = registry::count_read_by_loader(&path);
    let values = registry::dwords(&path).into_iter().enumerate();
    values.map(|(index, (name, dword))| KeyValue { name, dword, ends_list: index == end }).collect()
}

fn adapter(device: PnpDevice, value: &str) -> Option<Adapter> {
    let pci_ids = device.hardware_id().and_then(|id| pci_ids(&id));
    // On PCI, the address has the device's number in its high word and the function's in the low:
    // <https://learn.microsoft.com/windows-hardware/drivers/ddi/wdm/ne-wdm-device_registry_property>
    let address = pci_ids.and(device.place()).and_then(|(bus, address)| {
        PciAddress::new(None, bus.into(), (address >> 16).into(), (address & 0xFFFF).into())
    });
    let components = device.children().filter_map(|it| driver_key(it, COMPONENT_CLASS, value));
    Some(Adapter {
        name: device.description().unwrap_or_else(|| "(unnamed)".to_owned()),
        pci_ids,
        address,
        problem: device.status()?.problem,
        key: driver_key(device, DISPLAY_CLASS, value),
        components: components.collect(),
    })
}

/// A hardware id starts like `PCI\VEN_102C&DEV_00E0`:
/// <https://github.com/MicrosoftDocs/windows-driver-docs/blob/0122b7ff/windows-driver-docs-pr/install/identifiers-for-pci-devices.md>
fn pci_ids(hardware_id: &str) -> Option<(u32, u32)> {
    let (vendor, rest) = hardware_id.strip_prefix(r"PCI\VEN_")?.split_once("&DEV_")?;
    u32::from_str_radix(vendor, 16).ok().zip(u32::from_str_radix(rest.get(..4)?, 16).ok())
}

/// `None` where the device has no driver of this class.
fn driver_key(device: PnpDevice, class: &str, value: &str) -> Option<DriverKey> {
    let key = device.driver_key()?;
    let (_, number) = key.split_once('\\').filter(|(own, _)| own.eq_ignore_ascii_case(class))?;
    let path = format!(r"{CLASSES}\{key}");
    let (library, is_string) = registry::text(&path, value).unzip();
    Some(DriverKey {
        number: number.parse().ok()?,
        needs_restart: device.status()?.needs_restart,
        library,
        has_wrong_type: is_string == Some(false),
        disabled_library: registry::text(&path, &format!("{value}{DISABLED}"))
            .map(|(text, _)| text),
    })
}

/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows_apppackage.c>
fn mapping_layers() -> Option<Package> {
    let (full_name, folder) = package::first_of_family(&format!("{PACKAGE}_8wekyb3d8bbwe"))?;
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    Some(Package { full_name, library: format!(r"{folder}\{processor}\OpenCLOn12.dll") })
}
