//! Finds out whether a driver survives the opening of a device.

use serde::{Deserialize, Serialize};

use crate::exec::{Job, Reporter};
use crate::machine::Device;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OpenJob;

impl Job for OpenJob {
    const NAME: &'static str = "open";
    type Progress = ();
    /// An error in opening does no harm, so only a fault is of interest.
    type Output = ();

    fn run(self, device: &Device, _: &Reporter<'_, ()>) {
        drop(device.open());
    }
}
