//! Queries of command queues.

super::define::rows! {
    Queue:
    Queue {
        DEVICE "CL_QUEUE_DEVICE" = 0x1091, Device, "Device";
        CONTEXT "CL_QUEUE_CONTEXT" = 0x1090, Handle as "cl_context", "Context", unit Hex;
        PROPERTIES "CL_QUEUE_PROPERTIES" = 0x1093, Flags(QUEUE_PROPERTIES), "Properties";
        PROPERTIES_ARRAY "CL_QUEUE_PROPERTIES_ARRAY" = 0x1098,
            UlongProperties as "cl_queue_properties[]", "Created with", unit Hex, since(3, 0);
        SIZE "CL_QUEUE_SIZE" = 0x1094, Uint, "Size of a device queue", unit Bytes, since(2, 0);
        DEVICE_DEFAULT "CL_QUEUE_DEVICE_DEFAULT" = 0x1095,
            Handle as "cl_command_queue", "Default device queue", unit Hex, since(2, 1),
            volatile true;
        REFERENCE_COUNT "CL_QUEUE_REFERENCE_COUNT" = 0x1092, Uint, "Reference count", volatile true;
    }
}
