//! Asks what only a context can tell.

mod ask;
mod image;
mod names;

pub(crate) use ask::DeepJob;
pub(crate) use image::merged;
pub use image::{Access, ImageFormat, ImageType};
pub(crate) use names::{CHANNEL_ORDER, CHANNEL_TYPE};

use crate::discover::Options;
use crate::job::Hangs;
use crate::machine::{Device, Discovery};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::DeepRecord;

/// What only a context can tell of a device. [`Options::deepen`] asks, and snapshots keep it.
///
/// ```
/// use clscout::snapshot::{Access, ImageType};
///
/// let options = clscout::Options::new();
/// let found = options.discover();
/// for device in options.deepen(&found, found.devices().take(1)).devices() {
///     let formats = device.deep().image_formats().unwrap_or_default();
///     let readable = formats.iter().filter(|f| f.supports(ImageType::Image2d, Access::ReadOnly));
///     println!("{device} reads {} formats of 2D image", readable.count());
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Deep<'a>(&'a DeepRecord);

impl<'a> Deep<'a> {
    /// The multiple of work-group size that the driver prefers for a trivial kernel.
    #[doc(alias = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE")]
    pub fn kernel_work_group_multiple(self) -> Option<u64> {
        self.0.kernel_multiple
    }

    /// The supported image formats, by channel order and type. Empty on a device without images.
    #[doc(alias = "clGetSupportedImageFormats")]
    pub fn image_formats(self) -> Option<Vec<ImageFormat>> {
        Some(self.0.image_formats.as_ref()?.iter().cloned().map(ImageFormat).collect())
    }

    /// Why a fact that was asked for is missing. Control characters are not escaped.
    pub fn errors(self) -> impl Iterator<Item = &'a str> {
        self.0.errors.iter().map(String::as_str)
    }
}

impl Device {
    /// The facts that need a context, as far as they were recorded. It asks no driver.
    pub fn deep(&self) -> Deep<'_> {
        Deep(&self.record().deep)
    }
}

impl Options {
    /// A record of `machine` in which these of its devices have their [`Deep`] facts.
    ///
    /// It opens each device and compiles one small kernel. What fails becomes a problem, and costs
    /// that fact only. A machine that was read from a file is returned as it is.
    pub fn deepen(
        &self,
        machine: &Discovery,
        devices: impl IntoIterator<Item = Device>,
    ) -> Discovery {
        if machine.source().is_some() {
            return machine.clone();
        }
        let mut record = machine.record().into_owned();
        let hangs = Hangs::default();
        for device in devices.into_iter().filter_map(|device| machine.device(device.index())) {
            let mut so_far = DeepRecord::default();
            let ask = || self.run_job(&device, DeepJob, &mut |facts| so_far = facts);
            let deep = match hangs.guard(&device, ask) {
                Ok(deep) => {
                    record.problems.extend(deep.errors.iter().map(|why| failure(&device, why)));
                    deep
                }
                Err(problem) => {
                    so_far.errors.push(problem.message.clone());
                    record.problems.push(problem);
                    so_far
                }
            };
            let (platform, position) = device.positions();
            record.platforms[platform].devices[position].deep = deep;
        }
        Discovery::from_record(record)
    }
}

fn failure(device: &Device, why: &str) -> Problem {
    let message = format!("device {}: {why}", device.index());
    Problem::new(ProblemKind::DriverError, Severity::Warning, message)
        .blaming(device.platform().driver())
}
