//! Arguments, help, and what becomes of the output.

use std::fs::{self, File};
use std::process::Command;

use clscout_testkit::{Machine, stdout};

use super::workstation;
use crate::binary::{Ran, clscout, command};

/// The names of the commands, from the help.
fn commands() -> Vec<String> {
    let help = clscout(&Machine::empty(), &["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    names.map(str::to_owned).collect()
}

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
fn every_help_fits_80_columns() {
    let machine = Machine::empty();
    assert!(commands().len() >= 12);
    for name in commands() {
        let help =
            Ran::of(command(&machine, &[&name, "--help"]).env("COLUMNS", "80")).exits(0).stdout;
        assert!(help.contains("Usage:") && help.lines().all(|line| line.len() <= 80), "{help}");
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

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn completions_offer_property_names() {
    let machine = Machine::empty();
    for shell in ["bash", "zsh", "fish"] {
        let script = clscout(&machine, &["completions", shell]).exits(0).stdout;
        assert!(script.contains("global_mem_size") && script.contains("CL_DEVICE_NAME"), "{shell}");
        fs::write(machine.root().join(shell), script).unwrap();
    }
    let complete = "source ./bash; COMP_WORDS=(clscout get free_m); COMP_CWORD=2; \
                    _clscout clscout free_m get; echo ${COMPREPLY[@]}";
    let offered = stdout(Command::new("bash").args(["-c", complete]).current_dir(machine.root()));
    assert_eq!(offered, "free_memory\n");
}

#[test]
fn each_command_has_a_man_page() {
    let machine = Machine::empty();
    let folder = machine.root().join("man1");
    clscout(&machine, &["man", folder.to_str().unwrap()]).exits(0);
    for name in commands() {
        let page = fs::read_to_string(folder.join(format!("clscout-{name}.1"))).unwrap();
        assert!(page.contains(".SH SYNOPSIS"), "{name}");
    }
}
