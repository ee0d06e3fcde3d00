//! Lists the image formats of an open device, for each type of image and each kind of access.

use crate::catalog::property;
use crate::compute::Compute;
use crate::machine::Result;
use crate::record::{Access, FormatRecord, ImageType, merged};
use crate::value::Version;

/// Each type with its `cl_mem_object_type`, and the OpenCL version that brought it.
const TYPES: [(ImageType, u32, Version); 6] = [
    (ImageType::Image1d, 0x10F4, Version::new(1, 2)),
    (ImageType::Image1dBuffer, 0x10F6, Version::new(1, 2)),
    (ImageType::Image1dArray, 0x10F5, Version::new(1, 2)),
    (ImageType::Image2d, 0x10F1, Version::new(1, 0)),
    (ImageType::Image2dArray, 0x10F3, Version::new(1, 2)),
    (ImageType::Image3d, 0x10F2, Version::new(1, 0)),
];

/// Each kind of access with its `cl_mem_flags`, and the version that brought it.
const ACCESSES: [(Access, u64, Version); 4] = [
    (Access::ReadOnly, 1 << 2, Version::new(1, 0)),
    (Access::WriteOnly, 1 << 1, Version::new(1, 0)),
    (Access::ReadWrite, 1 << 0, Version::new(1, 0)),
    (Access::KernelReadAndWrite, 1 << 12, Version::new(2, 0)),
];

pub(super) fn formats(compute: &Compute) -> Result<Vec<FormatRecord>> {
    let device = compute.device();
    if !device.get(property::IMAGE_SUPPORT).unwrap_or(true) {
        return Ok(Vec::new());
    }
    let version = device.opencl_version().unwrap_or(Version::new(1, 2));
    let mut formats = Vec::new();
    for (access, flags, _) in ACCESSES.into_iter().filter(|(.., since)| *since <= version) {
        for (image, code, _) in TYPES.into_iter().filter(|(.., since)| *since <= version) {
            let listed = match compute.context_handle().image_formats(flags, code) {
                // OpenCL 3.0 made this access optional, and some drivers refuse to be asked.
                Err(_) if access == Access::KernelReadAndWrite => continue,
                listed => listed?,
            };
            let mut support = [0; 4];
            support[access as usize] = image.bit();
            for [channel_order, channel_type] in listed {
                formats.push(FormatRecord { channel_order, channel_type, support });
            }
        }
    }
    Ok(merged(formats.into_iter()))
}
