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
use crate::machine::Device;
use crate::problem::{Problem, Severity};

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
    /// Measures every figure, in this process.
    pub fn new() -> Self {
        Self { options: Options::new(), figures: Figure::ALL.to_vec() }
    }

    /// Measures under the options that the devices were found with. Where those isolate drivers,
    /// each device is measured in a worker, and a crash or a hang is a problem in its report.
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
        self.measure_with_progress(device, |_| {})
    }

    /// Like [`measure`](Self::measure), and calls `starting` as each longer measurement begins.
    pub fn measure_with_progress(
        &self,
        device: &Device,
        mut starting: impl FnMut(Figure),
    ) -> Report {
        let start = Instant::now();
        let (mut figures, mut problems, mut running) = (BTreeMap::new(), Vec::new(), None);
        let job = BenchJob { figures: self.figures.clone() };
        let ended = self.options.run_job(device, job, &mut |step| match step {
            Step::Started(figure) => {
                running = Some(figure);
                starting(figure);
            }
            Step::Measured(figure, value) => {
                running = None;
                figures.insert(figure, value);
            }
            Step::Failed { figures, kind, cause } => {
                running = None;
                let mut problem = Problem::new(kind, Severity::Error, cause);
                problem.driver = device.platform().driver().map(|driver| driver.name().to_owned());
                problems.push(unmeasured(device, &figures, problem));
            }
        });
        problems.extend(ended.err().map(|cause| unmeasured(device, running.as_slice(), cause)));
        Report { device: device.clone(), figures, problems, duration: start.elapsed() }
    }
}

/// `cause`, with its message made to say what it cost.
fn unmeasured(device: &Device, figures: &[Figure], cause: Problem) -> Problem {
    let names: Vec<&str> = figures.iter().map(|figure| figure.name()).collect();
    let message = match names.join(" and ").as_str() {
        "" => format!("cannot measure {device}: {}", cause.message),
        names => format!("cannot measure {names} on {device}: {}", cause.message),
    };
    Problem { message, ..cause }
}
