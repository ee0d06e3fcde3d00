//! Tells who made a device.

use std::fmt;

/// The makers whose devices need knowledge of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Vendor {
    Amd,
    Apple,
    Arm,
    Imagination,
    Intel,
    Nvidia,
    Qualcomm,
    Other,
}

/// Each maker with its PCI vendor id and the words of its vendor strings.
const VENDORS: &[(Vendor, u32, &[&str])] = &[
    (Vendor::Amd, 0x1002, &["amd", "authenticamd", "ati", "advanced"]),
    (Vendor::Apple, 0x106B, &["apple"]),
    (Vendor::Arm, 0x13B5, &["arm"]),
    (Vendor::Imagination, 0x1010, &["imagination"]),
    (Vendor::Intel, 0x8086, &["intel", "genuineintel"]),
    (Vendor::Nvidia, 0x10DE, &["nvidia"]),
    (Vendor::Qualcomm, 0x5143, &["qualcomm"]),
];

impl Vendor {
    /// By the PCI id where that is one, else by the name: macOS makes its vendor ids up, as in
    /// <https://github.com/alexDickhans/field-localization/blob/9b248eb6/clinfo.txt>.
    pub(crate) fn identify(id: Option<u32>, name: impl FnOnce() -> Option<String>) -> Self {
        id.and_then(Self::by_id).or_else(|| Self::by_name(&name()?)).unwrap_or(Self::Other)
    }

    fn by_id(id: u32) -> Option<Self> {
        VENDORS.iter().find(|(_, known, _)| *known == id).map(|(vendor, ..)| *vendor)
    }

    fn by_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let first = name.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        VENDORS.iter().find(|(_, _, words)| words.contains(&first)).map(|(vendor, ..)| *vendor)
    }

    /// The maker with this PCI vendor id, if it is one whose PCI GPUs have OpenCL drivers. Virtual
    /// and server display adapters have none.
    #[cfg(feature = "doctor")]
    pub(crate) fn of_pci_gpu(id: u32) -> Option<Self> {
        Self::by_id(id).filter(|vendor| matches!(vendor, Self::Amd | Self::Intel | Self::Nvidia))
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Amd => "AMD",
            Self::Apple => "Apple",
            Self::Arm => "Arm",
            Self::Imagination => "Imagination",
            Self::Intel => "Intel",
            Self::Nvidia => "NVIDIA",
            Self::Qualcomm => "Qualcomm",
            Self::Other => "unknown",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides_where_the_id_is_made_up() {
        fn identify(id: u32, name: &str) -> Vendor {
            Vendor::identify(Some(id), || Some(name.to_owned()))
        }
        assert_eq!(identify(0x0102_7F00, "Apple"), Vendor::Apple);
        assert_eq!(identify(0xFFFF_FFFF, "Intel(R) Corporation"), Vendor::Intel);
        assert_eq!(identify(0x0102_1E00, "Advanced Micro Devices, Inc."), Vendor::Amd);
        assert_eq!(identify(0x10DE, "Mesa"), Vendor::Nvidia);
        assert_eq!(identify(0, "Armadillo"), Vendor::Other);
    }
}
