//! The command finds its worker, and behaves, however Linux starts it.

use std::fs::{self, File};
use std::io::Read as _;
use std::os::fd::{AsRawFd as _, FromRawFd as _};
use std::os::unix::process::CommandExt as _;
use std::process::Stdio;
use std::ptr;

use clscout_testkit::{Fault, Machine, Stage};

use super::surroundings::crash_beside_good;
use super::{Listed, TIMEOUT, gpu};
use crate::binary::{CLSCOUT, Ran, clscout, command};

#[track_caller]
fn check(machine: &Machine, command: &mut std::process::Command) {
    let listed = Listed::checked(machine, &Ran::of(command).exits(0));
    assert_eq!(listed.devices(), ["0:0 good"]);
    listed.says(0, &["bad.icd", "SIGSEGV"]);
}

#[test]
fn with_sigchld_ignored_and_every_signal_blocked() {
    let machine = crash_beside_good();
    let mut command = command(&machine, &["list", "--json"]);
    // SAFETY: these calls may be made after a fork, and `sigfillset` initialises the set.
    unsafe {
        command.pre_exec(|| {
            let mut all = std::mem::MaybeUninit::uninit();
            libc::sigfillset(all.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, all.as_ptr(), ptr::null_mut());
            libc::signal(libc::SIGCHLD, libc::SIG_IGN);
            Ok(())
        });
    }
    check(&machine, &mut command);
}

#[test]
fn with_closed_streams_and_no_room_for_files() {
    let machine = crash_beside_good();
    let script = r#"exec "$0" list --json <&- 2>&-"#;
    check(&machine, machine.command("sh").args(["-c", script, CLSCOUT]).env("TMPDIR", "/no/such"));
}

#[test]
fn standard_input_is_left_unread() {
    let script = r#"echo mine | { "$0" list >/dev/null; cat; }"#;
    let machine = crash_beside_good();
    assert_eq!(Ran::of(machine.command("sh").args(["-c", script, CLSCOUT])).stdout, "mine\n");
}

#[test]
fn from_a_binary_that_is_deleted_or_replaced() {
    for replacement in [None, Some("not a program")] {
        let machine = crash_beside_good();
        let copy = machine.root().join("copy");
        // By another process, since a file that we hold open for writing cannot be run.
        clscout_testkit::stdout(machine.command("cp").arg(CLSCOUT).arg(&copy));
        let held = File::open(&copy).unwrap();
        fs::remove_file(&copy).unwrap();
        replacement.inspect(|text| fs::write(&copy, text).unwrap());
        let program = format!("/proc/{}/fd/{}", std::process::id(), held.as_raw_fd());
        check(&machine, machine.command(program).args(["list", "--json"]));
    }
}

#[test]
fn through_the_dynamic_linker() {
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let linker = maps.split_whitespace().find(|word| word.contains("/ld-")).unwrap();
    let machine = crash_beside_good();
    check(&machine, machine.command(linker).args([CLSCOUT, "list", "--json"]));
}

#[test]
fn a_terminal_is_told_what_we_wait_for_and_a_pipe_is_not() {
    let machine =
        Machine::builder().drivers([gpu("bad").fault(Stage::Load, Fault::Hang), gpu("good")]);
    let machine = machine.build();
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the two descriptors are new, and the other arguments may be null.
    let (mut screen, terminal) = unsafe {
        assert_eq!(
            libc::openpty(&mut ours, &mut theirs, ptr::null_mut(), ptr::null(), ptr::null()),
            0
        );
        (File::from_raw_fd(ours), File::from_raw_fd(theirs))
    };
    let arguments = ["list", "--timeout", TIMEOUT];
    let mut child =
        command(&machine, &arguments).stdout(Stdio::null()).stderr(terminal).spawn().unwrap();
    let piped = clscout(&machine, &arguments).exits(0);
    assert!(child.wait().unwrap().success() && !piped.stderr.contains("waiting"));

    let mut shown = vec![0; 4096];
    let length = screen.read(&mut shown).unwrap();
    let shown = String::from_utf8_lossy(&shown[..length]);
    assert!(
        shown.contains(&format!("waiting for the driver {}", machine.icd("bad").display())),
        "{shown}"
    );
}

#[test]
fn under_a_preloaded_implementation() {
    let machine = Machine::with(clscout_testkit::Real::pocl());
    let file = machine.root().join("k.cl");
    fs::write(&file, "kernel void k() {}").unwrap();
    let ran = Ran::of(machine.command("oclgrind").args([CLSCOUT, "build"]).arg(file)).exits(0);
    assert!(ran.stdout.contains("Oclgrind"), "{ran:?}");
}
