//! The calls that give the deep facts.

use std::ptr;

use super::image::{Access, ImageType, merged};
use crate::catalog::property;
use crate::compute::Compute;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::machine::Device;
use crate::record::{DeepRecord, FormatRecord};
use crate::value::Version;

const KERNEL: &str = "kernel void sum(global float *a, global const float *b) {
    a[get_global_id(0)] += b[get_global_id(0)];
}";

/// Every channel order with every type makes fewer. A larger count is junk.
const MAX_FORMATS: u32 = 4096;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct DeepJob;

impl Job for DeepJob {
    const NAME: &'static str = "deep";
    /// The facts so far, which a crash in the compiler then cannot take away.
    type Progress = DeepRecord;
    type Output = DeepRecord;

    fn run(self, device: &Device, progress: &mut dyn FnMut(DeepRecord)) -> DeepRecord {
        let mut deep = DeepRecord::default();
        let compute = match device.open() {
            Ok(compute) => compute,
            Err(error) => return DeepRecord { errors: vec![why("no context", &error)], ..deep },
        };
        match image_formats(&compute) {
            Ok(formats) => deep.image_formats = Some(formats),
            Err(error) => deep.errors.push(why("no image formats", &error)),
        }
        progress(deep.clone());
        if device.get(property::COMPILER_AVAILABLE).unwrap_or(true) {
            match kernel_multiple(&compute) {
                Ok(multiple) => deep.kernel_multiple = Some(multiple as u64),
                Err(error) => deep.errors.push(why("no kernel work-group multiple", &error)),
            }
        }
        progress(deep.clone());
        deep
    }
}

/// A build's log, which may name temporary files, is left to `clscout doctor`.
fn why(missing: &str, error: &Error) -> String {
    format!(
        "{missing}: {}",
        error.to_string().lines().next().unwrap_or_default().trim_end_matches(':')
    )
}

fn kernel_multiple(compute: &Compute) -> Result<usize> {
    let kernel = compute.program(KERNEL).build()?.kernel("sum")?;
    kernel.get(property::kernel::PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
}

fn image_formats(compute: &Compute) -> Result<Vec<FormatRecord>> {
    let device = compute.device();
    if !device.get(property::IMAGE_SUPPORT).unwrap_or(true) {
        return Ok(Vec::new());
    }
    let version = device.opencl_version().unwrap_or(Version::new(1, 2));
    let mut formats = Vec::new();
    for access in Access::ALL.iter().copied().filter(|access| access.since() <= version) {
        for image in ImageType::ALL.iter().copied().filter(|image| image.since() <= version) {
            let listed = match list(compute, access, image) {
                // OpenCL 3.0 made this access optional, and some drivers refuse to be asked.
                Err(_) if access == Access::KernelReadAndWrite => continue,
                listed => listed?,
            };
            let mut support = [0; 4];
            support[access as usize] = image.bit();
            formats.extend(listed.into_iter().map(|[channel_order, channel_type]| FormatRecord {
                channel_order,
                channel_type,
                support,
            }));
        }
    }
    Ok(merged(formats.into_iter()))
}

#[allow(unsafe_code)]
fn list(compute: &Compute, access: Access, image: ImageType) -> Result<Vec<[u32; 2]>> {
    let call = compute.api().clGetSupportedImageFormats()?;
    let ask = |formats: &mut [[u32; 2]]| {
        let (room, mut count) = (formats.len() as u32, 0);
        let formats = if room == 0 { ptr::null_mut() } else { formats.as_mut_ptr() };
        let context = compute.context().raw();
        // SAFETY: `compute` keeps the context alive, and `formats` has room for `room` formats.
        let status =
            unsafe { call(context, access.flag(), image.code(), room, formats, &mut count) };
        Error::check("clGetSupportedImageFormats", status).map(|()| count.min(MAX_FORMATS) as usize)
    };
    let mut formats = vec![[0; 2]; ask(&mut [])?];
    if !formats.is_empty() {
        let count = ask(&mut formats)?;
        formats.truncate(count);
    }
    formats.retain(|format| *format != [0; 2]);
    Ok(formats)
}
