//! Commands recorded once and run many times.

super::define::rows! {
    CommandBuffers:
    Device {
        COMMAND_BUFFER_CAPABILITIES_KHR "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR" = 0x12A9,
            Flags(COMMAND_BUFFER_CAPABILITIES), "Command buffer capabilities",
            with "cl_khr_command_buffer";
        COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR" = 0x129A,
            Flags(QUEUE_PROPERTIES), "Supported queue properties", with "cl_khr_command_buffer";
        COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR" = 0x12AA,
            Flags(QUEUE_PROPERTIES), "Required queue properties", with "cl_khr_command_buffer";
        MUTABLE_DISPATCH_CAPABILITIES_KHR "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR" = 0x12B0,
            Flags(MUTABLE_DISPATCH_FIELDS), "Mutable after recording",
            with "cl_khr_command_buffer_mutable_dispatch";
        COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR "CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR" = 0x12AB,
            Uint, "Number of devices to sync with", with "cl_khr_command_buffer_multi_device";
        COMMAND_BUFFER_SYNC_DEVICES_KHR "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR" = 0x12AC,
            Devices, "Devices to sync with", with "cl_khr_command_buffer_multi_device";
    }
}
