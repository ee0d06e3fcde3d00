//! Who gets which cards, and when.

use std::fs;

use clscout_testkit::{Device, Machine, stdout};

use super::{Job, assert_busy, gpu, reserve, with_locks, workstation};
use crate::binary::CLSCOUT;
use crate::run::{run, seen};

/// Runs a job for each size, all at once, and returns how many cards each job saw.
fn run_under_xargs(machine: &Machine, sizes: &[usize]) -> Vec<usize> {
    // `mkdir` fails if another job has the card.
    let job = r#"set -e; cards=$(clinfo -l | sed -n 's/.*Device #.*: //p')
                 mkdir $cards; sleep 0.05; rmdir $cards; echo $cards"#;
    let folder = machine.root().join("in-use");
    fs::create_dir(&folder).unwrap();
    let all = r#"job=$1; shift
                 printf '%s\n' "$@" | xargs -P 40 -I N "$0" run --reserve -n N -- sh -c "$job""#;
    let mut shell = machine.command("sh");
    shell.current_dir(folder).env("TMPDIR", machine.root()).args(["-c", all, CLSCOUT, job]);
    let printed = stdout(shell.args(sizes.iter().map(usize::to_string)));
    let mut seen: Vec<_> = printed.lines().map(|line| line.split(' ').count()).collect();
    seen.sort_unstable();
    seen
}

#[test]
fn forty_jobs_share_four_cards_and_none_is_held_twice() {
    assert_eq!(run_under_xargs(&workstation(&["a", "b", "c", "d"]), &[1; 40]), [1; 40]);
}

#[test]
fn jobs_of_mixed_sizes_all_finish() {
    let mut sizes = [1, 4, 2, 3].repeat(6);
    let seen = run_under_xargs(&workstation(&["a", "b", "c", "d"]), &sizes);
    sizes.sort_unstable();
    assert_eq!(seen, sizes);
}

#[test]
fn a_job_gets_the_best_free_cards_or_waits_and_says_so_once() {
    let machine = workstation(&["a", "b", "c"]);
    let first = Job::start(reserve(&machine, &[])).holds("a");
    let _second = Job::start(reserve(&machine, &["-n", "2"])).holds("b c");
    assert_busy(reserve(&machine, &["--no-wait"]));
    assert_eq!(seen(&mut run(&machine, &["-n", "1"])), "test: a");

    let third = Job::start(reserve(&machine, &[])).waits();
    drop(first);
    assert_eq!(third.holds("a").other_messages(), "");
}

#[test]
fn jobs_that_will_not_wait_all_start_where_there_is_a_card_for_each() {
    let machine = workstation(&["a", "b", "c", "d", "e", "f", "g", "h"]);
    let start =
        || Job::of(reserve(&machine, &["--no-wait", "-n", "2"]), &["sh", "-c", "echo up; cat"]);
    let _jobs = [start(), start(), start(), start()].map(|job| job.holds("up"));
    assert_busy(reserve(&machine, &["--no-wait"]));
}

#[test]
fn a_job_that_wants_many_is_not_overtaken_for_the_cards_that_it_wants() {
    let machine = workstation(&["a", "b", "other"]);
    let first = Job::start(reserve(&machine, &[])).holds("a");
    let large = Job::start(reserve(&machine, &["-n", "2", "-d", "not name = other"])).waits();
    let _elsewhere = Job::start(reserve(&machine, &[])).holds("other");
    let small = Job::start(reserve(&machine, &[])).waits();
    drop(first);
    drop(large.holds("a b"));
    small.holds("a");
}

#[test]
fn a_waiting_job_holds_nothing_and_blocks_nobody_once_it_is_suspended() {
    let machine = workstation(&["a", "b"]);
    let first = Job::start(reserve(&machine, &[])).holds("a");
    let large = Job::start(reserve(&machine, &["-n", "2"])).waits();
    large.signal(libc::SIGSTOP);
    drop(Job::start(reserve(&machine, &[])).holds("b"));
    drop(first);
    large.signal(libc::SIGCONT);
    large.holds("a b");
}

#[test]
fn a_held_gpu_is_waited_for_and_does_not_send_the_job_to_the_processor() {
    let machine = with_locks(Machine::with_devices([gpu("a", 8), Device::cpu("core")]));
    let _holder = Job::start(reserve(&machine, &[])).holds("a");
    assert_busy(reserve(&machine, &["--no-wait"]));
    assert_busy(reserve(&machine, &["--no-wait", "-d", "gpu else cpu"]));
    Job::start(reserve(&machine, &["-d", "gpu or cpu"])).holds("core");
}

#[test]
fn jobs_inside_a_reservation_share_out_its_cards() {
    let machine = workstation(&["a", "b", "c"]);
    let inner = r#""$0" run --reserve -- sh -c 'clinfo -l' >&2 && echo $CLSCOUT_RESERVATION"#;
    let scope = stdout(reserve(&machine, &["-n", "3"]).args(["sh", "-c", inner, CLSCOUT]));

    let _outer = Job::start(reserve(&machine, &["-n", "3"])).holds("a b c");
    let inside = || {
        let mut command = reserve(&machine, &[]);
        command.env("CLSCOUT_RESERVATION", scope.trim());
        Job::start(command)
    };
    let _first = inside().holds("a");
    inside().holds("b");
}
