//! The versions of a device and its driver.

super::define::rows! {
    Versions:
    Device {
        VERSION "CL_DEVICE_VERSION" = 0x102F, Text, "OpenCL version";
        NUMERIC_VERSION "CL_DEVICE_NUMERIC_VERSION"
            | NUMERIC_VERSION_KHR "CL_DEVICE_NUMERIC_VERSION_KHR" = 0x105E,
            Version, "Numeric OpenCL version", since(3, 0), with "cl_khr_extended_versioning";
        PROFILE "CL_DEVICE_PROFILE" = 0x102E, Text, "Profile";
        DRIVER_VERSION "CL_DRIVER_VERSION" = 0x102D, Text, "Driver version";
        DRIVER_UUID "CL_DRIVER_UUID" | DRIVER_UUID_KHR "CL_DRIVER_UUID_KHR" = 0x106B,
            Uuid, "Driver UUID", since(3, 1), with "cl_khr_device_uuid";
        LATEST_CONFORMANCE_VERSION_PASSED "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED" = 0x1072,
            Text, "Conformance suite passed", since(3, 0);
        COMPUTE_CAPABILITY_MAJOR_NV "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV" = 0x4000,
            Uint, "Compute capability, major (NVIDIA)", with "cl_nv_device_attribute_query";
        COMPUTE_CAPABILITY_MINOR_NV "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV" = 0x4001,
            Uint, "Compute capability, minor (NVIDIA)", with "cl_nv_device_attribute_query";
        GFXIP_MAJOR_AMD "CL_DEVICE_GFXIP_MAJOR_AMD" = 0x404A,
            Uint, "Graphics IP, major (AMD)", with "cl_amd_device_attribute_query";
        GFXIP_MINOR_AMD "CL_DEVICE_GFXIP_MINOR_AMD" = 0x404B,
            Uint, "Graphics IP, minor (AMD)", with "cl_amd_device_attribute_query";
        IP_VERSION_INTEL "CL_DEVICE_IP_VERSION_INTEL" = 0x4250,
            Version, "IP version (Intel)", with "cl_intel_device_attribute_query";
    }
}
