//! Sharing with other APIs and other devices.

super::define::rows! {
    Interop:
    Device {
        PREFERRED_INTEROP_USER_SYNC "CL_DEVICE_PREFERRED_INTEROP_USER_SYNC" = 0x1048,
            Bool, "Prefers that the user synchronizes", since(1, 2);
        SEMAPHORE_TYPES_KHR "CL_DEVICE_SEMAPHORE_TYPES_KHR" = 0x204C,
            Enums(SEMAPHORE_TYPE) as "cl_semaphore_type_khr[]", "Semaphore types",
            with "cl_khr_semaphore";
        SEMAPHORE_IMPORT_HANDLE_TYPES_KHR "CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR" = 0x204D,
            Enums(SEMAPHORE_HANDLE_TYPE) as "cl_external_semaphore_handle_type_khr[]",
            "Semaphore import handles", with "cl_khr_external_semaphore";
        SEMAPHORE_EXPORT_HANDLE_TYPES_KHR "CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR" = 0x204E,
            Enums(SEMAPHORE_HANDLE_TYPE) as "cl_external_semaphore_handle_type_khr[]",
            "Semaphore export handles", with "cl_khr_external_semaphore";
        EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR" = 0x204F,
            Enums(MEMORY_HANDLE_TYPE) as "cl_external_memory_handle_type_khr[]",
            "Memory import handles", with "cl_khr_external_memory";
        EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR" = 0x2052,
            Enums(MEMORY_HANDLE_TYPE) as "cl_external_memory_handle_type_khr[]",
            "Handles that imply linear images", with "cl_khr_external_memory";
        NUM_SIMULTANEOUS_INTEROPS_INTEL "CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL" = 0x4105,
            Uint, "Number of simultaneous APIs (Intel)", with "cl_intel_simultaneous_sharing";
        SIMULTANEOUS_INTEROPS_INTEL "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL" = 0x4104,
            Uints, "Simultaneous APIs (Intel)", unit Hex, with "cl_intel_simultaneous_sharing";
        NUM_P2P_DEVICES_AMD "CL_DEVICE_NUM_P2P_DEVICES_AMD" = 0x4088,
            Uint, "Number of peer devices (AMD)", with "cl_amd_copy_buffer_p2p";
        P2P_DEVICES_AMD "CL_DEVICE_P2P_DEVICES_AMD" = 0x4089,
            Devices, "Peer devices (AMD)", with "cl_amd_copy_buffer_p2p";
    }
}
