//! Command queues, on the host and on a device.

super::define::rows! {
    Queues:
    Device {
        QUEUE_ON_HOST_PROPERTIES "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"
            | QUEUE_PROPERTIES "CL_DEVICE_QUEUE_PROPERTIES" = 0x102A,
            Flags(QUEUE_PROPERTIES), "Host queue properties";
        PROFILING_TIMER_RESOLUTION "CL_DEVICE_PROFILING_TIMER_RESOLUTION" = 0x1025,
            Size, "Profiling timer resolution", unit Nanoseconds;
        PROFILING_TIMER_OFFSET_AMD "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD" = 0x4036,
            Ulong, "Profiling timer offset (AMD)", unit Nanoseconds,
            with "cl_amd_device_attribute_query", volatile true;
        GPU_OVERLAP_NV "CL_DEVICE_GPU_OVERLAP_NV" = 0x4004,
            Bool, "Copies while computing (NVIDIA)", with "cl_nv_device_attribute_query";
        ATTRIBUTE_ASYNC_ENGINE_COUNT_NV "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV" = 0x4007,
            Uint, "Copy engines (NVIDIA)", with "cl_nv_device_attribute_query";
        AVAILABLE_ASYNC_QUEUES_AMD "CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD" = 0x404C,
            Uint, "Asynchronous queues (AMD)", with "cl_amd_device_attribute_query";
        MAX_REAL_TIME_COMPUTE_QUEUES_AMD "CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD" = 0x404D,
            Uint, "Max real-time queues (AMD)", with "cl_amd_device_attribute_query";
        QUEUE_FAMILY_PROPERTIES_INTEL "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL" = 0x418B,
            QueueFamilies, "Queue families (Intel)", with "cl_intel_command_queue_families";
        DEVICE_ENQUEUE_CAPABILITIES "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES" = 0x1070,
            Flags(DEVICE_ENQUEUE_CAPABILITIES), "Device-side enqueue", since(3, 0);
        WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG "CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG" = 0x40DB,
            Flags(DEVICE_ENQUEUE_CAPABILITIES), "Protected enqueue (Imagination)",
            with "cl_img_safety_mechanisms";
        QUEUE_ON_DEVICE_PROPERTIES "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES" = 0x104E,
            Flags(QUEUE_PROPERTIES), "Device queue properties", since(2, 0);
        QUEUE_ON_DEVICE_PREFERRED_SIZE "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE" = 0x104F,
            Uint, "Preferred device queue size", unit Bytes, since(2, 0);
        QUEUE_ON_DEVICE_MAX_SIZE "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE" = 0x1050,
            Uint, "Max device queue size", unit Bytes, since(2, 0);
        MAX_ON_DEVICE_QUEUES "CL_DEVICE_MAX_ON_DEVICE_QUEUES" = 0x1051,
            Uint, "Max device queues", since(2, 0);
        MAX_ON_DEVICE_EVENTS "CL_DEVICE_MAX_ON_DEVICE_EVENTS" = 0x1052,
            Uint, "Max device events", since(2, 0);
        SCHEDULING_CONTROLS_CAPABILITIES_ARM "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM" = 0x41E4,
            Flags(SCHEDULING_CONTROLS_ARM), "Scheduling controls (Arm)",
            with "cl_arm_scheduling_controls";
        SCHEDULING_CONTROLS_CAPABILITIES_IMG "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG" = 0x4222,
            Flags(SCHEDULING_CONTROLS_IMG), "Scheduling controls (Imagination)",
            with "cl_img_scheduling_controls";
        TERMINATE_CAPABILITY_KHR "CL_DEVICE_TERMINATE_CAPABILITY_KHR" = 0x2031,
            Flags(TERMINATE_CAPABILITY), "Can terminate", with "cl_khr_terminate_context";
        // The id that OpenCL 1.2 headers gave the query above, under the name clinfo has for it.
        TERMINATE_CAPABILITY_KHR_1X "CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x" = 0x200F,
            Flags(TERMINATE_CAPABILITY), "Can terminate (older query)",
            with "cl_khr_terminate_context";
        CONTROLLED_TERMINATION_CAPABILITIES_ARM "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM" = 0x41EE,
            Flags(CONTROLLED_TERMINATION_ARM), "Controlled termination (Arm)",
            with "cl_arm_controlled_kernel_termination";
    }
}
