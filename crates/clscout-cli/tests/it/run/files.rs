//! Where the shim is unpacked, and for how long.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use clscout_testkit::{Machine, stdout};

use super::{CLSCOUT, brief, rig, run, seen, snapshot, variable};

fn private_name(machine: &Machine) -> String {
    format!("clscout-run-{}", machine.root().metadata().unwrap().uid())
}

fn runs(machine: &Machine) -> Vec<PathBuf> {
    let listed = fs::read_dir(machine.root().join(private_name(machine))).unwrap();
    listed.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn nothing_piles_up() {
    let machine = rig();
    let file = snapshot(&machine);
    for options in [["-d", "0:0"], ["--from", file.to_str().unwrap()], ["-d", "cpu"], ["-d", "0:1"]]
    {
        stdout(run(&machine, &options).arg("true"));
        assert_eq!(runs(&machine).len(), 1);
    }
    run(&machine, &["-d", "gpu"]).args(["sh", "-c", "kill -KILL $$"]).status().unwrap();
    run(&machine, &["-d", "gpu"]).arg("no-such-program").output().unwrap();
    assert_eq!(runs(&machine), [] as [PathBuf; 0]);
}

#[test]
fn the_files_are_private_whatever_the_umask() {
    let machine = rig();
    let mut shell = machine.command("sh");
    shell.env("TMPDIR", machine.root()).args(["-c", r#"umask 0; exec "$@""#, "sh"]);
    stdout(shell.args([CLSCOUT, "run", "-d", "0:1", "--", "true"]));
    let [folder] = &runs(&machine)[..] else { panic!("not one folder") };
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in files.chain(folder.ancestors().take(2).map(Path::to_owned)) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_place_that_is_missing_or_that_others_can_change_is_passed_over() {
    let machine = rig();
    let folder = |name: &str, mode| {
        let path = machine.root().join(name);
        fs::create_dir_all(&path).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        path
    };
    let name = private_name(&machine);
    folder(&format!("waiting/{name}"), 0o777);
    symlink(folder("elsewhere", 0o700), folder("linked", 0o700).join(&name)).unwrap();
    for place in [
        machine.root().join("missing"),
        folder("open", 0o777),
        folder("open/inner", 0o700),
        folder("waiting", 0o1777),
        machine.root().join("linked"),
        folder("a:b", 0o700),
    ] {
        let launcher = || {
            let mut launcher = run(&machine, &["-d", "0:1"]);
            launcher.env("TMPDIR", &place);
            launcher
        };
        let layer = variable(&mut launcher(), "OPENCL_LAYERS").unwrap();
        assert!(!Path::new(&layer).starts_with(machine.root()), "{place:?}: {layer}");
        assert_eq!(seen(&mut launcher()), "many: large", "{place:?}");
    }
}

#[test]
fn runs_at_the_same_time_keep_their_own_files() {
    let machine = rig();
    let cases = [("0:0", "many: small"), ("0:1", "many: large"), ("2:0", "host: processor")];
    let start = |(selector, expected)| {
        let mut command = run(&machine, &["-d", selector]);
        command.args(["sh", "-c", "read -r _; exec clinfo -l"]);
        (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap(), expected)
    };
    let waiting: Vec<_> = cases.repeat(4).into_iter().map(start).collect();
    for (child, expected) in waiting {
        let listed = child.wait_with_output().unwrap().stdout;
        assert_eq!(brief(&String::from_utf8_lossy(&listed)), expected);
    }
}

#[test]
fn the_files_last_for_a_child_that_outlives_the_program_and_for_one_that_drops_the_lock() {
    let machine = rig();
    for (script, ends) in [
        ("{ echo; read -r _; clinfo -l; } <&0 &", true),
        ("exec 100<&-; echo; read -r _; clinfo -l", false),
    ] {
        let mut command = run(&machine, &["-d", "0:2"]);
        command.args(["bash", "-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (input, mut output) = (child.stdin.take(), child.stdout.take().unwrap());
        std::io::Read::read_exact(&mut output, &mut [0]).unwrap();
        if ends {
            child.wait().unwrap();
        }
        stdout(run(&machine, &["-d", "cpu"]).arg("true"));
        drop(input);
        assert_eq!(brief(&std::io::read_to_string(output).unwrap()), "many: medium", "{script}");
        child.wait().unwrap();
    }
}

#[test]
fn the_binary_needs_nothing_beside_it() {
    let machine = rig();
    // A link stands for a copy, which the forks of other tests could keep busy.
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = alone.path().join("clscout");
    fs::hard_link(CLSCOUT, &binary).unwrap();
    let mut command = machine.command(binary);
    command.env("TMPDIR", machine.root()).env_remove("LD_LIBRARY_PATH").env_remove("HOME");
    assert_eq!(seen(command.args(["run", "-d", "0:1", "--"])), "many: large");
}
