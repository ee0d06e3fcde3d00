//! The snapshot reader. It starts from parts of the samples.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| clscout_fuzz::read_and_use(bytes));
