//! The reader of clinfo reports. It starts from parts of the samples, in each of their forms.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| clscout_fuzz::read_and_use(bytes));
