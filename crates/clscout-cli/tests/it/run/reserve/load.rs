//! Selectors that ask about the load, and `--working`.

use std::thread;
use std::time::Duration;

use clscout_testkit::{Device, Driver, Fault, Machine, Nvml, Platform, Real, Stage};

use super::{Job, assert_busy, gpu, next_line, reserve, with_locks};
use crate::run::{refusal, seen};

const ROOMY: &str = "gpu and free_memory >= 8GB";

/// A card called `a` that a job holds and has filled, beside a processor.
fn filled() -> (Machine, Nvml, Job) {
    let card = Platform::nvidia().device(Device::nvidia(1).name("a"));
    let drivers =
        [Driver::new("nvidia").platform(card), Driver::with_devices("host", [Device::cpu("core")])];
    let machine = with_locks(Machine::builder().drivers(drivers).nvml().build());
    let nvml = Nvml::of(&machine);
    nvml.card(0, 1);
    let holder = Job::start(reserve(&machine, &["-d", ROOMY])).holds("a");
    nvml.set(0, "free", 1 << 30).set(0, "utilization", 99);
    (machine, nvml, holder)
}

#[test]
fn a_card_that_a_job_fills_is_waited_for() {
    let (machine, nvml, holder) = filled();
    for selector in [ROOMY, "gpu and not utilization > 10", "gpu and free_memory > 8GB else cpu"] {
        assert_busy(reserve(&machine, &["--no-wait", "-d", selector]));
    }
    let waiter = Job::start(reserve(&machine, &["-d", ROOMY])).waits();
    nvml.set(0, "free", 20_u64 << 30);
    drop(holder);
    waiter.holds("a");
}

#[test]
fn a_card_that_can_never_match_is_not_waited_for() {
    let (machine, _, _holder) = filled();
    for selector in ["gpu and free_memory >= 30GB", "amd and free_memory >= 8GB"] {
        let message = refusal(&mut reserve(&machine, &["-d", selector]), 125);
        assert!(message.contains("no device matches"), "{message}");
    }
}

#[test]
fn the_state_is_read_again_after_the_wait() {
    let (machine, nvml, holder) = filled();
    nvml.set(0, "free", 20_u64 << 30);
    let mut waiter = Job::start(reserve(&machine, &["-d", ROOMY])).waits();
    nvml.set(0, "free", 2_000_000_000);
    drop(holder);
    let message = waiter.other_messages();
    assert!(message.contains("free_memory is 2 GB, needs at least 8 GB"), "{message}");
    assert_eq!(waiter.child.wait().unwrap().code(), Some(125));
}

#[test]
fn a_held_card_is_not_tried_and_one_that_fails_is_given_back() {
    let idle = Driver::with_devices("idle", [gpu("held", 16), gpu("broken", 8)]).log_calls();
    let machine = with_locks(Machine::builder().driver(idle).driver(Real::oclgrind()).build());
    let _holder = Job::start(reserve(&machine, &[])).holds("held");
    let _working =
        Job::start(reserve(&machine, &["--working", "-d", "any"])).holds("Oclgrind Simulator");
    let calls = machine.calls("idle");
    assert_eq!(calls.iter().filter(|call| call.stage == Stage::Context).count(), 1);
    assert_eq!(seen(&mut reserve(&machine, &["--no-wait"])), "idle: broken");
    assert_busy(reserve(&machine, &["--no-wait", "--working", "-d", "name = held"]));
}

#[test]
fn a_job_that_will_not_wait_sits_out_the_trial_of_another() {
    let hanging = gpu("a", 8).fault(Stage::Context, Fault::Hang);
    let machine = with_locks(Machine::with(Driver::with_devices("slow", [hanging]).log_calls()));
    let trying = Job::start(reserve(&machine, &["--working", "--timeout", "600"]));
    while !machine.calls("slow").iter().any(|call| call.stage == Stage::Context) {
        thread::sleep(Duration::from_millis(10));
    }
    let mut hurried = Job::start(reserve(&machine, &["--no-wait", "-v"]));
    while !next_line(&mut hurried.stderr).contains("is trying a card") {
        assert!(hurried.child.try_wait().unwrap().is_none());
    }
    drop(trying);
    hurried.holds("a");
}
