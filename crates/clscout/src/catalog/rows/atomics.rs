//! Atomic operations and fences.

super::define::rows! {
    Atomics:
    Device {
        ATOMIC_MEMORY_CAPABILITIES "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES" = 0x1063,
            Flags(ATOMIC_CAPABILITIES), "Memory operations", since(3, 0);
        ATOMIC_FENCE_CAPABILITIES "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES" = 0x1064,
            Flags(ATOMIC_CAPABILITIES), "Fences", since(3, 0);
        HALF_FP_ATOMIC_CAPABILITIES_EXT "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT" = 0x4233,
            Flags(FP_ATOMIC_CAPABILITIES), "Half-precision atomics", with "cl_ext_float_atomics";
        SINGLE_FP_ATOMIC_CAPABILITIES_EXT "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT" = 0x4231,
            Flags(FP_ATOMIC_CAPABILITIES), "Single-precision atomics", with "cl_ext_float_atomics";
        DOUBLE_FP_ATOMIC_CAPABILITIES_EXT "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT" = 0x4232,
            Flags(FP_ATOMIC_CAPABILITIES), "Double-precision atomics", with "cl_ext_float_atomics";
        PREFERRED_PLATFORM_ATOMIC_ALIGNMENT "CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT" = 0x1058,
            Uint, "Preferred alignment, shared", unit Bytes, since(2, 0);
        PREFERRED_GLOBAL_ATOMIC_ALIGNMENT "CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT" = 0x1059,
            Uint, "Preferred alignment, global", unit Bytes, since(2, 0);
        PREFERRED_LOCAL_ATOMIC_ALIGNMENT "CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT" = 0x105A,
            Uint, "Preferred alignment, local", unit Bytes, since(2, 0);
        MAX_ATOMIC_COUNTERS_EXT "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT" = 0x4032,
            Uint, "Max atomic counters",
            with "cl_ext_atomic_counters_32" | "cl_ext_atomic_counters_64";
    }
}
