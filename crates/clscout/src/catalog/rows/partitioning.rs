//! Dividing a device into sub-devices.

super::define::rows! {
    Partitioning:
    Device {
        PARTITION_MAX_SUB_DEVICES "CL_DEVICE_PARTITION_MAX_SUB_DEVICES" = 0x1043,
            Uint, "Max sub-devices", since(1, 2);
        PARTITION_PROPERTIES "CL_DEVICE_PARTITION_PROPERTIES" = 0x1044,
            Enums(PARTITION_PROPERTY) as "cl_device_partition_property[]", "Ways to partition",
            since(1, 2);
        PARTITION_AFFINITY_DOMAIN "CL_DEVICE_PARTITION_AFFINITY_DOMAIN" = 0x1045,
            Flags(AFFINITY_DOMAIN), "Affinity domains", since(1, 2);
        PARENT_DEVICE "CL_DEVICE_PARENT_DEVICE" = 0x1042, Device, "Parent device", since(1, 2);
        PARTITION_TYPE "CL_DEVICE_PARTITION_TYPE" = 0x1046,
            PointerProperties as "cl_device_partition_property[]", "Partitioned with", unit Hex,
            since(1, 2);
        REFERENCE_COUNT "CL_DEVICE_REFERENCE_COUNT" = 0x1047,
            Uint, "Reference count", since(1, 2), volatile true;
        PARTITION_TYPES_EXT "CL_DEVICE_PARTITION_TYPES_EXT" = 0x4055,
            Enums(PARTITION_PROPERTY_EXT) as "cl_device_partition_property_ext[]",
            "Ways to partition (fission)", with "cl_ext_device_fission";
        AFFINITY_DOMAINS_EXT "CL_DEVICE_AFFINITY_DOMAINS_EXT" = 0x4056,
            Enums(AFFINITY_DOMAIN_EXT) as "cl_device_partition_property_ext[]",
            "Affinity domains (fission)", with "cl_ext_device_fission";
        PARENT_DEVICE_EXT "CL_DEVICE_PARENT_DEVICE_EXT" = 0x4054,
            Device, "Parent device (fission)", with "cl_ext_device_fission";
        PARTITION_STYLE_EXT "CL_DEVICE_PARTITION_STYLE_EXT" = 0x4058,
            UlongProperties as "cl_device_partition_property_ext[]", "Partitioned with (fission)",
            unit Hex, with "cl_ext_device_fission";
        REFERENCE_COUNT_EXT "CL_DEVICE_REFERENCE_COUNT_EXT" = 0x4057,
            Uint, "Reference count (fission)", with "cl_ext_device_fission", volatile true;
    }
}
