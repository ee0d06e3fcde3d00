//! Any bytes, as a baseline of `bench` that is then held against a recorded machine.
#![no_main]

use clscout::bench::Baseline;
use clscout_fuzz::{MACHINE, assert_printable};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Baseline::read_from(bytes, "input") {
        Ok(baseline) => {
            let comparison = baseline.compare(&MACHINE, &[]);
            assert!(!comparison.passes(), "nothing was measured");
            assert!(comparison.missing.iter().all(|device| device.fails));
        }
        Err(error) => assert_printable(&error),
    }
});
