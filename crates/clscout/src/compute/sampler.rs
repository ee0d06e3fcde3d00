//! How a kernel reads an image between its pixels and outside it.

use super::Compute;
use super::image;
use super::info::queries;
use crate::machine::{Device, Error, Result};
use crate::opencl::objects;

/// The argument for a `sampler_t`.
///
/// ```
/// use clscout::compute::{Addressing, Coordinates, Filter};
///
/// let compute = clscout::discover().select("image_support")?.open()?;
/// let tiled = compute.sampler(Coordinates::Normalized, Addressing::Repeat, Filter::Linear)?;
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "cl_sampler")]
pub struct Sampler {
    handle: objects::Sampler,
    pub(super) compute: Compute,
}

/// The unit of a [`Sampler`]'s coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coordinates {
    /// They count pixels.
    Pixels,
    /// The image reaches from 0 to 1.
    Normalized,
}

/// What a [`Sampler`] gives outside the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "cl_addressing_mode")]
pub enum Addressing {
    /// The kernel must stay inside.
    None,
    /// The nearest pixel of the edge.
    ClampToEdge,
    /// The border colour.
    Clamp,
    /// The image again. It needs [`Coordinates::Normalized`].
    Repeat,
    /// The image again, mirrored at each edge. It needs [`Coordinates::Normalized`].
    MirroredRepeat,
}

/// What a [`Sampler`] gives between pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "cl_filter_mode")]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// A weighted mean of those around.
    Linear,
}

impl Compute {
    /// A new sampler.
    ///
    /// # Errors
    ///
    /// If the device has no images, or the image is to repeat and the coordinates count pixels.
    #[doc(alias = "clCreateSampler")]
    pub fn sampler(
        &self,
        coordinates: Coordinates,
        addressing: Addressing,
        filter: Filter,
    ) -> Result<Sampler> {
        image::check_support(self)?;
        let normalized = coordinates == Coordinates::Normalized;
        // <https://github.com/KhronosGroup/OpenCL-Docs/blob/1fb076bc/OpenCL_C.txt#L10136-L10144>
        if !normalized && matches!(addressing, Addressing::Repeat | Addressing::MirroredRepeat) {
            return Err(Error::invalid(format!("{addressing:?} needs normalized coordinates")));
        }
        let addressing = match addressing {
            Addressing::None => 0x1130,
            Addressing::ClampToEdge => 0x1131,
            Addressing::Clamp => 0x1132,
            Addressing::Repeat => 0x1133,
            Addressing::MirroredRepeat => 0x1134,
        };
        let filter = match filter {
            Filter::Nearest => 0x1140,
            Filter::Linear => 0x1141,
        };
        let handle = objects::Sampler::new(self.context_handle(), normalized, addressing, filter)?;
        Ok(Sampler { handle, compute: self.clone() })
    }
}

impl Sampler {
    queries!("cl_sampler", "sampler", "filter_mode");

    fn device(&self) -> &Device {
        self.compute.device()
    }
}
