//! Memory that the host and a device address alike.

super::define::rows! {
    SharedMemory:
    Device {
        SVM_CAPABILITIES "CL_DEVICE_SVM_CAPABILITIES" = 0x1053,
            Flags(SVM_CAPABILITIES), "Capabilities", since(2, 0);
        SVM_TYPE_CAPABILITIES_KHR "CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR" = 0x1077,
            FlagsArray(SVM_TYPE_CAPABILITIES) as "cl_svm_capabilities_khr[]",
            "Capabilities by type", with "cl_khr_unified_svm";
        SVM_CAPABILITIES_ARM "CL_DEVICE_SVM_CAPABILITIES_ARM" = 0x40B6,
            Flags(SVM_CAPABILITIES_ARM), "Capabilities (Arm)", with "cl_arm_shared_virtual_memory";
        WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG "CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG" = 0x40DA,
            Flags(SVM_CAPABILITIES), "With work-group protection (Imagination)",
            with "cl_img_safety_mechanisms";
        HOST_MEM_CAPABILITIES_INTEL "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL" = 0x4190,
            Flags(USM_CAPABILITIES_INTEL), "Host allocations (Intel)",
            with "cl_intel_unified_shared_memory";
        DEVICE_MEM_CAPABILITIES_INTEL "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL" = 0x4191,
            Flags(USM_CAPABILITIES_INTEL), "Device allocations (Intel)",
            with "cl_intel_unified_shared_memory";
        SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL "CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL" = 0x4192,
            Flags(USM_CAPABILITIES_INTEL), "Shared with one device (Intel)",
            with "cl_intel_unified_shared_memory";
        CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL "CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL" = 0x4193,
            Flags(USM_CAPABILITIES_INTEL), "Shared across devices (Intel)",
            with "cl_intel_unified_shared_memory";
        SHARED_SYSTEM_MEM_CAPABILITIES_INTEL "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL" = 0x4194,
            Flags(USM_CAPABILITIES_INTEL), "System allocations (Intel)",
            with "cl_intel_unified_shared_memory";
    }
}
