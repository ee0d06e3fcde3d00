//! Says why this machine has no device.

use clscout::{Discovery, Problem};

use crate::host::Host;

/// The problems to report in place of those of `found`, which has no device: likeliest cause first.
pub fn causes(_host: &Host, found: &Discovery) -> Vec<Problem> {
    found.problems().to_vec()
}
