//! The layout of an ICD's dispatch table, which cl_khr_icd fixes and only ever extends.

/// The function in each slot, in order.
pub(super) const NAMES: &str = "\
    clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext \
    clCreateContextFromType clRetainContext clReleaseContext clGetContextInfo \
    clCreateCommandQueue clRetainCommandQueue clReleaseCommandQueue clGetCommandQueueInfo \
    clSetCommandQueueProperty clCreateBuffer clCreateImage2D clCreateImage3D clRetainMemObject \
    clReleaseMemObject clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo \
    clCreateSampler clRetainSampler clReleaseSampler clGetSamplerInfo clCreateProgramWithSource \
    clCreateProgramWithBinary clRetainProgram clReleaseProgram clBuildProgram clUnloadCompiler \
    clGetProgramInfo clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram clRetainKernel \
    clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo clWaitForEvents \
    clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo clFlush clFinish \
    clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadImage \
    clEnqueueWriteImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage \
    clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject clEnqueueNDRangeKernel \
    clEnqueueTask clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier \
    clGetExtensionFunctionAddress clCreateFromGLBuffer clCreateFromGLTexture2D \
    clCreateFromGLTexture3D clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo \
    clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLContextInfoKHR \
    clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR \
    clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR clEnqueueReleaseD3D10ObjectsKHR \
    clSetEventCallback clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent \
    clSetUserEventStatus clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect \
    clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT clCreateEventFromGLsyncKHR \
    clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage \
    clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram clUnloadPlatformCompiler \
    clGetKernelArgInfo clEnqueueFillBuffer clEnqueueFillImage clEnqueueMigrateMemObjects \
    clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList \
    clGetExtensionFunctionAddressForPlatform clCreateFromGLTexture clGetDeviceIDsFromD3D11KHR \
    clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR \
    clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireD3D11ObjectsKHR \
    clEnqueueReleaseD3D11ObjectsKHR clGetDeviceIDsFromDX9MediaAdapterKHR \
    clEnqueueAcquireDX9MediaSurfacesKHR clEnqueueReleaseDX9MediaSurfacesKHR \
    clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR \
    clCreateEventFromEGLSyncKHR clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo \
    clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap \
    clEnqueueSVMUnmap clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo \
    clGetKernelSubGroupInfoKHR clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem \
    clGetDeviceAndHostTimer clGetHostTimer clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue \
    clSetProgramReleaseCallback clSetProgramSpecializationConstant clCreateBufferWithProperties \
    clCreateImageWithProperties clSetContextDestructorCallback";

/// The slots where version 2 of the extension puts its tag.
pub(super) const TAGGED: [usize; 2] = [0, 31];
/// The slot of `clGetPlatformInfo`.
pub(super) const PLATFORM_INFO: usize = 1;

/// How many slots a table has, by the OpenCL version of its platform, newest first.
pub(super) const LENGTHS: [((u32, u32), usize); 3] = [((2, 0), 136), ((1, 2), 109), ((1, 0), 75)];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbered_slots_hold_the_functions_that_the_specification_names() {
        let names: Vec<&str> = NAMES.split(' ').collect();
        assert_eq!(TAGGED.map(|slot| names[slot]), ["clGetPlatformIDs", "clUnloadCompiler"]);
        assert_eq!(names[PLATFORM_INFO], "clGetPlatformInfo");
        assert_eq!(
            LENGTHS.map(|(_, length)| names[length - 1]),
            ["clSetKernelExecInfo", "clCreateFromGLTexture", "clGetGLContextInfoKHR"]
        );
    }
}
