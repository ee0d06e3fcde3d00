//! `clscout build`

mod trees;

use std::fs::{self, File};
use std::process::Command;

use clscout_testkit::{Device, Driver, Fault, IS_SLOW, Machine, Real, Stage, TIMEOUT};
use serde_json::json;

use crate::binary::{Ran, command};

const TWO: &str = "kernel void up() {}\nkernel void down() {}\n";

/// `clscout build`, in the machine's folder.
fn build_command(machine: &Machine, arguments: &[&str]) -> Command {
    let mut command = command(machine, &["build"]);
    command.args(arguments).current_dir(machine.root());
    command
}

fn build(machine: &Machine, arguments: &[&str]) -> Ran {
    Ran::of(&mut build_command(machine, arguments))
}

fn write(machine: &Machine, name: &str, contents: impl AsRef<[u8]>) {
    let path = machine.root().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn with_two_kernels(devices: impl IntoIterator<Item = Device>) -> Machine {
    let machine = Machine::with_devices(devices);
    write(&machine, "k.cl", TWO);
    machine
}

#[test]
fn each_device_prints_its_kernels_or_its_log() {
    let machine = with_two_kernels([
        Device::gpu("Good").fault(Stage::Build, Fault::BuildLog("warning: hm\n".into())),
        Device::gpu("Bad\x1b[2J").failing_build("a\x07\n\x000:2 Forged: ok\n"),
    ]);
    assert_eq!(
        build(&machine, &["k.cl", "--options", "-w"]).exits(1).stdout,
        r"0:0 Good: ok
    kernels: down, up
    KERNEL      LOCAL    PRIVATE  MAX GROUP
    down      0 bytes    0 bytes        256
    up        0 bytes    0 bytes        256
0:1 Bad\x1b[2J: failed
    the build failed with CL_BUILD_PROGRAM_FAILURE (-11) (options: -w)
    a\x07
    0:2 Forged: ok

On 0:0:
warning: hm

Failed on 1 of 2 devices.
"
    );
    assert!(!build(&machine, &["-d", "0:0", "k.cl"]).exits(0).stdout.contains("Bad"));
    build(&machine, &["k.cl", "-d", "cpu"]).exits(1).says("no device matches");

    let document = build(&machine, &["--json", "k.cl"]).exits(1).json();
    let fields = |at: usize| {
        json!(["index", "ok", "kernels", "code", "log"].map(|key| &document["devices"][at][key]))
    };
    assert_eq!(fields(0), json!(["0:0", true, ["down", "up"], null, "warning: hm\n"]));
    assert_eq!(fields(1), json!(["0:1", false, [], -11, "a\x07\n0:2 Forged: ok\n"]));
}

#[test]
fn with_no_device_the_answer_is_no() {
    let machine = Machine::empty();
    write(&machine, "k.cl", TWO);
    let document = build(&machine, &["k.cl", "--json"]).exits(1).json();
    assert_eq!(document["devices"], json!([]));
    assert_eq!(document["problems"][0]["kind"], "no-drivers");
}

#[test]
fn a_program_needs_a_kernel_and_each_that_is_named() {
    let machine = with_two_kernels([Device::gpu("G")]);
    build(&machine, &["k.cl", "--kernel", "up", "--kernel=down"]).exits(0);
    let ran = build(&machine, &["k.cl", "--kernel", "left", "--kernel", "up", "--kernel", "right"]);
    let wanted = "no kernel is named `left` or `right`; the program has `down`, `up`";
    assert!(ran.exits(1).stdout.contains(wanted));
    for text in ["", "int f(void) { return 1; }"] {
        write(&machine, "none.cl", text);
        assert!(build(&machine, &["none.cl"]).exits(1).stdout.contains("has no kernel"));
    }
}

#[test]
fn bad_input_is_refused_before_any_driver_is_loaded() {
    let machine = with_two_kernels([Device::gpu("G")]);
    write(&machine, "a.out", b"\x7fELF\n\x02\0");
    File::create(machine.root().join("huge.cl")).unwrap().set_len((64 << 20) + 1).unwrap();
    for (arguments, cause) in [
        (&[][..], "<FILE>"),
        #[cfg(unix)]
        (&["k.cl", "gone\x1b.cl"], r"gone\x1b.cl: cannot be read: No such file"),
        #[cfg(windows)]
        (&["k.cl", "gone\x1b.cl"], r"gone\x1b.cl: cannot be read: Invalid name"),
        (&["drivers"], "drivers: cannot be read: is a directory"),
        (&["a.out"], "a.out: line 2 holds a NUL"),
        (&["huge.cl"], "64 MiB"),
        #[cfg(unix)]
        (&["/dev/zero"], "64 MiB"),
        (&["k.cl", "--options", "-D"], "`-D` lacks its value"),
        (&["k.cl", "-D", "=1"], "the name of a macro"),
        (&["k.cl", "-DA=1\n2"], "on one line"),
        (&["k.cl", "-DA=src/*.h"], "a comment that is not closed"),
        (&["k.cl", "-DA='\"' /* a */ /*/"], "a comment that is not closed"),
        (&["k.cl", "-DA=1\\"], "end with a backslash"),
        (&["--each", "k.cl", "gone.cl"], "gone.cl: cannot be read"),
        (&["--each", "k.cl", "--kernel", "up"], "cannot be used with"),
        (&["k.cl", "-d", "gpu and"], "^"),
    ] {
        assert_eq!(build(&machine, arguments).exits(2).says(cause).stdout, "");
    }
    assert_eq!(machine.loads("test"), 0);
}

#[test]
fn files_build_as_people_save_them_on_every_compiler() {
    let machine = Machine::builder().drivers(Real::all()).build();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    write(&machine, "bom.cl", "\u{feff}#define ONE \\\r\n 1\r\nkernel void a() {} // end");
    write(&machine, "my kernels/wide.cl", utf16("\u{feff}#include \"x.h\"\r\nKERNEL(b)\r\n"));
    write(&machine, "my kernels/x.h", "#define KERNEL(name) kernel void name() {}");
    write(&machine, "piped", b"// caf\xe9\nkernel void NAME(global TYPE *x) { *x = ONE; }");
    let run = |options: &str| {
        let files = ["bom.cl", "my kernels/wide.cl", "-", "--json"];
        let mut command = build_command(&machine, &files);
        command.args(["--options", "-D NAME=c", "--options", options]);
        Ran::of(command.stdin(File::open(machine.root().join("piped")).unwrap()))
    };
    let devices = |ran: Ran| {
        let devices = ran.json()["devices"].as_array().unwrap().clone();
        assert_eq!(devices.len(), Real::with_devices().len());
        devices
    };

    for device in devices(run("-DTYPE=int").exits(0)) {
        assert_eq!(device["kernels"], json!(["a", "b", "c"]));
    }
    write(
        &machine,
        "my kernels/x.h",
        "\n\nconstant int edited = no;\n#define KERNEL(name) constant int name = no;",
    );
    for device in devices(run("-DTYPE=nothing").exits(1)) {
        let log = device["log"].as_str().unwrap().replace('\\', "/");
        let begins =
            |place| log.lines().any(|line| line.trim_start_matches("error: ").starts_with(place));
        assert!(
            ["my kernels/x.h:3:", "my kernels/wide.cl:2:", "<stdin>:2:"].into_iter().all(begins),
            "{log}"
        );
    }
}

#[test]
fn a_compiler_that_crashes_exits_or_hangs_fails_its_device_only() {
    let faulty = |name, fault| Device::gpu(name).fault(Stage::Build, fault);
    let devices = [
        faulty("Crashes", Fault::Crash),
        faulty("Exits", Fault::Exit(0)),
        faulty("Hangs", Fault::Hang),
        faulty("Prints", Fault::Stdout("noise\n".into())),
    ];
    let machine = Machine::with(Driver::with_devices("test", devices));
    write(&machine, "k.cl", TWO);
    let document = build(&machine, &["k.cl", "--json", "--timeout", "5"]).exits(1).json();
    let each = |list: &str, key: &str| {
        json!(document[list].as_array().unwrap().iter().map(|item| &item[key]).collect::<Vec<_>>())
    };
    assert_eq!(each("devices", "ok"), json!([false, false, false, true]));
    assert_eq!(each("problems", "kind"), json!(["crash", "exit", "hang"]));
}

#[test]
fn a_driver_that_keeps_hanging_is_given_up() {
    let hanging = |_| Device::gpu("Stuck").fault(Stage::Build, Fault::Hang);
    let stuck = Driver::with_devices("stuck", (0..20).map(hanging)).log_calls();
    let good = Driver::with_devices("good", [Device::gpu("Good")]);
    let machine = Machine::builder().drivers([stuck, good]).build();
    let file = machine.root().join("k.cl");
    fs::write(&file, "kernel void k() {}").unwrap();

    // Discovery of all these devices, and the start of eight workers, come out of the same deadline.
    let timeout = if IS_SLOW { "15" } else { TIMEOUT };
    let arguments = ["build", "--json", "--timeout", timeout, file.to_str().unwrap()];
    let document = crate::binary::clscout(&machine, &arguments).exits(1).json();
    let passed: Vec<_> =
        document["devices"].as_array().unwrap().iter().map(|d| d["ok"] == true).collect();
    assert_eq!(passed, [[false; 20].as_slice(), &[true]].concat());
    let calls = machine.calls("stuck");
    assert_eq!(calls.iter().filter(|call| call.stage == Stage::Build).count(), 8);
}
