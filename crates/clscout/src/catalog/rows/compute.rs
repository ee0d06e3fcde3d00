//! Processors and what they can run.

super::define::rows! {
    Compute:
    Device {
        MAX_COMPUTE_UNITS "CL_DEVICE_MAX_COMPUTE_UNITS" = 0x1002, Uint, "Compute units";
        MAX_CLOCK_FREQUENCY "CL_DEVICE_MAX_CLOCK_FREQUENCY" = 0x100C, Uint, "Max clock", unit MHz;
        CORE_TEMPERATURE_ALTERA "CL_DEVICE_CORE_TEMPERATURE_ALTERA" = 0x40F3,
            Int, "Core temperature (Altera)", unit Celsius, with "cl_altera_device_temperature",
            volatile true;
        REGISTERS_PER_BLOCK_NV "CL_DEVICE_REGISTERS_PER_BLOCK_NV" = 0x4002,
            Uint, "Registers per block (NVIDIA)", with "cl_nv_device_attribute_query";
        KERNEL_EXEC_TIMEOUT_NV "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV" = 0x4005,
            Bool, "Kernel time limit (NVIDIA)", with "cl_nv_device_attribute_query";
        SIMD_PER_COMPUTE_UNIT_AMD "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD" = 0x4040,
            Uint, "SIMDs per compute unit (AMD)", with "cl_amd_device_attribute_query";
        SIMD_WIDTH_AMD "CL_DEVICE_SIMD_WIDTH_AMD" = 0x4041,
            Uint, "SIMD width (AMD)", with "cl_amd_device_attribute_query";
        SIMD_INSTRUCTION_WIDTH_AMD "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD" = 0x4042,
            Uint, "SIMD instruction width (AMD)", with "cl_amd_device_attribute_query";
        MAX_REAL_TIME_COMPUTE_UNITS_AMD "CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD" = 0x404E,
            Uint, "Max real-time compute units (AMD)", with "cl_amd_device_attribute_query";
        THREAD_TRACE_SUPPORTED_AMD "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD" = 0x4049,
            Bool, "Thread trace (AMD)", with "cl_amd_device_attribute_query";
        NUM_SLICES_INTEL "CL_DEVICE_NUM_SLICES_INTEL" = 0x4252,
            Uint, "Slices (Intel)", with "cl_intel_device_attribute_query";
        NUM_SUB_SLICES_PER_SLICE_INTEL "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL" = 0x4253,
            Uint, "Sub-slices per slice (Intel)", with "cl_intel_device_attribute_query";
        NUM_EUS_PER_SUB_SLICE_INTEL "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL" = 0x4254,
            Uint, "EUs per sub-slice (Intel)", with "cl_intel_device_attribute_query";
        NUM_THREADS_PER_EU_INTEL "CL_DEVICE_NUM_THREADS_PER_EU_INTEL" = 0x4255,
            Uint, "Threads per EU (Intel)", with "cl_intel_device_attribute_query";
        FEATURE_CAPABILITIES_INTEL "CL_DEVICE_FEATURE_CAPABILITIES_INTEL" = 0x4256,
            Flags(FEATURES_INTEL), "Features (Intel)", with "cl_intel_device_attribute_query";
        COMPUTE_UNITS_BITFIELD_ARM "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM" = 0x40BF,
            Ulong, "Cores present (Arm)", unit Hex, with "cl_arm_core_id";
        JOB_SLOTS_ARM "CL_DEVICE_JOB_SLOTS_ARM" = 0x41E0,
            Uint, "Job slots (Arm)", unit Hex, with "cl_arm_job_slot_selection";
        MAX_WARP_COUNT_ARM "CL_DEVICE_MAX_WARP_COUNT_ARM" = 0x41EA,
            Uint, "Max warps per compute unit (Arm)", with "cl_arm_scheduling_controls";
        SUPPORTED_REGISTER_ALLOCATIONS_ARM "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM" = 0x41EB,
            Ints, "Register allocations (Arm)", with "cl_arm_scheduling_controls";
        EXECUTION_CAPABILITIES "CL_DEVICE_EXECUTION_CAPABILITIES" = 0x1029,
            Flags(EXECUTION_CAPABILITIES), "Can execute";
        KERNEL_CLOCK_CAPABILITIES_KHR "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR" = 0x1076,
            Flags(KERNEL_CLOCK_CAPABILITIES), "Kernel clock scopes", with "cl_khr_kernel_clock";
    }
}
