//! The smallest things that a selector asks of a device.

use std::fmt;

use super::comparison::Comparison;
use super::reason::Reason;
use super::token::Operator;
use crate::catalog::property;
use crate::hardware::Vendor;
use crate::machine::{Device, DeviceClass, DeviceType, Error, Uuid};
use crate::value::{DeviceIndex, ParseError, PciAddress};

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Device(DeviceName),
    Type(DeviceType),
    Class(DeviceClass),
    Maker(Vendor),
    Feature(Feature),
    /// An extension or an OpenCL C feature.
    Has(String),
    Compare(Comparison),
}

impl Condition {
    /// `None` where the device does not tell.
    pub(super) fn test(&self, device: &Device) -> Option<bool> {
        match self {
            Self::Device(name) => name.test(device),
            Self::Type(wanted) => Some(device.device_type()? == *wanted),
            Self::Class(wanted) => device.device_type().map(|_| device.class() == *wanted),
            Self::Maker(wanted) => match device.maker() {
                Vendor::Other => device.vendor().map(|_| false),
                maker => Some(maker == *wanted),
            },
            Self::Feature(feature) => feature.test(device),
            Self::Has(name) => has(device, name),
            Self::Compare(comparison) => comparison.test(device),
        }
    }

    /// Whether this is what people type to mean one device or one model, and not a need.
    pub(super) fn is_a_name(&self) -> bool {
        matches!(self, Self::Device(_))
            || self.looks_in(&["name", "board_name", "index", "id", "pci", "uuid"])
    }

    /// Whether a software device that meets this is what the user wants.
    pub(super) fn is_a_request(&self) -> bool {
        self.is_a_name()
            || matches!(self, Self::Class(DeviceClass::Software))
            || self.looks_in(&["class", "platform", "platform_name"])
    }

    /// Whether this looks for a value in one of these fields.
    fn looks_in(&self, fields: &[&str]) -> bool {
        match self {
            Self::Compare(Comparison {
                field,
                part: None,
                operator: Operator::Equals | Operator::Contains,
                ..
            }) => fields.contains(&field.name().as_str()),
            _ => false,
        }
    }

    /// Why the test does not give `needed` on this device.
    pub(super) fn reason(&self, device: &Device, needed: bool) -> Reason {
        match self {
            Self::Device(name) => {
                let (field, actual) = name.counterpart(device);
                unequal(field, actual, name, needed)
            }
            Self::Type(wanted) => {
                unequal("type", device.device_type().map(|t| t.to_string()), wanted, needed)
            }
            Self::Class(wanted) => unequal(
                "class",
                device.device_type().map(|_| device.class().to_string()),
                wanted,
                needed,
            ),
            Self::Maker(wanted) => {
                let actual = device.maker().word().map(str::to_owned).or_else(|| device.vendor());
                unequal("maker", actual, &wanted.word().unwrap_or_default(), needed)
            }
            Self::Feature(feature) => Reason::support(feature.name(), self.test(device), needed),
            Self::Has(name) => Reason::support(name, self.test(device), needed),
            Self::Compare(comparison) => {
                let needs =
                    as_needed(comparison.operator, needed).phrase(&comparison.describe_wanted());
                Reason::unmet(
                    &comparison.describe_field(),
                    comparison.describe_actual(device),
                    needs,
                )
            }
        }
    }
}

/// The operator that must hold for a test with `operator` to give `needed`.
fn as_needed(operator: Operator, needed: bool) -> Operator {
    if needed { operator } else { operator.negated() }
}

/// Why the test that `field` equals `wanted` does not give `needed`.
fn unequal(field: &str, actual: Option<String>, wanted: &dyn fmt::Display, needed: bool) -> Reason {
    Reason::unmet(field, actual, as_needed(Operator::Equals, needed).phrase(&wanted.to_string()))
}

/// A way to point at one device.
#[derive(Clone, Debug)]
pub(super) enum DeviceName {
    Index(DeviceIndex),
    Pci(PciAddress),
    Uuid(Uuid),
    /// In lower case.
    Id(String),
}

impl DeviceName {
    /// Reads `text` as the value of the key `index`, `pci`, `uuid` or `id`.
    pub(super) fn parse(key: &str, text: &str) -> Result<Self, ParseError> {
        match key {
            "index" => text.parse().map(Self::Index),
            "pci" => text.parse().map(Self::Pci),
            "uuid" => text.parse().map(Self::Uuid),
            _ => Ok(Self::Id(text.to_ascii_lowercase())),
        }
    }

    pub(super) fn test(&self, device: &Device) -> Option<bool> {
        Some(match self {
            Self::Index(index) => device.index() == *index,
            Self::Pci(address) => device.pci_address()?.fits(*address),
            Self::Uuid(uuid) => device.uuid()? == *uuid,
            Self::Id(id) => device.identities().find(id) == Some(device.positions()),
        })
    }

    /// The key that this name is a value of, and the device's own value.
    fn counterpart(&self, device: &Device) -> (&'static str, Option<String>) {
        match self {
            Self::Index(_) => ("index", Some(device.index().to_string())),
            Self::Pci(_) => ("pci", device.pci_address().map(|address| address.to_string())),
            Self::Uuid(_) => ("uuid", device.uuid().map(|uuid| uuid.to_string())),
            Self::Id(_) => ("id", Some(device.id().to_owned())),
        }
    }
}

impl fmt::Display for DeviceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => index.fmt(f),
            Self::Pci(address) => address.fmt(f),
            Self::Uuid(uuid) => uuid.fmt(f),
            Self::Id(id) => id.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Feature {
    Fp64,
    Fp16,
    Images,
}

impl Feature {
    fn name(self) -> &'static str {
        match self {
            Self::Fp64 => "fp64",
            Self::Fp16 => "fp16",
            Self::Images => "images",
        }
    }

    fn test(self, device: &Device) -> Option<bool> {
        match self {
            Self::Fp64 => device.has_fp64(),
            Self::Fp16 => device.has_fp16(),
            Self::Images => device.has_images(),
        }
    }
}

/// Whether the device lists an extension or an OpenCL C feature of this whole name.
fn has(device: &Device, name: &str) -> Option<bool> {
    if device.extensions().iter().any(|listed| listed.eq_ignore_ascii_case(name)) {
        return Some(true);
    }
    let is_feature = name.starts_with("__");
    match device.get(property::OPENCL_C_FEATURES) {
        Ok(features) if features.iter().any(|f| f.name().eq_ignore_ascii_case(name)) => Some(true),
        _ if !is_feature => device.knows_extensions().then_some(false),
        Ok(_) | Err(Error::Unsupported { .. }) => Some(false),
        Err(_) => None,
    }
}
