//! Runs a [`Check`] on devices.

use crate::compute::{Check, Report};
use crate::exec::Batch;
use crate::machine::Device;
use crate::options::Options;

impl Check {
    /// Builds on `device`, which `options` found.
    pub fn run(&self, options: &Options, device: &Device) -> Report {
        let outcome = Batch::new(options.executor()).run(self.0.clone(), device, &mut |()| {});
        Report::new(device.clone(), outcome)
    }

    /// Builds on `devices`, several at a time, and gives their reports in the same order.
    ///
    /// Once a driver has hung on two devices, those that are still to come fail with no wait.
    pub fn run_all(&self, options: &Options, devices: &[Device]) -> impl Iterator<Item = Report> {
        let results = Batch::new(options.executor()).run_all(self.0.clone(), devices);
        results.map(|result| Report::new(result.device, result.output))
    }
}
