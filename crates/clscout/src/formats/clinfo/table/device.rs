//! The rows of a device. The macro `rows!` explains their syntax.

use super::row::rows;
use super::{Notation::*, Row, When, When::*, spellings};
use crate::catalog::property as p;

const V11: When = Since(1, 1);
const V12: When = Since(1, 2);
const V20: When = Since(2, 0);
const V21: When = Since(2, 1);
const V30: When = Since(3, 0);
const VERSIONED: When = Any(&[V30, Has("cl_khr_extended_versioning")]);
const UUID: When = Has("cl_khr_device_uuid");
const GPU: When = Bit(p::TYPE.property(), 1 << 2);
const NV: When = Has("cl_nv_device_attribute_query");
const AMD: When = Has("cl_amd_device_attribute_query");
const AMD_GPU: When = All(&[AMD, GPU]);
const AMD_V4: When = All(&[AMD_GPU, PlatformSince(2, 0)]);
const INTEL_GPU: When = All(&[Has("cl_intel_device_attribute_query"), GPU]);
const ARM_CORES: When = All(&[Has("cl_arm_core_id"), PlatformSince(1, 2)]);
const ARM_SLOTS: When = Has("cl_arm_job_slot_selection");
const ARM_SCHEDULING: When = Has("cl_arm_scheduling_controls");
const FISSION: When = Has("cl_ext_device_fission");
const HALF: When = Has("cl_khr_fp16");
const DOUBLE: When = Any(&[Has("cl_khr_fp64"), Has("cl_amd_fp64"), Has("cl_APPLE_fp64_basic_ops")]);
const USM: When = Has("cl_intel_unified_shared_memory");
const QCOM: When = Has("cl_qcom_ext_host_ptr");
const CACHE: When = Set(p::GLOBAL_MEM_CACHE_TYPE.property());
const IMAGES: When = Set(p::IMAGE_SUPPORT.property());
const FROM_BUFFER: When = Any(&[All(&[IMAGES, V20]), Has("cl_khr_image2d_from_buffer")]);
const YUV: When = Has("cl_intel_planar_yuv");
const COMMAND_BUFFER: When = Has("cl_khr_command_buffer");
const TERMINATE: When = Has("cl_khr_terminate_context");
const SHARING: When = Has("cl_intel_simultaneous_sharing");
const P2P: When = Has("cl_amd_copy_buffer_p2p");
const AVC: When = Has("cl_intel_device_side_avc_motion_estimation");
const FLOAT_ATOMICS: When = Has("cl_ext_float_atomics");

