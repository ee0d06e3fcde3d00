//! The extensions of a device.

super::define::rows! {
    Extensions:
    Device {
        EXTENSIONS "CL_DEVICE_EXTENSIONS" = 0x1030, Words, "Extensions";
        EXTENSIONS_WITH_VERSION "CL_DEVICE_EXTENSIONS_WITH_VERSION"
            | EXTENSIONS_WITH_VERSION_KHR "CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR" = 0x1060,
            NameVersions, "Extension versions", since(3, 0), with "cl_khr_extended_versioning";
    }
}
