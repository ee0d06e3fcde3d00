//! Asks what only a context can tell.

use crate::job::Job;
use crate::machine::Device;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct DeepJob;

impl Job for DeepJob {
    const NAME: &'static str = "deep";
    type Progress = ();
    type Output = ();

    fn run(self, _: &Device, _: &mut dyn FnMut(())) {}
}
