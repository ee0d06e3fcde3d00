//! The formats of pixels, and those that a device has.

use std::fmt;

use super::{ImageSize, MemoryBuilder};
use crate::machine::Result;

/// Declares an enum of OpenCL constants, with the way from and to their numbers.
macro_rules! constants {
    ($(#[$meta:meta])* $name:ident { $($variant:ident $c_name:literal = $number:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $c_name, "`")] $variant,)*
        }

        impl $name {
            fn number(self) -> u32 {
                match self { $(Self::$variant => $number,)* }
            }

            fn from_number(number: u32) -> Option<Self> {
                match number { $($number => Some(Self::$variant),)* _ => None }
            }
        }

        /// The name in C.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $c_name,)* })
            }
        }
    };
}

constants! {
    /// Which channels a pixel has, in the order in which they are stored.
    #[doc(alias = "cl_channel_order")]
    ChannelOrder {
        R "CL_R" = 0x10B0,
        A "CL_A" = 0x10B1,
        Rg "CL_RG" = 0x10B2,
        Ra "CL_RA" = 0x10B3,
        Rgba "CL_RGBA" = 0x10B5,
        Bgra "CL_BGRA" = 0x10B6,
        Argb "CL_ARGB" = 0x10B7,
        Intensity "CL_INTENSITY" = 0x10B8,
        Luminance "CL_LUMINANCE" = 0x10B9,
        Srgba "CL_sRGBA" = 0x10C1,
        Sbgra "CL_sBGRA" = 0x10C2,
        Abgr "CL_ABGR" = 0x10C3,
    }
}

constants! {
    /// What each channel holds. Kernels see the normalized types, `Snorm` and `Unorm`, as floats.
    #[doc(alias = "cl_channel_type")]
    ChannelType {
        SnormInt8 "CL_SNORM_INT8" = 0x10D0,
        SnormInt16 "CL_SNORM_INT16" = 0x10D1,
        UnormInt8 "CL_UNORM_INT8" = 0x10D2,
        UnormInt16 "CL_UNORM_INT16" = 0x10D3,
        SignedInt8 "CL_SIGNED_INT8" = 0x10D7,
        SignedInt16 "CL_SIGNED_INT16" = 0x10D8,
        SignedInt32 "CL_SIGNED_INT32" = 0x10D9,
        UnsignedInt8 "CL_UNSIGNED_INT8" = 0x10DA,
        UnsignedInt16 "CL_UNSIGNED_INT16" = 0x10DB,
        UnsignedInt32 "CL_UNSIGNED_INT32" = 0x10DC,
        HalfFloat "CL_HALF_FLOAT" = 0x10DD,
        Float "CL_FLOAT" = 0x10DE,
    }
}

/// The format of an [`Image`](super::Image). It prints as `CL_RGBA CL_FLOAT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "cl_image_format")]
#[non_exhaustive]
pub struct PixelFormat {
    /// Which channels a pixel has.
    pub order: ChannelOrder,
    /// What each of them holds.
    pub channel_type: ChannelType,
}

impl PixelFormat {
    /// The format with these channels.
    pub const fn new(order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self { order, channel_type }
    }

    pub(super) fn numbers(self) -> [u32; 2] {
        [self.order.number(), self.channel_type.number()]
    }

    fn from_numbers([order, channel_type]: [u32; 2]) -> Option<Self> {
        Some(Self::new(ChannelOrder::from_number(order)?, ChannelType::from_number(channel_type)?))
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.order, self.channel_type)
    }
}

impl MemoryBuilder<'_> {
    /// The formats that an image with these options and the dimensions of `size` can have.
    ///
    /// # Errors
    ///
    /// If the device has no such images, or the driver refuses.
    #[doc(alias = "clGetSupportedImageFormats")]
    pub fn image_formats(self, size: impl Into<ImageSize>) -> Result<Vec<PixelFormat>> {
        let size = size.into();
        size.check_kind(self.compute)?;
        let context = self.compute.context_handle();
        let listed = context.image_formats(self.access.flag(), size.kind as u32)?;
        Ok(listed.into_iter().filter_map(PixelFormat::from_numbers).collect())
    }
}
