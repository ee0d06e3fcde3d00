//! Runs the measurements on one device, and reports each as it ends.
//!
//! This is the part that runs in the worker. It builds the kernels, measures the launch latency,
//! which sets the pace of the rest, and then runs each benchmark. Each figure is sent as soon as it
//! is known, so a crash loses only the later ones. Heartbeats in between keep a long measurement
//! from being taken for a hang.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Figure;
use super::benchmarks::transfer::Copied;
use super::benchmarks::{Failure, Harness, latency};
use super::pace::Pace;
use super::plan::{Benchmark, Run};
use super::tuning::Tuning;
use crate::compute::{Compute, Program};
use crate::exec::{Job, Reporter};
use crate::machine::{Device, Error};
use crate::problem::ProblemKind;

/// Lets a compiler join `x * a + b` into its fastest multiply-add, fused or not.
const OPTIONS: &str = "-cl-mad-enable";

/// The least time between signs of life, each of which wakes another process.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);

/// Measures these figures, as far as the device has their types.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BenchJob {
    pub(super) figures: Vec<Figure>,
}

/// Results travel as progress, so those before a crash are kept.
#[derive(Serialize, Deserialize)]
pub(crate) enum Progress {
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

impl Progress {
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
    type Progress = Progress;
    type Output = ();

    fn run(self, device: &Device, reporter: &Reporter<'_, Progress>) {
        if let Err(failure) = self.measure(device, reporter) {
            reporter.progress(Progress::failed(Vec::new(), failure));
        }
    }
}

impl BenchJob {
    fn measure(&self, device: &Device, reporter: &Reporter<'_, Progress>) -> Result<(), Failure> {
        let tuning = Tuning::of(device);
        let mut benchmarks = Benchmark::all(device, &tuning);
        benchmarks.retain(|benchmark| {
            benchmark.figures.iter().any(|figure| self.figures.contains(figure))
        });

        let heartbeat = Heartbeat { reporter, last: Cell::new(Instant::now()) };
        let alive = || heartbeat.beat();
        let compute = device.open()?;
        // Much of a build's time is a fixed cost, so all kernels share one. If it fails, each is
        // built alone, and a type that the compiler cannot handle costs only its own figure.
        let sources = benchmarks.iter().map(|benchmark| benchmark.source.as_str());
        let source: String = sources.chain([latency::SOURCE]).collect();
        let (shared, copied) = copy_during(&compute, tuning, &benchmarks, &alive, || {
            build(&compute, &source, reporter)
        });
        let mut copied = copied.into_iter();

        let harness = Harness::new(&compute, tuning, &alive);
        let programs = Programs { shared: shared.ok(), compute: &compute, reporter };
        let overhead = latency::measure(&harness, &*programs.holding(latency::SOURCE)?)?;
        self.conclude(&[Figure::LaunchLatency], Ok(vec![overhead.as_secs_f64() * 1e6]), reporter);

        let harness = Harness { pace: Pace::new(overhead, tuning.settle()), ..harness };
        for Benchmark { figures, source, run } in &benchmarks {
            reporter.progress(Progress::Started(figures[0]));
            let values = match run {
                Run::Kernel(run) => programs
                    .holding(source)
                    .map_err(Failure::from)
                    .and_then(|program| Ok(vec![run(&harness, &program)?])),
                Run::Copies(run) => copied.next().unwrap_or_else(|| run(&harness)).map(Vec::from),
            };
            self.conclude(figures, values, reporter);
        }
        Ok(())
    }

    /// Reports a measurement of `figures`, as far as they were asked for.
    fn conclude(
        &self,
        figures: &[Figure],
        values: Result<Vec<f64>, Failure>,
        reporter: &Reporter<'_, Progress>,
    ) {
        match values {
            Ok(values) => {
                for (figure, value) in figures.iter().zip(values) {
                    if self.figures.contains(figure) {
                        reporter.progress(Progress::Measured(*figure, value));
                    }
                }
            }
            Err(failure) => {
                let wanted = figures.iter().copied().filter(|figure| self.figures.contains(figure));
                reporter.progress(Progress::failed(wanted.collect(), failure));
            }
        }
    }
}

/// Gives signs of life, no more often than every [`HEARTBEAT_INTERVAL`].
struct Heartbeat<'a, 'b> {
    reporter: &'a Reporter<'b, Progress>,
    last: Cell<Instant>,
}

impl Heartbeat<'_, '_> {
    fn beat(&self) {
        if self.last.get().elapsed() >= HEARTBEAT_INTERVAL {
            self.reporter.progress(Progress::Alive);
            self.last.set(Instant::now());
        }
    }
}

/// Gives each benchmark a program that holds its kernel.
struct Programs<'a, 'b> {
    /// The program of all the kernels, if that could be built.
    shared: Option<Rc<Program>>,
    compute: &'a Compute,
    reporter: &'a Reporter<'b, Progress>,
}

impl Programs<'_, '_> {
    fn holding(&self, source: &str) -> Result<Rc<Program>, Error> {
        match &self.shared {
            Some(shared) => Ok(Rc::clone(shared)),
            None => build(self.compute, source, self.reporter),
        }
    }
}

fn build(
    compute: &Compute,
    source: &str,
    reporter: &Reporter<'_, Progress>,
) -> Result<Rc<Program>, Error> {
    reporter.compiling(|| compute.program(source).options(OPTIONS).build()).map(Rc::new)
}

/// Runs `compile`, and meanwhile the copies among `benchmarks` where that changes no figure. Their
/// results are in order, or there are none.
fn copy_during<T>(
    compute: &Compute,
    tuning: Tuning,
    benchmarks: &[Benchmark],
    alive: &dyn Fn(),
    compile: impl FnOnce() -> T,
) -> (T, Vec<Copied>) {
    if !tuning.can_copy_while_compiling() {
        return (compile(), Vec::new());
    }
    let (sender, beats) = mpsc::channel();

    thread::scope(|scope| {
        let copying = thread::Builder::new().spawn_scoped(scope, move || {
            run_copies(compute, tuning, benchmarks, &|| _ = sender.send(()))
        });
        let compiled = compile();
        // The copies may outlast the build, and are no hang while they go on.
        for () in &beats {
            alive();
        }
        (compiled, copying.ok().and_then(|thread| thread.join().ok()).unwrap_or_default())
    })
}

fn run_copies(
    compute: &Compute,
    tuning: Tuning,
    benchmarks: &[Benchmark],
    alive: &dyn Fn(),
) -> Vec<Copied> {
    let mut results = Vec::new();
    for benchmark in benchmarks {
        if let Run::Copies(run) = benchmark.run {
            results.push(run(&Harness::new(compute, tuning, alive)));
        }
    }
    results
}
