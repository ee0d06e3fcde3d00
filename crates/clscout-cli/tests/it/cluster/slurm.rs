//! The manual's recipes for Slurm, on the node that `make test-slurm` starts.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use clscout_testkit::{Device, Driver, Machine, Real};

use super::recipes::{MANUAL, exports, folder_of_clscout, recipe, shell};

fn cluster_folder() -> PathBuf {
    env::var_os("CLSCOUT_SLURM").expect("run this test with `make test-slurm`").into()
}

/// Real drivers, whose long lists of extensions srun breaks into several lines.
fn real_node() -> Machine {
    cluster_folder();
    Machine::builder().drivers(Real::all()).build()
}

#[test]
#[ignore = "needs the cluster of `make test-slurm`"]
fn srun_feeds_diff() {
    let (node, recipe) = (real_node(), recipe("srun --label", "clscout diff -"));
    assert!(shell(&node, "clscout snapshot").stdout.lines().any(|line| line.len() > 1024));
    let one = shell(&node, &recipe).exits(0).stdout;
    let summary = one.strip_prefix("0: 1 x ").expect(&one);

    let tasks = recipe.replace("srun", "srun --overcommit --ntasks=11");
    let failing =
        tasks.replace("clscout snapshot", "sh -c 'test $SLURM_PROCID != 4 && clscout snapshot'");
    let expected = format!(
        "10 nodes: 1 x {summary}    0 1 2 3 5 6 7 8 9 10\n\
         4: error: it gave no answer (Exited with exit code 1, on node1)\n"
    );
    assert_eq!(shell(&node, &failing).exits(1).stdout, expected);
    let reports = shell(&node, &tasks.replace("clscout snapshot", "clinfo")).exits(0).stdout;
    assert!(reports.starts_with("11 nodes: 1 x "), "{reports}");
}

#[test]
#[ignore = "needs the cluster of `make test-slurm`"]
fn srun_saves_a_file_for_each_node() {
    let text = shell(&real_node(), &recipe("mkdir -p nodes", "srun")).exits(0).stdout;
    assert!(text.starts_with("nodes/node1.json: 1 x "), "{text}");
}

#[test]
#[ignore = "needs the cluster of `make test-slurm`"]
fn the_health_check_drains_a_node_that_lacks_a_card() {
    let pocl = |count| {
        let devices = vec!["pthread"; count].join(" ");
        Machine::builder().driver(Real::pocl()).env("POCL_DEVICES", devices)
    };
    let broken = Driver::with_devices("broken", [Device::gpu("Card").failing_build("no")]);
    let healthy = pocl(8).build();

    check_health_of(&healthy);
    assert_eq!(state(&healthy), "idle none\n");
    for (faulty, cause) in [(pocl(7), "usable\n"), (pocl(7).driver(broken), "tiny kernel")] {
        let faulty = faulty.build();
        check_health_of(&faulty);
        let drained = state(&faulty);
        assert!(drained.starts_with("drained not ok: 7 of 8 cards usable"), "{drained}");
        assert!(drained.contains(cause), "{drained}");
        check_health_of(&healthy);
        shell(&healthy, "scontrol update NodeName=node1 State=RESUME").exits(0);
        // An idle node is marked with a `*` until it has answered again.
        wait_until(|| state(&healthy) == "idle none\n");
    }
}

/// Makes the manual's script Slurm's health check of `machine`, and waits until Slurm has run it once.
fn check_health_of(machine: &Machine) {
    let script =
        MANUAL.split("```").find_map(|block| block.strip_prefix("sh\n#!/bin/sh\n")).unwrap();
    // Only PoCL's devices run kernels here, and they are no GPUs.
    let script = script.replace("gpu and memory >= 40GB", "any");
    let script = script.replace("/usr/local/bin", &folder_of_clscout());
    let (folder, done) = (cluster_folder(), machine.root().join("checked"));
    let settings = format!("export SLURM_CONF='{}'\n", folder.join("slurm.conf").display());
    let check = format!("{}{settings}{script}touch '{}'\n", exports(machine), done.display());
    let _ = fs::remove_file(&done);
    replace(&folder.join("check.sh"), &check);
    wait_until(|| done.exists());
}

/// In one step, since Slurm may be reading the file.
fn replace(file: &Path, text: &str) {
    let new = file.with_extension("new");
    fs::write(&new, text).unwrap();
    fs::rename(new, file).unwrap();
}

fn state(machine: &Machine) -> String {
    shell(machine, "sinfo --noheader --format='%T %E'").exits(0).stdout
}

/// The machines' watchdog ends a wait that is in vain.
fn wait_until(is_done: impl Fn() -> bool) {
    while !is_done() {
        thread::sleep(Duration::from_millis(100));
    }
}
