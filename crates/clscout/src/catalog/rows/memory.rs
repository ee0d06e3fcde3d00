//! Global, constant and local memory.

super::define::rows! {
    Memory:
    Device {
        GLOBAL_MEM_SIZE "CL_DEVICE_GLOBAL_MEM_SIZE" = 0x101F, Ulong, "Global memory", unit Bytes;
        GLOBAL_FREE_MEMORY_AMD "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD" = 0x4039,
            Sizes, "Free memory (AMD)", unit KiB, with "cl_amd_device_attribute_query",
            volatile true;
        MAX_MEM_ALLOC_SIZE "CL_DEVICE_MAX_MEM_ALLOC_SIZE" = 0x1010,
            Ulong, "Max allocation", unit Bytes;
        ADDRESS_BITS "CL_DEVICE_ADDRESS_BITS" = 0x100D, Uint, "Address width", unit Bits;
        ENDIAN_LITTLE "CL_DEVICE_ENDIAN_LITTLE" = 0x1026, Bool, "Little-endian";
        ERROR_CORRECTION_SUPPORT "CL_DEVICE_ERROR_CORRECTION_SUPPORT" = 0x1024,
            Bool, "Error correction";
        HOST_UNIFIED_MEMORY "CL_DEVICE_HOST_UNIFIED_MEMORY" = 0x1035,
            Bool, "Unified with host memory", since(1, 1);
        INTEGRATED_MEMORY_NV "CL_DEVICE_INTEGRATED_MEMORY_NV" = 0x4006,
            Bool, "Integrated memory (NVIDIA)", with "cl_nv_device_attribute_query";
        GLOBAL_MEM_CHANNELS_AMD "CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD" = 0x4044,
            Uint, "Memory channels (AMD)", with "cl_amd_device_attribute_query";
        GLOBAL_MEM_CHANNEL_BANKS_AMD "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD" = 0x4045,
            Uint, "Banks per channel (AMD)", with "cl_amd_device_attribute_query";
        GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD" = 0x4046,
            Uint, "Bank width (AMD)", unit Bytes, with "cl_amd_device_attribute_query";
        GLOBAL_MEM_CACHE_TYPE "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE" = 0x101C,
            Enum(CACHE_TYPE), "Cache type";
        GLOBAL_MEM_CACHE_SIZE "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE" = 0x101E,
            Ulong, "Cache size", unit Bytes;
        GLOBAL_MEM_CACHELINE_SIZE "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE" = 0x101D,
            Uint, "Cache line", unit Bytes;
        LOCAL_MEM_TYPE "CL_DEVICE_LOCAL_MEM_TYPE" = 0x1022,
            Enum(LOCAL_MEM_TYPE), "Local memory type";
        LOCAL_MEM_SIZE "CL_DEVICE_LOCAL_MEM_SIZE" = 0x1023, Ulong, "Local memory", unit Bytes;
        LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD" = 0x4047,
            Uint, "Local memory per compute unit (AMD)", unit Bytes,
            with "cl_amd_device_attribute_query";
        LOCAL_MEM_BANKS_AMD "CL_DEVICE_LOCAL_MEM_BANKS_AMD" = 0x4048,
            Uint, "Local memory banks (AMD)", with "cl_amd_device_attribute_query";
        MAX_CONSTANT_BUFFER_SIZE "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE" = 0x1020,
            Ulong, "Max constant buffer", unit Bytes;
        PREFERRED_CONSTANT_BUFFER_SIZE_AMD "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD" = 0x4033,
            Size, "Preferred constant buffer (AMD)", unit Bytes,
            with "cl_amd_device_attribute_query";
        MAX_GLOBAL_VARIABLE_SIZE "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE" = 0x104D,
            Size, "Max global variable", unit Bytes, since(2, 0);
        GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE" = 0x1054,
            Size, "Preferred total of global variables", unit Bytes, since(2, 0);
        MEM_BASE_ADDR_ALIGN "CL_DEVICE_MEM_BASE_ADDR_ALIGN" = 0x1019,
            Uint, "Base address alignment", unit Bits;
        MIN_DATA_TYPE_ALIGN_SIZE "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE" = 0x101A,
            Uint, "Min data type alignment", unit Bytes;
        PAGE_SIZE_QCOM "CL_DEVICE_PAGE_SIZE_QCOM" = 0x40A1,
            Size, "Page size (Qualcomm)", unit Bytes, with "cl_qcom_ext_host_ptr";
        EXT_MEM_PADDING_IN_BYTES_QCOM "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM" = 0x40A0,
            Size, "External memory padding (Qualcomm)", unit Bytes, with "cl_qcom_ext_host_ptr";
        MEMORY_CAPABILITIES_IMG "CL_DEVICE_MEMORY_CAPABILITIES_IMG" = 0x40D8,
            Flags(ALLOCATION_FLAGS_IMG), "Allocation flags (Imagination)",
            with "cl_img_mem_properties";
        SAFETY_MEM_SIZE_IMG "CL_DEVICE_SAFETY_MEM_SIZE_IMG" = 0x40DC,
            Ulong, "Safety memory (Imagination)", unit Bytes, with "cl_img_safety_mechanisms";
    }
}
