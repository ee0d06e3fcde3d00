//! OpenCL's own calls, with nothing checked or retried on the way.

use std::ffi::{CStr, c_void};
use std::{mem, ptr};

pub const DEFAULT: u64 = 1;
pub const CPU: u64 = 2;
pub const GPU: u64 = 4;
pub const ACCELERATOR: u64 = 8;
pub const ALL: u64 = 0xFFFF_FFFF;

pub const DEVICE_NOT_FOUND: i32 = -1;
pub const DEVICE_NOT_AVAILABLE: i32 = -2;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_DEVICE_TYPE: i32 = -31;
pub const INVALID_PLATFORM: i32 = -32;

const CONTEXT_PLATFORM: usize = 0x1084;
const CONTEXT_DEVICES: u32 = 0x1081;

pub type Handle = usize;
type Info = unsafe extern "C" fn(Handle, u32, usize, *mut u8, *mut usize) -> i32;

/// The system's loader, which is closed again on drop.
pub struct Loader(*mut c_void);

impl Loader {
    pub fn open() -> Self {
        // SAFETY: the name is a C string.
        let library = unsafe { libc::dlopen(c"libOpenCL.so.1".as_ptr(), libc::RTLD_NOW) };
        assert!(!library.is_null(), "no loader");
        Self(library)
    }

    /// # Safety
    ///
    /// `F` is the type of the function.
    unsafe fn function<F: Copy>(&self, name: &CStr) -> F {
        // SAFETY: the library is open, and the caller vouches for the type.
        unsafe { mem::transmute_copy(&libc::dlsym(self.0, name.as_ptr())) }
    }

    pub fn platforms(&self) -> Vec<Handle> {
        type Call = unsafe extern "C" fn(u32, *mut Handle, *mut u32) -> i32;
        let (mut list, mut count) = ([0; 16], 0);
        // SAFETY: there is room for 16 handles.
        let status = unsafe {
            self.function::<Call>(c"clGetPlatformIDs")(16, list.as_mut_ptr(), &mut count)
        };
        assert_eq!(status, 0);
        list[..count as usize].to_vec()
    }

    pub fn device_ids(
        &self,
        platform: Handle,
        kind: u64,
        list: Option<&mut [Handle]>,
        count: Option<&mut u32>,
    ) -> i32 {
        type Call = unsafe extern "C" fn(Handle, u64, u32, *mut Handle, Option<&mut u32>) -> i32;
        let (room, list) = list.map_or((0, ptr::null_mut()), |l| (l.len() as u32, l.as_mut_ptr()));
        // SAFETY: there is room for `room` handles.
        unsafe { self.function::<Call>(c"clGetDeviceIDs")(platform, kind, room, list, count) }
    }

    pub fn devices(&self, platform: Handle, kind: u64) -> Result<Vec<Handle>, i32> {
        let (mut list, mut count) = ([0; 16], 0);
        match self.device_ids(platform, kind, Some(&mut list), Some(&mut count)) {
            0 => Ok(list[..count as usize].to_vec()),
            code => Err(code),
        }
    }

    /// The names of the devices of a type, separated by spaces.
    pub fn names(&self, platform: Handle, kind: u64) -> Result<String, i32> {
        Ok(self.names_of(&self.devices(platform, kind)?))
    }

    fn names_of(&self, devices: &[Handle]) -> String {
        let name = |&device| self.text(c"clGetDeviceInfo", device, clscout_testkit::id::NAME);
        devices.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    /// The status of a `clGet…Info` call, and the size that it stored.
    pub fn info(&self, call: &CStr, of: Handle, id: u32, value: Option<&mut [u8]>) -> (i32, usize) {
        let (room, value) = value.map_or((0, ptr::null_mut()), |v| (v.len(), v.as_mut_ptr()));
        let mut size = 0;
        // SAFETY: every such call has this type, and there is room for `room` bytes.
        (unsafe { self.function::<Info>(call)(of, id, room, value, &mut size) }, size)
    }

    pub fn bytes(&self, call: &CStr, of: Handle, id: u32) -> Result<Vec<u8>, i32> {
        let mut value = [0; 1024];
        match self.info(call, of, id, Some(&mut value)) {
            (0, size) => Ok(value[..size].to_vec()),
            (code, _) => Err(code),
        }
    }

    pub fn text(&self, call: &CStr, of: Handle, id: u32) -> String {
        let bytes = self.bytes(call, of, id).unwrap();
        CStr::from_bytes_with_nul(&bytes).unwrap().to_str().unwrap().to_owned()
    }

    pub fn words(&self, call: &CStr, of: Handle, id: u32) -> Vec<usize> {
        let bytes = self.bytes(call, of, id).unwrap();
        bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect()
    }

    /// The names of the devices in a context from `clCreateContextFromType`.
    pub fn context_of_type(&self, platform: Option<Handle>, kind: u64) -> Result<String, i32> {
        type Call = unsafe extern "C" fn(*const usize, u64, usize, usize, *mut i32) -> Handle;
        let properties = platform.map(|platform| [CONTEXT_PLATFORM, platform, 0]);
        let properties = properties.as_ref().map_or(ptr::null(), |list| list.as_ptr());
        let mut code = 0;
        // SAFETY: the properties are null or end with 0, and there is no callback.
        let context = unsafe {
            self.function::<Call>(c"clCreateContextFromType")(properties, kind, 0, 0, &mut code)
        };
        assert_eq!(context == 0, code != 0);
        match code {
            0 => Ok(self.names_of(&self.words(c"clGetContextInfo", context, CONTEXT_DEVICES))),
            code => Err(code),
        }
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        // SAFETY: no function of the library is used after this.
        unsafe { libc::dlclose(self.0) };
    }
}
