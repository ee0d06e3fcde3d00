//! Labelled output, in the forms that the tools print and people save.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use clscout_testkit::{Machine, stdout};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{groups_in, outdated, piped, snapshot, usual};
use crate::binary::command;

const ODD_ONE: [&str; 2] = ["n1 n2: 3 x RTX 2080 Ti, 590.44", "n3: driver 470.63"];

fn labelled(label: &str, text: &str) -> String {
    text.lines().map(|line| format!("{label}: {line}\n")).collect()
}

/// The texts as those of `n1`, `n2` and so on, a line of each in turn.
fn interleaved(texts: &[String]) -> String {
    let texts: Vec<_> =
        (1..).zip(texts).map(|(n, text)| labelled(&format!("n{n}"), text)).collect();
    let mut lines: Vec<_> = texts.iter().map(|text| text.split_inclusive('\n')).collect();
    let mut stream = String::new();
    while stream.len() < texts.iter().map(String::len).sum() {
        stream.extend(lines.iter_mut().filter_map(Iterator::next));
    }
    stream
}

fn snapshots() -> [String; 3] {
    [usual(1), usual(2), outdated(3)].map(|node| snapshot(&node))
}

fn clinfo(machine: &Machine, flags: &[&str]) -> String {
    stdout(machine.command("clinfo").args(flags))
}

