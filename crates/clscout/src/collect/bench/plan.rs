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
        // Since OpenCL 1.2, double precision needs no extension.
        let core_fp64 = device.get(property::DOUBLE_FP_CONFIG).is_ok_and(|flags| flags.bits() != 0);
        let mut all = vec![Self::arithmetic::<Fp32>(F::Fp32, device, tuning)];
        if core_fp64 || lists_any(device, Fp64::EXTENSIONS) {
            all.push(Self::arithmetic::<Fp64>(F::Fp64, device, tuning));
        }
        if lists_any(device, Fp16::EXTENSIONS) {
            all.push(Self::arithmetic::<Fp16>(F::Fp16, device, tuning));
        }
        all.push(Self::arithmetic::<Int32>(F::Int32, device, tuning));
        all.push(Self {
            figures: vec![F::Memory],
            source: memory::source(tuning),
            run: Run::Kernel(memory::measure),
        });
        all.push(Self::copies([F::UploadPageable, F::DownloadPageable], transfer::pageable));
        all.push(Self::copies([F::UploadPinned, F::DownloadPinned], transfer::pinned));
        all
    }

    fn copies(figures: [Figure; 2], run: fn(&Harness) -> transfer::Copied) -> Self {
        Self { figures: figures.into(), source: String::new(), run: Run::Copies(run) }
    }

    fn arithmetic<N: Number>(figure: Figure, device: &Device, tuning: &Tuning) -> Self {
        let source = arithmetic::source::<N>(device, tuning);
        Self { figures: vec![figure], source, run: Run::Kernel(arithmetic::measure::<N>) }
    }
}

fn lists_any(device: &Device, extensions: &[&str]) -> bool {
    extensions.iter().any(|name| device.has_extension(name))
}
