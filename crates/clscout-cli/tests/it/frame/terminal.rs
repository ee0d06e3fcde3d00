//! The same commands on a narrow terminal, on a wide one and on a pipe.

use std::fs::{self, File};
use std::io::Read;
use std::os::fd::FromRawFd;
use std::path::PathBuf;
use std::{env, ptr};

use clscout_testkit::{Device, Driver, Machine, Platform, Real, id};
use unicode_width::UnicodeWidthStr;

use crate::binary::{clscout, command};

const LONG_NAME: &str =
    "AMD Radeon RX 6700 XT (radeonsi, navi22, LLVM 17.0.6, DRM 3.57, 6.8.0-45-generic) RTX 2080 Ti";
const LONG_EXTENSION: &str = "cl_intel_subgroup_split_matrix_multiply_accumulate";

/// What both streams of the command put on a terminal of that width.
fn on_terminal(machine: &Machine, columns: u16, arguments: &[&str]) -> String {
    let size = libc::winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the two descriptors are new, and the name and the settings may be null.
    let (mut screen, terminal) = unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, ptr::null_mut(), ptr::null(), &size), 0);
        // The programs that other tests start must not keep the terminal open.
        libc::fcntl(theirs, libc::F_SETFD, libc::FD_CLOEXEC);
        (File::from_raw_fd(ours), File::from_raw_fd(theirs))
    };
    let mut child = command(machine, arguments)
        .env("TERM", "xterm")
        .current_dir(machine.root())
        .stdout(terminal.try_clone().unwrap())
        .stderr(terminal)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Linux gives EIO once the other side is closed.
    assert_eq!(screen.read_to_end(&mut shown).unwrap_err().raw_os_error(), Some(libc::EIO));
    assert!(child.wait().unwrap().code().is_some_and(|status| status <= 2), "{arguments:?}");
    anstream::adapter::strip_str(&String::from_utf8(shown).unwrap()).to_string().replace('\r', "")
}

/// Checks that the terminal has no line to break, but for a fix or a word that is wider than it, and
/// that each word is one that a pipe gets too.
#[track_caller]
fn assert_fits(machine: &Machine, arguments: &[&str]) {
    let piped = clscout(machine, arguments);
    let piped = piped.stdout + &piped.stderr;
    assert!(!piped.contains(" …") && !piped.contains("more, which"), "{arguments:?}:\n{piped}");
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let words: std::collections::HashSet<_> = piped.split_whitespace().map(bare).collect();
    for columns in [80, 200] {
        let shown = on_terminal(machine, columns, arguments);
        for line in shown.lines().filter(|line| !line.contains("more, which")) {
            let is_whole = line.trim().starts_with("fix: ") || !line.trim().contains(' ');
            assert!(line.width() <= columns.into() || is_whole, "{arguments:?}: {line}");
            for word in line.split_whitespace().map(bare).filter(|word| !word.is_empty()) {
                assert!(words.contains(&word), "{arguments:?}: `{word}` in {line}");
            }
        }
    }
}

fn card(bus: u8) -> Device {
    Device::nvidia(bus).name(LONG_NAME).extension(LONG_EXTENSION)
}

/// A machine, and a folder with snapshots of it and of two others under long names.
fn fleet() -> (Machine, String) {
    let node = |cards: Vec<Device>| {
        Machine::with(Driver::new("nvidia").platform(Platform::nvidia().devices(cards)))
    };
    let machine = node(vec![card(1), Device::cpu("Ryzen").memory(1536 << 20)]);
    let mut changed = Device::nvidia(1).name(LONG_NAME).set(id::DRIVER_VERSION, LONG_NAME);
    for number in 0..8 {
        changed = changed.extension(&format!("cl_acme_{number}"));
    }
    let folder = machine.root().join("the-snapshots-of-every-node");
    fs::create_dir(&folder).unwrap();
    for (name, node) in [("a", &machine), ("b", &machine), ("c", &node(vec![changed]))] {
        fs::write(folder.join(name), clscout(node, &["snapshot"]).stdout).unwrap();
    }
    (machine, folder.to_str().unwrap().to_owned())
}

