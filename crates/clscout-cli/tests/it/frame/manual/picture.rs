//! The README's picture says what the doctor says today.

use std::fs;

use clscout_testkit::{Machine, Real};

use super::root;
use crate::binary::clscout;

/// Without spaces, so that it does not matter where lines break.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The text between the picture's tags.
fn words_of(svg: &str) -> String {
    let text: String = svg.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    squeezed(&text.replace("&#160;", " "))
}

fn svg() -> String {
    fs::read_to_string(root().join("docs/doctor.svg")).unwrap()
}

#[test]
fn it_has_the_doctors_verdict_and_reason() {
    let mut machine = Machine::with(Real::rusticl());
    machine.unset("RUSTICL_ENABLE");
    let icd = machine.icd("rusticl").to_str().unwrap();
    let report = clscout(&machine, &["doctor"]).exits(1).stdout;
    let report = report.replace(icd, "/etc/OpenCL/vendors/rusticl.icd");

    let verdict = report.split("\n\n").next().unwrap();
    let problem = report.split("\n\n").find(|part| part.starts_with("error [")).expect(&report);
    // What follows depends on the machine: LLVM's version, and the user's shell.
    let (reason, _) = problem.split_once('(').expect(problem);
    let picture = words_of(&svg());
    for part in [verdict, reason] {
        assert!(picture.contains(&squeezed(part)), "run `make picture`; the doctor says:\n{part}");
    }
}

#[test]
fn it_loads_nothing() {
    let svg = svg();
    assert_eq!(svg.matches("url(").count(), svg.matches("url(#").count());
    assert!(!svg.contains("href") && !svg.contains("@import"));
}
