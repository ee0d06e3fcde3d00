//! A made-up device.

use clscout_shim::answers::Answers;

use crate::answer::with_versions;
use crate::{Answer, Fault, Stage, id, version};

/// A made-up device. Start from [`Device::gpu`], [`Device::cpu`], [`Device::amd`] or
/// [`Device::nvidia`], and change what the test is about.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Device {
    pub(crate) answers: Answers,
    pub(crate) faults: Vec<(Stage, Fault)>,
}

impl Device {
    /// A device that refuses every query but `CL_DEVICE_PLATFORM`.
    pub fn blank() -> Self {
        Self::default()
    }

    /// Answers a query with a value.
    pub fn set(mut self, id: u32, value: impl Answer) -> Self {
        self.answers.insert(id, Ok(value.bytes()));
        self
    }

    /// Answers a query with an error code, and drops the faults that it had.
    pub fn error(mut self, id: u32, code: i32) -> Self {
        self = self.without(id);
        self.answers.insert(id, Err(code));
        self
    }

    /// Does not know a query, which gets `CL_INVALID_VALUE`, and drops the faults that it had.
    pub fn without(mut self, id: u32) -> Self {
        self.faults.retain(|(stage, _)| *stage != Stage::DeviceQuery(id));
        self.answers.remove(&id);
        self
    }

    /// Plays a fault at a stage that involves this device.
    pub fn fault(mut self, stage: Stage, fault: Fault) -> Self {
        use Stage::{Build, Context, DeviceQuery, EveryDeviceQuery, Launch, Queue};
        assert!(
            matches!(stage, DeviceQuery(_) | EveryDeviceQuery | Context | Queue | Build | Launch),
            "{stage} involves no device: put the fault on the platform or the driver"
        );
        self.faults.push((stage, fault));
        self
    }

    /// Fails every build with `CL_BUILD_PROGRAM_FAILURE` and this log.
    pub fn failing_build(self, log: impl Into<Vec<u8>>) -> Self {
        self.fault(Stage::Build, Fault::BuildLog(log.into())).fault(Stage::Build, Fault::Fail(-11))
    }

    /// Sets the name.
    pub fn name(self, name: &str) -> Self {
        self.set(id::NAME, name)
    }

    /// Sets the type, from the `TYPE_` bits in [`id`].
    pub fn kind(self, bits: u64) -> Self {
        self.set(id::TYPE, bits)
    }

    /// Sets the vendor's name and id.
    pub fn vendor(self, name: &str, vendor_id: u32) -> Self {
        self.set(id::VENDOR, name).set(id::VENDOR_ID, vendor_id)
    }

    /// Sets the number of compute units.
    pub fn units(self, units: u32) -> Self {
        self.set(id::MAX_COMPUTE_UNITS, units)
    }

    /// Sets the clock.
    pub fn clock(self, megahertz: u32) -> Self {
        self.set(id::MAX_CLOCK_FREQUENCY, megahertz)
    }

    /// Sets the global memory, and the largest allocation to a quarter of it.
    pub fn memory(self, bytes: u64) -> Self {
        self.set(id::GLOBAL_MEM_SIZE, bytes).set(id::MAX_MEM_ALLOC_SIZE, bytes / 4)
    }

    /// Sets the OpenCL version, as text and as a number.
    pub fn opencl(self, major: u32, minor: u32) -> Self {
        let device = self.set(id::VERSION, format!("OpenCL {major}.{minor} "));
        match major {
            3.. => device.set(id::NUMERIC_VERSION, version(major, minor, 0)),
            _ => device.without(id::NUMERIC_VERSION),
        }
    }

    /// Replaces both lists of extensions with these names, separated by spaces.
    pub fn extensions(self, names: &str) -> Self {
        self.set(id::EXTENSIONS, names).set(id::EXTENSIONS_WITH_VERSION, with_versions(names))
    }

    /// Adds to both lists of extensions.
    pub fn extension(self, name: &str) -> Self {
        let mut names = self.extension_names(name);
        names.push(name.to_owned());
        self.extensions(&names.join(" "))
    }

    /// Removes from both lists of extensions.
    pub fn without_extension(self, name: &str) -> Self {
        let names = self.extension_names(name);
        self.extensions(&names.join(" "))
    }

    fn extension_names(&self, except: &str) -> Vec<String> {
        let Some(Ok(bytes)) = self.answers.get(&id::EXTENSIONS) else { return Vec::new() };
        let text = String::from_utf8_lossy(bytes);
        let names = text.trim_end_matches('\0').split_whitespace();
        names.filter(|&name| name != except).map(str::to_owned).collect()
    }

    /// Has no double precision.
    pub fn without_fp64(self) -> Self {
        let (preferred_width, native_width) = (0x100B, 0x103B);
        self.without_extension("cl_khr_fp64")
            .set(id::DOUBLE_FP_CONFIG, 0u64)
            .set(preferred_width, 0u32)
            .set(native_width, 0u32)
    }

    /// Has a PCI address, through cl_khr_pci_bus_info.
    pub fn pci(self, domain: u32, bus: u32, device: u32, function: u32) -> Self {
        self.extension("cl_khr_pci_bus_info")
            .set(id::PCI_BUS_INFO_KHR, [domain, bus, device, function])
    }

    /// Has a UUID, through cl_khr_device_uuid, and no valid LUID.
    pub fn uuid(self, uuid: [u8; 16]) -> Self {
        self.extension("cl_khr_device_uuid")
            .set(id::UUID_KHR, uuid)
            .set(id::DRIVER_UUID_KHR, b"made-up driver 1")
            .set(id::LUID_VALID_KHR, false)
            .set(id::LUID_KHR, [0u8; 8])
            .set(id::NODE_MASK_KHR, 0u32)
    }
}
