//! A reservation lasts as long as its program.

use std::fs;
use std::os::unix::process::ExitStatusExt as _;

use super::{Job, assert_busy, reserve, workstation};
use crate::run::{children, refusal};

#[test]
fn it_ends_with_sigkill_though_a_daemon_lives_on_with_the_descriptor() {
    let machine = workstation(&["a"]);
    let script = "exec 3<&0; setsid sh -c 'echo up; read -r _; echo alive' <&3 & wait";
    let mut holder = Job::of(reserve(&machine, &[]), &["sh", "-c", script]).holds("up");
    let waiter = Job::start(reserve(&machine, &[])).waits();
    holder.signal(libc::SIGKILL);
    waiter.holds("a");
    holder.child.stdin.take();
    holder.holds("alive");
}

#[test]
fn it_lasts_though_the_program_closes_every_descriptor() {
    let machine = workstation(&["a"]);
    let script = "import os; os.closerange(3, 4096); print('up', flush=True); os.read(0, 1)";
    let holder = Job::of(reserve(&machine, &[]), &["/usr/bin/python3", "-c", script]).holds("up");
    assert_busy(reserve(&machine, &["--no-wait"]));
    drop(holder);
    Job::start(reserve(&machine, &[])).holds("a");
}

#[test]
fn it_lasts_though_the_watcher_is_killed() {
    let machine = workstation(&["a"]);
    let holder = Job::start(reserve(&machine, &[])).holds("a");
    let is_clscout = |pid: &i32| {
        fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name == "clscout\n")
    };
    let watchers: Vec<_> = machine.processes().into_iter().filter(is_clscout).collect();
    assert_eq!(watchers.len(), 1);
    // SAFETY: this takes no pointer.
    unsafe { libc::kill(watchers[0], libc::SIGKILL) };
    assert_busy(reserve(&machine, &["--no-wait"]));
    drop(holder);
    Job::start(reserve(&machine, &[])).holds("a");
}

#[test]
fn the_program_has_no_strange_child_and_one_that_cannot_start_holds_nothing() {
    let machine = workstation(&["a"]);
    refusal(reserve(&machine, &[]).arg("/no/such/program"), 127);
    assert_eq!(children(&mut reserve(&machine, &["--no-wait"])), 0);
}

#[test]
fn a_signal_ends_the_wait_and_leaves_no_place_in_the_queue() {
    let machine = workstation(&["a", "b"]);
    let _holder = Job::start(reserve(&machine, &[])).holds("a");
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut command = reserve(&machine, &["-n", "2"]);
        // A shell ignores SIGINT in what it runs in the background, such as these tests.
        let restore = move || {
            // SAFETY: the default action needs no handler.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, restore) };
        let mut waiter = Job::start(command).waits();
        waiter.signal(signal);
        assert_eq!(waiter.child.wait().unwrap().signal(), Some(signal));
        assert_eq!(waiter.other_messages(), "");
    }
    Job::start(reserve(&machine, &["--no-wait"])).holds("b");
}
