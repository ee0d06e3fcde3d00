//! `Options::worker` and `init` under `cargo test`.

use clscout::bench::{Bench, Figure};
use clscout::compute::{Check, Source};
use clscout::doctor::Doctor;
use clscout::isolate::{self, Choice};
use clscout::{Discovery, Options, Problem, ProblemKind};
use clscout_testkit::{Fault, Machine, Real, Stage, in_child, is_loaded, names};

use super::{WORKER, crash_beside_good, gpu, starts};

#[used]
#[cfg_attr(unix, unsafe(link_section = ".init_array"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    clscout_hosts::log_start();
}

/// Runs `body` on the machine, and checks that this test program is not started again meanwhile.
#[track_caller]
fn started_once(machine: impl FnOnce() -> Machine, body: impl FnOnce()) {
    let logging = || {
        let mut machine = machine();
        machine.set("STARTS", machine.root().join("starts"));
        machine
    };
    if let Some(machine) = in_child(logging, body) {
        assert_eq!(starts(&machine).len(), 1, "{:?}", starts(&machine));
    }
}

fn kinds(problems: &[Problem]) -> Vec<&str> {
    problems.iter().map(|problem| problem.kind().as_str()).collect()
}

fn named(found: &Discovery, name: &str) -> clscout::Device {
    found.select(&format!("name ~ {name}")).unwrap()
}

#[test]
fn a_worker_covers_discovery_choice_doctor_check_and_bench() {
    let machine = || {
        let brittle = gpu("brittle").fault(Stage::Context, Fault::Crash);
        let bad = gpu("bad").fault(Stage::Load, Fault::Crash);
        Machine::builder().drivers([bad, brittle]).driver(Real::quick()).build()
    };
    started_once(machine, || {
        let options = Options::new().worker(WORKER);
        let found = options.discover();
        assert_eq!(kinds(found.problems()), ["crash"]);
        let devices = [named(&found, "brittle"), found.select("name != brittle").unwrap()];

        let check = Check::new([Source::from("kernel void k() {}")], "").unwrap();
        let built: Vec<_> = check.run_all(&options, &devices).collect();
        assert_eq!(built[0].problem().unwrap().kind(), &ProblemKind::Crash);
        assert_eq!(built[1].kernels(), ["k"]);

        let bench = Bench::new().options(options.clone()).only(&[Figure::LaunchLatency]);
        let measured = bench.measure_all(&devices, |_, _| {});
        assert_eq!(kinds(measured[0].problems()), ["crash"]);
        assert!(measured[1].get(Figure::LaunchLatency).is_some());

        let report = Doctor::new(options.clone()).examine();
        assert_eq!(kinds(report.problems())[..2], ["crash", "crash"]);
        assert_eq!(report.problems()[1].device(), Some(devices[0].index()));

        assert!(Choice::of(&devices[0]).find_with(&options).is_err());
        assert!(!is_loaded(&names::library("brittle")) && !is_loaded(names::LOADER));
        Choice::of(&devices[1]).find_with(&options).unwrap().open().unwrap();
    });
}

#[test]
fn a_worker_applies_to_its_own_options_only() {
    started_once(
        || Machine::with(gpu("good")),
        || {
            assert!(named(&Options::new().worker(WORKER).discover(), "good").raw().is_none());
            assert!(!isolate::is_on());
            assert!(named(&clscout::discover(), "good").raw().is_some());
        },
    );
}

#[test]
fn init_in_a_test_says_what_to_do() {
    started_once(
        || crash_beside_good().build(),
        || {
            isolate::init();
            let found = clscout::discover();
            assert_eq!(kinds(found.problems()), ["no-worker"]);
            assert!(found.problems()[0].message().contains("clscout::init_before_main!();"));
            named(&Options::new().worker(WORKER).discover(), "good");
        },
    );
}
