//! The rules that blame a driver, on made-up drivers and a made-up clock.

mod drivers;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use drivers::{Call, Effect, FakeDriver, LAYER, REGISTRY_LAYER, driver};

use crate::catalog::{Property, property};
use crate::exec::fake;
use crate::machine::{Device, Discovery};
use crate::record::{Answer, Silence};

const TIMEOUT: Duration = Duration::from_secs(1);
const VENDOR: &Property = property::VENDOR.property();

fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// What is found, and by how many workers.
fn discover_counting<const N: usize>(machine: [FakeDriver; N]) -> (Discovery, usize) {
    let workers = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&workers);
    let found = super::in_workers(&fake::executor(TIMEOUT, move |request| {
        counter.fetch_add(1, SeqCst);
        drivers::script(&machine, request)
    }));
    (found, workers.load(SeqCst))
}

fn discover<const N: usize>(machine: [FakeDriver; N]) -> Discovery {
    discover_counting(machine).0
}

/// The name of each device, which is that of its driver, or `?` where it gave none.
fn devices(found: &Discovery) -> String {
    let names = found.devices().map(|device| device.name().unwrap_or_else(|| "?".to_owned()));
    names.collect::<Vec<_>>().join(" ")
}

/// Each problem as `severity kind driver`.
fn problems(found: &Discovery) -> Vec<String> {
    let all = found.problems().iter();
    all.map(|it| format!("{} {} {}", it.severity(), it.kind(), it.driver().unwrap_or("-")))
        .collect()
}

fn silences(device: &Device) -> Vec<Silence> {
    let answers = device.record().answers.values().cloned().collect::<Vec<_>>();
    let silent = answers.into_iter().filter_map(|answer| match answer {
        Answer::Silent(silence) => Some(silence),
        _ => None,
    });
    silent.collect()
}

#[test]
fn a_healthy_machine_takes_one_worker() {
    let (found, workers) = discover_counting([driver("a"), driver("b").devices(2)]);
    assert_eq!((devices(&found).as_str(), problems(&found).len(), workers), ("a b b", 0, 1));
}

#[test]
fn a_driver_that_cannot_be_listed_is_named_wherever_it_stands() {
    for call in [Call::Load, Call::Start] {
        for (effect, kind) in
            [(Effect::Crash, "crash"), (Effect::Exit, "exit"), (Effect::Hang, "hang")]
        {
            for position in 0..3 {
                let mut machine = [driver("bad").on(call, effect), driver("a"), driver("b")];
                machine[..=position].rotate_left(1);
                let found = discover(machine);
                assert_eq!(devices(&found), "a b");
                assert_eq!(problems(&found), [format!("error {kind} bad")]);
            }
        }
    }
}

#[test]
fn a_crash_in_a_query_costs_that_answer_alone() {
    let bad = driver("bad").devices(2).on(Call::Query(VENDOR), Effect::Crash);
    let found = discover([bad, driver("good")]);
    assert_eq!(
        (devices(&found), problems(&found)),
        ("bad bad good".into(), vec!["warning crash bad".into()])
    );
    let lost: Vec<_> = found.devices().map(|device| silences(&device)).collect();
    assert_eq!(lost, [vec![Silence::Crashed], vec![Silence::Crashed], vec![]]);
}

#[test]
fn a_query_that_hangs_is_put_to_no_other_device_of_that_driver() {
    let bad = driver("bad").devices(3).on(Call::Query(VENDOR), Effect::Hang);
    let found = discover([bad, driver("good")]);
    assert_eq!(problems(&found), ["warning hang bad"]);
    let lost: Vec<_> = found.devices().flat_map(|device| silences(&device)).collect();
    assert_eq!(lost, [Silence::Hung, Silence::NotAsked, Silence::NotAsked]);
}

#[test]
fn a_driver_that_hangs_in_every_query_is_given_up_and_the_other_is_whole() {
    let (found, workers) =
        discover_counting([driver("bad").on(Call::EveryQuery, Effect::Hang), driver("good")]);
    assert_eq!(devices(&found), "? good");
    assert_eq!(problems(&found), ["warning hang bad", "warning incomplete-report bad"]);
    assert_eq!(silences(&found.devices().last().unwrap()), []);
    assert_eq!(workers, 4);
}

#[test]
fn a_fault_in_unloading_is_a_warning_and_loses_nothing() {
    for (effect, kind) in [(Effect::Crash, "crash"), (Effect::Hang, "hang")] {
        let found = discover([driver("good"), driver("bad").on(Call::Unload, effect)]);
        assert_eq!(devices(&found), "good bad");
        assert_eq!(problems(&found), [format!("warning {kind} bad")]);
    }
}

#[test]
fn a_clash_names_the_pair_and_no_bystander() {
    for effect in [Effect::CrashBeside("left"), Effect::HangBeside("left")] {
        let found =
            discover([driver("left"), driver("other"), driver("right").on(Call::Start, effect)]);
        assert_eq!(devices(&found), "left other right");
        assert_eq!(problems(&found), ["warning clash right"]);
        let message = found.problems()[0].message();
        assert!(message.starts_with("the drivers left and right work alone"), "{message}");
    }
}

#[test]
fn a_clash_is_found_behind_a_driver_that_crashes_alone() {
    let right = driver("right").on(Call::Start, Effect::CrashBeside("left"));
    let found = discover([driver("bad").on(Call::Load, Effect::Crash), driver("left"), right]);
    assert_eq!(problems(&found), ["error crash bad", "warning clash right"]);
}

