//! The commands that only say what drivers answer end without waiting for them to unload.

use clscout_testkit::{Fault, Machine, Stage, TIMEOUT};

use super::processes::wait_until;
use super::{each, gpu};
use crate::binary::clscout;

const QUICK: [&[&str]; 5] =
    [&["list"], &["get", "name"], &["select", "gpu"], &["show"], &["show", "--json"]];

#[test]
fn a_fault_in_unloading_costs_them_nothing() {
    each(&[Fault::HangIgnoringSignals, Fault::Crash, Fault::Exit(3)], 3, |fault| {
        let bad = gpu("bad").fault(Stage::Unload, fault.clone());
        let machine = Machine::builder().drivers([bad, gpu("good")]).build();
        for arguments in QUICK {
            let ran = clscout(&machine, arguments).exits(0);
            assert!(!format!("{ran:?}").contains("unloading"), "{ran:?}");
        }
        assert_eq!(machine.loads("bad"), QUICK.len(), "one worker each is enough");
        wait_until("every worker is gone", || machine.processes().is_empty());
    });
}

#[test]
#[cfg(target_os = "linux")]
fn no_destructor_runs_and_nothing_that_a_driver_started_lives_on() {
    let machine = Machine::with(gpu("odd").fault(Stage::Load, Fault::ForkChild).log_calls());
    // It returns once both of the command's streams are closed.
    clscout(&machine, &["list"]).exits(0);
    wait_until("every worker is gone", || machine.processes().is_empty());
    assert!(machine.calls("odd").iter().all(|call| call.stage != Stage::Unload));
}

#[test]
fn the_commands_that_judge_or_record_drivers_still_report_it() {
    let bad = gpu("bad").fault(Stage::Unload, Fault::Crash);
    let machine = Machine::builder().drivers([bad, gpu("good")]).build();
    for name in ["doctor", "status", "snapshot"] {
        let ran = clscout(&machine, &[name, "--timeout", TIMEOUT]);
        assert!(format!("{ran:?}").contains("unloading"), "{ran:?}");
    }
}
