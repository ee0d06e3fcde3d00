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

/// Why a text is not a report.
#[derive(Debug)]
pub(crate) struct ReportError;

impl std::fmt::Display for ReportError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("line 1: it is not a clinfo report")
    }
}

impl std::error::Error for ReportError {}

/// Reads a report. `source` is the file's name as the user gave it.
pub(crate) fn read(_text: &str, _source: &str) -> Result<crate::record::Record, ReportError> {
    Err(ReportError)
}