#[test]
fn a_clash_is_found_behind_an_earlier_fault_in_a_query() {
    let name = Call::Query(property::NAME.property());
    let slow = Effect::Take(milliseconds(50));
    for (call, effect, kind) in [
        (name, Effect::Crash, "crash"),
        (name, Effect::Hang, "hang"),
        (Call::EveryQuery, slow, "incomplete-report"),
    ] {
        let late = Call::Query(property::MAX_WORK_GROUP_SIZE.property());
        let right = driver("right").on(late, Effect::CrashBeside("left"));
        let found = discover([driver("bad").on(call, effect), driver("left"), right]);
        assert_eq!(problems(&found), [format!("warning {kind} bad"), "warning clash right".into()]);
    }
}

#[test]
fn a_thread_that_crashes_in_another_drivers_call_is_blamed_on_its_own_driver() {
    for (crashes_after, other_takes) in [(60, 100), (5, 10), (400, 700)] {
        let bad = driver("bad").on(Call::Load, Effect::CrashLater(milliseconds(crashes_after)));
        let good = driver("good").on(Call::Start, Effect::Take(milliseconds(other_takes)));
        for machine in [[bad.clone(), good.clone()], [good.clone(), bad.clone()]] {
            assert_eq!(problems(&discover(machine)), ["error crash bad"]);
        }
    }
}

#[test]
fn a_suspended_command_blames_nobody() {
    for call in [Call::Start, Call::Query(VENDOR), Call::Unload] {
        let stopped = driver("a").on(call, Effect::Suspend(60 * TIMEOUT));
        let (found, workers) = discover_counting([stopped, driver("b")]);
        assert_eq!((devices(&found).as_str(), problems(&found).len(), workers), ("a b", 0, 1));
    }
}

#[test]
fn a_slow_driver_is_named_and_does_not_use_up_the_time_of_the_next() {
    let slow = driver("slow").devices(4).on(Call::EveryQuery, Effect::Take(milliseconds(20)));
    let found = discover([slow, driver("good")]);
    assert_eq!(devices(&found), "slow slow slow slow good");
    assert_eq!(problems(&found), ["warning incomplete-report slow"]);
    assert_eq!(silences(&found.devices().last().unwrap()), []);
}

#[test]
fn a_driver_that_is_slow_to_list_its_devices_is_named_and_hides_no_other() {
    let slow = driver("slow").devices(8).on(Call::ListDevices, Effect::Take(milliseconds(600)));
    let found = discover([slow, driver("good")]);
    assert_eq!(devices(&found), "good");
    assert_eq!(problems(&found), ["error incomplete-report slow"]);
}

#[test]
fn a_deadlock_is_not_excused_by_drivers_that_are_slow_to_start() {
    let [a, b] =
        ["a", "b"].map(|name| driver(name).on(Call::Start, Effect::Take(milliseconds(410))));
    let found = discover([a, b.on(Call::Start, Effect::HangBeside("a"))]);
    let [clash] = found.problems() else { panic!("{:?}", problems(&found)) };
    assert!(clash.message().starts_with("the drivers a and b work alone"), "{clash}");
}

#[test]
fn drivers_that_only_together_take_longer_than_the_timeout_have_not_hung() {
    let machine =
        ["a", "b", "c"].map(|name| driver(name).on(Call::Start, Effect::Take(milliseconds(600))));
    let found = discover(machine);
    assert_eq!((devices(&found).as_str(), problems(&found).len()), ("a b c", 0));
}

#[test]
fn any_number_of_hung_drivers_are_all_named_in_time() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| driver(name).on(Call::Start, Effect::Hang));
    let found = discover([a, b, c, d, driver("good")]);
    assert_eq!(devices(&found), "good");
    assert_eq!(problems(&found), ["a", "b", "c", "d"].map(|name| format!("error hang {name}")));
}

#[test]
fn a_failure_that_never_comes_again_blames_no_driver() {
    let workers = AtomicUsize::new(0);
    let found = super::in_workers(&fake::executor(TIMEOUT, move |request| {
        let mut first = driver("a");
        if workers.fetch_add(1, SeqCst) == 0 {
            first = first.on(Call::Start, Effect::Crash);
        }
        drivers::script(&[first, driver("b")], request)
    }));
    assert_eq!((devices(&found), problems(&found)), ("a b".into(), vec!["warning crash -".into()]));
}

#[test]
fn a_deadlock_is_not_excused_by_drivers_that_are_slow_in_their_queries() {
    let slow = Effect::Take(milliseconds(400));
    let [a, b, c] = ["a", "b", "c"].map(|name| driver(name).on(Call::Query(VENDOR), slow));
    let found = discover([a, b, c.on(Call::Start, Effect::HangBeside("a"))]);
    assert_eq!(problems(&found), ["warning clash c"]);
}

#[test]
fn a_layer_is_blamed_for_its_own_faults_and_for_no_drivers() {
    for layer in [LAYER, REGISTRY_LAYER] {
        for (call, severity) in
            [(Call::Start, "error"), (Call::Query(VENDOR), "warning"), (Call::Unload, "warning")]
        {
            for (effect, kind) in [(Effect::Crash, "crash"), (Effect::Hang, "hang")] {
                let found = discover([driver(layer).on(call, effect), driver("a"), driver("b")]);
                assert_eq!(devices(&found), "a b");
                assert_eq!(problems(&found), [format!("{severity} {kind} {layer}")]);
            }
            let found = discover([driver(layer), driver("a"), driver("b").on(call, Effect::Crash)]);
            assert_eq!(problems(&found), [format!("{severity} crash b")]);
        }
    }
}
