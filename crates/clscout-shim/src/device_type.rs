//! Which devices a `cl_device_type` asks for.

use crate::abi::{Handle, INVALID_DEVICE_TYPE, Result};

pub(crate) const DEFAULT: u64 = 1 << 0;
pub(crate) const CPU: u64 = 1 << 1;
pub(crate) const GPU: u64 = 1 << 2;
pub(crate) const ACCELERATOR: u64 = 1 << 3;
pub(crate) const CUSTOM: u64 = 1 << 4;
pub(crate) const ALL: u64 = 0xFFFF_FFFF;

const KINDS: u64 = CPU | GPU | ACCELERATOR | CUSTOM;

/// Those of a platform's `devices`, each with its type, that `wanted` matches.
pub(crate) fn matching(devices: &[(Handle, u64)], wanted: u64) -> Result<Vec<Handle>> {
    // Programs that write -1 for "all" set the upper half too, and real drivers let them.
    let all = wanted & ALL == ALL;
    if !all && (wanted == 0 || wanted & !(DEFAULT | KINDS) != 0) {
        return Err(INVALID_DEVICE_TYPE);
    }
    let default = if wanted & DEFAULT != 0 { default_device(devices) } else { None };
    let mut handles = Vec::new();
    for &(handle, kind) in devices {
        if all || kind & wanted & KINDS != 0 || default == Some(&(handle, kind)) {
            handles.push(handle);
        }
    }
    Ok(handles)
}

/// The device that says so in its type, else the first that is not custom, else the first.
fn default_device(devices: &[(Handle, u64)]) -> Option<&(Handle, u64)> {
    let declared = devices.iter().find(|(_, kind)| kind & DEFAULT != 0);
    declared.or_else(|| devices.iter().find(|(_, kind)| kind & CUSTOM == 0)).or(devices.first())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_masks_and_one_device_is_the_default() {
        let devices = [(1, CUSTOM), (2, GPU), (3, CPU), (4, GPU)];
        assert_eq!(matching(&devices, ALL), Ok(vec![1, 2, 3, 4]));
        assert_eq!(matching(&devices, GPU), Ok(vec![2, 4]));
        assert_eq!(matching(&devices, DEFAULT), Ok(vec![2]));
        assert_eq!(matching(&devices, DEFAULT | CPU), Ok(vec![2, 3]));
        assert_eq!(matching(&devices, ACCELERATOR), Ok(vec![]));
        assert_eq!(matching(&[(1, CUSTOM)], DEFAULT), Ok(vec![1]));
        assert_eq!(matching(&[(1, GPU), (2, CPU | DEFAULT)], DEFAULT), Ok(vec![2]));
        assert_eq!(matching(&devices, 0), Err(INVALID_DEVICE_TYPE));
        assert_eq!(matching(&devices, 1 << 5), Err(INVALID_DEVICE_TYPE));
    }
}
