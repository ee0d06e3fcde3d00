//! Runs a job in the runner. A new kind of job is one new line in [`Runner::job`].

use super::{Runner, tell};
use crate::isolate::target::Target;
use crate::isolate::wire::{Message, Route, Step};
use crate::job::Job;

impl Runner {
    pub(super) fn job(&self, name: &str, job: &str, target: &Target) {
        let output = match name {
            crate::compute::BuildJob::NAME => self.run::<crate::compute::BuildJob>(job, target),
            #[cfg(feature = "bench")]
            crate::bench::BenchJob::NAME => self.run::<crate::bench::BenchJob>(job, target),
            #[cfg(feature = "clinfo")]
            crate::clinfo::ClinfoJob::NAME => self.run::<crate::clinfo::ClinfoJob>(job, target),
            #[cfg(feature = "snapshot")]
            crate::deep::DeepJob::NAME => self.run::<crate::deep::DeepJob>(job, target),
            #[cfg(feature = "doctor")]
            crate::doctor::TrialJob::NAME => self.run::<crate::doctor::TrialJob>(job, target),
            _ => Err(format!("there is no job called {name}")),
        };
        tell::send(&Message::Output(output));
    }

    fn run<J: Job>(&self, job: &str, target: &Target) -> Result<String, String> {
        let job: J = serde_json::from_str(job).map_err(|error| error.to_string())?;
        let route = target.driver.clone().map_or(Route::All, Route::Only);
        let opened = self.open(&route).ok_or("it no longer loads")?;
        tell::step(Step::Find);
        let device = target.find(opened.live.platforms).ok_or("it no longer lists the device")?;
        tell::step(Step::Job);
        let output = job.run(&device, &mut |progress| {
            tell::send(&Message::Progress(serde_json::to_string(&progress).unwrap_or_default()));
        });
        serde_json::to_string(&output).map_err(|error| error.to_string())
    }

    /// With no route, the loader is told to load no driver.
    #[cfg(feature = "clinfo")]
    pub(super) fn loader_job(&self, job: &str, route: Option<&Route>) {
        if let Some((loader, Some(file))) = self.load_loader()
            && route != Some(&Route::All)
        {
            let name = |driver| crate::opencl::icd::library_name(driver, Some(&loader.path));
            super::route::narrow(&file, route.and_then(Route::driver).map(name).as_deref());
        }
        tell::step(Step::Platforms);
        let output = serde_json::from_str::<crate::clinfo::LoaderJob>(job)
            .and_then(|job| serde_json::to_string(&job.run(&self.options)));
        tell::send(&Message::Output(output.map_err(|error| error.to_string())));
    }
}
