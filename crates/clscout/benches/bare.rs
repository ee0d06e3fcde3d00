//! The least that a program can do with OpenCL drivers: the peer of the start-up benchmarks.
//!
//! | Arguments | What it does |
//! |---|---|
//! | none | Asks every query of every platform and device, through the system's loader |
//! | `forked` | The same in a child process, and returns once that has asked, without waiting for it to end |
//! | `open LIBRARY` | Loads one driver, and makes a context and a queue on its first device |
//!
//! It takes only the ids of the queries from clscout. `benches/list.sh` and `benches/isolate.sh`
//! time it.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::{env, mem};

use clscout::{Object, Property};
use libloading::Library;

type Handle = *mut c_void;
type PlatformIds = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;
type DeviceIds = unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
type Info = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;
type Find = unsafe extern "system" fn(*const c_char) -> Option<PlatformIds>;
type CreateContext =
    unsafe extern "system" fn(*const isize, u32, *const Handle, usize, usize, *mut i32) -> Handle;
type CreateQueue = unsafe extern "system" fn(Handle, Handle, u64, *mut i32) -> Handle;

const ALL_TYPES: u64 = 0xFFFF_FFFF;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => ask_everything(),
        #[cfg(unix)]
        ["forked"] => in_a_child(ask_everything),
        ["open", library] => open(library),
        _ => panic!("unknown arguments {arguments:?}"),
    }
}

#[cfg(unix)]
fn in_a_child(work: fn()) {
    use std::io::{self, Read as _, Write as _};

    let (mut reader, mut writer) = io::pipe().unwrap();
    // SAFETY: this is the only thread.
    if unsafe { libc::fork() } == 0 {
        work();
        return writer.write_all(b"!").unwrap();
    }
    drop(writer);
    reader.read_exact(&mut [0]).unwrap();
}

fn load(name: &str) -> &'static Library {
    // SAFETY: loading OpenCL's libraries is what is measured.
    Box::leak(Box::new(unsafe { Library::new(name) }.unwrap()))
}

/// # Safety
///
/// `F` is the type of the function.
unsafe fn export<F: Copy>(library: &Library, name: &CStr) -> F {
    // SAFETY: passed on from the caller.
    unsafe { *library.get(name.to_bytes_with_nul()).unwrap() }
}

/// # Safety
///
/// `platform` is of a driver that fills its dispatch table, and `F` is the type of the slot.
unsafe fn slot<F: Copy>(platform: Handle, slot: usize) -> F {
    // SAFETY: passed on from the caller.
    unsafe { mem::transmute_copy(&*(*platform.cast::<*const usize>()).add(slot)) }
}

fn list(call: impl Fn(u32, *mut Handle, *mut u32) -> i32) -> Vec<Handle> {
    let mut count = 0;
    if call(0, null_mut(), &mut count) != 0 {
        return Vec::new();
    }
    let mut handles = vec![null_mut(); count as usize];
    call(count, handles.as_mut_ptr(), null_mut());
    handles
}

fn ask_everything() {
    let loader = load("libOpenCL.so.1");
    let mut answer = vec![0_u64; 1 << 13];
    let mut ask = |info: Info, object, handle| {
        for row in Property::all().filter(|row| row.object() == object) {
            let mut size = 0;
            // SAFETY: the handle is the loader's, and the buffer has the room that is stated.
            unsafe {
                if info(handle, row.id(), 0, null_mut(), &mut size) == 0 && size <= 8 * answer.len()
                {
                    info(handle, row.id(), size, answer.as_mut_ptr().cast(), null_mut());
                }
            }
        }
    };
    // SAFETY: the functions have these types, and `list` passes valid pointers.
    unsafe {
        let platforms: PlatformIds = export(loader, c"clGetPlatformIDs");
        let devices: DeviceIds = export(loader, c"clGetDeviceIDs");
        for platform in list(|room, into, count| platforms(room, into, count)) {
            ask(export(loader, c"clGetPlatformInfo"), Object::Platform, platform);
            for device in list(|room, into, count| devices(platform, ALL_TYPES, room, into, count))
            {
                ask(export(loader, c"clGetDeviceInfo"), Object::Device, device);
            }
        }
    }
}

fn platforms(driver: &Library) -> Vec<Handle> {
    // SAFETY: the functions have these types, and `list` passes valid pointers.
    unsafe {
        let find: Find = export(driver, c"clGetExtensionFunctionAddress");
        let platforms = find(c"clIcdGetPlatformIDsKHR".as_ptr()).unwrap();
        list(|room, into, count| platforms(room, into, count))
    }
}

fn devices(platform: Handle) -> Vec<Handle> {
    // SAFETY: slot 2 is `clGetDeviceIDs`, and `list` passes valid pointers.
    list(|room, into, count| unsafe {
        slot::<DeviceIds>(platform, 2)(platform, ALL_TYPES, room, into, count)
    })
}

fn open(library: &str) {
    let platform = platforms(load(library))[0];
    let device = devices(platform)[0];
    // SAFETY: slots 4 and 9 are `clCreateContext` and `clCreateCommandQueue`, and slots 11 and 7
    // release what they make.
    unsafe {
        let context = slot::<CreateContext>(platform, 4)(null(), 1, &device, 0, 0, null_mut());
        let queue = slot::<CreateQueue>(platform, 9)(context, device, 0, null_mut());
        assert!(!queue.is_null());
        for (release, object) in [(11, queue), (7, context)] {
            slot::<unsafe extern "system" fn(Handle) -> i32>(platform, release)(object);
        }
    }
}
