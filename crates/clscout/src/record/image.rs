//! Image formats, and the images and access that each is supported for.

use std::fmt;

use super::FormatRecord;
use super::channel_names::{CHANNEL_ORDER, CHANNEL_TYPE};
use crate::value::Enum;

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "cl_mem_object_type")]
#[non_exhaustive]
pub enum ImageType {
    /// One row.
    Image1d,
    /// One row, stored in a buffer.
    Image1dBuffer,
    /// An array of rows.
    Image1dArray,
    /// A plane.
    Image2d,
    /// An array of planes.
    Image2dArray,
    /// A volume.
    Image3d,
}

impl ImageType {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Image1d,
        Self::Image1dBuffer,
        Self::Image1dArray,
        Self::Image2d,
        Self::Image2dArray,
        Self::Image3d,
    ];

    /// Its word in snapshots, such as `2d_array`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Image1d => "1d",
            Self::Image1dBuffer => "1d_buffer",
            Self::Image1dArray => "1d_array",
            Self::Image2d => "2d",
            Self::Image2dArray => "2d_array",
            Self::Image3d => "3d",
        }
    }

    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }

    pub(crate) fn among(bits: u8) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |image| bits & image.bit() != 0)
    }
}

impl fmt::Display for ImageType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How kernels use an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "cl_mem_flags")]
#[non_exhaustive]
pub enum Access {
    /// Kernels read it.
    ReadOnly,
    /// Kernels write it.
    WriteOnly,
    /// Some kernels read it, and others write it.
    ReadWrite,
    /// One kernel both reads and writes it.
    KernelReadAndWrite,
}

impl Access {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::ReadOnly, Self::WriteOnly, Self::ReadWrite, Self::KernelReadAndWrite];
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ReadOnly => "read",
            Self::WriteOnly => "write",
            Self::ReadWrite => "read-write",
            Self::KernelReadAndWrite => "read-write in one kernel",
        })
    }
}

/// A format that a device supports for some images. It prints as `CL_RGBA CL_FLOAT`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "cl_image_format")]
pub struct ImageFormat(pub(crate) FormatRecord);

impl ImageFormat {
    /// Which channels a pixel has, such as `CL_RGBA`.
    pub fn channel_order(&self) -> Enum {
        Enum::new(self.0.channel_order.into(), &CHANNEL_ORDER)
    }

    /// What each channel holds, such as `CL_UNORM_INT8`.
    pub fn channel_type(&self) -> Enum {
        Enum::new(self.0.channel_type.into(), &CHANNEL_TYPE)
    }

    /// Whether such an image, used in this way, can have the format.
    pub fn supports(&self, image: ImageType, access: Access) -> bool {
        self.0.support[access as usize] & image.bit() != 0
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.channel_order(), self.channel_type())
    }
}

/// The formats in order, each once with all that it is supported for.
pub(crate) fn merged(formats: impl Iterator<Item = FormatRecord>) -> Vec<FormatRecord> {
    let mut formats: Vec<_> = formats.collect();
    formats.sort_unstable();
    formats.dedup_by(|next, kept| {
        let same =
            (next.channel_order, next.channel_type) == (kept.channel_order, kept.channel_type);
        if same {
            kept.support.iter_mut().zip(next.support).for_each(|(bits, more)| *bits |= more);
        }
        same
    });
    formats
}
