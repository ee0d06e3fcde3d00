//! Arguments, help, and what becomes of the output.

use std::fs::File;

use clscout_testkit::Machine;

use super::workstation;
use crate::binary::{Ran, clscout, command};

#[test]
fn options_go_before_or_after_the_command() {
    let machine = workstation();
    for arguments in [
        &["get", "name", "-d", "cpu"][..],
        &["-d", "cpu", "get", "name"],
        &["-vd", "cpu", "--timeout", "20", "get", "name"],
        &["-dcpu", "get", "name"],
        &["--device=cpu", "get", "name"],
    ] {
        assert_eq!(clscout(&machine, arguments).exits(0).stdout, "Ryzen\n", "{arguments:?}");
    }
}

#[test]
fn bad_usage_is_status_2_and_names_the_cause() {
    let machine = Machine::empty();
    clscout(&machine, &["lsit"]).exits(2).says("'list'");
    clscout(&machine, &["--jsno"]).exits(2).says("'--json'");
    clscout(&machine, &["-d"]).exits(2).says("SELECTOR");
    clscout(&machine, &["get"]).exits(2).says("NAME");
    clscout(&machine, &["-d", "gpu", "-d", "cpu"]).exits(2).says("multiple times");
    clscout(&machine, &["--\x1b[2J"]).exits(2).says(r"--\x1b[2J");
}

#[test]
fn a_selector_needs_no_option_where_a_command_takes_nothing_else() {
    let machine = workstation();
    for name in ["list", "show", "status", "doctor"] {
        let bare = clscout(&machine, &[name, "gpu", "and", "not fp64"]);
        let with_option = clscout(&machine, &[name, "-d", "gpu and not fp64"]);
        assert_eq!((bare.status, &bare.stdout), (with_option.status, &with_option.stdout));
        assert!(bare.stdout.contains("2:0"), "{bare:?}");
    }
    clscout(&machine, &["bench", "7:7"]).exits(1).says("no device matches `7:7`");
    clscout(&machine, &["list", "gpu", "-d", "fp64"]).exits(2).says("join the two");
    for name in ["list", "show", "status", "doctor"] {
        let file = machine.library("amd").to_str().unwrap();
        clscout(&machine, &[name, file]).exits(2).says("a file goes after --from");
    }
}

#[test]
fn the_other_commands_point_to_the_option() {
    let machine = workstation();
    for words in ["gpu", "get 0:0 name", "snapshot cpu", "env gpu", "build gpu k.cl", "check gpu"] {
        let arguments = Vec::from_iter(words.split(' '));
        clscout(&machine, &arguments).exits(2).says("a selector goes after -d");
    }
    clscout(&machine, &["diff", "gpu", "cpu"]).exits(2).says("a selector goes after -d");
    if cfg!(target_os = "linux") {
        clscout(&machine, &["run", "0:0", "--", "true"]).exits(127).says("goes after -d");
    }
}

#[test]
fn verbose_logs_to_stderr_only() {
    let machine = workstation();
    let ran = clscout(&machine, &["list", "-v"]).exits(0).says("clGetPlatformIDs");
    assert_eq!(ran.stdout, clscout(&machine, &["list"]).stdout);
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_status_2() {
    let machine = workstation();
    let outputs: [&[&str]; 6] = [
        &["list"],
        &["show"],
        &["show", "--json"],
        &["get", "name"],
        &["completions", "zsh"],
        &["--help"],
    ];
    for arguments in outputs {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::of(command(&machine, arguments).stdout(writer)).exits(0).stderr, "");
        if cfg!(target_os = "linux") {
            let full = File::create("/dev/full").unwrap();
            Ran::of(command(&machine, arguments).stdout(full)).exits(2).says("No space left");
        }
    }
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let machine = workstation();
    let coloured = |variables: &[(&str, &str)]| {
        Ran::of(command(&machine, &["list"]).envs(variables.iter().copied()))
            .stdout
            .contains('\x1b')
    };
    assert!(!coloured(&[]) && coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
