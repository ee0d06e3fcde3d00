//! Compilers, languages and the limits of kernels.

super::define::rows! {
    Programs:
    Device {
        COMPILER_AVAILABLE "CL_DEVICE_COMPILER_AVAILABLE" = 0x1028, Bool, "Compiler";
        LINKER_AVAILABLE "CL_DEVICE_LINKER_AVAILABLE" = 0x103E, Bool, "Linker", since(1, 2);
        OPENCL_C_VERSION "CL_DEVICE_OPENCL_C_VERSION" = 0x103D,
            Text, "OpenCL C version", since(1, 1);
        OPENCL_C_NUMERIC_VERSION_KHR "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR" = 0x105F,
            Version, "Numeric OpenCL C version", with "cl_khr_extended_versioning";
        OPENCL_C_ALL_VERSIONS "CL_DEVICE_OPENCL_C_ALL_VERSIONS" = 0x1066,
            NameVersions, "All OpenCL C versions", since(3, 0);
        OPENCL_C_FEATURES "CL_DEVICE_OPENCL_C_FEATURES" = 0x106F,
            NameVersions, "OpenCL C features", since(3, 0);
        CXX_FOR_OPENCL_NUMERIC_VERSION_EXT "CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT" = 0x4230,
            Version, "C++ for OpenCL version", with "cl_ext_cxx_for_opencl";
        GENERIC_ADDRESS_SPACE_SUPPORT "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT" = 0x1069,
            Bool, "Generic address space", since(3, 0);
        IL_VERSION "CL_DEVICE_IL_VERSION" | IL_VERSION_KHR "CL_DEVICE_IL_VERSION_KHR" = 0x105B,
            Text, "Intermediate languages", since(2, 1), with "cl_khr_il_program";
        ILS_WITH_VERSION "CL_DEVICE_ILS_WITH_VERSION"
            | ILS_WITH_VERSION_KHR "CL_DEVICE_ILS_WITH_VERSION_KHR" = 0x1061,
            NameVersions, "Intermediate language versions", since(3, 0),
            with "cl_khr_extended_versioning";
        SPIR_VERSIONS "CL_DEVICE_SPIR_VERSIONS" = 0x40E0, Text, "SPIR versions", with "cl_khr_spir";
        SPIRV_EXTENDED_INSTRUCTION_SETS "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS"
            | SPIRV_EXTENDED_INSTRUCTION_SETS_KHR "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR" = 0x12B9,
            CStrings, "SPIR-V instruction sets", since(3, 1), with "cl_khr_spirv_queries";
        SPIRV_EXTENSIONS "CL_DEVICE_SPIRV_EXTENSIONS"
            | SPIRV_EXTENSIONS_KHR "CL_DEVICE_SPIRV_EXTENSIONS_KHR" = 0x12BA,
            CStrings, "SPIR-V extensions", since(3, 1), with "cl_khr_spirv_queries";
        SPIRV_CAPABILITIES "CL_DEVICE_SPIRV_CAPABILITIES"
            | SPIRV_CAPABILITIES_KHR "CL_DEVICE_SPIRV_CAPABILITIES_KHR" = 0x12BB,
            Uints, "SPIR-V capabilities", since(3, 1), with "cl_khr_spirv_queries";
        BUILT_IN_KERNELS "CL_DEVICE_BUILT_IN_KERNELS" = 0x103F,
            Semicolons, "Built-in kernels", since(1, 2);
        BUILT_IN_KERNELS_WITH_VERSION "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"
            | BUILT_IN_KERNELS_WITH_VERSION_KHR "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR" = 0x1062,
            NameVersions, "Built-in kernel versions", since(3, 0),
            with "cl_khr_extended_versioning";
        MAX_PARAMETER_SIZE "CL_DEVICE_MAX_PARAMETER_SIZE" = 0x1017,
            Size, "Max size of kernel arguments", unit Bytes;
        MAX_CONSTANT_ARGS "CL_DEVICE_MAX_CONSTANT_ARGS" = 0x1021, Uint, "Max constant arguments";
        PRINTF_BUFFER_SIZE "CL_DEVICE_PRINTF_BUFFER_SIZE" = 0x1049,
            Size, "Buffer for printf", unit Bytes, since(1, 2);
    }
}
