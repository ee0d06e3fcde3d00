//! Measures what a device really does: arithmetic, memory bandwidth, transfers and launch latency.
//!
//! ```no_run
//! use clscout::bench::{Bench, Figure};
//!
//! let device = clscout::discover().select("gpu else cpu")?;
//! let report = Bench::new().measure(&device);
//! match report.get(Figure::Fp32) {
//!     Some(gflops) => println!("{device}: {gflops:.0} GFLOPS"),
//!     None => report.problems().iter().for_each(|problem| eprintln!("{problem}")),
//! }
//! # Ok::<(), clscout::Error>(())
//! ```
//!
//! A figure is given only if the host has checked the result of the work that was timed. Launches
//! grow from a tiny size to about 8 ms, so a display's watchdog does not fire.
//! [`Selection::by_speed`](crate::Selection::by_speed) ranks devices by their reports.

mod figure;
mod job;
mod pace;
mod plan;
mod probes;
mod ranking;
mod report;
mod shape;

use std::collections::BTreeMap;
use std::time::Instant;

pub use figure::Figure;
pub(crate) use job::BenchJob;
use job::Step;
pub use report::Report;

use crate::discover::Options;
use crate::job::Hangs;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};

/// What to measure, and where.
///
/// ```
/// use clscout::bench::{Bench, Figure};
///
/// let device = clscout::discover().select("any")?;
/// let report = Bench::new().only(&[Figure::LaunchLatency]).measure(&device);
/// assert!(report.get(Figure::LaunchLatency) > Some(0.0));
/// assert_eq!(report.get(Figure::Fp32), None);
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bench {
    options: Options,
    figures: Vec<Figure>,
}

impl Default for Bench {
    fn default() -> Self {
        Self::new()
    }
}

impl Bench {
    /// Measures every figure.
    pub fn new() -> Self {
        Self { options: Options::new(), figures: Figure::ALL.to_vec() }
    }

    /// Measures under these options, of which the timeout matters: after
    /// [`isolate::init`](crate::isolate::init), each device is measured in a worker, and a crash or
    /// a hang is a problem in its report.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Measures these figures alone, which is quicker.
    #[must_use]
    pub fn only(self, figures: &[Figure]) -> Self {
        Self { figures: figures.to_vec(), ..self }
    }

    /// Measures `device`, which takes a second or a few. Other work on it lowers the figures.
    pub fn measure(&self, device: &Device) -> Report {
        self.run(device, &Hangs::default(), |_| {})
    }

    /// Measures `devices` in turn, since two may share a processor, a bus or a power supply.
    ///
    /// `starting` is told each device as it is opened, and then each figure that takes a while.
    /// Once a driver has hung on two devices, its others get a problem and no wait.
    pub fn measure_all(
        &self,
        devices: &[Device],
        mut starting: impl FnMut(&Device, Option<Figure>),
    ) -> Vec<Report> {
        let hangs = Hangs::default();
        let measure = |device: &Device| {
            starting(device, None);
            self.run(device, &hangs, |figure| starting(device, Some(figure)))
        };
        devices.iter().map(measure).collect()
    }

    fn run(&self, device: &Device, hangs: &Hangs, mut starting: impl FnMut(Figure)) -> Report {
        let start = Instant::now();
        let (mut figures, mut problems, mut running) = (BTreeMap::new(), Vec::new(), None);
        let job = BenchJob { figures: self.figures.clone() };
        let mut note = |step| match step {
            Step::Alive => {}
            Step::Started(figure) => {
                running = Some(figure);
                starting(figure);
            }
            Step::Measured(figure, value) => {
                running = None;
                tracing::debug!(%device, "{figure}: {value:.2} {}", figure.unit());
                figures.insert(figure, value);
            }
            Step::Failed { figures, kind, cause } => {
                running = None;
                problems.push(failure(device, &figures, kind, cause));
            }
        };
        let ended = hangs.guard(device, || self.options.run_job(device, job, &mut note));
        if let Err(mut problem) = ended {
            if let Some(figure) = running {
                problem.message = format!("cannot measure {}: {}", figure.name(), problem.message);
            }
            problems.push(problem);
        }
        Report { device: device.clone(), figures, problems, duration: start.elapsed() }
    }
}

/// Why `figures` are missing, or with none, why all are.
fn failure(device: &Device, figures: &[Figure], kind: ProblemKind, cause: String) -> Problem {
    let names: Vec<&str> = figures.iter().map(|figure| figure.name()).collect();
    let message = match names.join(" and ").as_str() {
        "" => format!("cannot measure {device}: {cause}"),
        names => format!("cannot measure {names} on {device}: {cause}"),
    };
    Problem::new(kind, Severity::Error, message).blaming(device.platform().driver())
}
