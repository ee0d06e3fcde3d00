//! Reads and writes clinfo's reports.

use crate::job::Job;
use crate::machine::Device;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct ClinfoJob;

impl Job for ClinfoJob {
    const NAME: &'static str = "clinfo";
    type Progress = ();
    type Output = ();

    fn run(self, _: &Device, _: &mut dyn FnMut(())) {}
}
