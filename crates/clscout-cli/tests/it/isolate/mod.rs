//! Drivers that harm their process, through the real binary and the real loader.

mod clashes;
mod deadline;
mod faults;
mod jobs;
mod limits;
#[cfg(target_os = "linux")]
mod linux_supervisor;
#[cfg(target_os = "linux")]
mod linux_surroundings;
mod order;
mod processes;
mod queries;
#[cfg(target_os = "linux")]
mod signals;
mod surroundings;
mod unloading;
mod workers;

use std::path::Path;

use clscout_testkit::{Device, Driver, IS_SLOW, Machine, Stage, TIMEOUT};
use serde_json::Value;

use crate::binary::{Ran, clscout};
use processes::wait_until;

/// What is said of a driver that has used up [`TIMEOUT`].
const HUNG: &str = if IS_SLOW { "hung for 5 s" } else { "hung for 2 s" };

/// A driver with one GPU, both of this name.
fn gpu(name: &str) -> Driver {
    Driver::with_devices(name, [Device::gpu(name)])
}

/// The command that gets as far as this stage. `status --json` has all that `list --json` has, and
/// waits for drivers to unload.
fn command_reaching(stage: Stage) -> &'static str {
    if stage == Stage::Unload { "status" } else { "list" }
}

/// What `list --json` gave, on a machine that has a working device.
struct Listed {
    json: Value,
}

impl Listed {
    #[track_caller]
    fn on(machine: &Machine) -> Self {
        Self::by(machine, "list", &[])
    }

    #[track_caller]
    fn impatiently_on(machine: &Machine) -> Self {
        Self::by(machine, "list", &["--timeout", TIMEOUT])
    }

    #[track_caller]
    fn by(machine: &Machine, command: &str, flags: &[&str]) -> Self {
        let ran = clscout(machine, &[&[command, "--json"], flags].concat()).exits(0);
        if command == "list" { Self::checked(machine, &ran) } else { Self::cleared(machine, &ran) }
    }

    /// For a command that kills its workers, and does not wait until they are gone.
    #[track_caller]
    fn checked(machine: &Machine, ran: &Ran) -> Self {
        wait_until("every worker is gone", || machine.processes().is_empty());
        Self { json: ran.json() }
    }

    /// For a command that ends only after its workers.
    #[track_caller]
    fn cleared(machine: &Machine, ran: &Ran) -> Self {
        assert_eq!(machine.processes(), [0; 0], "processes are left: {ran:?}");
        Self { json: ran.json() }
    }

    /// `INDEX NAME` of each device.
    fn devices(&self) -> Vec<String> {
        let line = |device: &Value| format!("{} {}", text(&device["index"]), text(&device["name"]));
        self.json["devices"].as_array().unwrap().iter().map(line).collect()
    }

    /// `KIND DRIVER` of each problem, the driver by its name in the testkit.
    fn problems(&self) -> Vec<String> {
        let line = |problem: &Value| {
            let file = Path::new(text(&problem["driver"])).file_stem().unwrap().to_str().unwrap();
            format!(
                "{} {}",
                text(&problem["kind"]),
                file.trim_start_matches(|c: char| c.is_ascii_digit())
                    .strip_prefix('-')
                    .filter(|name| !name.is_empty())
                    .unwrap_or(file)
            )
        };
        self.json["problems"].as_array().unwrap().iter().map(line).collect()
    }

    /// Checks that the message of the problem at `position` holds each of `parts`.
    #[track_caller]
    fn says(&self, position: usize, parts: &[&str]) {
        let message = text(&self.json["problems"][position]["message"]);
        parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("-")
}

/// Checks the cases `at_once` at a time, since most of a hang is waiting. A thread that fails is
/// named for its case.
fn each<T: std::fmt::Debug + Sync>(cases: &[T], at_once: usize, check: impl Fn(&T) + Sync) {
    for cases in cases.chunks(if IS_SLOW { at_once.min(4) } else { at_once }) {
        std::thread::scope(|scope| {
            for case in cases {
                let thread = std::thread::Builder::new().name(format!("{case:?}"));
                thread.spawn_scoped(scope, || check(case)).unwrap();
            }
        });
    }
}
