//! The common properties of a device, as one plain struct.

use std::fmt;

use super::{Device, DeviceType};
use crate::catalog::{Unit, property as p};
use crate::text::escape;
use crate::value::Version;

macro_rules! summary {
    (|$device:ident| $($(#[$doc:meta])* $field:ident: $type:ty = $read:expr, $label:literal, $show:expr;)*) => {
        /// The properties that most programs want, read once. It prints as readable text.
        ///
        /// A field is `None` where the device has no such property or its query failed.
        ///
        /// ```
        /// for device in clscout::discover().devices() {
        ///     let summary = device.summary();
        ///     if summary.max_work_group_size >= Some(256) {
        ///         println!("{summary}");
        ///     }
        /// }
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Summary {
            $($(#[$doc])* pub $field: Option<$type>,)*
            /// The extensions that the device lists.
            pub extensions: Vec<String>,
        }

        impl Device {
            /// Reads the common properties.
            pub fn summary(&self) -> Summary {
                let $device = self;
                Summary { $($field: $read,)* extensions: self.extensions().to_vec() }
            }
        }

        impl fmt::Display for Summary {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $(if let Some(value) = &self.$field {
                    writeln!(f, "{:LABEL_WIDTH$}{}", $label, escape(&$show(value)))?;
                })*
                write!(f, "{:LABEL_WIDTH$}{}", "Extensions", escape(&self.extensions.join(" ")))
            }
        }
    };
}

const LABEL_WIDTH: usize = 26;

summary! { |d|
    /// The device's name.
    name: String = d.name(), "Name", plain;
    /// The product's name, where it differs from the chip's.
    board_name: String = d.board_name(), "Board", plain;
    /// Who made the device.
    vendor: String = d.vendor(), "Vendor", plain;
    /// The platform's name.
    platform: String = d.platform().name(), "Platform", plain;
    /// The device's type.
    device_type: DeviceType = d.device_type(), "Type", plain;
    /// The OpenCL version that the device supports.
    opencl_version: Version = d.opencl_version(), "OpenCL version", plain;
    /// The version of the kernel language.
    opencl_c_version: Version = d.opencl_c_version(), "OpenCL C version", plain;
    /// The driver's version.
    driver_version: String = d.driver_version(), "Driver version", plain;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    profile: String = d.get(p::PROFILE).ok(), "Profile", plain;
    /// Whether the device can be used.
    available: bool = d.get(p::AVAILABLE).ok(), "Available", yes_no;
    /// The number of compute units.
    compute_units: u32 = d.compute_units(), "Compute units", plain;
    /// The highest clock, in MHz.
    clock_mhz: u32 = d.get(p::MAX_CLOCK_FREQUENCY).ok(), "Clock", |mhz| format!("{mhz} MHz");
    /// Global memory, in bytes.
    global_memory: u64 = d.memory(), "Global memory", bytes;
    /// The cache of global memory, in bytes.
    global_cache: u64 = d.get(p::GLOBAL_MEM_CACHE_SIZE).ok(), "Global cache", bytes;
    /// One cache line, in bytes.
    cache_line: u32 = d.get(p::GLOBAL_MEM_CACHELINE_SIZE).ok(), "Cache line", bytes;
    /// Local memory of one work-group, in bytes.
    local_memory: u64 = d.get(p::LOCAL_MEM_SIZE).ok(), "Local memory", bytes;
    /// The largest constant buffer, in bytes.
    max_constant_buffer: u64 = d.get(p::MAX_CONSTANT_BUFFER_SIZE).ok(), "Largest constant buffer", bytes;
    /// The largest buffer, in bytes.
    max_allocation: u64 = d.get(p::MAX_MEM_ALLOC_SIZE).ok(), "Largest allocation", bytes;
    /// The most work-items in a work-group.
    max_work_group_size: usize = d.get(p::MAX_WORK_GROUP_SIZE).ok(), "Largest work-group", plain;
    /// The most work-items along each dimension of a work-group.
    max_work_item_sizes: Vec<usize> = d.get(p::MAX_WORK_ITEM_SIZES).ok(), "Work-items per dimension", extent;
    /// Whether the device has images.
    image_support: bool = d.get(p::IMAGE_SUPPORT).ok(), "Images", yes_no;
    /// The largest 2D image: width and height in pixels.
    max_image_2d: [usize; 2] = both(d.get(p::IMAGE2D_MAX_WIDTH).ok(), d.get(p::IMAGE2D_MAX_HEIGHT).ok()), "Largest 2D image", extent;
    /// The largest 3D image: width, height and depth in pixels.
    max_image_3d: [usize; 3] = image_3d(d), "Largest 3D image", extent;
    /// The most images that a kernel can read.
    max_read_images: u32 = d.get(p::MAX_READ_IMAGE_ARGS).ok(), "Read image arguments", plain;
    /// The most images that a kernel can write.
    max_write_images: u32 = d.get(p::MAX_WRITE_IMAGE_ARGS).ok(), "Write image arguments", plain;
    /// The most samplers in a kernel.
    max_samplers: u32 = d.get(p::MAX_SAMPLERS).ok(), "Samplers", plain;
    /// The most constant arguments of a kernel.
    max_constant_args: u32 = d.get(p::MAX_CONSTANT_ARGS).ok(), "Constant arguments", plain;
    /// The size of all of a kernel's arguments, in bytes.
    max_parameter_size: usize = d.get(p::MAX_PARAMETER_SIZE).ok(), "Size of all arguments", |size: &usize| bytes(&(*size as u64));
    /// Whether memory has error correction.
    error_correction: bool = d.get(p::ERROR_CORRECTION_SUPPORT).ok(), "Error correction", yes_no;
    /// The resolution of the profiling timer, in nanoseconds.
    timer_resolution_ns: usize = d.get(p::PROFILING_TIMER_RESOLUTION).ok(), "Timer resolution", |ns| format!("{ns} ns");
    /// Whether the device is little-endian.
    little_endian: bool = d.get(p::ENDIAN_LITTLE).ok(), "Little-endian", yes_no;
}

fn both(width: Option<usize>, height: Option<usize>) -> Option<[usize; 2]> {
    Some([width?, height?])
}

fn image_3d(device: &Device) -> Option<[usize; 3]> {
    Some([
        device.get(p::IMAGE3D_MAX_WIDTH).ok()?,
        device.get(p::IMAGE3D_MAX_HEIGHT).ok()?,
        device.get(p::IMAGE3D_MAX_DEPTH).ok()?,
    ])
}

fn plain(value: &impl ToString) -> String {
    value.to_string()
}

fn yes_no(value: &bool) -> String {
    if *value { "yes" } else { "no" }.to_owned()
}

fn bytes(size: &(impl Into<u64> + Copy)) -> String {
    Unit::Bytes.format((*size).into())
}

fn extent(sizes: &impl AsRef<[usize]>) -> String {
    sizes.as_ref().iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")
}
