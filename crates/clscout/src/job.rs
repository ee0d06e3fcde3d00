//! Work on one device that can be handed to a worker process.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::machine::Device;

/// Work that opens a device, and so may meet a crash or a hang.
pub(crate) trait Job: Serialize + DeserializeOwned {
    /// What the worker knows the job by.
    const NAME: &'static str;
    /// A sign of life. Each one restarts the timeout.
    type Progress: Serialize + DeserializeOwned;
    type Output: Serialize + DeserializeOwned;

    /// Does the work, on a device that is live in this process.
    fn run(self, device: &Device, progress: &mut dyn FnMut(Self::Progress)) -> Self::Output;
}