/// The rows of clinfo 3.0.23, in its order
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3200>).
/// Error messages hold a row's position, so a new row belongs in [`NEWER`] and not here.
pub(super) const ROWS: &[Row] = rows! { p:
    Both NAME "Device Name";
    Both VENDOR "Device Vendor";
    Both VENDOR_ID "Device Vendor ID", Hex;
    Both VERSION "Device Version";
    Both EXTENSIONS "Device Extensions";
    Both EXTENSIONS_WITH_VERSION "Device Extensions with Version" => VERSIONED;
    Both UUID_KHR "Device UUID" => UUID;
    Both DRIVER_UUID_KHR "Driver UUID" => UUID;
    Both LUID_VALID_KHR "Valid Device LUID" => UUID;
    Both LUID_KHR "Device LUID" => UUID;
    Both NODE_MASK_KHR "Device Node Mask", Hex => UUID;
    Both NUMERIC_VERSION "Device Numeric Version" => VERSIONED;
    Both DRIVER_VERSION "Driver Version";
    Both OPENCL_C_VERSION "Device OpenCL C Version" => V11;
    Both OPENCL_C_NUMERIC_VERSION_KHR "Device OpenCL C Numeric Version" => Has("cl_khr_extended_versioning");
    Both OPENCL_C_ALL_VERSIONS "Device OpenCL C all versions" => V30;
    Both OPENCL_C_FEATURES "Device OpenCL C features" => V30;
    Both CXX_FOR_OPENCL_NUMERIC_VERSION_EXT "Device C++ for OpenCL Numeric Version" => Has("cl_ext_cxx_for_opencl");
    Both LATEST_CONFORMANCE_VERSION_PASSED "Latest conformance test passed" | "Latest comfornace test passed" => V30;
    Both TYPE "Device Type", Named(&spellings::DEVICE_TYPES);

    Both BOARD_NAME_AMD "Device Board Name (AMD)" => AMD;
    Both PCIE_ID_AMD "Device PCI-e ID (AMD)", Hex => AMD_GPU;
    Both TOPOLOGY_AMD "Device Topology (AMD)" => AMD;
    Human PCI_BUS_ID_NV "Device Topology (NV)", NvidiaAddress => NV;
    Raw PCI_BUS_ID_NV "" => NV;
    Raw PCI_SLOT_ID_NV "" => NV;
    Raw PCI_DOMAIN_ID_NV "" => NV;
    Both PCI_BUS_INFO_KHR "Device PCI bus info (KHR)" => Has("cl_khr_pci_bus_info");
    Both PROFILE "Device Profile";
    Both AVAILABLE "Device Available";
    Both COMPILER_AVAILABLE "Compiler Available";
    Both LINKER_AVAILABLE "Linker Available" => V12;

    Both MAX_COMPUTE_UNITS "Max compute units";
    Human COMPUTE_UNITS_BITFIELD_ARM "Available core IDs (ARM)" | "Available core IDs", Ranges => ARM_CORES;
    Raw COMPUTE_UNITS_BITFIELD_ARM "" | "CL_DEVICE_COMPUTE_UNITS_BITFIELD" => ARM_CORES;
    Human JOB_SLOTS_ARM "Available job slots (ARM)", Ranges => ARM_SLOTS;
    Raw JOB_SLOTS_ARM "" => ARM_SLOTS;
    Both SIMD_PER_COMPUTE_UNIT_AMD "SIMD per compute unit (AMD)" => AMD_GPU;
    Both SIMD_WIDTH_AMD "SIMD width (AMD)" => AMD_GPU;
    Both SIMD_INSTRUCTION_WIDTH_AMD "SIMD instruction width (AMD)" => AMD_GPU;
    Both MAX_CLOCK_FREQUENCY "Max clock frequency", Unit("MHz");
    Human COMPUTE_CAPABILITY_MAJOR_NV "Compute Capability (NV)" | "NVIDIA Compute Capability",
        Joined(&[p::COMPUTE_CAPABILITY_MAJOR_NV.property(), p::COMPUTE_CAPABILITY_MINOR_NV.property()], ".", "") => NV;
    Raw COMPUTE_CAPABILITY_MAJOR_NV "" => NV;
    Raw COMPUTE_CAPABILITY_MINOR_NV "" => NV;
    Human GFXIP_MAJOR_AMD "Graphics IP (AMD)" | "GFXIP (AMD)",
        Joined(&[p::GFXIP_MAJOR_AMD.property(), p::GFXIP_MINOR_AMD.property()], ".", "") => AMD_GPU;
    Raw GFXIP_MAJOR_AMD "" => AMD_GPU;
    Raw GFXIP_MINOR_AMD "" => AMD_GPU;
    Both IP_VERSION_INTEL "Device IP (Intel)" => INTEL_GPU;
    Both ID_INTEL "Device ID (Intel)" => INTEL_GPU;
    Both NUM_SLICES_INTEL "Slices (Intel)" => INTEL_GPU;
    Both NUM_SUB_SLICES_PER_SLICE_INTEL "Sub-slices per slice (Intel)" => INTEL_GPU;
    Both NUM_EUS_PER_SUB_SLICE_INTEL "EUs per sub-slice (Intel)" => INTEL_GPU;
    Both NUM_THREADS_PER_EU_INTEL "Threads per EU (Intel)" => INTEL_GPU;
    Both FEATURE_CAPABILITIES_INTEL "Feature capabilities (Intel)", Named(&spellings::INTEL_FEATURES) => INTEL_GPU;
    Both CORE_TEMPERATURE_ALTERA "Core Temperature (Altera)" | "Core temperature (Altera)", Unit(" C") => Has("cl_altera_device_temperature");

    Human _ "Device Partition", Heading(&[V12, FISSION]) => Any(&[V12, FISSION]);
    Both PARTITION_MAX_SUB_DEVICES "  Max number of sub-devices" => V12;
    Both PARTITION_PROPERTIES "  Supported partition types", Named(&spellings::PARTITIONS) => V12;
    Both PARTITION_AFFINITY_DOMAIN "  Supported affinity domains", Named(&spellings::DOMAINS) => V12;
    Both PARTITION_TYPES_EXT "  Supported partition types (ext)", Named(&spellings::PARTITIONS_EXT) => FISSION;
    Both AFFINITY_DOMAINS_EXT "  Supported affinity domains (ext)", Named(&spellings::DOMAINS_EXT) => FISSION;

    Both MAX_WORK_ITEM_DIMENSIONS "Max work item dimensions";
    Both MAX_WORK_ITEM_SIZES "Max work item sizes", Times;
    Both MAX_WORK_GROUP_SIZE "Max work group size";
    Both PREFERRED_WORK_GROUP_SIZE_AMD "Preferred work group size (AMD)" => AMD_V4;
    Both MAX_WORK_GROUP_SIZE_AMD "Max work group size (AMD)" => AMD_V4;
    Both PREFERRED_WORK_GROUP_SIZE_MULTIPLE "Preferred work group size multiple (device)" => V30;
    Both _ "Preferred work group size multiple (kernel)" | "Preferred work group size multiple",
        KernelMultiple => All(&[V11, Set(p::COMPILER_AVAILABLE.property())]);
    Both WARP_SIZE_NV "Warp size (NV)" => NV;
    Both WAVEFRONT_WIDTH_AMD "Wavefront width (AMD)" => AMD_GPU;
    Both MAX_NUM_SUB_GROUPS "Max sub-groups per work group" => V21;
    Both MAX_NAMED_BARRIER_COUNT_KHR "Max named sub-group barriers" => Has("cl_khr_subgroup_named_barrier");
    Both SUB_GROUP_SIZES_INTEL "Sub-group sizes (Intel)" => Has("cl_intel_required_subgroup_size");

    Human _ "Preferred / native vector sizes", Heading(&[]);
    Human PREFERRED_VECTOR_WIDTH_CHAR "  char", Vector(p::NATIVE_VECTOR_WIDTH_CHAR.property(), &[]);
    Raw PREFERRED_VECTOR_WIDTH_CHAR "";
    Raw NATIVE_VECTOR_WIDTH_CHAR "" => V11;
    Human PREFERRED_VECTOR_WIDTH_SHORT "  short", Vector(p::NATIVE_VECTOR_WIDTH_SHORT.property(), &[]);
    Raw PREFERRED_VECTOR_WIDTH_SHORT "";
    Raw NATIVE_VECTOR_WIDTH_SHORT "" => V11;
    Human PREFERRED_VECTOR_WIDTH_INT "  int", Vector(p::NATIVE_VECTOR_WIDTH_INT.property(), &[]);
    Raw PREFERRED_VECTOR_WIDTH_INT "";
    Raw NATIVE_VECTOR_WIDTH_INT "" => V11;
    Human PREFERRED_VECTOR_WIDTH_LONG "  long", Vector(p::NATIVE_VECTOR_WIDTH_LONG.property(), &[]);
    Raw PREFERRED_VECTOR_WIDTH_LONG "";
    Raw NATIVE_VECTOR_WIDTH_LONG "" => V11;
    Human PREFERRED_VECTOR_WIDTH_HALF "  half", Vector(p::NATIVE_VECTOR_WIDTH_HALF.property(), &[HALF]);
    Raw PREFERRED_VECTOR_WIDTH_HALF "";
    Raw NATIVE_VECTOR_WIDTH_HALF "" => V11;
    Human PREFERRED_VECTOR_WIDTH_FLOAT "  float", Vector(p::NATIVE_VECTOR_WIDTH_FLOAT.property(), &[]);
    Raw PREFERRED_VECTOR_WIDTH_FLOAT "";
    Raw NATIVE_VECTOR_WIDTH_FLOAT "" => V11;
    Human PREFERRED_VECTOR_WIDTH_DOUBLE "  double", Vector(p::NATIVE_VECTOR_WIDTH_DOUBLE.property(), &[DOUBLE]);
    Raw PREFERRED_VECTOR_WIDTH_DOUBLE "";
    Raw NATIVE_VECTOR_WIDTH_DOUBLE "" => V11;

    Human HALF_FP_CONFIG "Half-precision Floating-point support", Precision(&spellings::OTHER_PRECISION, HALF);
    Raw HALF_FP_CONFIG "", Named(&spellings::OTHER_PRECISION) => HALF;
    Human SINGLE_FP_CONFIG "Single-precision Floating-point support", Precision(&spellings::SINGLE_PRECISION, Always);
    Raw SINGLE_FP_CONFIG "", Named(&spellings::SINGLE_PRECISION);
    Human DOUBLE_FP_CONFIG "Double-precision Floating-point support", Precision(&spellings::OTHER_PRECISION, DOUBLE);
    Raw DOUBLE_FP_CONFIG "", Named(&spellings::OTHER_PRECISION) => DOUBLE;

    Human ADDRESS_BITS "Address bits", Architecture;
    Raw ADDRESS_BITS "";
    Raw ENDIAN_LITTLE "";
    Both EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR "External memory handle types", Named(&spellings::MEMORY_HANDLES) => Has("cl_khr_external_memory");
    Both SEMAPHORE_TYPES_KHR "Semaphore types", Named(&spellings::SEMAPHORES) => Has("cl_khr_semaphore");
    Both SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "External semaphore import types", Named(&spellings::SEMAPHORE_HANDLES) => Has("cl_khr_external_semaphore");
    Both SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "External semaphore export types", Named(&spellings::SEMAPHORE_HANDLES) => Has("cl_khr_external_semaphore");

    Both GLOBAL_MEM_SIZE "Global memory size", Memory;
    Both GLOBAL_FREE_MEMORY_AMD "Global free memory (AMD)" | "Free global memory (AMD)", FreeMemory => AMD_GPU;
    Both GLOBAL_MEM_CHANNELS_AMD "Global memory channels (AMD)" => AMD_GPU;
    Both GLOBAL_MEM_CHANNEL_BANKS_AMD "Global memory banks per channel (AMD)" => AMD_GPU;
    Both GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD "Global memory bank width (AMD)", Unit(" bytes") => AMD_GPU;
    Both ERROR_CORRECTION_SUPPORT "Error Correction support";
    Both MAX_MEM_ALLOC_SIZE "Max memory allocation", Memory;
    Both HOST_UNIFIED_MEMORY "Unified memory for Host and Device" => V11;
    Both INTEGRATED_MEMORY_NV "Integrated memory (NV)" => NV;
    Both SVM_CAPABILITIES "Shared Virtual Memory (SVM) capabilities", Checklist(&spellings::SVM, &[V20, Has("cl_amd_svm")]) => Any(&[V20, Has("cl_amd_svm")]);
    Both SVM_CAPABILITIES_ARM "Shared Virtual Memory (SVM) capabilities (ARM)", Checklist(&spellings::SVM, &[]) => Has("cl_arm_shared_virtual_memory");
    Human _ "Unified Shared Memory (USM)", Heading(&[USM]) => USM;
    Both HOST_MEM_CAPABILITIES_INTEL "Host USM capabilities (Intel)", Named(&spellings::USM) => USM;
    Both DEVICE_MEM_CAPABILITIES_INTEL "Device USM capabilities (Intel)", Named(&spellings::USM) => USM;
    Both SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL "Single-Device USM caps (Intel)", Named(&spellings::USM) => USM;
    Both CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL "Cross-Device USM caps (Intel)", Named(&spellings::USM) => USM;
    Both SHARED_SYSTEM_MEM_CAPABILITIES_INTEL "Shared System USM caps (Intel)", Named(&spellings::USM) => USM;

    Both MIN_DATA_TYPE_ALIGN_SIZE "Minimum alignment for any data type", Unit(" bytes");
    Human MEM_BASE_ADDR_ALIGN "Alignment of base address", Bits;
    Raw MEM_BASE_ADDR_ALIGN "";
    Both PAGE_SIZE_QCOM "Page size (QCOM)", Unit(" bytes") => QCOM;
    Both EXT_MEM_PADDING_IN_BYTES_QCOM "External memory padding (QCOM)" | "Externa memory padding (QCOM)", Unit(" bytes") => QCOM;
    Human _ "Preferred alignment for atomics", Heading(&[]) => V20;
    Both PREFERRED_PLATFORM_ATOMIC_ALIGNMENT "  SVM", Unit(" bytes") => V20;
    Both PREFERRED_GLOBAL_ATOMIC_ALIGNMENT "  Global", Unit(" bytes") => V20;
    Both PREFERRED_LOCAL_ATOMIC_ALIGNMENT "  Local", Unit(" bytes") => V20;
    Both ATOMIC_MEMORY_CAPABILITIES "Atomic memory capabilities", Named(&spellings::ATOMICS) => V30;
    Both ATOMIC_FENCE_CAPABILITIES "Atomic fence capabilities", Named(&spellings::ATOMICS) => V30;
    Both MAX_GLOBAL_VARIABLE_SIZE "Max size for global variable", Memory => V20;
    Both GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE "Preferred total size of global vars", Memory => V20;
    Both GLOBAL_MEM_CACHE_TYPE "Global Memory cache type", Named(&spellings::CACHE_TYPES);
    Both GLOBAL_MEM_CACHE_SIZE "Global Memory cache size", Memory => CACHE;
    Both GLOBAL_MEM_CACHELINE_SIZE "Global Memory cache line size" | "Global Memory cache line", Unit(" bytes") => CACHE;

    Both IMAGE_SUPPORT "Image support";
    Both MAX_SAMPLERS "  Max number of samplers per kernel" => IMAGES;
    Both IMAGE_MAX_BUFFER_SIZE "  Max size for 1D images from buffer", Unit(" pixels") => All(&[IMAGES, V12]);
    Both IMAGE_MAX_ARRAY_SIZE "  Max 1D or 2D image array size", Unit(" images") => All(&[IMAGES, V12]);
    Both IMAGE_BASE_ADDRESS_ALIGNMENT "  Base address alignment for 2D image buffers", Unit(" bytes") => FROM_BUFFER;
    Both IMAGE_PITCH_ALIGNMENT "  Pitch alignment for 2D image buffers", Unit(" pixels") => FROM_BUFFER;
    Human IMAGE2D_MAX_HEIGHT "  Max 2D image size",
        Joined(&[p::IMAGE2D_MAX_WIDTH.property(), p::IMAGE2D_MAX_HEIGHT.property()], "x", " pixels") => IMAGES;
    Raw IMAGE2D_MAX_HEIGHT "" => IMAGES;
    Raw IMAGE2D_MAX_WIDTH "" => IMAGES;
    Human PLANAR_YUV_MAX_HEIGHT_INTEL "  Max planar YUV image size",
        Joined(&[p::PLANAR_YUV_MAX_WIDTH_INTEL.property(), p::PLANAR_YUV_MAX_HEIGHT_INTEL.property()], "x", " pixels") => YUV;
    Raw PLANAR_YUV_MAX_HEIGHT_INTEL "" => YUV;
    Raw PLANAR_YUV_MAX_WIDTH_INTEL "" => YUV;
    Human IMAGE3D_MAX_HEIGHT "  Max 3D image size",
        Joined(&[p::IMAGE3D_MAX_WIDTH.property(), p::IMAGE3D_MAX_HEIGHT.property(), p::IMAGE3D_MAX_DEPTH.property()], "x", " pixels") => IMAGES;
    Raw IMAGE3D_MAX_HEIGHT "" => IMAGES;
    Raw IMAGE3D_MAX_WIDTH "" => IMAGES;
    Raw IMAGE3D_MAX_DEPTH "" => IMAGES;
    Both MAX_READ_IMAGE_ARGS "  Max number of read image args" => IMAGES;
    Both MAX_WRITE_IMAGE_ARGS "  Max number of write image args" => IMAGES;
    Both MAX_READ_WRITE_IMAGE_ARGS "  Max number of read/write image args" => All(&[IMAGES, V20]);

    Both PIPE_SUPPORT "Pipe support" => V30;
    Both MAX_PIPE_ARGS "Max number of pipe args" => V20;
    Both PIPE_MAX_ACTIVE_RESERVATIONS "Max active pipe reservations" => V20;
    Both PIPE_MAX_PACKET_SIZE "Max pipe packet size", Memory => V20;
    Both LOCAL_MEM_TYPE "Local memory type", Named(&spellings::LOCAL_MEMORY_TYPES);
    Both LOCAL_MEM_SIZE "Local memory size" | "Local memory syze", Memory => Set(p::LOCAL_MEM_TYPE.property());
    Both LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD "Local memory size per CU (AMD)" | "Local memory syze per CU (AMD)", Memory => AMD_GPU;
    Both LOCAL_MEM_BANKS_AMD "Local memory banks (AMD)" => AMD_GPU;
    Both REGISTERS_PER_BLOCK_NV "Registers per block (NV)" => NV;
    Both MAX_CONSTANT_ARGS "Max number of constant args";
    Both MAX_CONSTANT_BUFFER_SIZE "Max constant buffer size", Memory;
    Both PREFERRED_CONSTANT_BUFFER_SIZE_AMD "Preferred constant buffer size (AMD)", Memory => AMD_V4;
    Both GENERIC_ADDRESS_SPACE_SUPPORT "Generic address space support" => V30;
    Both MAX_PARAMETER_SIZE "Max size of kernel argument", Memory;
    Both MAX_ATOMIC_COUNTERS_EXT "Max number of atomic counters" => Has("cl_ext_atomic_counters_64");

    Both QUEUE_PROPERTIES "Queue properties", Checklist(&spellings::QUEUE, &[]) => Before(2, 0);
    Both QUEUE_ON_HOST_PROPERTIES "Queue properties (on host)", Checklist(&spellings::QUEUE, &[]) => V20;
    Both DEVICE_ENQUEUE_CAPABILITIES "Device enqueue capabilities", Named(&spellings::DEVICE_ENQUEUE) => V30;
    Both QUEUE_ON_DEVICE_PROPERTIES "Queue properties (on device)", Checklist(&spellings::QUEUE, &[]) => V20;
    Both QUEUE_ON_DEVICE_PREFERRED_SIZE "  Preferred size", Memory => V20;
    Both QUEUE_ON_DEVICE_MAX_SIZE "  Max size", Memory => V20;
    Both MAX_ON_DEVICE_QUEUES "Max queues on device" => V20;
    Both MAX_ON_DEVICE_EVENTS "Max events on device" => V20;
    Both QUEUE_FAMILY_PROPERTIES_INTEL "Device queue families" => Has("cl_intel_command_queue_families");
    Both COMMAND_BUFFER_CAPABILITIES_KHR "Command buffer capabilities", Named(&spellings::COMMAND_BUFFER) => COMMAND_BUFFER;
    Both COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR "  Required queue properties for command buffer", Checklist(&spellings::QUEUE, &[]) => COMMAND_BUFFER;
    Both MUTABLE_DISPATCH_CAPABILITIES_KHR "Mutable dispatch capabilities", Named(&spellings::MUTABLE_DISPATCH) => Has("cl_khr_mutable_dispatch");
    Both TERMINATE_CAPABILITY_KHR_1X "Terminate capability (1.2 define)" | "Terminate capability", Named(&spellings::TERMINATE) => TERMINATE;
    Both TERMINATE_CAPABILITY_KHR "Terminate capability (2.x and later)" | "Terminate capability (2.x define)" | "CL_DEVICE_TERMINATE_CAPABILITY_KHR_2x",
        Named(&spellings::TERMINATE) => TERMINATE;
    Both CONTROLLED_TERMINATION_CAPABILITIES_ARM "Controlled termination caps. (ARM)", Named(&spellings::TERMINATE_ARM) => Has("cl_arm_controlled_kernel_termination");

    Both PREFERRED_INTEROP_USER_SYNC "Prefer user sync for interop" | "Prefer user sync for interops" => V12;
    Both NUM_SIMULTANEOUS_INTEROPS_INTEL "Number of simultaneous interops (Intel)" | "Number of simulataneous interops (Intel)" => SHARING;
    Both SIMULTANEOUS_INTEROPS_INTEL "Simultaneous interops" | "Simulataneous interops", Interops => SHARING;
    Both NUM_P2P_DEVICES_AMD "Number of P2P devices (AMD)" => P2P;
    Both P2P_DEVICES_AMD "P2P devices (AMD)" => All(&[P2P, Set(p::NUM_P2P_DEVICES_AMD.property())]);
    Both PROFILING_TIMER_RESOLUTION "Profiling timer resolution", Unit("ns");
    Human PROFILING_TIMER_OFFSET_AMD "Profiling timer offset since Epoch (AMD)", Date => AMD;
    Raw PROFILING_TIMER_OFFSET_AMD "" => AMD;

    Both EXECUTION_CAPABILITIES "Execution capabilities", Checklist(&spellings::EXECUTION, &[]);
    Both NON_UNIFORM_WORK_GROUP_SUPPORT "  Non-uniform work-groups" => V30;
    Both WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT "  Work-group collective functions" => V30;
    Both SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS "  Sub-group independent forward progress" => V21;
    Both THREAD_TRACE_SUPPORTED_AMD "  Thread trace supported (AMD)" => AMD_GPU;
    Both KERNEL_EXEC_TIMEOUT_NV "  Kernel execution timeout (NV)" => NV;
    Both GPU_OVERLAP_NV "  Concurrent copy and kernel execution (NV)" => NV;
    Both ATTRIBUTE_ASYNC_ENGINE_COUNT_NV "    Number of async copy engines" | "Number of async copy engines (NV)" => NV;
    Both AVAILABLE_ASYNC_QUEUES_AMD "  Number of async queues (AMD)" => AMD_V4;
    Both MAX_REAL_TIME_COMPUTE_QUEUES_AMD "  Max real-time compute queues (AMD)" => AMD_V4;
    Both MAX_REAL_TIME_COMPUTE_UNITS_AMD "  Max real-time compute units (AMD)" => AMD_V4;
    Both SCHEDULING_CONTROLS_CAPABILITIES_ARM "  Scheduling controls (ARM)", Named(&spellings::SCHEDULING_ARM) => ARM_SCHEDULING;
    Both SUPPORTED_REGISTER_ALLOCATIONS_ARM "  Supported reg allocs (ARM)" => All(&[ARM_SCHEDULING, Bit(p::SCHEDULING_CONTROLS_CAPABILITIES_ARM.property(), 1 << 4)]);
    Both MAX_WARP_COUNT_ARM "  Max warps/CU (ARM)" => All(&[ARM_SCHEDULING, Set(p::SCHEDULING_CONTROLS_CAPABILITIES_ARM.property())]);
    Both IL_VERSION "  IL version" => Any(&[V21, Has("cl_khr_il_program")]);
    Both ILS_WITH_VERSION "  ILs with version" => VERSIONED;
    Both SPIR_VERSIONS "  SPIR versions" => Has("cl_khr_spir");
    Both PRINTF_BUFFER_SIZE "printf() buffer size", Memory => V12;
    Both BUILT_IN_KERNELS "Built-in kernels" => V12;
    Both BUILT_IN_KERNELS_WITH_VERSION "Built-in kernels with version" => VERSIONED;
    Both ME_VERSION_INTEL "Motion Estimation accelerator version (Intel)" => Has("cl_intel_advanced_motion_estimation");
    Both AVC_ME_VERSION_INTEL "  Device-side AVC Motion Estimation version" => AVC;
    Both AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL "    Supports texture sampler use" => AVC;
    Both AVC_ME_SUPPORTS_PREEMPTION_INTEL "    Supports preemption" => AVC;
};

