//! A made-up platform.

use clscout_shim::answers::Answers;

use crate::answer::with_versions;
use crate::{Answer, Device, Fault, Stage, id, version};

/// A made-up platform. It has no device until one is added.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Platform {
    pub(crate) answers: Answers,
    pub(crate) devices: Vec<Device>,
    pub(crate) faults: Vec<(Stage, Fault)>,
}

impl Platform {
    /// An OpenCL 3.0 platform from the vendor "Example".
    pub fn new(name: &str) -> Self {
        Self::default()
            .set(id::PLATFORM_PROFILE, "FULL_PROFILE")
            .set(id::PLATFORM_VERSION, "OpenCL 3.0 ")
            .set(id::PLATFORM_NAME, name)
            .set(id::PLATFORM_VENDOR, "Example")
            .set(id::PLATFORM_EXTENSIONS, "cl_khr_icd")
            .set(id::PLATFORM_HOST_TIMER_RESOLUTION, 0u64)
            .set(id::PLATFORM_NUMERIC_VERSION, version(3, 0, 0))
            .set(id::PLATFORM_EXTENSIONS_WITH_VERSION, with_versions("cl_khr_icd"))
            .set(id::PLATFORM_ICD_SUFFIX_KHR, "TEST")
    }

    /// ROCm's platform.
    pub fn amd() -> Self {
        Self::new("AMD Accelerated Parallel Processing")
            .set(id::PLATFORM_VERSION, "OpenCL 2.1 AMD-APP (3614.0)")
            .set(id::PLATFORM_VENDOR, "Advanced Micro Devices, Inc.")
            .set(id::PLATFORM_ICD_SUFFIX_KHR, "AMD")
            .without(id::PLATFORM_NUMERIC_VERSION)
            .without(id::PLATFORM_EXTENSIONS_WITH_VERSION)
    }

    /// NVIDIA's platform.
    pub fn nvidia() -> Self {
        Self::new("NVIDIA CUDA")
            .set(id::PLATFORM_VERSION, "OpenCL 3.0 CUDA 13.0.78")
            .set(id::PLATFORM_VENDOR, "NVIDIA Corporation")
            .set(id::PLATFORM_ICD_SUFFIX_KHR, "NV")
    }

    /// Adds a device.
    pub fn device(self, device: Device) -> Self {
        self.devices([device])
    }

    /// Adds devices.
    pub fn devices(mut self, devices: impl IntoIterator<Item = Device>) -> Self {
        self.devices.extend(devices);
        self
    }

    /// Answers a query with a value.
    pub fn set(mut self, id: u32, value: impl Answer) -> Self {
        self.answers.insert(id, Ok(value.bytes()));
        self
    }

    /// Answers a query with an error code.
    pub fn error(mut self, id: u32, code: i32) -> Self {
        self.answers.insert(id, Err(code));
        self
    }

    /// Does not know a query, which gets `CL_INVALID_VALUE`.
    pub fn without(mut self, id: u32) -> Self {
        self.answers.remove(&id);
        self
    }

    /// Plays a fault at a stage that involves this platform or one of its devices.
    pub fn fault(mut self, stage: Stage, fault: Fault) -> Self {
        assert!(
            !matches!(stage, Stage::Load | Stage::PlatformList | Stage::Unload),
            "{stage} involves no platform: put the fault on the driver"
        );
        self.faults.push((stage, fault));
        self
    }
}
