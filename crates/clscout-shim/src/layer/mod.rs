//! The filter layer: hides platforms and devices, and puts the rest in order.
//!
//! It takes over only the calls that hand out platforms and devices. The loader sends every other
//! call straight to the driver, and all handles are the driver's own.
//!
//! Each `unsafe` function has the contract of the OpenCL call that it implements.

#![allow(unsafe_code)]

mod next;
mod view;

use std::ffi::c_void;
use std::sync::OnceLock;

use crate::abi::{self, Code, Handle, InfoOut, ListOut, Out, Result};
use next::Table;
use view::View;

const LAYER_API_VERSION: u32 = 0x4240;
const LAYER_NAME: u32 = 0x4241;
const LAYER_API_VERSION_100: u32 = 100;

static OURS: Table = Table {
    platform_ids: Some(platform_ids),
    platform_info: Some(platform_info),
    device_ids: Some(device_ids),
    device_info: None,
    create_context: None,
    create_context_from_type: Some(create_context_from_type),
};

/// The table on the driver's side. Of two loaders in one process, the first serves both.
static NEXT: OnceLock<Table> = OnceLock::new();

pub(crate) unsafe extern "C" fn info(
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    // SAFETY: the caller has room for `capacity` bytes.
    let out = unsafe { InfoOut::new(capacity, value, size) };
    abi::status(|| match id {
        LAYER_API_VERSION => out.write(&LAYER_API_VERSION_100.to_ne_bytes()),
        LAYER_NAME => out.write(b"clscout device filter\0"),
        _ => Err(abi::INVALID_VALUE),
    })
}

pub(crate) unsafe extern "C" fn init(
    length: u32,
    next: *const c_void,
    our_length: Out<'_, u32>,
    our_table: Out<'_, *const c_void>,
) -> Code {
    abi::status(|| {
        if length < Table::LENGTH || next.is_null() || our_length.is_none() || our_table.is_none() {
            return Err(abi::INVALID_VALUE);
        }
        // SAFETY: the loader passes a dispatch table of `length` entries, which starts as ours does.
        NEXT.get_or_init(|| unsafe { next.cast::<Table>().read() }).pin();
        abi::set(our_length, Table::LENGTH);
        abi::set(our_table, (&raw const OURS).cast());
        Ok(())
    })
}

fn next() -> Result<&'static Table> {
    NEXT.get().ok_or(abi::INVALID_OPERATION)
}

unsafe extern "C" fn platform_ids(
    capacity: u32,
    platforms: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, platforms, count) };
    abi::status(|| out?.write(&View::get(next()?).platforms(), abi::PLATFORM_NOT_FOUND))
}

/// The loader would answer for `NULL` with its own first platform, which may be a hidden one.
/// See `getDefaultPlatformID` in
/// <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
unsafe extern "C" fn platform_info(
    platform: Handle,
    id: u32,
    capacity: usize,
    value: *mut c_void,
    size: Out<'_, usize>,
) -> Code {
    abi::status(|| {
        let next = next()?;
        let platform = if platform == 0 { View::get(next).platform(0)?.handle } else { platform };
        let call = next.platform_info.ok_or(abi::INVALID_OPERATION)?;
        // SAFETY: the caller's own arguments, or a platform that the loader listed.
        abi::check(unsafe { call(platform, id, capacity, value, size) })
    })
}

unsafe extern "C" fn device_ids(
    platform: Handle,
    kind: u64,
    capacity: u32,
    devices: *mut Handle,
    count: Out<'_, u32>,
) -> Code {
    // SAFETY: the caller has room for `capacity` handles.
    let out = unsafe { ListOut::new(capacity, devices, count) };
    abi::status(|| {
        let devices = View::get(next()?).platform(platform)?.devices(kind)?;
        out?.write(&devices, abi::DEVICE_NOT_FOUND)
    })
}

/// The driver would choose among all its devices, so the context is made from a list instead.
unsafe extern "C" fn create_context_from_type(
    properties: *const usize,
    kind: u64,
    callback: usize,
    user_data: usize,
    code: Out<'_, Code>,
) -> Handle {
    abi::create(code, || {
        let next = next()?;
        // SAFETY: the caller passes a property list.
        let platform = abi::named_platform(unsafe { abi::properties(properties) });
        let devices = View::get(next).platform(platform.unwrap_or(0))?.devices(kind)?;
        if devices.is_empty() {
            return Err(abi::DEVICE_NOT_FOUND);
        }
        let call = next.create_context.ok_or(abi::INVALID_OPERATION)?;
        let (count, mut code) = (devices.len() as u32, abi::SUCCESS);
        // SAFETY: the caller's own arguments, and `count` devices that the driver listed.
        let context =
            unsafe { call(properties, count, devices.as_ptr(), callback, user_data, &mut code) };
        abi::check(code).map(|()| context)
    })
}
