//! Many files, their macros and headers, their kernels' needs and their diagnostics.

use std::fs;

use clscout_testkit::{Device, Fault, Machine, Real, Stage};
use serde_json::{Value, json};

use super::{TWO, build, with_two_kernels, write};

fn devices(document: &Value) -> &[Value] {
    document["devices"].as_array().unwrap()
}

fn debian() -> Machine {
    Machine::builder().drivers(Real::with_devices().iter().map(|driver| driver())).build()
}

fn conda() -> [Machine; 2] {
    [Real::conda_intel(), Real::conda_pocl()].map(Machine::with)
}

#[test]
fn each_file_is_a_program_of_its_own() {
    let machine = with_two_kernels([Device::gpu("A"), Device::gpu("B")]);
    write(&machine, "same.cl", TWO);
    // Windows allows no escape character in a name.
    let (none, shown) =
        if cfg!(windows) { ("none.cl", "none.cl") } else { ("none\x1b.cl", r"none\x1b.cl") };
    write(&machine, none, "");
    let passed = build(&machine, &["--each", "k.cl", "same.cl"]).exits(0).stdout;
    assert!(passed.starts_with("== k.cl\n0:0 A: ok\n"), "{passed}");
    assert!(passed.ends_with("\n\nFiles that passed: 2 of 2.\n"), "{passed}");

    let failed = build(&machine, &["--each", none, "k.cl"]).exits(1).stdout;
    assert!(
        failed.ends_with(&format!("Files that passed: 1 of 2.\nFailed: {shown}\n")),
        "{failed}"
    );
    let document = build(&machine, &["--each", none, "k.cl", "--json"]).exits(1).json();
    let rows = devices(&document).iter().map(|it| json!([it["file"], it["index"], it["ok"]]));
    assert_eq!(
        rows.collect::<Value>(),
        json!([
            [none, "0:0", false],
            [none, "0:1", false],
            ["k.cl", "0:0", true],
            ["k.cl", "0:1", true]
        ])
    );
}

#[test]
#[ignore = "needs the package darktable"]
fn all_kernels_of_darktable_pass_in_one_command() {
    let files = fs::read_dir("/usr/share/darktable/kernels").expect("install darktable");
    let files: Vec<_> = files.map(|file| file.unwrap().path().display().to_string()).collect();
    let mut arguments = vec!["--each", "--json"];
    arguments.extend(files.iter().map(String::as_str).filter(|file| file.ends_with(".cl")));
    let document = build(&Machine::with(Real::cpu()), &arguments).exits(0).json();
    assert!(devices(&document).len() >= 36);
}

fn takes_macros_and_folders(machine: &Machine) {
    write(machine, "my headers/x.h", "kernel void NAME(global TYPE *x) { *x = TWICE(ON); }");
    write(machine, "k.cl", "#include <x.h>");
    let macros = [
        "-DNAME=k",
        "-D",
        "TYPE=unsigned int",
        "-DON=1 /* \" */",
        "-DTWICE(x)=(x + x)",
        r#"-DP="\"/*""#,
        "-DBARE",
    ];
    let arguments = [&["k.cl", "--json", "-I", "my headers"][..], &macros].concat();
    for device in devices(&build(machine, &arguments).exits(0).json()) {
        assert_eq!((&device["kernels"], &device["isolated"]), (&json!(["k"]), &json!(true)));
    }
}

fn places_its_diagnostics(machine: &Machine) {
    write(machine, "in c/x.h", "\n#warning old\n");
    write(machine, "a b.cl", "#include <x.h>\n#define M no\nkernel void k() { int x = M; }");
    let arguments = ["a b.cl", "-DX", "-I", "in c"];
    let message = "use of undeclared identifier 'no'";
    let error = json!({
        "file": "a b.cl", "line": 3, "column": 27, "severity": "error", "message": message
    });
    let document = build(machine, &[&arguments[..], &["--json"]].concat()).exits(1).json();
    for device in devices(&document) {
        assert!(device["diagnostics"].as_array().unwrap().contains(&error), "{device}");
    }
    let text = build(machine, &arguments).exits(1).stdout.replace('\\', "/");
    for start in [&format!("a b.cl:3:27: error: {message}"), "in c/x.h:2:2: warning: old"] {
        assert_eq!(text.lines().filter(|line| line.starts_with(start)).count(), 1, "{text}");
    }
    assert_eq!(text.matches(message).count(), 1, "{text}");
}

fn fails_what_can_never_launch(machine: &Machine) {
    let source = "
        #define TILED(name, size) kernel void name(global int *x) { \
            local int tile[size]; tile[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = tile[x[2]]; }
        TILED(fits, 6144)
        TILED(greedy, 1 << 22)
        __attribute__((reqd_work_group_size(128, 128, 1))) kernel void wide() {}";
    write(machine, "k.cl", source);
    for device in devices(&build(machine, &["k.cl", "--json"]).exits(1).json()) {
        let [fits, greedy, wide] = [0, 1, 2].map(|at| &device["resources"][at]);
        assert_eq!((&fits["name"], &fits["error"]), (&json!("fits"), &Value::Null));
        assert!(fits["local_memory"].as_u64().unwrap() >= 24576, "{device}");
        assert!(fits["private_memory"].is_u64() && fits["max_work_group_size"].is_u64());
        assert!(greedy["error"].as_str().unwrap().contains("16777216 bytes of local memory"));
        assert!(wide["error"].as_str().unwrap().contains("has 16384 work-items"), "{device}");
        assert_eq!(wide["required_work_group_size"], json!([128, 128, 1]));
        assert_eq!((&device["ok"], &device["error"]), (&json!(false), &greedy["error"]));
        assert_eq!(device["code"], -5);
    }
}

#[test]
fn macros_and_folders_may_hold_spaces() {
    takes_macros_and_folders(&debian());
}

#[test]
fn a_diagnostic_is_shown_once_under_the_users_file() {
    places_its_diagnostics(&debian());
}

#[test]
fn a_kernel_that_can_never_launch_fails() {
    fails_what_can_never_launch(&debian());
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn options_diagnostics_and_limits_under_conda() {
    for machine in conda() {
        takes_macros_and_folders(&machine);
        places_its_diagnostics(&machine);
        fails_what_can_never_launch(&machine);
    }
}

#[test]
fn a_log_is_shown_where_no_diagnostic_explains_the_failure() {
    let log = "k.cl:1:1: warning: hm\nthe linker gave up\n";
    let machine = with_two_kernels([
        Device::gpu("A").failing_build(log),
        Device::gpu("B").failing_build(log),
        Device::gpu("C").fault(Stage::Build, Fault::BuildLog("warning: so\nchatter\n".into())),
    ]);
    let text = build(&machine, &["k.cl"]).exits(1).stdout;
    assert_eq!(text.matches("the linker gave up").count(), 1, "{text}");
    assert!(text.contains("    the same log as 0:0\n") && !text.contains("chatter"), "{text}");
    assert!(text.contains("\nOn 0:0, 0:1:\nk.cl:1:1: warning: hm\n"), "{text}");
    assert!(build(&machine, &["k.cl", "--log"]).exits(1).stdout.contains("    chatter\n"));
}
