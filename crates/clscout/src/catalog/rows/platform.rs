//! Queries of platforms.

super::define::rows! {
    Platform:
    Platform {
        NAME "CL_PLATFORM_NAME" = 0x0902, Text, "Name";
        VENDOR "CL_PLATFORM_VENDOR" = 0x0903, Text, "Vendor";
        VERSION "CL_PLATFORM_VERSION" = 0x0901, Text, "Version";
        NUMERIC_VERSION "CL_PLATFORM_NUMERIC_VERSION"
            | NUMERIC_VERSION_KHR "CL_PLATFORM_NUMERIC_VERSION_KHR" = 0x0906,
            Version, "Numeric version", since(3, 0), with "cl_khr_extended_versioning";
        PROFILE "CL_PLATFORM_PROFILE" = 0x0900, Text, "Profile";
        ICD_SUFFIX_KHR "CL_PLATFORM_ICD_SUFFIX_KHR" = 0x0920,
            Text, "Function suffix", with "cl_khr_icd";
        UNLOADABLE_KHR "CL_PLATFORM_UNLOADABLE_KHR" = 0x0921,
            Bool, "Driver can be unloaded", with "cl_khr_icd_unloadable";
        HOST_TIMER_RESOLUTION "CL_PLATFORM_HOST_TIMER_RESOLUTION" = 0x0905,
            Ulong, "Host timer resolution", unit Nanoseconds, since(2, 1);
        COMMAND_BUFFER_CAPABILITIES_KHR "CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR" = 0x0908,
            Flags(PLATFORM_COMMAND_BUFFER_CAPABILITIES), "Command buffers",
            with "cl_khr_command_buffer_multi_device";
        SVM_TYPE_CAPABILITIES_KHR "CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR" = 0x0909,
            FlagsArray(SVM_TYPE_CAPABILITIES) as "cl_svm_capabilities_khr[]",
            "Shared virtual memory types", with "cl_khr_unified_svm";
        SEMAPHORE_TYPES_KHR "CL_PLATFORM_SEMAPHORE_TYPES_KHR" = 0x2036,
            Enums(SEMAPHORE_TYPE) as "cl_semaphore_type_khr[]", "Semaphore types",
            with "cl_khr_semaphore";
        SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR" = 0x2037,
            Enums(SEMAPHORE_HANDLE_TYPE) as "cl_external_semaphore_handle_type_khr[]",
            "Semaphore import handles", with "cl_khr_external_semaphore";
        SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR" = 0x2038,
            Enums(SEMAPHORE_HANDLE_TYPE) as "cl_external_semaphore_handle_type_khr[]",
            "Semaphore export handles", with "cl_khr_external_semaphore";
        EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR "CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR" = 0x2044,
            Enums(MEMORY_HANDLE_TYPE) as "cl_external_memory_handle_type_khr[]",
            "Memory import handles", with "cl_khr_external_memory";
        MAX_KEYS_AMD "CL_PLATFORM_MAX_KEYS_AMD" = 0x403C,
            Size, "Object metadata keys (AMD)", with "cl_amd_object_metadata";
        EXTENSIONS "CL_PLATFORM_EXTENSIONS" = 0x0904, Words, "Extensions";
        EXTENSIONS_WITH_VERSION "CL_PLATFORM_EXTENSIONS_WITH_VERSION"
            | EXTENSIONS_WITH_VERSION_KHR "CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR" = 0x0907,
            NameVersions, "Extension versions", since(3, 0), with "cl_khr_extended_versioning";
    }
}
