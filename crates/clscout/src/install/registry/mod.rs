//! What the loader reads on Windows in place of a vendors folder, as plain data.
//!
//! `read` fills it in on Windows, and elsewhere it is empty. `mentions` has the loader's rules for
//! it, and `edits` the fixes. Both are pure, so a bug report from Windows is judged anywhere. The
//! keys are those of <https://github.com/KhronosGroup/OpenCL-Docs/blob/02ff074c/api/cl_khr_icd.asciidoc>
//! and of <https://github.com/KhronosGroup/OpenCL-ICD-Loader/tree/45cdbda4/loader/windows>.

mod edits;
mod mentions;
#[cfg(windows)]
mod read;
#[cfg(test)]
mod tests;

#[cfg(feature = "doctor")]
pub(crate) use mentions::Skip;
pub(super) use mentions::tried;
pub(crate) use mentions::{Mention, Place};
use serde::{Deserialize, Serialize};

use crate::value::PciAddress;

const VENDORS: &str = r"Khronos\OpenCL\Vendors";
const LAYERS: &str = r"Khronos\OpenCL\Layers";
const CLASSES: &str = r"SYSTEM\CurrentControlSet\Control\Class";
const DISPLAY_CLASS: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
const COMPONENT_CLASS: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";
const DRIVER_VALUE: &str = "OpenCLDriverName";
/// The name of the package that brings OpenCLOn12.
pub(crate) const PACKAGE: &str = "Microsoft.D3DMappingLayers";
/// The ending of a value's name that a fix has disabled.
const DISABLED: &str = ".disabled";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Registry {
    /// Whether the process is elevated, so that the loader ignores the variables that name code.
    pub is_elevated: bool,
    /// Whether this is a 32-bit program on 64-bit Windows, which has keys and values of its own.
    pub is_wow64: bool,
    /// The display adapters that are present. One that was taken out leaves its key behind.
    pub adapters: Vec<Adapter>,
    pub package: Option<Package>,
    pub vendors: Vec<KeyValue>,
    pub layers: Vec<KeyValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Adapter {
    /// What its driver calls it.
    pub name: String,
    /// Its PCI vendor id and device id.
    pub pci_ids: Option<(u32, u32)>,
    pub address: Option<PciAddress>,
    /// The code that Device Manager shows for it.
    pub problem: Option<u32>,
    /// `None` where it has no driver at all.
    pub key: Option<DriverKey>,
    /// The keys of the software components below it.
    pub components: Vec<DriverKey>,
}

/// The key that a device's driver has under its class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct DriverKey {
    /// The last part of its path. A number stays right under redaction, and cannot be forged into
    /// the name of another key.
    pub number: u32,
    pub needs_restart: bool,
    /// The text of `OpenCLDriverName`.
    pub library: Option<String>,
    /// Whether that value is no plain string.
    pub has_wrong_type: bool,
    /// The text of that value under the name that a fix gives it.
    pub disabled_library: Option<String>,
}

/// The package of Microsoft's mapping layers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Package {
    pub full_name: String,
    /// The path of `OpenCLOn12.dll` in it.
    pub library: String,
}

/// A value of the key `Vendors` or `Layers`. Its name is a library's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct KeyValue {
    pub name: String,
    /// `None` where it has another type.
    pub dword: Option<u32>,
    /// Whether it is the first that is too long for the loader, which then reads no further.
    pub ends_list: bool,
}

/// Which parts a loader reads. Older ones know only the key `Vendors`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RegistryParts {
    pub adapters: bool,
    pub package: bool,
    pub vendors: bool,
    pub layers: bool,
}

impl RegistryParts {
    pub(crate) const ALL: Self =
        Self { adapters: true, package: true, vendors: true, layers: true };

    /// The parts whose names a loader's file holds.
    pub(super) fn named_in(file: &[u8]) -> Self {
        if !file.starts_with(b"MZ") {
            return Self::default();
        }
        Self {
            adapters: holds(file, DRIVER_VALUE),
            package: holds(file, PACKAGE),
            vendors: holds(file, VENDORS),
            layers: holds(file, LAYERS),
        }
    }

    pub(crate) fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// Windows has its calls for narrow text and for UTF-16.
fn holds(file: &[u8], text: &str) -> bool {
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.as_bytes(), &wide].into_iter().any(|bytes| {
        file.windows(bytes.len()).any(|window| window[0] == bytes[0] && window == bytes)
    })
}

impl Registry {
    #[cfg(not(windows))]
    pub(crate) fn read(_: RegistryParts) -> Self {
        Self::default()
    }

    /// The name of the value in which a driver's key names its library.
    pub(crate) fn driver_value(&self) -> String {
        format!("{DRIVER_VALUE}{}", if self.is_wow64 { "Wow" } else { "" })
    }

    /// The path of a key under `HKEY_LOCAL_MACHINE`, as a 64-bit program sees it. A package has none.
    pub(crate) fn key_path(&self, place: Place) -> Option<String> {
        let software = if self.is_wow64 { r"SOFTWARE\Wow6432Node" } else { "SOFTWARE" };
        Some(match place {
            Place::Adapter { number, .. } => format!(r"{CLASSES}\{DISPLAY_CLASS}\{number:04}"),
            Place::Component { number, .. } => format!(r"{CLASSES}\{COMPONENT_CLASS}\{number:04}"),
            Place::Package => return None,
            Place::Vendors => format!(r"{software}\{VENDORS}"),
            Place::Layers => format!(r"{software}\{LAYERS}"),
        })
    }

    /// What messages call a place.
    #[cfg(feature = "doctor")]
    pub(crate) fn name_of(&self, place: Place) -> String {
        match self.key_path(place) {
            Some(path) => format!(r"HKLM\{path}"),
            None => format!("the package {PACKAGE}"),
        }
    }

    #[cfg(feature = "doctor")]
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
