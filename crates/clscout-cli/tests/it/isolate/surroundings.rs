//! The command finds its worker, and behaves, whatever it is called and given.

use clscout_testkit::{Fault, Machine, Stage};

use super::gpu;
use crate::binary::{Ran, called, clscout};

pub(super) fn crash_beside_good() -> Machine {
    Machine::builder().drivers([gpu("bad").fault(Stage::Load, Fault::Crash), gpu("good")]).build()
}

#[test]
fn under_the_name_clinfo() {
    let machine = crash_beside_good();
    let ran = Ran::of(machine.command(called(&machine, "clinfo")).arg("-l")).exits(0);
    assert!(ran.stdout.contains("Device #0: good"), "{ran:?}");
}

#[test]
fn a_timeout_is_any_number_of_seconds_above_0() {
    let machine = Machine::with(gpu("good"));
    for nonsense in ["0", "-1", "nan", "inf", "5s", "0,5", "", "1e999"] {
        clscout(&machine, &["list", "--timeout", nonsense]).exits(2).says("seconds above 0");
    }
    for seconds in ["20.5", "1e2", "1e300", "18446744073709551616"] {
        clscout(&machine, &["list", "--timeout", seconds]).exits(0);
    }
    let hurried = clscout(&machine, &["list", "--json", "--timeout", "1e-30"]);
    assert!(matches!(hurried.status, Some(0 | 1)) && hurried.json().is_object());
}

#[test]
fn the_workers_argument_is_of_no_use_to_a_user() {
    clscout(&Machine::empty(), &["--clscout-worker"]).exits(2).says("--clscout-worker");
}
