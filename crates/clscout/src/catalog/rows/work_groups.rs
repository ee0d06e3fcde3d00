//! The sizes and features of work-groups and sub-groups.

super::define::rows! {
    WorkGroups:
    Device {
        MAX_WORK_GROUP_SIZE "CL_DEVICE_MAX_WORK_GROUP_SIZE" = 0x1004, Size, "Max work-group size";
        MAX_WORK_ITEM_DIMENSIONS "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS" = 0x1003,
            Uint, "Max dimensions";
        MAX_WORK_ITEM_SIZES "CL_DEVICE_MAX_WORK_ITEM_SIZES"
            | MAX_WORK_GROUP_SIZES "CL_DEVICE_MAX_WORK_GROUP_SIZES" = 0x1005,
            Sizes, "Max size by dimension";
        PREFERRED_WORK_GROUP_SIZE_MULTIPLE "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" = 0x1067,
            Size, "Preferred size multiple", since(3, 0);
        PREFERRED_WORK_GROUP_SIZE_AMD "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD" = 0x4030,
            Size, "Preferred work-group size (AMD)", with "cl_amd_device_attribute_query";
        MAX_WORK_GROUP_SIZE_AMD "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD" = 0x4031,
            Size, "Max work-group size (AMD)", with "cl_amd_device_attribute_query";
        NON_UNIFORM_WORK_GROUP_SUPPORT "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT" = 0x1065,
            Bool, "Non-uniform work-groups", since(3, 0);
        WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT" = 0x1068,
            Bool, "Collective functions", since(3, 0);
        WARP_SIZE_NV "CL_DEVICE_WARP_SIZE_NV" = 0x4003,
            Uint, "Warp size (NVIDIA)", with "cl_nv_device_attribute_query";
        WAVEFRONT_WIDTH_AMD "CL_DEVICE_WAVEFRONT_WIDTH_AMD" = 0x4043,
            Uint, "Wavefront width (AMD)", with "cl_amd_device_attribute_query";
        MAX_NUM_SUB_GROUPS "CL_DEVICE_MAX_NUM_SUB_GROUPS" = 0x105C,
            Uint, "Max sub-groups", since(2, 1);
        SUB_GROUP_SIZES_INTEL "CL_DEVICE_SUB_GROUP_SIZES_INTEL" = 0x4108,
            Sizes, "Sub-group sizes (Intel)", with "cl_intel_required_subgroup_size";
        SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS" = 0x105D,
            Bool, "Sub-groups progress independently", since(2, 1);
        MAX_NAMED_BARRIER_COUNT_KHR "CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR" = 0x2035,
            Uint, "Max named barriers", with "cl_khr_subgroup_named_barrier";
    }
}