#[test]
fn each_label_is_a_machine_for_every_command() {
    let stream = interleaved(&snapshots());
    let rows = piped(&stream, &["get", "driver_version", "-d", "0:0", "--from", "-"]).exits(0);
    assert_eq!(rows.stdout, "n1\t590.44\nn2\t590.44\nn3\t470.63\n");
    for name in ["list", "status", "select", "show"] {
        let text = piped(&stream, &[name, "--from", "-"]).exits(0).stdout;
        assert!(["n1", "n2", "n3"].iter().all(|node| text.contains(node)), "{name}:\n{text}");
    }
    for name in ["snapshot", "doctor"] {
        piped(&stream, &[name, "--from", "-"]).exits(2).says("several machines, such as n1 and n2");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn reports_are_split_in_each_form() {
    let nodes = [usual(1), usual(2), outdated(3)];
    for flags in [&[][..], &["--raw"], &["--json"]] {
        let stream = interleaved(&nodes.each_ref().map(|node| clinfo(node, flags)));
        assert_eq!(groups_in(stream), ODD_ONE, "{flags:?}");
    }
    let lists = interleaved(&nodes.each_ref().map(|node| clinfo(node, &["-l"])));
    assert_eq!(groups_in(lists), ["n1 n2 n3: 3 x RTX 2080 Ti"]);
    let mixed = [clinfo(&nodes[0], &[]), snapshot(&nodes[1]), snapshot(&nodes[2])];
    assert_eq!(groups_in(interleaved(&mixed)), ODD_ONE);
}

#[test]
fn a_stream_reads_alike_however_it_was_saved() {
    let stream = interleaved(&snapshots());
    let each_line = |change: fn(&str) -> String| stream.lines().map(change).collect::<String>();
    let compact =
        |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap().to_string();
    let forms: [Vec<u8>; 9] = [
        stream.replace('\n', "\r").into(),
        stream.replace('\n', "\r\n").into(),
        format!("\u{feff}{stream}").into(),
        format!("\u{feff}{stream}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("Device Name is odd here:\n```\n$ clush -a clscout snapshot\n{stream}```").into(),
        each_line(|line| format!("> {line}\n")).into(),
        each_line(|line| format!("\x1b[94m{}\x1b[0m{}\n", &line[..4], &line[4..])).into(),
        each_line(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n").into(),
        interleaved(&snapshots().map(compact)).into(),
    ];
    for (number, form) in forms.iter().enumerate() {
        assert_eq!(groups_in(form), ODD_ONE, "form {number}");
    }
}

#[test]
fn any_order_of_lines_gives_the_same_groups() {
    let texts: Vec<_> =
        (1..).zip(snapshots()).map(|(n, it)| labelled(&format!("n{n}"), &it)).collect();
    let config = Config { cases: 12, rng_seed: RngSeed::Fixed(14), ..Config::default() };
    proptest!(config, |(turns in prop::collection::vec((0..3_usize, 1..40_usize), 0..60))| {
        let mut lines: Vec<_> = texts.iter().map(|text| text.split_inclusive('\n')).collect();
        let mut stream = String::new();
        for (node, count) in turns {
            stream.extend(lines[node].by_ref().take(count));
        }
        stream.extend(lines.into_iter().flatten());
        prop_assert_eq!(groups_in(stream), ODD_ONE);
    });
}

#[test]
fn a_warning_inside_a_snapshot_does_no_harm() {
    let [first, second, third] = snapshots();
    let warned = second.replacen("\n  \"devices\"", "\nwarning: x\n    fix: y\n  \"devices\"", 1);
    assert_ne!(warned, second);
    let texts = [format!("Warning: Permanently added 'n1'\n{first}"), warned, third + "note: z\n"];
    assert_eq!(groups_in(interleaved(&texts)), ODD_ONE);
}

#[test]
fn a_node_that_fails_never_vanishes() {
    let whole = snapshot(&usual(1));
    let texts = [
        whole.clone(),
        "motd\nsh: clscout: \x1b[2Jnot found\n".to_owned(),
        snapshot(&Machine::empty()),
        whole.lines().take(30).map(|line| format!("{line}\n")).collect(),
    ];
    let stream = interleaved(&texts)
        + "clush: n2: exited with exit code 127\npdsh@login: n4: command timeout\n"
        + "clush: n[5-6] (2): command timeout\n";
    let groups = groups_in(&stream);
    assert_eq!(
        groups[..3],
        [
            "n5 n6: error: it gave no answer (command timeout)",
            "n1: 3 x RTX 2080 Ti, 590.44",
            "n3: no device",
        ]
    );
    let not_found = "it answered `sh: clscout: \x1b[2Jnot found` (exited with exit code 127)";
    assert_eq!(groups[3], format!("n2: error: {not_found}"));
    assert!(groups[4].starts_with("n4: error: ") && groups[4].contains("cut short (command"));
    assert!(!piped(&stream, &["diff", "-"]).exits(1).stdout.contains('\x1b'));

    let listed = piped(&stream, &["list", "--from", "-"]).exits(0);
    ["n2: ", "n3: ", "n4: ", "n5: ", "n6: "].into_iter().fold(listed, |ran, node| ran.says(node));
    let all_failed = "n1: no\nclush: n1: exited with exit code 1\n";
    piped(all_failed, &["diff", "-"]).exits(2).says("no machine could be read");
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_node_with_no_platform_is_named_though_its_report_has_no_problem() {
    let stream = interleaved(&[clinfo(&usual(1), &[]), clinfo(&Machine::empty(), &[])]);
    piped(stream, &["list", "--from", "-"]).exits(0).says("n2: ");
}

#[test]
fn sruns_padded_numbers_and_broken_lines_are_undone() {
    let long = usual(1).root().display().to_string() + &"é".repeat(2000);
    let text = snapshot(&super::node(1, |card| card.name(&long)));
    let mut stream = Vec::new();
    for label in [" 9: ", "10: "] {
        for part in text.split_inclusive('\n').flat_map(|line| line.as_bytes().chunks(1024)) {
            stream.extend(
                [label.as_bytes(), part.strip_suffix(b"\n").unwrap_or(part), b"\n"].concat(),
            );
        }
    }
    stream.extend(b"srun: error: gpu[7-8]: tasks 2-3,7: Segmentation fault\n");
    assert_eq!(
        groups_in(stream),
        [
            "2 3 7: error: it gave no answer (Segmentation fault, on gpu[7-8])".to_owned(),
            format!("9 10: 3 x {long}, 590.44"),
        ]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_margin_is_no_fleet() {
    let report = clinfo(&usual(1), &[]);
    let numbered: String =
        (1..).zip(report.lines()).map(|(n, it)| format!("{n}: {it}\n")).collect();
    let logged = labelled("INFO", &report) + "WARNING: done\n";
    for text in [labelled("app", &report), numbered, logged, format!("Output: {report}")] {
        let rows = piped(&text, &["get", "source", "index", "--from", "-"]).exits(0).stdout;
        assert_eq!(rows, "-\t0:0\n-\t0:1\n-\t0:2\n");
    }
}

#[test]
fn one_nodes_lines_serve_where_one_machine_is_needed() {
    let text = snapshot(&usual(1));
    assert_eq!(piped(labelled("n1", &text), &["snapshot", "--from", "-"]).exits(0).stdout, text);
    assert_eq!(groups_in(labelled("0", &text)), ["0: 3 x RTX 2080 Ti, 590.44"]);
}

#[test]
fn the_limit_holds_for_each_machine_and_not_for_the_stream() {
    let text = snapshot(&usual(1));
    let megabytes = |count| format!("{}\n", "x".repeat(1 << 20)).repeat(count);
    let stream = labelled("n1", &text)
        + &labelled("n2", &(megabytes(65) + &text))
        + &labelled("n3", &(megabytes(1) + &text));
    let groups = groups_in(stream);
    assert_eq!(groups[0], "n1 n3: 3 x RTX 2080 Ti, 590.44");
    assert!(groups[1].starts_with("n2: error: it is past the limit of 64 MiB"), "{groups:?}");
}

#[test]
fn a_stream_that_names_too_many_nodes_is_refused() {
    let stream = "clush: a[1-99999]: command timeout\nclush: b[1-9]: command timeout\n";
    piped(stream, &["list", "--from", "-"]).exits(2).says("past the limit of 100000 nodes");
}

#[test]
fn machines_are_answered_for_before_the_stream_ends() {
    let (text, machine) = (snapshot(&usual(1)), Machine::empty());
    let mut show = command(&machine, &["show", "--from", "-"]);
    let mut child = show.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    // The input stays open until the first line has come, and so for ever if none does.
    let writer = std::thread::spawn(move || {
        (1..).try_for_each(|n| input.write_all(labelled(&format!("n{n}"), &text).as_bytes()))
    });
    assert_eq!(BufReader::new(output).lines().next().unwrap().unwrap(), "Source n1");
    assert!(child.wait().unwrap().success());
    writer.join().unwrap().unwrap_err();
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_report_that_a_timeout_has_cut_short_is_a_failure() {
    let report = clinfo(&usual(1), &[]);
    let start = report[..report.find("  Max compute units").unwrap()].to_owned();
    let stream = interleaved(&[report, start]) + "clush: n2: command timeout\n";
    assert_eq!(groups_in(stream)[1], "n2: error: its report is cut short (command timeout)");
}

#[test]
fn a_node_may_have_any_name() {
    let text = snapshot(&usual(1));
    let names = ["12345678", "_a", "debug", "fd00::7", "gpu-1.example.org", "root@n1"];
    let stream: String = names.iter().map(|name| labelled(name, &text)).collect();
    let all = format!("{}: 3 x RTX 2080 Ti, 590.44", names.join(" "));
    assert_eq!(groups_in(format!("warning: not a node\n{stream}")), [all]);
}

#[test]
fn nodes_that_are_down_for_one_cause_are_one_group() {
    let down = |node| format!("{node}: ssh: connect to host {node} port 22: No route to host\n");
    let stream = labelled("n1", &snapshot(&usual(1)))
        + &down("n2")
        + &down("n3")
        + "srun: error: Node failure on n4\n"
        + "srun: error: Task launch for StepId=5.0 failed on node n5: Job credential expired\n";
    assert_eq!(
        groups_in(stream),
        [
            "n2 n3: error: it answered `ssh: connect to host NODE port 22: No route to host`",
            "n1: 3 x RTX 2080 Ti, 590.44",
            "n4: error: it gave no answer (node failure)",
            "n5: error: it gave no answer (Job credential expired)",
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_label_that_two_files_have_is_told_apart() {
    let machine = Machine::empty();
    for (file, node) in [("monday", usual(1)), ("tuesday", outdated(1))] {
        std::fs::write(machine.root().join(file), labelled("n1", &snapshot(&node))).unwrap();
    }
    let line = "clscout get driver_version -d 0:0 --from monday --from tuesday";
    assert_eq!(
        super::recipes::shell(&machine, line).exits(0).stdout,
        "n1\t590.44\ntuesday:n1\t470.63\n"
    );
}
