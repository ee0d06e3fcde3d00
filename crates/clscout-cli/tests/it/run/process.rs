//! What passes through to the program, and back.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use clscout_testkit::{Driver, Fault, Machine, Stage, stdout};

use super::{CLSCOUT, children, gpu, refusal, rig, run};

#[test]
fn arguments_arrive_as_they_were_given() {
    let arguments = [&b""[..], b"a b", b"$(x); *", b"--", b"-d", b"--help", b"\xff\xfe", b"\n"];
    let machine = rig();
    let mut command = run(&machine, &["-d", "gpu"]);
    let output = command.args(["printf", "%s|"]).args(arguments.map(OsStr::from_bytes)).output();
    assert_eq!(output.unwrap().stdout, [arguments.join(&b'|'), vec![b'|']].concat());
}

#[test]
fn options_after_the_program_are_its_own_even_with_no_dashes_before_it() {
    let machine = rig();
    let arguments = ["run", "-d", "gpu", "printf", "%s|", "-d", "cpu", "--json", "-v", "--", "-h"];
    let printed = stdout(machine.command(CLSCOUT).env("TMPDIR", machine.root()).args(arguments));
    assert_eq!(printed, "-d|cpu|--json|-v|--|-h|");
}

#[test]
fn the_help_offers_no_folder_since_a_program_sees_one_machine() {
    for command in ["run", "clinfo"] {
        let help = stdout(Machine::empty().command(CLSCOUT).args([command, "--help"]));
        assert!(help.contains("--from <PATH>") && !help.contains("folder"), "{help}");
    }
}

#[test]
fn the_streams_are_the_programs_alone() {
    let noisy = Driver::with_devices("noisy", [gpu("a", 4)])
        .fault(Stage::Load, Fault::Stdout("chatter\n".into()))
        .fault(Stage::Load, Fault::Stderr("chatter\n".into()));
    let machine = Machine::with(noisy);
    let mut command = run(&machine, &["-d", "gpu"]);
    command.args(["sh", "-c", "cat; echo err >&2"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"in\0\xff").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&b"in\0\xff"[..], &b"err\n"[..]));
}

#[test]
fn a_closed_stream_stays_closed() {
    let machine = rig();
    let mut shell = machine.command("sh");
    shell.env("TMPDIR", machine.root()).args([
        "-c",
        r#"exec "$@" <&-"#,
        "sh",
        CLSCOUT,
        "run",
        "--",
    ]);
    let state =
        stdout(shell.args(["sh", "-c", "test -e /proc/$$/fd/0 && echo open || echo closed"]));
    assert_eq!(state, "closed\n");
}

#[test]
fn the_program_takes_our_place_so_its_status_and_signals_are_ours() {
    let machine = rig();
    let shell = |script| {
        let mut command = run(&machine, &["-d", "gpu"]);
        command.args(["sh", "-c", script]).stdout(Stdio::piped());
        command
    };
    assert_eq!(shell("exit 42").status().unwrap().code(), Some(42));
    assert_eq!(shell("kill -TERM $$").status().unwrap().signal(), Some(libc::SIGTERM));
    let child = shell("echo $$").spawn().unwrap();
    let pid = format!("{}\n", child.id());
    assert_eq!(child.wait_with_output().unwrap().stdout, pid.as_bytes());
}

#[test]
fn ignored_and_blocked_signals_are_inherited_as_they_were() {
    /// Signals 32 and 33, which glibc keeps for its threads and lets no program set.
    const LIBC_SIGNALS: u64 = 0b11 << 31;

    let machine = rig();
    for option in [
        "--default-signal",
        "--ignore-signal=PIPE",
        "--ignore-signal=INT,HUP,CHLD",
        "--block-signal=USR1,TERM",
    ] {
        let state = |launcher: &[&str]| {
            let mut command = machine.command("env");
            command.env("TMPDIR", machine.root()).arg(option).args(launcher);
            let lines = stdout(command.args(["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"]));
            let mask = |line: &str| u64::from_str_radix(&line[8..], 16).unwrap() & !LIBC_SIGNALS;
            lines.lines().map(mask).collect::<Vec<_>>()
        };
        assert_eq!(state(&[CLSCOUT, "run", "-d", "gpu", "--"]), state(&[]), "{option}");
    }
}

#[test]
fn the_program_inherits_no_child_and_only_the_lock_on_its_files() {
    let machine = rig();
    assert_eq!(children(&mut run(&machine, &["-d", "gpu"])), 0);
    let open =
        |command: &mut Command| stdout(command.args(["ls", "/proc/self/fd"])).lines().count();
    assert_eq!(open(&mut run(&machine, &["-d", "gpu"])), open(&mut machine.command("env")) + 1);
}

#[test]
fn a_program_that_cannot_start_gives_126_or_127() {
    let machine = rig();
    let plain = machine.root().join("plain\x1b[2J");
    fs::write(&plain, "").unwrap();
    for (program, status) in [
        (OsStr::new("no-such-program"), 127),
        (OsStr::new("echo ran; true"), 127),
        (OsStr::new(""), 127),
        (plain.as_os_str(), 126),
        (machine.root().as_os_str(), 126),
    ] {
        let message = refusal(run(&machine, &["-d", "gpu"]).arg(program), status);
        assert!(message.contains("cannot run") && !message.contains('\x1b'), "{message}");
    }
}

#[test]
fn our_own_failures_give_125() {
    let machine = rig();
    for options in [
        &["-d", "memory >"][..],
        &["-d", "no_such_word"],
        &["--no-such-option"],
        &["--timeout", "soon"],
        &["--from", "/no/such/file"],
        &["--from", "/dev/null"],
    ] {
        assert_ne!(refusal(&mut run(&machine, options), 125), "", "{options:?}");
    }
    for arguments in [&["run"][..], &["run", "-d", "gpu", "--"], &["-v", "run", "-d"]] {
        let output = machine.command(CLSCOUT).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(125), "{arguments:?}");
    }
    assert!(stdout(machine.command(CLSCOUT).args(["run", "--help"])).contains("PROGRAM"));
}
