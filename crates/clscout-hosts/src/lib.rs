//! A plugin that lists devices, and what it shares with the programs in `bin`.

use std::env;
use std::fs::File;
use std::io::Write as _;

use clscout::Options;

/// Runs the manual's Rust programs as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/choosing.md")]
struct Manual;

/// Prints a line for each device and each problem.
///
/// The variable `WORKER` names a worker program, and `CALL_INIT` asks for a call of `init`.
#[unsafe(no_mangle)]
pub extern "C" fn list_devices() {
    if env::var_os("CALL_INIT").is_some() {
        clscout::isolate::init();
    }
    let options = env::var_os("WORKER").into_iter().fold(Options::new(), Options::worker);
    let found = options.discover();
    for device in found.devices() {
        println!("device {}", device.name().unwrap_or_default());
    }
    for problem in found.problems() {
        println!("{} {problem}", problem.kind());
    }
}

/// Adds a line with this process's first argument to the file that the variable `STARTS` names.
pub fn log_start() {
    let Some(path) = env::var_os("STARTS") else { return };
    let line = format!("start {}\n", env::args().nth(1).unwrap_or_default());
    let log = File::options().create(true).append(true).open(path);
    log.and_then(|mut log| log.write_all(line.as_bytes())).expect("cannot log the start");
}
