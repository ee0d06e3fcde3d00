//! The command as another program's worker, and the command with no worker at all.

use std::{env, fs};

use clscout::Options;
use clscout_testkit::{Fault, Machine, Real, Stage, compile_c, in_child, names};

use super::{Listed, gpu};
use crate::binary::{CLSCOUT, Ran, clscout, command};

/// Makes every attempt to start a process fail, as a limit on processes does.
const NO_PROCESSES: &str = "
    #include <errno.h>
    int fork(void) { errno = EAGAIN; return -1; }
    int posix_spawn(void) { return EAGAIN; }
    int posix_spawnp(void) { return EAGAIN; }
";

#[test]
fn the_command_is_a_worker_by_its_path_and_by_its_name() {
    let folder = std::path::Path::new(CLSCOUT).parent().unwrap();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&path)));
    let path = path.unwrap();
    let drivers = [gpu("bad").fault(Stage::Load, Fault::Crash), gpu("good")];
    in_child(
        || Machine::builder().drivers(drivers).env("PATH", path).build(),
        || {
            for worker in [CLSCOUT, "clscout"] {
                let found = Options::new().worker(worker).discover();
                assert_eq!(found.select("any").unwrap().name().unwrap(), "good");
                assert!(
                    found.problems()[0].driver().unwrap().ends_with(&names::registration("bad"))
                );
            }
        },
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs LD_PRELOAD")]
fn where_no_worker_can_start_the_message_names_the_flag_that_helps() {
    let machine = Machine::with(gpu("good"));
    let preload = machine.root().join("no-processes.so");
    compile_c(NO_PROCESSES, &["-shared", "-fno-builtin"], &preload);
    let limited =
        |arguments: &[&str]| Ran::of(command(&machine, arguments).env("LD_PRELOAD", &preload));

    let refused = limited(&["list", "--json"]).exits(1).says("--no-isolation").json();
    assert_eq!(refused["problems"][0]["kind"], "no-worker");
    assert_eq!(machine.loads("good"), 0);
    for arguments in [["--no-isolation", "list", "--json"], ["list", "--json", "--no-isolation"]] {
        assert_eq!(
            Listed::checked(&machine, &limited(&arguments).exits(0)).devices(),
            ["0:0 good"]
        );
    }
}

#[test]
fn every_command_works_without_isolation_in_its_own_process() {
    let machine = Machine::builder().driver(Real::quick()).driver(gpu("mine")).build();
    let (kernel, saved) = (machine.root().join("k.cl"), machine.root().join("saved.json"));
    let (kernel, saved) = (kernel.to_str().unwrap(), saved.to_str().unwrap());
    fs::write(kernel, "kernel void k() {}").unwrap();
    let commands: [&[&str]; 10] = [
        &["snapshot", "--deep", "-o", saved],
        &["diff", saved],
        &["show"],
        &["get", "name"],
        &["select"],
        &["build", kernel],
        &["doctor", "-d", "name != mine"],
        &["bench", "-d", "name != mine", "--only", "latency"],
        &["clinfo"],
        &["run", "--", "true"],
    ];
    let commands = commands.into_iter().filter(|it| cfg!(target_os = "linux") || it[0] != "run");
    for (earlier, arguments) in commands.enumerate() {
        clscout(&machine, &[&[arguments[0], "--no-isolation"], &arguments[1..]].concat()).exits(0);
        assert_eq!(machine.loads("mine"), earlier + 1, "{arguments:?}");
    }
}
