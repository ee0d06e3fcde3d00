//! A program that cannot serve as a worker gives a problem that says so, and no driver runs.

use std::path::Path;
use std::time::Duration;

use clscout::doctor::Doctor;
use clscout::{Options, ProblemKind};
use clscout_testkit::{Machine, compile_c};

#[track_caller]
fn assert_refused(worker: &Path, parts: &[&str]) {
    let options = Options::new().worker(worker).timeout(Duration::from_secs(2));
    let (found, report) = (options.discover(), Doctor::new(options).examine());
    assert_eq!(found.platforms().len(), 0);
    let doctors = ["second try", "says nothing of any driver"];
    for (problems, own) in [(found.problems(), &[][..]), (report.problems(), &doctors)] {
        let [problem] = problems else { panic!("{problems:?}") };
        assert_eq!(problem.kind(), &ProblemKind::NoWorker);
        for part in parts.iter().chain(own).chain([&worker.to_str().unwrap()]) {
            assert!(problem.message().contains(part), "no {part:?} in: {problem}");
        }
    }
}

/// Checks a C program whose `main` has this body.
#[track_caller]
fn assert_program_refused(body: &str, parts: &[&str]) {
    let machine = Machine::empty();
    let program = machine.root().join("program");
    let source = format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body} }}");
    compile_c(&source, &[], &program);
    assert_refused(&program, parts);
}

#[test]
fn one_that_is_missing_or_cannot_be_run() {
    for path in ["/no/such/worker", "no-such-worker", "/etc/passwd", "/etc"] {
        assert_refused(path.as_ref(), &["cannot be started"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn one_of_another_release() {
    let first_release =
        r#"fputs("--clscout-worker is for the program's own use\n", stderr); return 2;"#;
    assert_program_refused(first_release, &["too old"]);
    assert_program_refused(r#"puts("clscout worker 999 {}");"#, &["too new", "version 999"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn one_that_is_no_worker_at_all() {
    for (body, evidence) in [
        ("return 0;", "exited with status 0"),
        (r#"puts("unknown option"); return 64;"#, "unknown option"),
        ("pause();", "no greeting within 2 s"),
        (r#"for (;;) puts("y");"#, "y | y"),
        ("for (int c; (c = getchar()) != EOF;) putchar(c);", "no greeting"),
    ] {
        assert_program_refused(body, &["is not a clscout worker", evidence]);
    }
}
