//! Nothing outlives the command, however it ends.

use std::time::{Duration, Instant};
use std::{fs, thread};

use clscout_testkit::{Fault, IS_SLOW, Machine, Stage, id};
use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{each, gpu};
use crate::binary::{Ran, command};

#[track_caller]
pub(super) fn wait_until(what: &str, done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(20), "it never came true that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn no_worker_outlives_a_command_that_is_killed() {
    let stubborn = gpu("bad").fault(Stage::PlatformList, Fault::HangIgnoringSignals);
    let machine = Machine::with(stubborn.log_calls());
    let mut child = command(&machine, &["list", "--timeout", "100"]).spawn().unwrap();
    wait_until("it hangs", || machine.calls("bad").iter().any(|c| c.stage == Stage::PlatformList));
    assert_eq!(machine.processes().len(), 3);
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("every worker is gone", || machine.processes().is_empty());
}

#[test]
fn many_runs_of_mixed_faults_leave_nothing_behind() {
    let stages = [
        Stage::Load,
        Stage::PlatformList,
        Stage::DeviceList,
        Stage::DeviceQuery(id::NAME),
        Stage::DeviceQuery(id::AVAILABLE),
        Stage::Unload,
    ];
    let faults = [
        Fault::Crash,
        Fault::Abort,
        Fault::Exit(1),
        Fault::HangIgnoringSignals,
        Fault::ForkChild,
        Fault::ChangeSignalHandlers,
        Fault::Stdout("noise\n".into()),
        Fault::AbortBeside("good".into()),
    ];
    let seeds: Vec<u8> = (0..if IS_SLOW { 24 } else { 200 }).collect();
    each(&seeds, 20, |seed| {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[*seed; 32]);
        let mut pick = |count: usize| random.next_u32() as usize % count;
        let mut drivers = ["a", "b"].map(gpu);
        for at in [0, 0, 1] {
            let (stage, fault) = (stages[pick(stages.len())], &faults[pick(faults.len())]);
            drivers[at] = drivers[at].clone().fault(stage, fault.clone());
        }
        let machine = Machine::builder().drivers(drivers).driver(gpu("good")).build();
        let scratch = tempfile::tempdir().unwrap();

        // With so short a timeout a loaded machine may lose the good driver, but must leave nothing.
        let timeout = if IS_SLOW { "1" } else { "0.4" };
        let name = if seed % 2 == 0 { "list" } else { "status" };
        let mut command = command(&machine, &[name, "--json", "--timeout", timeout]);
        let ran = Ran::of(
            command
                .envs(["TMPDIR", "TMP"].map(|name| (name, scratch.path())))
                .current_dir(scratch.path()),
        );
        assert!(matches!(ran.status, Some(0 | 1)) && ran.json()["devices"].is_array(), "{ran:?}");
        wait_until("every worker is gone", || machine.processes().is_empty());
        #[cfg(target_os = "linux")]
        for pid in ["a", "b", "good"].iter().flat_map(|driver| machine.loaded_by(driver)) {
            wait_until("no zombie is left", || !fs::exists(format!("/proc/{pid}")).unwrap());
        }
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    });
}
