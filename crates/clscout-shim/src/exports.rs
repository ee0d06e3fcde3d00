//! The symbols by which loaders find the driver and the layer.

#![allow(unsafe_code, non_snake_case)]

use std::ffi::{c_char, c_void};

use crate::abi::{Code, Handle, Out};
#[cfg(feature = "faults")]
use crate::faults::play::queries as driver;
#[cfg(target_os = "linux")]
use crate::layer;
use crate::replay::calls;
#[cfg(not(feature = "faults"))]
use crate::replay::calls as driver;

/// Gives functions their C names, in the shared library only: in the `clscout` binary they would
/// take the place of the real loader's.
macro_rules! export {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $function:path;)*) => {$(
        #[cfg_attr(shared_library, unsafe(no_mangle))]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: the function has the contract of the OpenCL call that it is exported as.
            unsafe { $function($($parameter),*) }
        }
    )*};
}
#[cfg(feature = "faults")]
pub(crate) use export;

export! {
    clGetExtensionFunctionAddress(name: *const c_char) -> usize = calls::function_address;
    clIcdGetPlatformIDsKHR(capacity: u32, platforms: *mut Handle, count: Out<'_, u32>) -> Code
        = driver::platform_ids;
    // ocl-icd skips a driver that does not offer this one by name, in `_find_and_check_platforms`:
    // <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>
    clGetPlatformInfo(
        platform: Handle, id: u32, capacity: usize, value: *mut c_void, size: Out<'_, usize>
    ) -> Code = driver::platform_info;
}

#[cfg(target_os = "linux")]
export! {
    clGetLayerInfo(id: u32, capacity: usize, value: *mut c_void, size: Out<'_, usize>) -> Code
        = layer::info;
    clInitLayer(
        length: u32, next: *const c_void, our_length: Out<'_, u32>, our_table: Out<'_, *const c_void>
    ) -> Code = layer::init;
    // Newer Khronos loaders call only this one. It has a fifth parameter, of which we need nothing.
    // See `khrIcdLayerAdd` in
    // <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c>.
    clInitLayerWithProperties(
        length: u32, next: *const c_void, our_length: Out<'_, u32>, our_table: Out<'_, *const c_void>
    ) -> Code = layer::init;
}
