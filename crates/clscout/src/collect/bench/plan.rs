//! The measurements that a device can take, in the order that they run.

use super::Figure;
use super::benchmarks::number::{Fp16, Fp32, Fp64, Int32, Number};
use super::benchmarks::{Failure, Harness, arithmetic, memory, transfer};
use super::tuning::Tuning;
use crate::catalog::property;
use crate::compute::Program;
use crate::machine::Device;

/// One measurement, and the figures that it gives.
pub(super) struct Benchmark {
    pub figures: Vec<Figure>,
    pub source: String,
    pub run: Run,
}

pub(super) enum Run {
    /// Needs a program that holds the benchmark's source.
    Kernel(fn(&Harness, &Program) -> Result<f64, Failure>),
    Copies(fn(&Harness) -> transfer::Copied),
}

impl Benchmark {
    /// Those that the device can run.
    pub fn all(device: &Device, tuning: &Tuning) -> Vec<Self> {
        use Figure as F;
        let lists = |names: &[&str]| names.iter().any(|name| device.has_extension(name));
        // Since OpenCL 1.2, double precision needs no extension.
        let core_fp64 = device.get(property::DOUBLE_FP_CONFIG).is_ok_and(|flags| flags.bits() != 0);
        let copies = |figures: [F; 2], run| Self {
            figures: figures.into(),
            source: String::new(),
            run: Run::Copies(run),
        };
        let (source, run) = (memory::source(tuning), Run::Kernel(memory::measure));
        [
            Some(Self::arithmetic::<Fp32>(F::Fp32, device, tuning)),
            (core_fp64 || lists(Fp64::EXTENSIONS))
                .then(|| Self::arithmetic::<Fp64>(F::Fp64, device, tuning)),
            lists(Fp16::EXTENSIONS).then(|| Self::arithmetic::<Fp16>(F::Fp16, device, tuning)),
            Some(Self::arithmetic::<Int32>(F::Int32, device, tuning)),
            Some(Self { figures: vec![F::Memory], source, run }),
            Some(copies([F::UploadPageable, F::DownloadPageable], transfer::pageable)),
            Some(copies([F::UploadPinned, F::DownloadPinned], transfer::pinned)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn arithmetic<N: Number>(figure: Figure, device: &Device, tuning: &Tuning) -> Self {
        let source = arithmetic::source::<N>(device, tuning);
        Self { figures: vec![figure], source, run: Run::Kernel(arithmetic::measure::<N>) }
    }
}
