//! Decides which queries mean something on a platform or device.
//!
//! Drivers answer ids that they were never meant to: AMD's OpenCL 2.0 gives a build number for the
//! id that 3.0 later gave to the numeric version
//! (<https://github.com/ROCm/clr/blob/f9f995c6/opencl/amdocl/cl_device.cpp#L449-L456>). So an
//! answer counts only where a version or an extension provides its query.

use super::extensions::Extensions;
use crate::catalog::Property;
use crate::hardware::Vendor;
use crate::machine::{Error, Result};
use crate::record::{Answer, Silence};
use crate::value::{Value, Version};

/// What is assumed where no version can be read. From 3.0 on, ids clash with older drivers' own.
const ASSUMED: Version = Version::new(2, 2);

#[derive(Clone, Debug)]
pub(super) struct Gate {
    /// `None` where a report does not give it, and so whatever the report does give is believed.
    version: Option<Version>,
    /// `None` where the list was lost, which must not cost the properties behind it.
    extensions: Option<Extensions>,
    pub vendor: Vendor,
}

impl Gate {
    /// A gate from an object's version and extension answers. `inherited` is asked for a version
    /// where the object's own cannot be read.
    pub(super) fn new(
        version: Result<Value>,
        inherited: impl FnOnce() -> Option<Version>,
        extensions: &Answer,
        vendor: Vendor,
    ) -> Self {
        let version = match version {
            Err(Error::Unanswered { reason: Silence::NotRecorded, .. }) => None,
            answer => {
                let own = answer.ok().and_then(|text| Version::from_text(text.as_str()?));
                Some(own.or_else(inherited).unwrap_or(ASSUMED))
            }
        };
        Self { version, extensions: Extensions::of(extensions), vendor }
    }

    pub(super) fn extensions(&self) -> Option<&Extensions> {
        self.extensions.as_ref()
    }

    pub(super) fn lists(&self, extension: &str) -> bool {
        self.extensions.as_ref().is_some_and(|listed| listed.contains(extension))
    }

    pub(super) fn provides(&self, property: &Property) -> bool {
        // AMD's and NVIDIA's drivers answer their own queries whether or not they list them.
        // AMD's asks only whether the device is a GPU:
        // <https://github.com/ROCm/clr/blob/f9f995c6/opencl/amdocl/cl_device.cpp#L384>
        let implied = match self.vendor {
            Vendor::Amd => Some("cl_amd_device_attribute_query"),
            Vendor::Nvidia => Some("cl_nv_device_attribute_query"),
            _ => None,
        };
        let by_version = |since| self.version.is_none_or(|version| version >= since);
        let by_extension =
            |name: &&str| self.extensions.is_none() || implied == Some(name) || self.lists(name);
        match (property.since(), property.extensions()) {
            (None, []) => true,
            (since, extensions) => {
                since.is_some_and(by_version) || extensions.iter().any(by_extension)
            }
        }
    }
}
