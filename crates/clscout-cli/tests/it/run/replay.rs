//! What clinfo sees under `--from`.

use std::fs::{self, File};
use std::path::Path;

use clscout_testkit::{Device, Driver, Machine, Platform, Real, recording_path, stdout};

use super::{CLSCOUT, gpu, refusal, rig, run, seen, snapshot};

const RIG: &str = "many: small, large, medium, core; one: huge; host: processor";

/// `clinfo --raw` on a machine with no driver, under a replay of `file`.
fn replayed_raw(file: &Path) -> String {
    let machine = Machine::empty();
    stdout(run(&machine, &["--from", file.to_str().unwrap()]).args(["clinfo", "--raw"]))
}

/// Leaves out the lines that name one of `except`, and those on the loader, which is this machine's.
#[track_caller]
fn assert_same_lines(replayed: &str, recorded: &str, except: &[&str]) {
    let lines = |text: &str| {
        let wanted = |line: &&str| !except.iter().chain(&["CL_ICDL_"]).any(|n| line.contains(n));
        text.lines().filter(wanted).map(str::to_owned).collect::<Vec<_>>()
    };
    let (replayed, recorded) = (lines(replayed), lines(recorded));
    for (replayed, recorded) in replayed.iter().zip(&recorded) {
        assert_eq!(replayed, recorded);
    }
    assert!(replayed.len() == recorded.len() && recorded.len() > 100);
}

/// The one line of the raw report for which clinfo builds a kernel.
const NEEDS_A_CONTEXT: &str = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE";

#[test]
fn clinfo_prints_what_it_printed_on_the_real_drivers() {
    let drivers =
        [Real::pocl_with_two_devices(), Real::rusticl(), Real::clover(), Real::oclgrind()];
    let machine = Machine::builder().drivers(drivers).env("POCL_MEMORY_LIMIT", "1").build();
    let recorded = stdout(machine.command("clinfo").arg("--raw"));
    assert_same_lines(&replayed_raw(&snapshot(&machine)), &recorded, &[NEEDS_A_CONTEXT]);

    // A report keeps the words, but not the spaces around them.
    let report = machine.root().join("report.txt");
    fs::write(&report, &recorded).unwrap();
    let words = |text: &str| {
        let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
        text.lines().map(line).collect::<String>()
    };
    assert_same_lines(&words(&replayed_raw(&report)), &words(&recorded), &[NEEDS_A_CONTEXT]);
}

#[test]
#[ignore = "needs CLSCOUT_RECORDINGS"]
fn clinfo_prints_what_it_printed_on_the_h200() {
    let read = |file| fs::read_to_string(recording_path(file)).unwrap();
    let machine = Machine::with(Driver::from_recording("h200", &read("h200.answers.txt")));
    let except = [
        NEEDS_A_CONTEXT,
        // That driver gives this list a size of 0 and then fails to fetch it. A record says "empty".
        "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR",
        // It has no LUID, and gives each program other junk for one.
        "CL_DEVICE_LUID_KHR",
    ];
    for file in [snapshot(&machine), recording_path("h200.clinfo-raw.txt")] {
        assert_same_lines(&replayed_raw(&file), &read("h200.clinfo-raw.txt"), &except);
    }
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_public_report_replays_with_the_devices_that_it_lists() {
    let (machine, mut replayed) = (Machine::empty(), 0);
    let folder = std::env::var_os("CLSCOUT_REPORTS").expect("set CLSCOUT_REPORTS");
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if !path.extension().is_some_and(|extension| extension == "txt" || extension == "json") {
            continue;
        }
        let from = ["--from", path.to_str().unwrap()];
        let get = ["get", "index", "name", "memory", "compute_units"];
        let read = machine.command(CLSCOUT).args(get).args(from).output().unwrap();
        let live = run(&machine, &from).arg(CLSCOUT).args(get).output().unwrap();
        replayed += usize::from(read.status.success());
        assert_eq!(String::from_utf8(live.stdout), String::from_utf8(read.stdout), "{path:?}");
        let clinfo = run(&machine, &from).args(["clinfo", "-l"]).output().unwrap();
        assert!(clinfo.status.code().is_some(), "{path:?}: {clinfo:?}");
    }
    assert!(replayed > 0, "no report has a device");
}

