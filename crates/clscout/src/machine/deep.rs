//! What only a context can tell of a device, as it was recorded.

use super::Device;
use crate::record::{DeepRecord, ImageFormat};

/// What only a context can tell of a device. `Options::deepen` asks, and snapshots keep it.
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
