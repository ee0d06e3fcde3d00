//! Hands work on a device to a worker, so that a crash or a hang fails that device only.

use std::time::Duration;

use serde::de::DeserializeOwned;

use super::target::Target;
use super::wire::{Message, Step, Task};
use super::worker::{Limits, Listener};
use crate::discover::Options;
use crate::job::Job;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::Driver;

/// Drivers write their caches at exit. Discovery has reported those that fail there.
const TIME_TO_UNLOAD: Duration = Duration::from_millis(500);

struct Attendant<'a> {
    subject: String,
    on_progress: &'a mut dyn FnMut(&str),
    output: Option<Result<String, String>>,
}

impl Listener for Attendant<'_> {
    fn receive(&mut self, _: Step, message: Message) {
        match message {
            Message::Progress(progress) => (self.on_progress)(&progress),
            Message::Output(output) => self.output = Some(output),
            _ => {}
        }
    }

    fn subject(&self) -> String {
        self.subject.clone()
    }
}

impl Options {
    /// Runs `job` on `device`, in a worker of its own where isolation is on. The problem says how
    /// the driver failed. Threads may call this side by side.
    pub(crate) fn run_job<J: Job>(
        &self,
        device: &Device,
        job: J,
        on_progress: &mut dyn FnMut(J::Progress),
    ) -> Result<J::Output, Problem> {
        let driver = device.platform().driver();
        let subject = format!("the driver of device {} ({})", device.index(), name(device));
        if !super::is_on() || device.source().is_some() {
            let (live, _) = device.attach().map_err(|error| unusable(error, driver))?;
            return Ok(job.run(&live, on_progress));
        }
        if used_up_the_deadline(device) {
            let message = format!("{subject} hung until time ran out, and was not tried again");
            return Err(Problem { kind: ProblemKind::Hang, ..unusable(message, driver) });
        }
        let json = serde_json::value::to_raw_value(&job);
        // Sources may be large, and the wait long.
        drop(job);
        let job = json.map_err(|error| unusable(error, driver))?;
        let task = Task::Job { name: J::NAME.to_owned(), job, target: Target::of(device).into() };
        self.attend(task, subject, driver, &mut |progress| {
            // Progress is a sign of life even where it cannot be read.
            if let Ok(progress) = serde_json::from_str(progress) {
                on_progress(progress);
            }
        })
    }

    /// Asks the loader about itself. Where a driver of `found` harms its process, the loader gets
    /// only the driver of the first platform, which is the one that serves the `NULL` platform.
    #[cfg(feature = "clinfo")]
    pub(crate) fn run_loader_job(
        &self,
        found: &crate::Discovery,
        job: crate::clinfo::LoaderJob,
    ) -> Result<crate::clinfo::LoaderAnswers, Problem> {
        use ProblemKind::{Clash, Crash, Exit, Hang};

        use super::wire::Route;

        if !super::is_on() {
            return Ok(job.run(self));
        }
        let harmed =
            found.problems().iter().any(|p| matches!(p.kind(), Crash | Exit | Hang | Clash));
        let route = match found.platforms().next() {
            Some(first) if job.needs_drivers() => {
                Some(first.driver().filter(|_| harmed).cloned().map_or(Route::All, Route::Only))
            }
            _ => None,
        };
        let job = serde_json::to_string(&job).map_err(|error| unusable(error, None))?;
        self.attend(Task::LoaderJob { job, route }, "the loader".to_owned(), None, &mut |_| {})
    }

    fn attend<T: DeserializeOwned>(
        &self,
        task: Task,
        subject: String,
        driver: Option<&Driver>,
        on_progress: &mut dyn FnMut(&str),
    ) -> Result<T, Problem> {
        let mut attendant = Attendant { subject, on_progress, output: None };
        let limits = Limits::new(self);
        let limits = Limits { unload: limits.unload.min(TIME_TO_UNLOAD), ..limits };
        let fault = limits.run(task, &mut attendant).fault;
        let output = match (attendant.output, fault) {
            (Some(output), _) => output,
            (None, Some(fault)) => {
                return Err(fault.problem(&attendant.subject, driver, Severity::Error));
            }
            (None, None) => Err("the worker gave no result".to_owned()),
        };
        let output = output.and_then(|json| serde_json::from_str(&json).map_err(|e| e.to_string()));
        output.map_err(|cause| unusable(format!("{} failed: {cause}", attendant.subject), driver))
    }
}

/// Whether the device's driver hung in discovery until the deadline cut it short.
fn used_up_the_deadline(device: &Device) -> bool {
    let (found, driver) = (device.discovery(), device.platform().driver().map(Driver::name));
    let has = |kind| found.problems().iter().any(|one| one.kind == kind && one.driver() == driver);
    has(ProblemKind::Hang) && has(ProblemKind::IncompleteReport)
}

fn name(device: &Device) -> String {
    device.name().unwrap_or_else(|| "unnamed".to_owned())
}

fn unusable(cause: impl ToString, driver: Option<&Driver>) -> Problem {
    let problem = Problem::new(ProblemKind::DriverError, Severity::Error, cause.to_string());
    problem.blaming(driver)
}
