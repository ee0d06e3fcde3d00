//! What only a context can tell of a device.

/// The facts that need a context. Each is `None` where it was not asked, or could not be had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DeepRecord {
    /// `CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE` of a trivial kernel.
    pub kernel_multiple: Option<u64>,
    /// Sorted, and each format once.
    pub image_formats: Option<Vec<FormatRecord>>,
    /// Why a fact is missing, with the call and its code.
    pub errors: Vec<String>,
}

/// A `cl_image_format`, and the images that can have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FormatRecord {
    pub channel_order: u32,
    pub channel_type: u32,
    /// For each kind of access, one bit for each type of image.
    pub support: [u8; 4],
}
