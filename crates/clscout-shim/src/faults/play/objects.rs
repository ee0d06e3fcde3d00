//! Contexts, queues, programs, kernels and buffers: one kind of object that holds what each needs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::abi::{self, Code, Handle, Result};
use crate::replay::MACHINE;
use crate::replay::machine::{self, Header};

/// They are never freed, so a stale handle is never a dangling one.
static OBJECTS: Mutex<BTreeMap<Handle, &'static Object>> = Mutex::new(BTreeMap::new());

#[repr(C)]
pub(super) struct Object {
    header: Header,
    /// The context of a queue, a program or a buffer; the program of a kernel.
    pub(super) parent: Handle,
    pub(super) devices: Vec<Handle>,
    /// The contents of a buffer, the source of a program, the name of a kernel.
    pub(super) bytes: Mutex<Vec<u8>>,
    /// For a program, whether the last build for each device worked, and its log.
    pub(super) builds: Mutex<BTreeMap<Handle, (bool, Vec<u8>)>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn create(parent: Handle, devices: &[Handle], bytes: Vec<u8>) -> Result<Handle> {
    let Header { table, dispatch_data } =
        &MACHINE.device(*devices.first().ok_or(abi::INVALID_VALUE)?)?.header;
    let object: &Object = Box::leak(Box::new(Object {
        header: Header {
            table: *table,
            dispatch_data: AtomicUsize::new(dispatch_data.load(SeqCst)),
        },
        parent,
        devices: devices.to_vec(),
        bytes: Mutex::new(bytes),
        builds: Mutex::default(),
    }));
    lock(&OBJECTS).insert(machine::handle(object), object);
    Ok(machine::handle(object))
}

pub(super) fn find(handle: Handle) -> Result<&'static Object> {
    lock(&OBJECTS).get(&handle).copied().ok_or(abi::INVALID_VALUE)
}

/// Every call that has nothing to do: retain, release, flush, finish, and setting an argument.
pub(super) extern "C" fn check(handle: Handle) -> Code {
    abi::status(|| find(handle).map(drop))
}
