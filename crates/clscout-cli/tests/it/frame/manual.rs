//! The README's commands run, and the manual's links and sample output hold.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use clscout_testkit::{Machine, Real};

use crate::binary::{CLSCOUT, Ran};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    paths.chain([root().join("README.md")]).map(read).collect()
}

/// PoCL, and a folder that has the samples and a kernel.
fn readers_machine() -> Machine {
    let machine = Machine::builder().driver(Real::pocl()).env("POCL_MEMORY_LIMIT", "1").build();
    symlink(root().join("samples"), machine.root().join("samples")).unwrap();
    fs::write(machine.root().join("kernels.cl"), "kernel void nothing() {}").unwrap();
    machine
}

fn typed(machine: &Machine, line: &str) -> Ran {
    let installed = Path::new(CLSCOUT).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap();
    let path = env::join_paths([installed].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut shell = machine.command("sh");
    shell.args(["-c", line]).current_dir(machine.root()).env("PATH", path);
    shell.env("XDG_STATE_HOME", machine.root());
    Ran::of(shell.env_remove("COLUMNS").env_remove("CLICOLOR_FORCE"))
}

#[test]
fn the_readmes_commands_succeed() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let rows = readme.lines().filter(|line| line.starts_with('|'));
    let quoted = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    let commands: Vec<_> =
        quoted.filter(|text| text.starts_with("clscout ") || text.starts_with("clinfo ")).collect();
    assert!(commands.len() >= 12, "{commands:?}");
    let machine = readers_machine();
    for command in commands {
        let ran = typed(&machine, command);
        assert_eq!(ran.status, Some(0), "{command}: {ran:?}");
    }
}

#[test]
fn output_that_is_shown_for_a_sample_is_real() {
    let (machine, mut compared) = (readers_machine(), 0);
    for (path, text) in pages() {
        let sessions = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
        for exchange in sessions.flat_map(|session| session.split("\n$ ").skip(1)) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            if command.contains("samples/") && !shown.is_empty() {
                let printed = typed(&machine, &format!("{command} 2>&1")).stdout;
                assert_eq!(printed.trim_end(), shown.trim_end(), "{command} in {}", path.display());
                compared += 1;
            }
        }
    }
    assert!(compared >= 2);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{link} in {}", path.display());
            if !place.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                let found = page.lines().any(|line| line.starts_with('#') && anchor(line) == place);
                assert!(found, "{link} in {}", path.display());
            }
        }
    }
}
