//! A command or a worker that gets a signal on Linux.

use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use clscout_testkit::{Fault, Machine, Stage};

use super::processes::wait_until;
use super::{Listed, each, gpu};
use crate::binary::command;

fn signal(pid: i32, signal: i32) {
    // SAFETY: sending a signal touches no memory.
    assert_eq!(unsafe { libc::kill(pid, signal) }, 0);
}

#[test]
fn no_worker_outlives_a_command_that_a_signal_ends() {
    let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGKILL];
    let cases: Vec<_> = signals.into_iter().flat_map(|s| [(s, true), (s, false)]).collect();
    each(&cases, 6, |&(number, whole_group)| {
        let stubborn = (gpu("bad").fault(Stage::Load, Fault::ForkChild))
            .fault(Stage::PlatformList, Fault::HangIgnoringSignals);
        let machine = Machine::with(stubborn.log_calls());
        let mut command = command(&machine, &["list"]);
        // A shell that runs the tests in the background makes them ignore SIGINT.
        // SAFETY: `signal` may be called after a fork.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
        let mut child = command.process_group(0).spawn().unwrap();
        wait_until("it hangs", || {
            machine.calls("bad").iter().any(|c| c.stage == Stage::PlatformList)
        });

        let pid = child.id().cast_signed();
        signal(if whole_group { -pid } else { pid }, number);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        wait_until("every worker is gone", || machine.processes().is_empty());
    });
}

#[test]
fn a_command_that_was_suspended_past_its_deadline_blames_nobody() {
    // Ctrl-Z stops the command alone. A job scheduler stops its workers too.
    each(&[false, true], 2, |&with_workers| {
        let slow = gpu("slow").fault(Stage::Load, Fault::Sleep(500));
        let machine = Machine::builder().drivers([slow, gpu("other")]).build();
        let mut command = command(&machine, &["list", "--json", "--timeout", "2"]);
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until("the driver loads", || machine.loads("slow") > 0);
        let stopped =
            if with_workers { machine.processes() } else { vec![child.id().cast_signed()] };
        stopped.iter().for_each(|process| signal(*process, libc::SIGSTOP));
        thread::sleep(Duration::from_secs(8));
        for process in stopped {
            // SAFETY: sending a signal touches no memory. It fails for a process that has ended.
            unsafe { libc::kill(process, libc::SIGCONT) };
        }
        let json = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        let listed = Listed { json };
        assert_eq!(listed.devices(), ["0:0 slow", "1:0 other"]);
        assert_eq!(listed.problems(), [""; 0]);
    });
}

#[test]
fn a_supervisor_that_is_told_to_end_gets_no_driver_disabled() {
    let machine = Machine::with(gpu("slow").fault(Stage::Load, Fault::Hang));
    let child = command(&machine, &["list", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the driver loads", || machine.loads("slow") > 0);
    let others = [child.id(), machine.loaded_by("slow")[0]].map(u32::cast_signed);
    let supervisor = machine.processes().into_iter().find(|process| !others.contains(process));
    signal(supervisor.unwrap(), libc::SIGTERM);
    let json = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(Listed { json }.problems(), ["no-worker -"]);
}
