//! The things that can be measured, with their names and units.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! figures {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $key:literal, $label:literal, $unit:literal;)*) => {
        /// One thing that can be measured. It prints as a label for people, such as `FP32`.
        ///
        /// ```
        /// use clscout::bench::Figure;
        ///
        /// assert_eq!((Figure::Fp32.key(), Figure::Fp32.unit()), ("fp32_gflops", "GFLOPS"));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Figure {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Figure {
            /// Every figure, in the order of a report.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// One word for the figure, such as `fp32` or `upload-pinned`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The figure's key in JSON, which ends in its unit.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                }
            }

            /// The figure's unit. `G` is 10⁹.
            pub fn unit(self) -> &'static str {
                match self {
                    $(Self::$variant => $unit,)*
                }
            }
        }

        impl fmt::Display for Figure {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $label,)*
                })
            }
        }
    };
}

figures! {
    /// Single-precision arithmetic. A multiply-add counts as two operations.
    Fp32 = "fp32", "fp32_gflops", "FP32", "GFLOPS";
    /// Double-precision arithmetic, where the device has it.
    Fp64 = "fp64", "fp64_gflops", "FP64", "GFLOPS";
    /// Half-precision arithmetic, where the device has it.
    Fp16 = "fp16", "fp16_gflops", "FP16", "GFLOPS";
    /// 32-bit integer arithmetic. A multiply-add counts as two operations.
    Int32 = "int32", "int32_giops", "INT32", "GIOPS";
    /// How fast a kernel reads global memory.
    Memory = "memory", "memory_gb_per_s", "Memory bandwidth", "GB/s";
    /// A copy from ordinary host memory to the device.
    UploadPageable = "upload-pageable", "upload_pageable_gb_per_s", "Upload, pageable", "GB/s";
    /// A copy from the device to ordinary host memory.
    DownloadPageable = "download-pageable", "download_pageable_gb_per_s", "Download, pageable", "GB/s";
    /// A copy from host memory that the driver allocated to the device.
    UploadPinned = "upload-pinned", "upload_pinned_gb_per_s", "Upload, pinned", "GB/s";
    /// A copy from the device to host memory that the driver allocated.
    DownloadPinned = "download-pinned", "download_pinned_gb_per_s", "Download, pinned", "GB/s";
    /// The time from launching a trivial kernel until the host knows that it has ended.
    LaunchLatency = "latency", "launch_latency_us", "Launch latency", "µs";
}

impl Figure {
    /// What `clscout select --fastest` ranks by: most kernels are bound by one of these two.
    pub const OVERALL: &[Self] = &[Self::Fp32, Self::Memory];

    /// Whether the figure is a time, so that the faster device has the smaller one.
    pub fn lower_is_better(self) -> bool {
        self == Self::LaunchLatency
    }
}
