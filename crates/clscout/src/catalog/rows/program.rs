//! Queries of programs and their builds.

super::define::rows! {
    Program:
    Program {
        CONTEXT "CL_PROGRAM_CONTEXT" = 0x1161, Handle as "cl_context", "Context", unit Hex;
        NUM_DEVICES "CL_PROGRAM_NUM_DEVICES" = 0x1162, Uint, "Number of devices";
        DEVICES "CL_PROGRAM_DEVICES" = 0x1163, Devices, "Devices";
        SOURCE "CL_PROGRAM_SOURCE" = 0x1164, Log, "Source";
        IL "CL_PROGRAM_IL" | IL_KHR "CL_PROGRAM_IL_KHR" = 0x1169,
            Bytes, "Intermediate language", since(2, 1), with "cl_khr_il_program";
        BINARY_SIZES "CL_PROGRAM_BINARY_SIZES" = 0x1165, Sizes, "Binary sizes", unit Bytes;
        NUM_KERNELS "CL_PROGRAM_NUM_KERNELS" = 0x1167, Size, "Number of kernels", since(1, 2);
        KERNEL_NAMES "CL_PROGRAM_KERNEL_NAMES" = 0x1168, Semicolons, "Kernels", since(1, 2);
        SCOPE_GLOBAL_CTORS_PRESENT "CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT" = 0x116A,
            Bool, "Has global constructors", since(2, 2);
        SCOPE_GLOBAL_DTORS_PRESENT "CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT" = 0x116B,
            Bool, "Has global destructors", since(2, 2);
        REFERENCE_COUNT "CL_PROGRAM_REFERENCE_COUNT" = 0x1160,
            Uint, "Reference count", volatile true;
    }
    ProgramBuild {
        BUILD_STATUS "CL_PROGRAM_BUILD_STATUS" = 0x1181,
            Enum(BUILD_STATUS), "Build status", volatile true;
        BUILD_OPTIONS "CL_PROGRAM_BUILD_OPTIONS" = 0x1182, Text, "Build options";
        BUILD_LOG "CL_PROGRAM_BUILD_LOG" = 0x1183, Log, "Build log";
        BINARY_TYPE "CL_PROGRAM_BINARY_TYPE" = 0x1184,
            Enum(BINARY_TYPE), "Binary type", since(1, 2);
        BUILD_GLOBAL_VARIABLE_TOTAL_SIZE "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE" = 0x1185,
            Size, "Total of global variables", unit Bytes, since(2, 0);
    }
}
