//! Floating-point and integer arithmetic.

super::define::rows! {
    Arithmetic:
    Device {
        HALF_FP_CONFIG "CL_DEVICE_HALF_FP_CONFIG" = 0x1033,
            Flags(FP_CONFIG), "Half precision", with "cl_khr_fp16";
        SINGLE_FP_CONFIG "CL_DEVICE_SINGLE_FP_CONFIG" = 0x101B,
            Flags(FP_CONFIG), "Single precision";
        DOUBLE_FP_CONFIG "CL_DEVICE_DOUBLE_FP_CONFIG" = 0x1032,
            Flags(FP_CONFIG), "Double precision", since(1, 2), with "cl_khr_fp64" | "cl_amd_fp64";
        INTEGER_DOT_PRODUCT_CAPABILITIES "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES"
            | INTEGER_DOT_PRODUCT_CAPABILITIES_KHR "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR" = 0x1073,
            Flags(DOT_PRODUCT_CAPABILITIES), "Integer dot product inputs", since(3, 1),
            with "cl_khr_integer_dot_product";
        INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT"
            | INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR" = 0x1074,
            DotProduct, "Accelerated 8-bit dot products", since(3, 1),
            with "cl_khr_integer_dot_product";
        INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED"
            | INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR" = 0x1075,
            DotProduct, "Accelerated packed dot products", since(3, 1),
            with "cl_khr_integer_dot_product";
    }
}
