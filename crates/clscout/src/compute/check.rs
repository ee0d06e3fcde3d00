//! Builds a program in a worker.

use crate::job::Job;
use crate::machine::Device;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct BuildJob;

impl Job for BuildJob {
    const NAME: &'static str = "build";
    type Progress = ();
    type Output = ();

    fn run(self, _: &Device, _: &mut dyn FnMut(())) {}
}
