//! Preferred and native vector widths.

super::define::rows! {
    Vectors:
    Device {
        PREFERRED_VECTOR_WIDTH_CHAR "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR" = 0x1006,
            Uint, "Preferred for char";
        PREFERRED_VECTOR_WIDTH_SHORT "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT" = 0x1007,
            Uint, "Preferred for short";
        PREFERRED_VECTOR_WIDTH_INT "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT" = 0x1008,
            Uint, "Preferred for int";
        PREFERRED_VECTOR_WIDTH_LONG "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG" = 0x1009,
            Uint, "Preferred for long";
        PREFERRED_VECTOR_WIDTH_HALF "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF" = 0x1034,
            Uint, "Preferred for half", since(1, 1);
        PREFERRED_VECTOR_WIDTH_FLOAT "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT" = 0x100A,
            Uint, "Preferred for float";
        PREFERRED_VECTOR_WIDTH_DOUBLE "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE" = 0x100B,
            Uint, "Preferred for double";
        NATIVE_VECTOR_WIDTH_CHAR "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR" = 0x1036,
            Uint, "Native for char", since(1, 1);
        NATIVE_VECTOR_WIDTH_SHORT "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT" = 0x1037,
            Uint, "Native for short", since(1, 1);
        NATIVE_VECTOR_WIDTH_INT "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT" = 0x1038,
            Uint, "Native for int", since(1, 1);
        NATIVE_VECTOR_WIDTH_LONG "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG" = 0x1039,
            Uint, "Native for long", since(1, 1);
        NATIVE_VECTOR_WIDTH_HALF "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF" = 0x103C,
            Uint, "Native for half", since(1, 1);
        NATIVE_VECTOR_WIDTH_FLOAT "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT" = 0x103A,
            Uint, "Native for float", since(1, 1);
        NATIVE_VECTOR_WIDTH_DOUBLE "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE" = 0x103B,
            Uint, "Native for double", since(1, 1);
    }
}
