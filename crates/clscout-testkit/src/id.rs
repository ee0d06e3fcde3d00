//! The ids that tests set most often. Any other is given as a number.
//!
//! Device queries have their registry names without `CL_DEVICE_`, the others without `CL_`.

#![allow(missing_docs)]

pub const PLATFORM_PROFILE: u32 = 0x0900;
pub const PLATFORM_VERSION: u32 = 0x0901;
pub const PLATFORM_NAME: u32 = 0x0902;
pub const PLATFORM_VENDOR: u32 = 0x0903;
pub const PLATFORM_EXTENSIONS: u32 = 0x0904;
pub const PLATFORM_HOST_TIMER_RESOLUTION: u32 = 0x0905;
pub const PLATFORM_NUMERIC_VERSION: u32 = 0x0906;
pub const PLATFORM_EXTENSIONS_WITH_VERSION: u32 = 0x0907;
pub const PLATFORM_ICD_SUFFIX_KHR: u32 = 0x0920;

pub const TYPE: u32 = 0x1000;
pub const VENDOR_ID: u32 = 0x1001;
pub const MAX_COMPUTE_UNITS: u32 = 0x1002;
pub const MAX_WORK_GROUP_SIZE: u32 = 0x1004;
pub const MAX_WORK_ITEM_SIZES: u32 = 0x1005;
pub const MAX_CLOCK_FREQUENCY: u32 = 0x100C;
pub const MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
pub const IMAGE_SUPPORT: u32 = 0x1016;
pub const GLOBAL_MEM_SIZE: u32 = 0x101F;
pub const LOCAL_MEM_SIZE: u32 = 0x1023;
pub const AVAILABLE: u32 = 0x1027;
pub const COMPILER_AVAILABLE: u32 = 0x1028;
pub const NAME: u32 = 0x102B;
pub const VENDOR: u32 = 0x102C;
pub const DRIVER_VERSION: u32 = 0x102D;
pub const PROFILE: u32 = 0x102E;
pub const VERSION: u32 = 0x102F;
pub const EXTENSIONS: u32 = 0x1030;
pub const PLATFORM: u32 = 0x1031;
pub const DOUBLE_FP_CONFIG: u32 = 0x1032;
pub const HALF_FP_CONFIG: u32 = 0x1033;
pub const HOST_UNIFIED_MEMORY: u32 = 0x1035;
pub const OPENCL_C_VERSION: u32 = 0x103D;
pub const BUILT_IN_KERNELS: u32 = 0x103F;
pub const PARENT_DEVICE: u32 = 0x1042;
pub const NUMERIC_VERSION: u32 = 0x105E;
pub const EXTENSIONS_WITH_VERSION: u32 = 0x1060;
pub const OPENCL_C_ALL_VERSIONS: u32 = 0x1066;
pub const UUID_KHR: u32 = 0x106A;
pub const DRIVER_UUID_KHR: u32 = 0x106B;
pub const LUID_VALID_KHR: u32 = 0x106C;
pub const LUID_KHR: u32 = 0x106D;
pub const NODE_MASK_KHR: u32 = 0x106E;
pub const OPENCL_C_FEATURES: u32 = 0x106F;
pub const SPIRV_EXTENDED_INSTRUCTION_SETS: u32 = 0x12B9;
pub const SPIRV_EXTENSIONS: u32 = 0x12BA;
pub const PCI_BUS_ID_NV: u32 = 0x4008;
pub const PCI_SLOT_ID_NV: u32 = 0x4009;
pub const PCI_DOMAIN_ID_NV: u32 = 0x400A;
pub const TOPOLOGY_AMD: u32 = 0x4037;
pub const BOARD_NAME_AMD: u32 = 0x4038;
pub const GLOBAL_FREE_MEMORY_AMD: u32 = 0x4039;
pub const NUM_P2P_DEVICES_AMD: u32 = 0x4088;
pub const P2P_DEVICES_AMD: u32 = 0x4089;
pub const PCI_BUS_INFO_KHR: u32 = 0x410F;

pub const TYPE_DEFAULT: u64 = 1 << 0;
pub const TYPE_CPU: u64 = 1 << 1;
pub const TYPE_GPU: u64 = 1 << 2;
pub const TYPE_ACCELERATOR: u64 = 1 << 3;
pub const TYPE_CUSTOM: u64 = 1 << 4;
