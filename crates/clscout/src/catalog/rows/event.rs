//! Queries of events and their profiling times.

super::define::rows! {
    Event:
    Event {
        COMMAND_TYPE "CL_EVENT_COMMAND_TYPE" = 0x11D1, Enum(COMMAND_TYPE), "Command";
        COMMAND_EXECUTION_STATUS "CL_EVENT_COMMAND_EXECUTION_STATUS" = 0x11D3,
            Enum(EXECUTION_STATUS), "Status", volatile true;
        COMMAND_QUEUE "CL_EVENT_COMMAND_QUEUE" = 0x11D0,
            Handle as "cl_command_queue", "Queue", unit Hex;
        CONTEXT "CL_EVENT_CONTEXT" = 0x11D4,
            Handle as "cl_context", "Context", unit Hex, since(1, 1);
        REFERENCE_COUNT "CL_EVENT_REFERENCE_COUNT" = 0x11D2, Uint, "Reference count", volatile true;
    }
    EventProfiling {
        COMMAND_QUEUED "CL_PROFILING_COMMAND_QUEUED" = 0x1280, Ulong, "Queued at", unit Nanoseconds;
        COMMAND_SUBMIT "CL_PROFILING_COMMAND_SUBMIT" = 0x1281,
            Ulong, "Submitted at", unit Nanoseconds;
        COMMAND_START "CL_PROFILING_COMMAND_START" = 0x1282, Ulong, "Started at", unit Nanoseconds;
        COMMAND_END "CL_PROFILING_COMMAND_END" = 0x1283, Ulong, "Ended at", unit Nanoseconds;
        COMMAND_COMPLETE "CL_PROFILING_COMMAND_COMPLETE" = 0x1284,
            Ulong, "Completed with its children at", unit Nanoseconds, since(2, 0);
    }
}
