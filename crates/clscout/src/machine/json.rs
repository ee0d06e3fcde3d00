//! Platforms and devices as they appear in `clscout list --json`.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::field::KEYS;
use super::{Device, Platform};
use crate::catalog::property;
use crate::value::DeviceIndex;

/// A map of every key of [`Field`](super::Field), with null where there is no value.
impl Serialize for Device {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(KEYS.iter().map(|key| (key.name, (key.read)(self))))
    }
}

/// A map of `index`, `name`, `vendor`, `version`, `opencl`, `driver`, `devices` and `source`.
impl Serialize for Platform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let devices: Vec<DeviceIndex> = self.devices().map(|device| device.index()).collect();
        let mut map = serializer.serialize_map(Some(8))?;
        map.serialize_entry("index", &self.index())?;
        map.serialize_entry("name", &self.name())?;
        map.serialize_entry("vendor", &self.vendor())?;
        map.serialize_entry("version", &self.text(property::platform::VERSION))?;
        map.serialize_entry("opencl", &self.opencl_version().map(|version| version.to_string()))?;
        map.serialize_entry("driver", &self.driver().map(|driver| driver.name()))?;
        map.serialize_entry("devices", &devices)?;
        map.serialize_entry("source", &self.source())?;
        map.end()
    }
}
