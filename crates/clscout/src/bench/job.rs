//! Runs the measurements on one device, and reports each as it ends.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Figure;
use super::pace::Pace;
use super::probes::number::{Fp16, Fp32, Fp64, Int32, Number};
use super::probes::{Failure, Rig, arithmetic, latency, memory, transfer};
use super::shape::Shape;
use crate::catalog::property;
use crate::compute::Program;
use crate::error::Error;
use crate::job::Job;
use crate::machine::Device;
use crate::problem::ProblemKind;

/// Lets a compiler join `x * a + b` into its fastest multiply-add, fused or not.
const OPTIONS: &str = "-cl-mad-enable";

/// The least time between signs of life, each of which wakes another process.
const PULSE: Duration = Duration::from_millis(50);

/// Measures these figures, as far as the device has their types.
#[derive(Serialize, Deserialize)]
pub(crate) struct BenchJob {
    pub(super) figures: Vec<Figure>,
}

/// Results travel as progress, so those before a crash are kept.
#[derive(Serialize, Deserialize)]
pub(crate) enum Step {
    Alive,
    Started(Figure),
    Measured(Figure, f64),
    /// With no figures, nothing at all can be measured.
    Failed {
        figures: Vec<Figure>,
        kind: ProblemKind,
        cause: String,
    },
}

impl Step {
    fn failed(figures: Vec<Figure>, failure: Failure) -> Self {
        let (kind, cause) = match failure {
            Failure::Wrong(cause) => (ProblemKind::WrongResult, cause),
            Failure::Driver(error @ Error::Build { .. }) => {
                (ProblemKind::CannotBuild, error.to_string())
            }
            Failure::Driver(error) => (ProblemKind::DriverError, error.to_string()),
        };
        Self::Failed { figures, kind, cause }
    }
}

impl Job for BenchJob {
    const NAME: &'static str = "bench";
    type Progress = Step;
    type Output = ();

    fn run(self, device: &Device, progress: &mut dyn FnMut(Step)) {
        let progress = RefCell::new(progress);
        let report = |step| progress.borrow_mut()(step);
        if let Err(failure) = self.measure(device, &report) {
            report(Step::failed(Vec::new(), failure));
        }
    }
}

impl BenchJob {
    fn measure(&self, device: &Device, report: &dyn Fn(Step)) -> Result<(), Failure> {
        let shape = Shape::of(device);
        let mut probes = Probe::all(device, &shape);
        probes.retain(|probe| probe.figures.iter().any(|figure| self.figures.contains(figure)));

        let last_sign = Cell::new(Instant::now());
        let alive = || {
            if last_sign.get().elapsed() >= PULSE {
                report(Step::Alive);
                last_sign.set(Instant::now());
            }
        };
        let compute = device.open()?;
        let build = |source: &str| {
            alive();
            let program = compute.program(source).options(OPTIONS).build().map(Rc::new);
            alive();
            program
        };
        // Much of a build's time is a fixed cost, so all kernels share one. If it fails, each is
        // built alone, and a type that the compiler cannot handle costs only its own figure.
        let sources = probes.iter().map(|probe| probe.source.as_str());
        let shared = build(&sources.chain([latency::SOURCE]).collect::<String>());
        let program = |source: &str| shared.clone().or_else(|_| build(source));

        let pace = |overhead| Pace::new(overhead, shape.settle());
        let rig = Rig { compute: &compute, shape, pace: pace(Duration::ZERO), alive: &alive };
        let overhead = latency::measure(&rig, &*program(latency::SOURCE)?)?;
        self.conclude(&[Figure::LaunchLatency], Ok(vec![overhead.as_secs_f64() * 1e6]), report);

        let rig = Rig { pace: pace(overhead), ..rig };
        for Probe { figures, source, run } in &probes {
            report(Step::Started(figures[0]));
            let values = match run {
                Run::Kernel(run) => program(source)
                    .map_err(Failure::from)
                    .and_then(|program| Ok(vec![run(&rig, &program)?])),
                Run::Copies(run) => run(&rig).map(Vec::from),
            };
            self.conclude(figures, values, report);
        }
        Ok(())
    }

    /// Reports a measurement of `figures`, as far as they were asked for.
    fn conclude(
        &self,
        figures: &[Figure],
        values: Result<Vec<f64>, Failure>,
        report: &dyn Fn(Step),
    ) {
        let (figures, wanted) =
            (figures.iter().copied(), |figure: &_| self.figures.contains(figure));
        match values {
            Ok(values) => (figures.zip(values))
                .filter(|(figure, _)| wanted(figure))
                .for_each(|(figure, value)| report(Step::Measured(figure, value))),
            Err(failure) => report(Step::failed(figures.filter(wanted).collect(), failure)),
        }
    }
}

/// One measurement, and the figures that it gives.
struct Probe {
    figures: Vec<Figure>,
    source: String,
    run: Run,
}

enum Run {
    /// Needs a program that holds the probe's source.
    Kernel(fn(&Rig, &Program) -> Result<f64, Failure>),
    Copies(fn(&Rig) -> Result<[f64; 2], Failure>),
}

impl Probe {
    /// Those that the device can run.
    fn all(device: &Device, shape: &Shape) -> Vec<Self> {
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
