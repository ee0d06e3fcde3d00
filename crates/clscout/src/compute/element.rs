//! The Rust types that can cross to a device as bytes.

#![allow(unsafe_code)]

/// Plain data that a buffer can hold and a kernel can take by value.
///
/// Arrays stand for vectors: `[f32; 4]` is `float4`, and also `float3`, which has room for four.
/// `usize` and `bool` are left out, as their size on a device is not the host's.
///
/// The feature `half` adds `half::f16` and `half::bf16`, and `bytemuck` adds the wrapper `Pod`.
///
/// # Layout
///
/// OpenCL C aligns a vector to its size, and Rust aligns an array to one item. So a structure of a
/// `float3` and a `uint` has 32 bytes, where one of a `[f32; 3]` and a `u32` has 16. Nothing can
/// check this at a launch. Either use no vector on the device:
///
/// ```
/// // typedef struct { float position[3]; uint id; } Particle;
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 3],
///     id: u32,
/// }
///
/// // SAFETY: four fields of four bytes leave no padding, and any bits are a value of each.
/// unsafe impl clscout::compute::Element for Particle {}
/// assert_eq!(size_of::<Particle>(), 16);
/// ```
///
/// Or spell out the padding on the host:
///
/// ```
/// // typedef struct { float3 position; uint id; } Particle;
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 4],
///     id: u32,
///     padding: [u32; 3],
/// }
///
/// // SAFETY: eight fields of four bytes leave no padding, and any bits are a value of each.
/// unsafe impl clscout::compute::Element for Particle {}
/// assert_eq!(size_of::<Particle>(), 32);
/// ```
///
/// # Safety
///
/// The type has no padding and holds no reference, and every pattern of bits is a value of it.
pub unsafe trait Element: Copy + Send + Sync + 'static {
    /// The OpenCL C name of the scalars that it is made of, if they are of one type. Launches use
    /// it to notice mistakes such as an `f64` in place of a `float`.
    const SCALAR: Option<&'static str> = None;
}

macro_rules! scalars {
    ($($type:ty = $name:literal),*) => {$(
        // SAFETY: a number has no padding and no invalid value.
        unsafe impl Element for $type {
            const SCALAR: Option<&'static str> = Some($name);
        }
    )*};
}

scalars!(i8 = "char", i16 = "short", i32 = "int", i64 = "long", f32 = "float", f64 = "double");
scalars!(u8 = "uchar", u16 = "ushort", u32 = "uint", u64 = "ulong");

#[cfg(feature = "half")]
scalars!(half::f16 = "half");

#[cfg(feature = "half")]
// SAFETY: it is a transparent wrapper of any `u16`. OpenCL C has no such type, and takes `ushort`.
unsafe impl Element for half::bf16 {}

// SAFETY: an array adds no padding to its elements.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const SCALAR: Option<&'static str> = T::SCALAR;
}

pub(super) fn zero<T: Element>() -> T {
    // SAFETY: every pattern of bits is a value of an element.
    unsafe { std::mem::zeroed() }
}

pub(super) fn as_bytes<T: Element>(values: &[T]) -> &[u8] {
    // SAFETY: an element has no padding, so each of these bytes is initialised.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

pub(super) fn as_bytes_mut<T: Element>(values: &mut [T]) -> &mut [u8] {
    // SAFETY: as for `as_bytes`, and whatever bytes are written make elements.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}
