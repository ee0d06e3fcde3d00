//! The measurements that a device can take, in the order that they run.

use super::Figure;
use super::probes::number::{Fp16, Fp32, Fp64, Int32, Number};
use super::probes::{Failure, Rig, arithmetic, memory, transfer};
use super::shape::Shape;
use crate::catalog::property;
use crate::compute::Program;
use crate::machine::Device;

/// One measurement, and the figures that it gives.
pub(super) struct Probe {
    pub figures: Vec<Figure>,
    pub source: String,
    pub run: Run,
}

pub(super) enum Run {
    /// Needs a program that holds the probe's source.
    Kernel(fn(&Rig, &Program) -> Result<f64, Failure>),
    Copies(fn(&Rig) -> transfer::Copied),
}

impl Probe {
    /// Those that the device can run.
    pub fn all(device: &Device, shape: &Shape) -> Vec<Self> {
        use Figure as F;
        let lists = |names: &[&str]| names.iter().any(|name| device.has_extension(name));
        // Since OpenCL 1.2, double precision needs no extension.
        let core_fp64 = device.get(property::DOUBLE_FP_CONFIG).is_ok_and(|flags| flags.bits() != 0);
        let copies = |figures: [F; 2], run| Self {
            figures: figures.into(),
            source: String::new(),
            run: Run::Copies(run),
        };
        let (source, run) = (memory::source(shape), Run::Kernel(memory::measure));
        [
            Some(Self::arithmetic::<Fp32>(F::Fp32, device, shape)),
            (core_fp64 || lists(Fp64::EXTENSIONS))
                .then(|| Self::arithmetic::<Fp64>(F::Fp64, device, shape)),
            lists(Fp16::EXTENSIONS).then(|| Self::arithmetic::<Fp16>(F::Fp16, device, shape)),
            Some(Self::arithmetic::<Int32>(F::Int32, device, shape)),
            Some(Self { figures: vec![F::Memory], source, run }),
            Some(copies([F::UploadPageable, F::DownloadPageable], transfer::pageable)),
            Some(copies([F::UploadPinned, F::DownloadPinned], transfer::pinned)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn arithmetic<N: Number>(figure: Figure, device: &Device, shape: &Shape) -> Self {
        let source = arithmetic::source::<N>(device, shape);
        Self { figures: vec![figure], source, run: Run::Kernel(arithmetic::measure::<N>) }
    }
}