#[test]
fn a_machine_is_replayed_in_its_own_order_with_its_empty_platforms() {
    let drivers = [
        Driver::with_devices("empty", []),
        Driver::with_devices("host", [Device::cpu("processor")]),
        Driver::with_devices("cards", (0..10).map(|bus| gpu(&bus.to_string(), bus + 1))),
    ];
    let recorded = Machine::builder().drivers(drivers).unsorted().build();
    let (file, here) = (snapshot(&recorded), rig());
    let expected = "empty: ; host: processor; cards: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9";
    assert_eq!(seen(&mut run(&here, &["--from", file.to_str().unwrap()])), expected);
    assert_eq!(["many", "one", "host"].map(|driver| here.loads(driver)), [0; 3]);
}

#[test]
fn a_machine_with_no_platform_is_replayed_too() {
    let machine = rig();
    let file = machine.root().join("none.txt");
    fs::write(&file, "Number of platforms                               0\n").unwrap();
    assert_eq!(seen(&mut run(&machine, &["--from", file.to_str().unwrap()])), "");
}

#[test]
fn each_form_of_clinfos_report_is_replayed() {
    let (recorded, here) = (rig(), Machine::empty());
    let file = here.root().join("report");
    for flags in [&[][..], &["--raw"], &["--json"], &["-l"]] {
        fs::write(&file, stdout(recorded.command("clinfo").args(flags))).unwrap();
        assert_eq!(seen(&mut run(&here, &["--from", file.to_str().unwrap()])), RIG, "{flags:?}");
    }
    assert_eq!(seen(run(&here, &["--from", "-"]).stdin(File::open(&file).unwrap())), RIG);
}

#[test]
fn a_platform_that_is_no_icd_is_replayed() {
    let machine = Machine::empty();
    let file = machine.root().join("apple.txt");
    let report = "Number of platforms  1\n  Platform Name  Apple\n  Platform Extensions  cl_APPLE_x\n\n\
                  \x20 Platform Name  Apple\nNumber of devices  1\n  Device Name  M4\n";
    fs::write(&file, report).unwrap();
    assert_eq!(seen(&mut run(&machine, &["--from", file.to_str().unwrap()])), "Apple: M4");
}

#[test]
fn a_selector_narrows_a_replay_under_any_loader() {
    let recorded = rig();
    let file = snapshot(&recorded);
    let file = file.to_str().unwrap();
    for here in [Machine::empty(), Machine::builder().loader_without_layers().build()] {
        let expected = "one: huge; many: large, medium, small";
        assert_eq!(seen(&mut run(&here, &["--from", file, "-d", "gpu"])), expected);
        let mut outer = run(&here, &["--from", file]);
        assert_eq!(seen(outer.args([CLSCOUT, "run", "-d", "gpu", "--"])), expected);
        assert!(refusal(&mut run(&here, &["--from", file, "-d", "fp16"]), 125).contains("huge"));
    }
}

#[test]
fn a_replay_within_a_filtered_run_shows_the_whole_record() {
    let machine = rig();
    let mut outer = run(&machine, &["-d", "0:1"]);
    assert_eq!(seen(outer.args([CLSCOUT, "run", "--from"]).arg(snapshot(&machine)).arg("--")), RIG);
}

#[test]
fn a_folder_of_machines_is_refused() {
    let machine = rig();
    snapshot(&machine);
    let message = refusal(&mut run(&machine, &["--from", machine.root().to_str().unwrap()]), 125);
    assert!(message.contains("folder"), "{message}");
}

#[test]
fn a_library_that_takes_no_other_driver_cannot_replay() {
    let recorded = Machine::with(Driver::new("nvidia").platform(Platform::nvidia()));
    let file = recorded.root().join("report.txt");
    fs::write(&file, stdout(&mut recorded.command("clinfo"))).unwrap();
    let here = Machine::builder().loader(Driver::with_devices("only", [gpu("a", 4)])).build();
    let message = refusal(&mut run(&here, &["--from", file.to_str().unwrap()]), 125);
    assert!(message.contains("OCL_ICD_VENDORS"), "{message}");
}
