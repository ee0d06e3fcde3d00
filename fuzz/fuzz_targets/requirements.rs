//! Any bytes, as a requirement file that is then tried on a recorded machine.
#![no_main]

use clscout::check::{Fit, Requirements};
use clscout_fuzz::{MACHINE, assert_printable};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Requirements::read_from(bytes, "fuzz") {
        Ok(requirements) => {
            let assessment = requirements.check(&MACHINE);
            assert_eq!(assessment.ok, assessment.reasons.is_empty());
            for finding in assessment.devices {
                assert_eq!(finding.fit == Fit::Usable, finding.reasons.is_empty());
            }
        }
        Err(error) => assert_printable(&error),
    }
});
