//! Queries of buffers.

super::define::rows! {
    Buffer:
    Buffer {
        TYPE "CL_MEM_TYPE" = 0x1100, Enum(MEM_OBJECT_TYPE), "Type";
        FLAGS "CL_MEM_FLAGS" = 0x1101, Flags(MEM_FLAGS), "Flags";
        SIZE "CL_MEM_SIZE" = 0x1102, Size, "Size", unit Bytes;
        HOST_PTR "CL_MEM_HOST_PTR" = 0x1103, Handle as "void*", "Host pointer", unit Hex;
        USES_SVM_POINTER "CL_MEM_USES_SVM_POINTER" = 0x1109,
            Bool, "Uses shared virtual memory", since(2, 0);
        ASSOCIATED_MEMOBJECT "CL_MEM_ASSOCIATED_MEMOBJECT" = 0x1107,
            Handle as "cl_mem", "Parent buffer", unit Hex, since(1, 1);
        OFFSET "CL_MEM_OFFSET" = 0x1108, Size, "Offset in the parent", unit Bytes, since(1, 1);
        PROPERTIES "CL_MEM_PROPERTIES" = 0x110A,
            UlongProperties as "cl_mem_properties[]", "Created with", unit Hex, since(3, 0);
        CONTEXT "CL_MEM_CONTEXT" = 0x1106, Handle as "cl_context", "Context", unit Hex;
        MAP_COUNT "CL_MEM_MAP_COUNT" = 0x1104, Uint, "Map count", volatile true;
        REFERENCE_COUNT "CL_MEM_REFERENCE_COUNT" = 0x1105, Uint, "Reference count", volatile true;
    }
}
