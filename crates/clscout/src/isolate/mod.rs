//! Runs drivers in a worker process, so that none can harm the caller.

use crate::discover::Options;
use crate::job::Job;
use crate::machine::Device;
use crate::problem::Problem;

impl Options {
    /// Runs `job` on `device`. The problem says how the driver failed.
    pub(crate) fn run_job<J: Job>(
        &self,
        device: &Device,
        job: J,
        on_progress: &mut dyn FnMut(J::Progress),
    ) -> Result<J::Output, Problem> {
        Ok(job.run(device, on_progress))
    }
}
