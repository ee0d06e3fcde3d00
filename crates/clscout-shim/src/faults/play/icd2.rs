//! cl_khr_icd 2, where the loader builds the dispatch tables.

use std::sync::atomic::Ordering::SeqCst;

use super::SCRIPT;
use crate::abi::{self, Code, Handle};
use crate::dispatch::{EntryPoint, entries};
use crate::faults::Icd;
use crate::replay::{MACHINE, calls};

#[cfg(target_pointer_width = "64")]
const TAG: usize = usize::from_be_bytes(*b"OPENCL31");
#[cfg(target_pointer_width = "32")]
const TAG: usize = usize::from_be_bytes(*b"CL31");

/// The places of `clGetPlatformIDs` and `clUnloadCompiler`.
const TAGGED_SLOTS: [usize; 2] = [0, 31];

pub(super) fn entries() -> Vec<EntryPoint> {
    if SCRIPT.icd == Icd::V1 {
        return Vec::new();
    }
    entries! {
        _ clIcdGetFunctionAddressForPlatformKHR => calls::function_address_for_platform,
        _ clIcdSetPlatformDispatchDataKHR => set_dispatch_data,
    }
}

/// The dispatch table as the script's version of the extension has it.
pub(crate) fn tag(mut table: Vec<usize>) -> Vec<usize> {
    if SCRIPT.icd == Icd::V2Only {
        table.fill(0);
    }
    if SCRIPT.icd != Icd::V1 {
        TAGGED_SLOTS.into_iter().for_each(|slot| table[slot] = TAG);
    }
    table
}

extern "C" fn set_dispatch_data(platform: Handle, data: usize) -> Code {
    abi::status(|| {
        let platform = MACHINE.platform(platform)?;
        platform.header.dispatch_data.store(data, SeqCst);
        for device in MACHINE.devices(platform) {
            device.header.dispatch_data.store(data, SeqCst);
        }
        Ok(())
    })
}
