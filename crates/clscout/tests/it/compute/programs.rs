use std::fs;

use clscout::compute::{Compute, Diagnostic, Source};
use clscout::{Code, Error};
use clscout_testkit::{Device, Machine, Real, in_child};

use super::{ADD, assert_says, on, on_cpu, on_each_driver, open};

#[track_caller]
fn log_of(compute: &Compute, sources: impl IntoIterator<Item = Source>) -> String {
    match compute.program_from(sources).build() {
        Err(Error::Build { log, .. }) => log,
        other => panic!("the build gave {other:?}"),
    }
}

fn names_files_and_lines(compute: Compute) {
    let names = ["a b.cl", "say \"hi\".cl", r"C:\new\é.cl", "what??/%22.cl", "input.cl"];
    let texts = [
        "int a(void) { return no_a; } // no final newline \\",
        "\u{feff}\r\nint b(void) { return no_b; }\r\n",
        "\r\rint c(void) { return no_c; }",
        "\n\n\nint d(void) { return no_d; }\n\n",
        "\n\n\n\nint e(void) { return no_e; }\n",
    ];
    let log = log_of(&compute, names.into_iter().zip(texts).map(|(n, t)| Source::named(n, t)));
    for ((name, letter), line) in names.into_iter().zip('a'..).zip(1..) {
        let (place, message) = (format!("{name}:{line}:22:"), format!("'no_{letter}'"));
        assert!(log.lines().any(|l| l.contains(&place) && l.contains(&message)), "{place}\n{log}");
    }

    let scratch = tempfile::tempdir().unwrap();
    let files = ["one two", if cfg!(windows) { "thr'ee" } else { "thr\"ee" }].map(|folder| {
        let folder = scratch.path().join(folder);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("x.h"), "#include \"y.h\"\n").unwrap();
        fs::write(folder.join("y.h"), "\n\n#error in the header\n").unwrap();
        fs::write(folder.join("k.cl"), "#include \"x.h\"\n#error in the file\n").unwrap();
        folder.join("k.cl")
    });
    let log = log_of(&compute, files.iter().map(|file| Source::read(file).unwrap()));
    for file in files {
        assert!(log.contains(&format!("{}:2:", file.display())), "{log}");
        assert!(log.contains(&format!("{}:3:", file.with_file_name("y.h").display())), "{log}");
    }

    let no_kernel = compute.program("int f(void) { return 1; }").build().unwrap();
    assert_says(no_kernel.kernel("f"), "no kernel is named `f`; the program has none");
}

#[test]
fn logs_have_the_users_names_and_lines() {
    on_each_driver(names_files_and_lines);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn logs_have_the_users_names_and_lines_under_conda() {
    on(Real::conda_intel, names_files_and_lines);
    on(Real::conda_pocl, names_files_and_lines);
}

#[test]
fn a_failed_build_has_its_code_its_options_and_all_of_its_log() {
    let machine =
        || Machine::with_devices([Device::gpu("G").failing_build(*b"a\n\0b\x1b[2J\n\0\0")]);
    in_child(machine, || {
        let error = open().program(ADD).options("-D A").options("-w").build().unwrap_err();
        assert_eq!(
            error.to_string(),
            "the build failed with CL_BUILD_PROGRAM_FAILURE (-11) (options: -D A -w):\na\nb\\x1b[2J"
        );
        let Error::Build { code, options, log, .. } = error else { panic!("{error}") };
        assert_eq!(
            (code, &*options, &*log),
            (Code::BUILD_PROGRAM_FAILURE, "-D A -w", "a\nb\x1b[2J\n")
        );
    });
}

#[test]
fn a_good_build_keeps_its_warnings() {
    on_cpu(|compute| {
        // The preprocessor makes one text of both, which is all that PoCL's own cache looks at.
        for (source, place, text) in
            [("#warning a", "2>:1:2:", " a"), ("\n#warning b", "2>:2:2:", " b")]
        {
            let program = compute.program(ADD).source(source).build().unwrap();
            let log = program.log();
            assert!(log.lines().any(|line| line.contains(place) && line.ends_with(text)), "{log}");
        }
    });
}

#[test]
fn a_wrong_kernel_name_lists_the_right_ones() {
    on_each_driver(|compute| {
        let program = compute.program("kernel void up() {} kernel void down() {}").build().unwrap();
        let [up, down] = program.kernels(["up", "down"]).unwrap();
        assert_eq!((up.name(), down.name()), ("up", "down"));
        for name in ["Up", "", "up\0"] {
            assert_says(program.kernels(["down", name]), "; the program has `down`, `up`");
        }
    });
}

#[test]
fn what_would_mislead_or_crash_a_compiler_is_refused() {
    on_cpu(|compute| {
        assert_says(compute.program(ADD).source("\n\0").build(), "<source 2>: line 2 holds a NUL");
        assert_says(compute.program(ADD).options("-w\0-Werror").build(), "hold a NUL");
        assert_says(compute.program(ADD).options("-w -D ").build(), "`-D` lacks its value");
        assert_says(compute.program(ADD).options("-I").build(), "`-I` lacks its value");
        assert_says(compute.program_from([""; 0]).build(), "at least one source");
        assert_says(compute.program(Source::named("a\0\n.cl", "?")).build(), "a\\x00\n.cl:1:1:");
    });
}

#[test]
fn options_may_span_lines() {
    on_each_driver(|compute| {
        let source = "kernel void NAME(TYPE x) {}";
        let program = compute.program(source).options("-DNAME=k\r\n\t-D TYPE=int\n").build();
        assert_eq!(program.unwrap().kernel_names().unwrap(), ["k"]);
    });
}

fn finds_headers_in_any_folder(compute: Compute) {
    let scratch = tempfile::tempdir().unwrap();
    let odd = if cfg!(windows) { "it's só odd" } else { "it's \"so\"\\ odd" };
    for name in ["plain", "one two", odd] {
        let folder = scratch.path().join(name);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("x.h"), "\n#error found\n").unwrap();
        let builder = compute.program("#include <x.h>").include("missing").include(&folder);
        let Err(Error::Build { log, .. }) = builder.build() else { panic!("it builds") };
        let found = Diagnostic::parse_log(&log);
        assert_eq!(
            found[0].to_string(),
            format!("{}:2:2: error: found", folder.join("x.h").display())
        );
    }
}

#[test]
fn a_folder_of_headers_may_have_any_name() {
    on_each_driver(finds_headers_in_any_folder);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn a_folder_of_headers_may_have_any_name_under_conda() {
    on(Real::conda_intel, finds_headers_in_any_folder);
    on(Real::conda_pocl, finds_headers_in_any_folder);
}
