//! Plausible devices to start from.

use crate::{Device, Fault, NameVersion, Stage, id, version};

/// The core queries that return a `cl_uint` or a `cl_bool`, and that no preset varies.
const UINTS: &[(u32, &[u32])] = &[
    (0, &[0x1024, 0x1034, 0x1035, 0x103C, 0x1043, 0x104C, 0x104F, 0x1050, 0x1051, 0x1052]),
    (0, &[0x1055, 0x1056, 0x1057, 0x1058, 0x1059, 0x105A, 0x105C, 0x105D, 0x1065, 0x1068]),
    (0, &[0x1069, 0x1071]),
    (1, &[0x1006, 0x1007, 0x1008, 0x1009, 0x100A, 0x100B, 0x1016, 0x1022, 0x1026, 0x1027]),
    (1, &[0x1028, 0x1036, 0x1037, 0x1038, 0x1039, 0x103A, 0x103B, 0x103E, 0x1047, 0x1048]),
    (2, &[0x101C]),
    (3, &[0x1003]),
    (8, &[0x1021]),
    (16, &[0x1018]),
    (64, &[0x100D, 0x100F, 0x101D]),
    (128, &[0x100E, 0x101A]),
    (256, &[0x104A, 0x104B]),
    (1024, &[0x1019]),
];

/// Likewise for `cl_ulong` and bit fields.
const ULONGS: &[(u64, &[u32])] = &[
    (0, &[0x1045, 0x104E, 0x1053, 0x1070]),
    (1, &[0x1029]),
    (2, &[0x102A]),
    (0x11, &[0x1063]),
    (0x13, &[0x1064]),
    (0x3F, &[0x101B, id::DOUBLE_FP_CONFIG]),
    (64 << 10, &[0x1020, id::LOCAL_MEM_SIZE]),
    (4 << 20, &[0x101E]),
];

/// Likewise for `size_t`, handles and partition properties.
const SIZES: &[(usize, &[u32])] = &[
    (0, &[id::PARENT_DEVICE, 0x1044, 0x1046, 0x104D, 0x1054]),
    (1, &[0x1025]),
    (32, &[0x1067]),
    (1024, &[id::MAX_WORK_GROUP_SIZE, 0x1017]),
    (2048, &[0x1013, 0x1014, 0x1015, 0x1041]),
    (16384, &[0x1011, 0x1012]),
    (1 << 20, &[0x1040, 0x1049]),
];

impl Device {
    fn set_all<T: crate::Answer>(self, rows: &[(T, &[u32])]) -> Self {
        let pairs = rows.iter().flat_map(|(value, ids)| ids.iter().map(move |&id| (id, value)));
        pairs.fold(self, |device, (id, value)| device.set(id, value))
    }

    /// A discrete OpenCL 3.0 GPU that answers every core query: 32 units at 1500 MHz, 8 GiB,
    /// doubles and images, and no PCI address or UUID.
    pub fn gpu(name: &str) -> Self {
        let opencl_c = [0, 1, 2].map(|minor| NameVersion("OpenCL C", version(1, minor, 0)));
        let features = ["__opencl_c_int64", "__opencl_c_images"];
        Self::blank()
            .set_all(UINTS)
            .set_all(ULONGS)
            .set_all(SIZES)
            .set_all(&[("", &[id::BUILT_IN_KERNELS, 0x105B])])
            .set_all(&[([0u8; 0], &[0x1061, 0x1062])])
            .set(id::MAX_WORK_ITEM_SIZES, [1024usize, 1024, 64])
            .set(id::PROFILE, "FULL_PROFILE")
            .set(id::DRIVER_VERSION, "1.0")
            .set(id::OPENCL_C_VERSION, "OpenCL C 1.2 ")
            .set(id::OPENCL_C_ALL_VERSIONS, opencl_c)
            .set(id::OPENCL_C_FEATURES, features.map(|name| NameVersion(name, version(3, 0, 0))))
            .set(0x1072, "v2024-08-08-00")
            .extensions(
                "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_fp64",
            )
            .name(name)
            .kind(id::TYPE_GPU)
            .vendor("Example", 0x1234)
            .opencl(3, 0)
            .units(32)
            .clock(1500)
            .memory(8 << 30)
    }

    /// Like [`Device::gpu`], but a CPU: 8 units at 3000 MHz, with 16 GiB of the host's memory.
    pub fn cpu(name: &str) -> Self {
        let device = Self::gpu(name).kind(id::TYPE_CPU).set(id::HOST_UNIFIED_MEMORY, true);
        device.units(8).clock(3000).memory(16 << 30)
    }

    /// `gfx1030`, an "AMD Radeon RX 6800" at `BUS:00.0` under ROCm: OpenCL 2.0, 16 GiB of which 15
    /// are free. Like that driver it gives no PCI domain, says 8 for the size of its free memory
    /// and needs 16, and answers 0x105E with a number that is no version.
    pub fn amd(bus: u8) -> Self {
        let mut topology = [0u8; 24];
        topology[..4].copy_from_slice(&1u32.to_ne_bytes());
        topology[21] = bus;
        let mut device = Self::gpu("gfx1030")
            .vendor("Advanced Micro Devices, Inc.", 0x1002)
            .opencl(2, 0)
            .units(30)
            .clock(2475)
            .memory(16 << 30)
            .extension("cl_amd_device_attribute_query");
        device.answers.retain(|id, _| !(0x105B..=0x1072).contains(id));
        device
            .set(id::NUMERIC_VERSION, 3614u32)
            .set(id::DRIVER_VERSION, "3614.0 (HSA1.1,LC)")
            .set(id::OPENCL_C_VERSION, "OpenCL C 2.0 ")
            .set(id::TOPOLOGY_AMD, topology)
            .set(id::BOARD_NAME_AMD, "AMD Radeon RX 6800")
            .set(id::GLOBAL_FREE_MEMORY_AMD, [15usize << 20, 14 << 20])
            .fault(Stage::DeviceQuery(id::GLOBAL_FREE_MEMORY_AMD), Fault::ClaimSize(8))
    }

    /// An "NVIDIA GeForce RTX 4090" at `0000:BUS:00.0`: OpenCL 3.0, 24 GiB, the address through both
    /// Khronos's and NVIDIA's queries, and a UUID whose last byte is `bus`.
    pub fn nvidia(bus: u8) -> Self {
        let uuid = 0x5f1c_9a2e_7b40_4d63_8e15_c2a7_903b_6400 | u128::from(bus);
        let attributes = [8u32, 9, 65536, 32, 1, 0, 0, 2];
        let device = Self::gpu("NVIDIA GeForce RTX 4090")
            .vendor("NVIDIA Corporation", 0x10DE)
            .units(128)
            .clock(2520)
            .memory(24 << 30)
            .extension("cl_nv_device_attribute_query")
            .pci(0, bus.into(), 0, 0)
            .uuid(uuid.to_be_bytes())
            .set(id::VERSION, "OpenCL 3.0 CUDA")
            .set(id::DRIVER_VERSION, "580.65.06")
            .set(id::PCI_BUS_ID_NV, u32::from(bus))
            .set(id::PCI_SLOT_ID_NV, 0u32)
            .set(id::PCI_DOMAIN_ID_NV, 0u32);
        (0x4000..).zip(attributes).fold(device, |device, (id, value)| device.set(id, value))
    }
}
