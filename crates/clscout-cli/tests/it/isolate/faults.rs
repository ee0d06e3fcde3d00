//! Every fault at every stage of discovery, beside a good driver and alone.

use clscout_testkit::names::{self, ABORT, CRASH, LOAD};
use clscout_testkit::{Device, Driver, Fault, Icd, Machine, Stage, id, timeout};

use super::{HUNG, Listed, TIMEOUT, command_reaching, each, gpu};
use crate::binary::clscout;

/// Each stage, the call that a problem names, and whether the driver's device outlives a fault there.
const STAGES: [(Stage, &str, bool); 8] = [
    (Stage::Load, LOAD, false),
    (Stage::PlatformList, "clGetPlatformIDs", false),
    // The loader asks this one itself, so every program dies of it.
    (Stage::PlatformQuery(id::PLATFORM_ICD_SUFFIX_KHR), "clGetPlatformIDs", false),
    (Stage::DeviceList, "clGetDeviceIDs", false),
    (Stage::PlatformQuery(id::PLATFORM_NUMERIC_VERSION), "CL_PLATFORM_NUMERIC_VERSION", true),
    (Stage::DeviceQuery(id::DRIVER_VERSION), "clGetDeviceInfo(CL_DRIVER_VERSION)", true),
    (Stage::DeviceQuery(id::LOCAL_MEM_SIZE), "clGetDeviceInfo(CL_DEVICE_LOCAL_MEM_SIZE)", true),
    (Stage::Unload, "unloading", true),
];

