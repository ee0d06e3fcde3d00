//! The doctor on a file. It starts from parts of the frozen bug reports.
#![no_main]

use clscout::doctor::Doctor;
use clscout::{Options, snapshot};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(machine) = snapshot::read_from(bytes, "input") else { return };
    let report = Doctor::new(Options::new()).review(&machine);
    clscout_fuzz::assert_safe_fixes(report.problems());
    let saved = report.to_snapshot().to_string();
    snapshot::read_from(saved.as_bytes(), "input").expect("our own bug report is read");
});
