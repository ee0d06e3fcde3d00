//! Pipes between kernels.

super::define::rows! {
    Pipes:
    Device {
        PIPE_SUPPORT "CL_DEVICE_PIPE_SUPPORT" = 0x1071, Bool, "Pipe support", since(3, 0);
        MAX_PIPE_ARGS "CL_DEVICE_MAX_PIPE_ARGS" = 0x1055, Uint, "Max pipe arguments", since(2, 0);
        PIPE_MAX_ACTIVE_RESERVATIONS "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS" = 0x1056,
            Uint, "Max active reservations", since(2, 0);
        PIPE_MAX_PACKET_SIZE "CL_DEVICE_PIPE_MAX_PACKET_SIZE" = 0x1057,
            Uint, "Max packet size", unit Bytes, since(2, 0);
    }
}