#[test]
fn every_command_fits_the_terminal_and_breaks_no_word() {
    let (machine, folder) = fleet();
    let [a, c] = ["a", "c"].map(|name| format!("{folder}/{name}"));
    let commands = ["list", "status", "show", "show --brief", "check hashcat", "check --count 3"];
    for words in commands.into_iter().chain(["select --explain", "list -d fp16"]) {
        let words = Vec::from_iter(words.split(' '));
        assert_fits(&machine, &[&words[..], &["--from", &a]].concat());
        assert_fits(&machine, &[&words[..], &["--from", &folder]].concat());
    }
    let others: [&[&str]; 6] = [
        &["doctor", "--from", &c],
        &["diff", &a, &c],
        &["diff", &folder],
        &["get", "--list"],
        &["check", "--list"],
        &["show", "memroy"],
    ];
    others.iter().for_each(|arguments| assert_fits(&machine, arguments));
}

#[test]
fn a_wide_terminal_has_a_device_on_one_line_and_a_narrow_one_wraps_its_name() {
    let machine = Machine::with_devices([card(1)]);
    assert_eq!(on_terminal(&machine, 200, &["list"]), clscout(&machine, &["list"]).stdout);
    let expected = "\
INDEX  NAME                                          TYPE  OPENCL  UNITS  MEMORY
0:0    AMD Radeon RX 6700 XT (radeonsi, navi22,      gpu   3.0       128  24 GiB
       LLVM 17.0.6, DRM 3.57, 6.8.0-45-generic) RTX
       2080 Ti
";
    let shown = on_terminal(&machine, 80, &["list"]);
    assert!(shown.starts_with(expected), "{shown}");
}

#[test]
fn a_pipe_has_each_value_whole_on_the_line_of_its_label() {
    let (machine, folder) = fleet();
    let has_line = |arguments: &[&str], parts: [&str; 2]| {
        let text = clscout(&machine, arguments).stdout;
        assert!(text.lines().any(|line| parts.iter().all(|it| line.contains(it))), "{text}");
    };
    has_line(&["list", "--from", &folder], [&folder, LONG_NAME]);
    has_line(&["status", "--from", &folder], [&folder, LONG_NAME]);
    has_line(&["show"], ["  Name ", LONG_NAME]);
    has_line(&["show"], ["  Extensions ", LONG_EXTENSION]);
    has_line(&["show", "--brief"], ["RX 6700", LONG_NAME]);
    has_line(&["doctor"], ["device", LONG_NAME]);
    has_line(&["check", "hashcat"], ["0:0", LONG_NAME]);
    has_line(&["diff", &folder], ["Driver version", LONG_NAME]);
}

#[test]
fn the_kernels_of_a_build_fit_too() {
    let machine = Machine::with(Real::quick());
    let file = machine.root().join("k.cl");
    let kernel = |number| format!("kernel void a_kernel_with_a_long_name_{number}() {{}}\n");
    fs::write(&file, String::from_iter((0..5).map(kernel))).unwrap();
    assert_fits(&machine, &["build", file.to_str().unwrap()]);
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_report_of_the_corpus_fits() {
    let reports = env::var("CLSCOUT_REPORTS").expect("set CLSCOUT_REPORTS");
    let samples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    let machine = Machine::empty();
    for folder in [reports.as_str(), samples.canonicalize().unwrap().to_str().unwrap()] {
        for name in ["list", "show"] {
            assert_fits(&machine, &[name, "--from", folder]);
        }
        let brief = on_terminal(&machine, 80, &["show", "--brief", "--from", folder]);
        let blocks: Vec<_> = brief.split("\n\n").filter(|it| !it.contains("warning:")).collect();
        assert!(blocks.len() > 3 && blocks.iter().all(|block| block.lines().count() <= 24));
    }
    let listed = clscout(&machine, &["list", "--from", &reports]).stdout;
    assert_eq!(listed.lines().filter(|line| line.contains("RTX 2080 Ti")).count(), 10);
}

#[test]
fn a_terminal_of_unknown_size_has_80_columns() {
    let machine = Machine::with_devices([card(1)]);
    for arguments in [&["list"][..], &["select", "--explain", "cpu"]] {
        assert_eq!(on_terminal(&machine, 0, arguments), on_terminal(&machine, 80, arguments));
    }
}
