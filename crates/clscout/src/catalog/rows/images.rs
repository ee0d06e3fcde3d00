//! Images, samplers and video.

super::define::rows! {
    Images:
    Device {
        IMAGE_SUPPORT "CL_DEVICE_IMAGE_SUPPORT" = 0x1016, Bool, "Image support";
        IMAGE2D_MAX_WIDTH "CL_DEVICE_IMAGE2D_MAX_WIDTH" = 0x1011, Size, "Max 2D width", unit Pixels;
        IMAGE2D_MAX_HEIGHT "CL_DEVICE_IMAGE2D_MAX_HEIGHT" = 0x1012,
            Size, "Max 2D height", unit Pixels;
        IMAGE3D_MAX_WIDTH "CL_DEVICE_IMAGE3D_MAX_WIDTH" = 0x1013, Size, "Max 3D width", unit Pixels;
        IMAGE3D_MAX_HEIGHT "CL_DEVICE_IMAGE3D_MAX_HEIGHT" = 0x1014,
            Size, "Max 3D height", unit Pixels;
        IMAGE3D_MAX_DEPTH "CL_DEVICE_IMAGE3D_MAX_DEPTH" = 0x1015, Size, "Max 3D depth", unit Pixels;
        IMAGE_MAX_BUFFER_SIZE "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE" = 0x1040,
            Size, "Max 1D image from a buffer", unit Pixels, since(1, 2);
        IMAGE_MAX_ARRAY_SIZE "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE" = 0x1041,
            Size, "Max images in an array", since(1, 2);
        IMAGE_PITCH_ALIGNMENT "CL_DEVICE_IMAGE_PITCH_ALIGNMENT"
            | IMAGE_PITCH_ALIGNMENT_KHR "CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR" = 0x104A,
            Uint, "Row pitch alignment", unit Pixels, since(2, 0),
            with "cl_khr_image2d_from_buffer";
        IMAGE_BASE_ADDRESS_ALIGNMENT "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT"
            | IMAGE_BASE_ADDRESS_ALIGNMENT_KHR "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR" = 0x104B,
            Uint, "Image base address alignment", unit Pixels, since(2, 0),
            with "cl_khr_image2d_from_buffer";
        MAX_SAMPLERS "CL_DEVICE_MAX_SAMPLERS" = 0x1018, Uint, "Max samplers";
        MAX_READ_IMAGE_ARGS "CL_DEVICE_MAX_READ_IMAGE_ARGS" = 0x100E,
            Uint, "Max read-only image arguments";
        MAX_WRITE_IMAGE_ARGS "CL_DEVICE_MAX_WRITE_IMAGE_ARGS" = 0x100F,
            Uint, "Max write-only image arguments";
        MAX_READ_WRITE_IMAGE_ARGS "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS" = 0x104C,
            Uint, "Max read-write image arguments", since(2, 0);
        PLANAR_YUV_MAX_WIDTH_INTEL "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL" = 0x417E,
            Size, "Max planar YUV width (Intel)", unit Pixels, with "cl_intel_planar_yuv";
        PLANAR_YUV_MAX_HEIGHT_INTEL "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL" = 0x417F,
            Size, "Max planar YUV height (Intel)", unit Pixels, with "cl_intel_planar_yuv";
        ME_VERSION_INTEL "CL_DEVICE_ME_VERSION_INTEL" = 0x407E,
            Uint, "Motion estimation version (Intel)", with "cl_intel_advanced_motion_estimation";
        AVC_ME_VERSION_INTEL "CL_DEVICE_AVC_ME_VERSION_INTEL" = 0x410B,
            Uint, "AVC motion estimation version (Intel)",
            with "cl_intel_device_side_avc_motion_estimation";
        AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL "CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL" = 0x410C,
            Bool, "AVC with texture samplers (Intel)",
            with "cl_intel_device_side_avc_motion_estimation";
        AVC_ME_SUPPORTS_PREEMPTION_INTEL "CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL" = 0x410D,
            Bool, "AVC with preemption (Intel)", with "cl_intel_device_side_avc_motion_estimation";
    }
}
