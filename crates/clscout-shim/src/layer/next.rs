//! The calls that the layer makes toward the driver.

use std::ffi::{CString, c_char, c_void};
use std::{mem, ptr};

use crate::abi::{self, Code, Handle, Out};
use crate::linker::{self, PinnedLibrary};
use crate::{device_type, filter};

const PLATFORM_NAME: u32 = 0x0902;

/// The most handles in a list, and bytes in a name, that a driver is believed to have.
const LIMIT: usize = 16 << 20;

type PlatformIds = unsafe extern "C" fn(u32, *mut Handle, Out<'_, u32>) -> Code;
type FunctionAddress = unsafe extern "C" fn(*const c_char) -> *mut c_void;
type Info = unsafe extern "C" fn(Handle, u32, usize, *mut c_void, Out<'_, usize>) -> Code;
type CreateContext =
    unsafe extern "C" fn(*const usize, u32, *const Handle, usize, usize, *mut Code) -> Handle;

/// The start of `cl_icd_dispatch`. In a layer's own table, `None` leaves a call alone.
#[repr(C)]
pub(super) struct Table {
    pub(super) platform_ids: Option<PlatformIds>,
    pub(super) platform_info: Option<Info>,
    pub(super) device_ids:
        Option<unsafe extern "C" fn(Handle, u64, u32, *mut Handle, Out<'_, u32>) -> Code>,
    pub(super) device_info: Option<Info>,
    pub(super) create_context: Option<CreateContext>,
    pub(super) create_context_from_type:
        Option<unsafe extern "C" fn(*const usize, u64, usize, usize, Out<'_, Code>) -> Handle>,
}

/// A platform or a device that the next table listed, which makes it safe to ask about.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub(super) struct Listed(Handle);

impl Listed {
    pub(super) fn handle(self) -> Handle {
        self.0
    }
}

impl Table {
    pub(super) const LENGTH: u32 = (size_of::<Self>() / size_of::<usize>()) as u32;

    /// Keeps the loader behind this table in memory. ocl-icd never unloads its layers, so a program
    /// that closed the loader and opened it again would leave this one calling the old addresses.
    /// See `__initLayer` in <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
    pub(super) fn pin(&self) {
        let addresses = [
            self.platform_ids.map(|call| call as *const c_void),
            self.platform_info.map(|call| call as *const c_void),
            self.device_ids.map(|call| call as *const c_void),
            self.device_info.map(|call| call as *const c_void),
            self.create_context.map(|call| call as *const c_void),
        ];
        for name in addresses.into_iter().flatten().filter_map(linker::name_at) {
            PinnedLibrary::new(&name);
        }
    }

    pub(super) fn platforms(&self) -> Vec<Listed> {
        self.platform_ids.map(platforms).unwrap_or_default()
    }

    /// Numbered as discovery numbers them: "all", then the custom devices that it left out.
    pub(super) fn devices(&self, platform: Listed) -> Vec<Listed> {
        let mut devices = self.devices_of_type(platform, device_type::ALL);
        let mut custom = self.devices_of_type(platform, device_type::CUSTOM);
        custom.retain(|device| !devices.contains(device));
        devices.append(&mut custom);
        devices
    }

    fn devices_of_type(&self, platform: Listed, kind: u64) -> Vec<Listed> {
        let Some(call) = self.device_ids else { return Vec::new() };
        // SAFETY: the platform is valid, and `list` passes room for `capacity` handles.
        list(|capacity, handles, count| unsafe { call(platform.0, kind, capacity, handles, count) })
    }

    pub(super) fn platform_name(&self, platform: Listed) -> Vec<u8> {
        info(self.platform_info, platform, PLATFORM_NAME)
    }

    pub(super) fn device_type(&self, device: Listed) -> u64 {
        filter::device_type(&info(self.device_info, device, abi::DEVICE_TYPE))
    }
}

/// The platforms of one driver, asked as a loader asks. It has none unless it is loaded already.
pub(super) fn platforms_of(library: &[u8]) -> Vec<Listed> {
    platform_ids_of(library).map(platforms).unwrap_or_default()
}

/// The `clIcdGetPlatformIDsKHR` of a driver that is loaded already.
fn platform_ids_of(library: &[u8]) -> Option<PlatformIds> {
    let library = PinnedLibrary::new(&CString::new(library).ok()?)?;
    let name = c"clIcdGetPlatformIDsKHR";
    // SAFETY: cl_khr_icd gives a driver's functions of these names these types, and a null
    // address becomes `None`.
    unsafe {
        let find = library.symbol(c"clGetExtensionFunctionAddress");
        let found = mem::transmute::<*mut c_void, Option<FunctionAddress>>(find)?(name.as_ptr());
        let address = if found.is_null() { library.symbol(name) } else { found };
        mem::transmute::<*mut c_void, Option<PlatformIds>>(address)
    }
}

fn platforms(call: PlatformIds) -> Vec<Listed> {
    // SAFETY: `list` passes room for `capacity` handles.
    list(|capacity, handles, count| unsafe { call(capacity, handles, count) })
}

fn list(call: impl Fn(u32, *mut Handle, Out<'_, u32>) -> Code) -> Vec<Listed> {
    let mut handles: Vec<Listed> = fetch(|capacity, items: *mut Listed| {
        abi::receive(|count| call(capacity as u32, items.cast(), count)).map(|n: u32| n as usize)
    });
    handles.retain(|handle| handle.0 != 0);
    handles
}

fn info(call: Option<Info>, object: Listed, id: u32) -> Vec<u8> {
    let Some(call) = call else { return Vec::new() };
    fetch(|capacity, bytes: *mut u8| {
        // SAFETY: the object is valid, and `fetch` passes room for `capacity` bytes.
        abi::receive(|size| unsafe { call(object.0, id, capacity, bytes.cast(), size) })
    })
}

/// Counts, then fills. What fails is empty.
fn fetch<T: Clone + Default>(call: impl Fn(usize, *mut T) -> abi::Result<usize>) -> Vec<T> {
    let Ok(length @ 1..=LIMIT) = call(0, ptr::null_mut()) else { return Vec::new() };
    let mut items = vec![T::default(); length];
    let filled = call(length, items.as_mut_ptr());
    // A driver that leaves the length unset the second time still meant the first.
    items.truncate(filled.map_or(0, |filled| if filled == 0 { length } else { filled }));
    items
}