/// The rows that later versions of clinfo added, then those whose label in the catalogue needs its
/// heading to be understood.
pub(super) const NEWER: &[Row] = rows! { p:
    Both EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR "External memory assume linear img handle types",
        Named(&spellings::MEMORY_HANDLES) => Has("cl_khr_external_memory");
    Both HALF_FP_ATOMIC_CAPABILITIES_EXT "Half-precision Floating-point atomic capabilities", Checklist(&spellings::FLOAT_ATOMICS, &[]) => All(&[FLOAT_ATOMICS, HALF]);
    Both SINGLE_FP_ATOMIC_CAPABILITIES_EXT "Single-precision Floating-point atomic capabilities", Checklist(&spellings::FLOAT_ATOMICS, &[]) => FLOAT_ATOMICS;
    Both DOUBLE_FP_ATOMIC_CAPABILITIES_EXT "Double-precision Floating-point atomic capabilities", Checklist(&spellings::FLOAT_ATOMICS, &[]) => All(&[FLOAT_ATOMICS, DOUBLE]);

    Both SVM_TYPE_CAPABILITIES_KHR "SVM capabilities by type" => Provided(p::SVM_TYPE_CAPABILITIES_KHR.property());
    Both WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG "SVM with work-group protection (IMG)" => Has("cl_img_safety_mechanisms");
    Both COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR "Command buffer queue properties" => COMMAND_BUFFER;
    Both COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR "Command buffer sync device count" => Has("cl_khr_command_buffer_multi_device");
    Both COMMAND_BUFFER_SYNC_DEVICES_KHR "Command buffer sync devices" => Has("cl_khr_command_buffer_multi_device");
};
