//! Any bytes, as a requirement file that is then tried on a recorded machine.
#![no_main]

use std::sync::LazyLock;

use clscout::check::{Fit, Requirements};
use clscout::{Discovery, snapshot};

static MACHINE: LazyLock<Discovery> = LazyLock::new(|| {
    snapshot::read_from(&include_bytes!("../../samples/nvidia.json")[..], "sample").unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Requirements::read_from(bytes, "fuzz") {
        Ok(requirements) => {
            let assessment = requirements.check(&MACHINE);
            assert_eq!(assessment.ok, assessment.reasons.is_empty());
            for finding in assessment.devices {
                assert_eq!(finding.fit == Fit::Usable, finding.reasons.is_empty());
            }
        }
        Err(error) => assert!(!error.to_string().contains('\x1b')),
    }
});
