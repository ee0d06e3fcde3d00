//! A plugin in a C program, and a program under `#[tokio::main]`.

use std::env;
use std::process::Command;

use clscout_testkit::{Machine, compile_c, names, stdout};

use super::{WORKER, crash_beside_good, gpu, starts};

/// It knows nothing of clscout, and logs each time that it is started.
const C_HOST: &str = r#"
    #include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>

    int main(int count, char **arguments) {
        FILE *log = fopen(getenv("STARTS"), "a");
        fputs("start\n", log);
        fclose(log);
        void *plugin = dlopen(getenv("PLUGIN"), RTLD_NOW);
        if (!plugin) return puts(dlerror()), 1;
        ((void (*)(void))dlsym(plugin, "list_devices"))();
        return dlclose(plugin);
    }
"#;

/// Gives a program the mark that the kernel gives a set-user-ID one, which only root could make.
const AS_IF_SET_USER_ID: &str = "
    #define _GNU_SOURCE
    #include <dlfcn.h>
    #include <elf.h>

    unsigned long getauxval(unsigned long entry) {
        unsigned long (*real)(unsigned long) = dlsym(RTLD_NEXT, \"getauxval\");
        return entry == AT_SECURE ? 1 : real(entry);
    }
";

fn logged(machine: &Machine, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = machine.command(program);
    command.env("STARTS", machine.root().join("starts"));
    command
}

fn c_host(machine: &Machine) -> Command {
    let host = machine.root().join("host");
    compile_c(C_HOST, &["-ldl"], &host);
    let mut command = logged(machine, host);
    command.env("PLUGIN", env::current_exe().unwrap().with_file_name("libclscout_hosts.so"));
    command
}

fn tokio_program(machine: &Machine) -> Command {
    logged(machine, env!("CARGO_BIN_EXE_tokio-program"))
}

#[track_caller]
fn assert_protected(printed: &str) {
    let lines: Vec<_> = printed.lines().collect();
    assert!(
        matches!(lines[..], ["device good", crash] if crash.starts_with("crash ")),
        "{printed}"
    );
    assert!(lines[1].contains(&names::registration("bad")), "{printed}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn with_a_worker_either_host_survives_and_is_started_once() {
    for host in [c_host, tokio_program] {
        let machine = crash_beside_good().build();
        assert_protected(&stdout(host(&machine).env("WORKER", WORKER)));
        assert_eq!(starts(&machine), ["start"]);
        assert!(!host(&machine).output().unwrap().status.success(), "the driver is harmless");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn init_in_a_plugin_says_what_to_do_and_starts_no_second_host() {
    let machine = crash_beside_good().build();
    let printed = stdout(c_host(&machine).env("CALL_INIT", "1"));
    assert!(printed.starts_with("no-worker ") && printed.lines().count() == 1, "{printed}");
    assert!(printed.contains("plugin") && printed.contains("Options::worker"), "{printed}");
    assert_eq!(starts(&machine), ["start"]);
    assert_protected(&stdout(c_host(&machine).env("CALL_INIT", "1").env("WORKER", WORKER)));
}

#[test]
fn init_with_threads_running_forks_no_child() {
    let machine = crash_beside_good().build();
    assert_protected(&stdout(tokio_program(&machine).env("CALL_INIT", "1")));
    // A forked child would not pass through `main`.
    let started_as = |role| starts(&machine).iter().filter(|line| line.ends_with(role)).count();
    assert!(started_as("--clscout-worker") > 0);
    assert_eq!(started_as("--clscout-child"), started_as("--clscout-worker"));
}

#[test]
#[cfg_attr(windows, ignore = "about set-user-ID programs")]
fn a_set_user_id_program_ignores_clscout_loader_and_gets_no_worker() {
    let machine = Machine::with(gpu("good"));
    let (planted, preload) = (machine.root().join("planted.so"), machine.root().join("mark.so"));
    gpu("planted").install(&planted);
    compile_c(AS_IF_SET_USER_ID, &["-shared", "-ldl"], &preload);
    let mut program = tokio_program(&machine);
    assert_eq!(stdout(program.env("CLSCOUT_LOADER", planted)), "device planted\n");
    assert_eq!(stdout(program.env("LD_PRELOAD", preload)), "device good\n");
    assert!(stdout(program.env("WORKER", WORKER)).contains("raised privileges"));
}
