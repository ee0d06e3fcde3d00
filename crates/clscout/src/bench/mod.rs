//! Measures what a device can do.

use crate::job::Job;
use crate::machine::Device;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct BenchJob;

impl Job for BenchJob {
    const NAME: &'static str = "bench";
    type Progress = ();
    type Output = ();

    fn run(self, _: &Device, _: &mut dyn FnMut(())) {}
}
