//! Help, man pages and completions say what is true of each command.

use std::fs;
use std::process::Command;

use clscout_testkit::{Machine, stdout};

use crate::binary::{Ran, clscout, command};

/// The names of the commands, from the help.
pub fn commands() -> Vec<String> {
    let help = clscout(&Machine::empty(), &["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    names.map(str::to_owned).collect()
}

fn help(machine: &Machine, name: &str, columns: &str) -> String {
    Ran::of(command(machine, &[name, "--help"]).env("COLUMNS", columns)).exits(0).stdout
}

#[test]
fn every_help_fits_80_columns_with_its_examples_whole() {
    let machine = Machine::empty();
    assert!(commands().len() >= 12);
    for name in commands() {
        let (narrow, wide) = (help(&machine, &name, "80"), help(&machine, &name, "300"));
        assert!(narrow.contains("Usage:") && narrow.lines().all(|it| it.len() <= 80), "{narrow}");
        let examples = wide.lines().skip_while(|line| *line != "Examples:");
        for example in examples.take_while(|line| !line.is_empty()) {
            assert!(narrow.contains(example), "{name}: {example}");
        }
    }
}

#[test]
fn the_text_of_a_shared_option_is_that_of_its_command() {
    let machine = Machine::empty();
    let helps = Vec::from_iter(commands().into_iter().map(|it| (help(&machine, &it, "300"), it)));
    let saying = |text: &str| {
        let names = helps.iter().filter(|(help, _)| help.contains(text)).map(|(_, name)| &**name);
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(saying("folder or labelled stream"), "list show status get select check");
    assert_eq!(saying("[default: 30]"), "list status get");
    assert_eq!(saying("Let the program see only the devices"), "run env");
    for name in ["completions", "man"] {
        assert!(!saying("--verbose").contains(name));
    }
    clscout(&machine, &["-v", "completions", "fish", "--verbose"]).exits(0);
    assert_eq!(
        clscout(&machine, &["help", "clinfo"]).exits(0).stdout,
        clscout(&machine, &["clinfo", "--help"]).stdout
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn completions_offer_names_groups_and_the_real_options() {
    let machine = Machine::empty();
    for shell in ["bash", "zsh", "fish"] {
        let script = clscout(&machine, &["completions", shell]).exits(0).stdout;
        for word in ["global_mem_size", "CL_DEVICE_NAME", "vector-widths", "always-all-props"] {
            assert!(script.contains(word), "{shell}: {word}");
        }
        assert!(!script.contains("keep-others") && !script.contains("null-platform"), "{shell}");
        fs::write(machine.root().join(shell), script).unwrap();
    }
    let complete = "source ./bash; COMP_WORDS=(clscout get free_m); COMP_CWORD=2; \
                    _clscout clscout free_m get; echo ${COMPREPLY[@]}";
    let offered = stdout(Command::new("bash").args(["-c", complete]).current_dir(machine.root()));
    assert_eq!(offered, "free_memory\n");
}

#[test]
fn each_command_has_a_man_page_with_the_options_of_its_help() {
    let machine = Machine::empty();
    let folder = machine.root().join("man1");
    clscout(&machine, &["man", folder.to_str().unwrap()]).exits(0);
    for name in commands() {
        let page = fs::read_to_string(folder.join(format!("clscout-{name}.1"))).unwrap();
        assert!(page.contains(".SH SYNOPSIS"), "{name}");
        let help = help(&machine, &name, "300");
        let words = help.split([' ', '\n']).filter(|word| word.starts_with("--"));
        words
            .for_each(|option| assert!(page.replace('\\', "").contains(option), "{name} {option}"));
        assert_eq!(page.contains(".nf\nExamples:"), help.contains("Examples:"), "{name}");
    }
}
