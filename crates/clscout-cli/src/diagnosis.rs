//! Says why this machine has no device.

use clscout::doctor::Doctor;
use clscout::{Discovery, Problem};

use crate::host::Host;

/// The problems to report in place of those of `found`, which has no device: likeliest cause first.
pub fn causes(host: &Host, found: &Discovery) -> Vec<Problem> {
    Doctor::new(host.options()).explain(found)
}