type Case = ((Stage, &'static str, bool), (Fault, &'static str, &'static str));

fn cases(faults: &[(Fault, &'static str, &'static str)]) -> Vec<Case> {
    STAGES.iter().flat_map(|stage| faults.iter().map(|fault| (*stage, fault.clone()))).collect()
}

fn bad(stage: Stage, fault: &Fault) -> Driver {
    gpu("bad").fault(stage, Fault::Stderr("my last words\n".into())).fault(stage, fault.clone())
}

fn check_beside_a_good_driver(case: &Case, flags: &[&str]) {
    let ((stage, call, survives), (fault, kind, cause)) = case;
    let machine = Machine::builder().drivers([bad(*stage, fault), gpu("good")]).build();
    let listed = Listed::by(&machine, command_reaching(*stage), flags);
    let devices: &[_] = if *survives { &["0:0 bad", "1:0 good"] } else { &["0:0 good"] };
    assert_eq!(listed.devices(), devices);
    assert_eq!(listed.problems(), [format!("{kind} bad")]);
    listed.says(0, &[call, cause, "my last words"]);
    assert_eq!(listed.json["problems"][0]["severity"], if *survives { "warning" } else { "error" });
}

fn deaths() -> Vec<Case> {
    cases(&[
        (Fault::Crash, "crash", CRASH),
        (Fault::Abort, "crash", ABORT),
        (Fault::Exit(3), "exit", "status 3"),
    ])
}

#[test]
fn a_driver_that_dies_is_named_and_the_other_is_listed() {
    each(&deaths(), 4, |case| check_beside_a_good_driver(case, &[]));
}

#[test]
fn an_exit_with_status_0_is_not_taken_for_the_end() {
    let mut cases = cases(&[(Fault::Exit(0), "exit", "status 0")]);
    cases.retain(|((stage, ..), _)| *stage != Stage::Unload);
    each(&cases, 4, |case| check_beside_a_good_driver(case, &[]));
}

#[test]
fn a_driver_that_hangs_is_named_and_the_other_is_listed() {
    let hangs = [Fault::Hang, Fault::HangIgnoringSignals].map(|hang| (hang, "hang", HUNG));
    each(&cases(&hangs), 16, |case| check_beside_a_good_driver(case, &["--timeout", TIMEOUT]));
}

#[test]
fn the_only_driver_is_named_too() {
    let mut cases = deaths();
    cases.extend(self::cases(&[(Fault::Hang, "hang", "hung")]));
    each(&cases, 8, |((stage, call, survives), (fault, kind, cause))| {
        let machine = Machine::with(bad(*stage, fault));
        let ran = clscout(&machine, &[command_reaching(*stage), "--json", "--timeout", TIMEOUT]);
        let listed = Listed::checked(&machine, &ran.exits(if *survives { 0 } else { 1 }));
        assert_eq!(listed.devices().len(), usize::from(*survives));
        assert_eq!(listed.problems()[0], format!("{kind} bad"));
        listed.says(0, &[call, cause]);
    });
}

#[test]
fn mischief_that_ends_nothing_changes_nothing() {
    let frames = b"J\x06\0\0\0\"junk\"{\"devices\":[]}\n\xff\x1b[2J".repeat(10);
    let mischief = [
        Fault::Stdout(frames.clone()),
        Fault::Stderr(frames),
        Fault::Stdout(vec![b'x'; 300_000]),
        Fault::ChangeSignalHandlers,
        Fault::ForkChild,
    ];
    assert_harmless(&mischief);
}

pub(super) fn assert_harmless(mischief: &[Fault]) {
    let cases: Vec<_> =
        (0..mischief.len()).flat_map(|at| STAGES.map(|stage| (stage.0, at))).collect();
    each(&cases, 4, |(stage, at)| {
        let odd = gpu("odd").fault(*stage, mischief[*at].clone());
        let machine = Machine::builder().drivers([odd, gpu("good")]).build();
        let ran = clscout(&machine, &[command_reaching(*stage), "--json"]).exits(0);
        let listed = Listed::checked(&machine, &ran);
        assert_eq!(listed.devices(), ["0:0 odd", "1:0 good"]);
        assert_eq!((listed.problems(), ran.stderr.as_str()), (Vec::new(), ""));
        assert_eq!(machine.loads("odd"), 1, "one worker is enough");
    });
}

#[test]
fn what_a_driver_prints_is_logged_with_its_controls_escaped() {
    let machine =
        Machine::with(gpu("loud").fault(Stage::Load, Fault::Stdout("hello\x1b[2J\n".into())));
    let ran = clscout(&machine, &["list", "-v"]).exits(0).says(r"hello\x1b[2J");
    assert!(!ran.stdout.contains("hello"));
}

#[test]
fn a_broken_driver_is_a_warning_in_text() {
    let machine =
        Machine::builder().drivers([bad(Stage::Load, &Fault::Crash), gpu("good")]).build();
    let ran = clscout(&machine, &["list"]).exits(0).says(&names::registration("bad")).says(CRASH);
    assert!(ran.stdout.contains("good") && !ran.stdout.contains("last words"));
}

#[test]
fn a_platform_that_cannot_list_its_devices_keeps_its_place_and_names_its_driver() {
    for beside in [gpu("other").declining(-6), bad(Stage::Load, &Fault::Abort)] {
        let failing = gpu("failing").fault(Stage::DeviceList, Fault::FailWithJunk(-6));
        let drivers = [beside, failing, Driver::with_devices("empty", []), gpu("good")];
        let listed = Listed::on(&Machine::builder().drivers(drivers).unsorted().build());
        assert_eq!(listed.devices(), ["2:0 good"]);
        assert_eq!(listed.problems().last().unwrap(), "driver-error failing");
    }
}

#[test]
fn many_broken_drivers_cost_one_round_between_them() {
    let hanging = (0..6).map(|n| gpu(&format!("h{n}")).fault(Stage::PlatformList, Fault::Hang));
    let crashing = (0..6).map(|n| gpu(&format!("c{n}")).fault(Stage::DeviceList, Fault::Crash));
    let machine = Machine::builder().drivers(hanging).drivers(crashing).driver(gpu("good")).build();
    let listed = Listed::impatiently_on(&machine);
    assert_eq!(listed.devices(), ["0:0 good"]);
    let named = |kind, letter| (0..6).map(move |n| format!("{kind} {letter}{n}"));
    assert_eq!(
        listed.problems(),
        named("hang", 'h').chain(named("crash", 'c')).collect::<Vec<_>>()
    );
}

#[test]
fn drivers_that_are_slow_only_together_are_not_blamed() {
    let pause = timeout().mul_f64(0.4).as_millis() as u64;
    let slow = |name| gpu(name).fault(Stage::Load, Fault::Sleep(pause));
    let listed =
        Listed::impatiently_on(&Machine::builder().drivers(["a", "b", "c"].map(slow)).build());
    assert_eq!(listed.devices(), ["0:0 a", "1:0 b", "2:0 c"]);
    assert_eq!(listed.problems(), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_driver_that_kills_an_older_loader_is_named() {
    let machine = Machine::builder().drivers([gpu("new").icd(Icd::V2Only), gpu("good")]).build();
    let listed = Listed::on(&machine);
    let survives_it = machine.command("clinfo").arg("-l").output().unwrap().status.success();
    assert_eq!(listed.problems(), if survives_it { &[][..] } else { &["crash new"] });
}

#[test]
fn a_layer_that_crashes_is_blamed_and_no_driver_is() {
    let folder = tempfile::tempdir().unwrap();
    let layer = folder.path().join("layer.so");
    Driver::new("layer").fault(Stage::Load, Fault::Crash).install(&layer);
    let machine =
        Machine::builder().drivers([gpu("a"), gpu("b")]).env("OPENCL_LAYERS", &layer).build();
    #[cfg(windows)]
    clscout_testkit::pretend::ordinary_user(&machine);
    let listed = Listed::on(&machine);
    assert_eq!(listed.devices(), ["0:0 a", "1:0 b"]);
    assert_eq!(listed.problems(), ["crash layer"]);
}

#[test]
fn an_implementation_that_is_its_own_loader_is_isolated_too() {
    let device = Device::gpu("own").fault(Stage::DeviceQuery(id::VENDOR), Fault::Crash);
    let listed =
        Listed::on(&Machine::builder().loader(Driver::with_devices("own", [device])).build());
    assert_eq!(listed.devices(), ["0:0 own"]);
    assert_eq!(
        listed.problems(),
        [if cfg!(windows) { "crash OpenCL" } else { "crash libOpenCL.so" }]
    );

    let machine = Machine::builder().loader(gpu("own").fault(Stage::Load, Fault::Abort)).build();
    let listed = Listed::checked(&machine, &clscout(&machine, &["list", "--json"]).exits(1));
    listed.says(0, &[ABORT, "loader"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_loader_that_waits_at_a_named_pipe_names_the_pipe() {
    let machine = Machine::with(gpu("good"));
    clscout_testkit::stdout(
        std::process::Command::new("mkfifo").arg(machine.vendors().join("p.icd")),
    );
    let listed = Listed::impatiently_on(&machine);
    assert_eq!(listed.devices(), ["0:0 good"]);
    assert_eq!(listed.problems(), ["hang p"]);
}
