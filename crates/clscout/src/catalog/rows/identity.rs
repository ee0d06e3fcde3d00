//! What a device is, and where.

super::define::rows! {
    Identity:
    Device {
        NAME "CL_DEVICE_NAME" = 0x102B, Text, "Name";
        BOARD_NAME_AMD "CL_DEVICE_BOARD_NAME_AMD" = 0x4038,
            Text, "Board name (AMD)", with "cl_amd_device_attribute_query";
        TYPE "CL_DEVICE_TYPE" = 0x1000, Flags(DEVICE_TYPE), "Type";
        VENDOR "CL_DEVICE_VENDOR" = 0x102C, Text, "Vendor";
        VENDOR_ID "CL_DEVICE_VENDOR_ID" = 0x1001, Uint, "Vendor id", unit Hex;
        PCIE_ID_AMD "CL_DEVICE_PCIE_ID_AMD" = 0x4034,
            Uint, "PCI device id (AMD)", unit Hex, with "cl_amd_device_attribute_query";
        ID_INTEL "CL_DEVICE_ID_INTEL" = 0x4251,
            Uint, "Device id (Intel)", unit Hex, with "cl_intel_device_attribute_query";
        PLATFORM "CL_DEVICE_PLATFORM" = 0x1031, Platform, "Platform";
        AVAILABLE "CL_DEVICE_AVAILABLE" = 0x1027, Bool, "Available";
        PCI_BUS_INFO_KHR "CL_DEVICE_PCI_BUS_INFO_KHR" = 0x410F,
            PciBusInfo, "PCI address", with "cl_khr_pci_bus_info";
        TOPOLOGY_AMD "CL_DEVICE_TOPOLOGY_AMD" = 0x4037,
            Topology, "PCI address (AMD)", with "cl_amd_device_attribute_query";
        PCI_DOMAIN_ID_NV "CL_DEVICE_PCI_DOMAIN_ID_NV" = 0x400A,
            Uint, "PCI domain (NVIDIA)", with "cl_nv_device_attribute_query";
        PCI_BUS_ID_NV "CL_DEVICE_PCI_BUS_ID_NV" = 0x4008,
            Uint, "PCI bus (NVIDIA)", with "cl_nv_device_attribute_query";
        PCI_SLOT_ID_NV "CL_DEVICE_PCI_SLOT_ID_NV" = 0x4009,
            Uint, "PCI slot (NVIDIA)", with "cl_nv_device_attribute_query";
        UUID "CL_DEVICE_UUID" | UUID_KHR "CL_DEVICE_UUID_KHR" = 0x106A,
            Uuid, "UUID", since(3, 1), with "cl_khr_device_uuid";
        LUID_VALID "CL_DEVICE_LUID_VALID" | LUID_VALID_KHR "CL_DEVICE_LUID_VALID_KHR" = 0x106C,
            Bool, "Has a LUID", since(3, 1), with "cl_khr_device_uuid";
        LUID "CL_DEVICE_LUID" | LUID_KHR "CL_DEVICE_LUID_KHR" = 0x106D,
            Luid, "LUID", since(3, 1), with "cl_khr_device_uuid", valid_if LUID_VALID,
            volatile true;
        NODE_MASK "CL_DEVICE_NODE_MASK" | NODE_MASK_KHR "CL_DEVICE_NODE_MASK_KHR" = 0x106E,
            Uint, "Node mask", unit Hex, since(3, 1), with "cl_khr_device_uuid",
            valid_if LUID_VALID;
    }
}
