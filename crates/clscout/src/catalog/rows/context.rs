//! Queries of contexts.

super::define::rows! {
    Context:
    Context {
        NUM_DEVICES "CL_CONTEXT_NUM_DEVICES" = 0x1083, Uint, "Number of devices", since(1, 1);
        DEVICES "CL_CONTEXT_DEVICES" = 0x1081, Devices, "Devices";
        PROPERTIES "CL_CONTEXT_PROPERTIES" = 0x1082,
            PointerProperties as "cl_context_properties[]", "Created with", unit Hex;
        REFERENCE_COUNT "CL_CONTEXT_REFERENCE_COUNT" = 0x1080,
            Uint, "Reference count", volatile true;
    }
}
