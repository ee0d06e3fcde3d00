//! Queries of kernels and their work-groups.

super::define::rows! {
    Kernel:
    Kernel {
        FUNCTION_NAME "CL_KERNEL_FUNCTION_NAME" = 0x1190, Text, "Name";
        NUM_ARGS "CL_KERNEL_NUM_ARGS" = 0x1191, Uint, "Number of arguments";
        ATTRIBUTES "CL_KERNEL_ATTRIBUTES" = 0x1195, Text, "Attributes", since(1, 2);
        CONTEXT "CL_KERNEL_CONTEXT" = 0x1193, Handle as "cl_context", "Context", unit Hex;
        PROGRAM "CL_KERNEL_PROGRAM" = 0x1194, Handle as "cl_program", "Program", unit Hex;
        REFERENCE_COUNT "CL_KERNEL_REFERENCE_COUNT" = 0x1192,
            Uint, "Reference count", volatile true;
    }
    KernelWorkGroup {
        WORK_GROUP_SIZE "CL_KERNEL_WORK_GROUP_SIZE" = 0x11B0, Size, "Max work-group size";
        PREFERRED_WORK_GROUP_SIZE_MULTIPLE "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" = 0x11B3,
            Size, "Preferred size multiple";
        COMPILE_WORK_GROUP_SIZE "CL_KERNEL_COMPILE_WORK_GROUP_SIZE" = 0x11B1,
            Sizes, "Required work-group size";
        GLOBAL_WORK_SIZE "CL_KERNEL_GLOBAL_WORK_SIZE" = 0x11B5,
            Sizes, "Max global size", since(1, 2);
        LOCAL_MEM_SIZE "CL_KERNEL_LOCAL_MEM_SIZE" = 0x11B2,
            Ulong, "Local memory", unit Bytes, volatile true;
        PRIVATE_MEM_SIZE "CL_KERNEL_PRIVATE_MEM_SIZE" = 0x11B4, Ulong, "Private memory", unit Bytes;
        SPILL_MEM_SIZE_INTEL "CL_KERNEL_SPILL_MEM_SIZE_INTEL" = 0x4109,
            Ulong, "Spilled memory (Intel)", unit Bytes, with "cl_intel_required_subgroup_size";
    }
}
