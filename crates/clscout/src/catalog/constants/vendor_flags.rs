//! The bit fields of single vendors.

use crate::value::{Constants, Width};

pub(crate) static SVM_CAPABILITIES_ARM: Constants = Constants {
    c_type: "cl_device_svm_capabilities_arm",
    width: Width::U64,
    prefix: "CL_DEVICE_SVM_",
    entries: &[
        (1 << 0, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER_ARM"),
        (1 << 1, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER_ARM"),
        (1 << 2, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM_ARM"),
        (1 << 3, "CL_DEVICE_SVM_ATOMICS_ARM"),
    ],
};

pub(crate) static SCHEDULING_CONTROLS_ARM: Constants = Constants {
    c_type: "cl_device_scheduling_controls_capabilities_arm",
    width: Width::U64,
    prefix: "CL_DEVICE_SCHEDULING_",
    entries: &[
        (1 << 0, "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM"),
        (1 << 1, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM"),
        (1 << 2, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM"),
        (1 << 3, "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM"),
        (1 << 4, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM"),
        (1 << 5, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM"),
        (1 << 6, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM"),
        (1 << 7, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM"),
    ],
};

pub(crate) static CONTROLLED_TERMINATION_ARM: Constants = Constants {
    c_type: "cl_device_controlled_termination_capabilities_arm",
    width: Width::U64,
    prefix: "CL_DEVICE_CONTROLLED_TERMINATION_",
    entries: &[
        (1 << 0, "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM"),
        (1 << 1, "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM"),
        (1 << 2, "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM"),
    ],
};

pub(crate) static ALLOCATION_FLAGS_IMG: Constants = Constants {
    c_type: "cl_mem_alloc_flags_img",
    width: Width::U64,
    prefix: "CL_MEM_ALLOC_",
    entries: &[
        (1 << 0, "CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG"),
        (1 << 1, "CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG"),
        (1 << 2, "CL_MEM_ALLOC_GPU_CACHED_IMG"),
        (1 << 3, "CL_MEM_ALLOC_CPU_LOCAL_IMG"),
        (1 << 4, "CL_MEM_ALLOC_GPU_LOCAL_IMG"),
        (1 << 5, "CL_MEM_ALLOC_GPU_PRIVATE_IMG"),
    ],
};

pub(crate) static SCHEDULING_CONTROLS_IMG: Constants = Constants {
    c_type: "cl_device_scheduling_controls_capabilities_img",
    width: Width::U64,
    prefix: "CL_DEVICE_WORK_GROUP_",
    entries: &[
        (1 << 0, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG"),
        (1 << 1, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG"),
        (1 << 2, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG"),
        (1 << 3, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG"),
        (1 << 8, "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG"),
        (1 << 9, "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG"),
        (1 << 10, "CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG"),
    ],
};

pub(crate) static FEATURES_INTEL: Constants = Constants {
    c_type: "cl_device_feature_capabilities_intel",
    width: Width::U64,
    prefix: "CL_DEVICE_FEATURE_FLAG_",
    entries: &[
        (1 << 0, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL"),
        (1 << 1, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL"),
    ],
};

pub(crate) static USM_CAPABILITIES_INTEL: Constants = Constants {
    c_type: "cl_device_unified_shared_memory_capabilities_intel",
    width: Width::U64,
    prefix: "CL_UNIFIED_SHARED_MEMORY_",
    entries: &[
        (1 << 0, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL"),
        (1 << 1, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL"),
        (1 << 2, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL"),
        (1 << 3, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL"),
    ],
};

pub(crate) static QUEUE_CAPABILITIES_INTEL: Constants = Constants {
    c_type: "cl_command_queue_capabilities_intel",
    width: Width::U64,
    prefix: "CL_QUEUE_CAPABILITY_",
    entries: &[
        (1 << 0, "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL"),
        (1 << 1, "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL"),
        (1 << 2, "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL"),
        (1 << 3, "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL"),
        (1 << 8, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL"),
        (1 << 9, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL"),
        (1 << 10, "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL"),
        (1 << 11, "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL"),
        (1 << 12, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL"),
        (1 << 13, "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL"),
        (1 << 14, "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL"),
        (1 << 15, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL"),
        (1 << 16, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL"),
        (1 << 24, "CL_QUEUE_CAPABILITY_MARKER_INTEL"),
        (1 << 25, "CL_QUEUE_CAPABILITY_BARRIER_INTEL"),
        (1 << 26, "CL_QUEUE_CAPABILITY_KERNEL_INTEL"),
    ],
};
