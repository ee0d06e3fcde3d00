//! Finds what is broken, and how to mend it.

use crate::job::Job;
use crate::machine::Device;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct TrialJob;

impl Job for TrialJob {
    const NAME: &'static str = "trial";
    type Progress = ();
    type Output = ();

    fn run(self, _: &Device, _: &mut dyn FnMut(())) {}
}
