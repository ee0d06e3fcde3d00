//! Snapshots as people save, paste and damage them.

use std::io;

use clscout::snapshot::{Snapshot, read_from};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{FROZEN, assert_refused, edited, read};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_machine() {
    let sorted = edited(serde_json::Value::sort_all_objects);
    let prefixed = |prefix: &str| FROZEN.replace('\n', &format!("\n{prefix}"));
    let marked = format!("\u{feff}{}", FROZEN.replace('\n', "\r\n"));
    let forms: Vec<Vec<u8>> = vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
        FROZEN.replace('\n', "").into(),
        prefixed("\u{a0} \u{a0}").into(),
        format!("Here it is:\n```json\n{FROZEN}```\nThanks {{all}}!\n").into(),
        format!("ann@{{box}}:~$ ${{BIN}} snapshot\nwarning: a driver\n{FROZEN}ann@box:~$ ").into(),
        format!("{{\"level\": \"warn\"}}\n{sorted}").into(),
        format!("note: {{\"unclosed\n{FROZEN}").into(),
        format!("Ann wrote:\n> {}", prefixed("> ")).into(),
        prefixed("    ").into(),
        [b"caf\xe9\n", FROZEN.as_bytes()].concat(),
        sorted.into(),
    ];
    let canonical = |bytes: &[u8]| {
        let json = Snapshot::new(&read(bytes).unwrap()).to_string();
        serde_json::from_str::<serde_json::Value>(&json).unwrap()
    };
    for (number, form) in forms.iter().enumerate() {
        assert_eq!(canonical(form), canonical(FROZEN.as_bytes()), "form {number}");
    }
}

#[test]
fn of_two_snapshots_the_last_is_read() {
    let second = edited(|file| file["loader"] = "second".into());
    let machine = read(format!("{FROZEN}{second}")).unwrap();
    assert_eq!(machine.loader(), Some("second"));
    assert!(machine.problems().iter().any(|problem| problem.message().contains("2 snapshots")));
}

#[test]
fn a_snapshot_that_is_cut_short_is_refused_with_the_line() {
    let lines: Vec<_> = FROZEN.lines().collect();
    for kept in 2..lines.len() {
        let text = format!("$ clscout snapshot\n{}", lines[..kept].join("\n"));
        assert_refused(&text, &format!("line {}: the snapshot is cut short", kept + 1));
    }
    assert_refused(lines[20..].join("\n"), "part of a snapshot");
}

#[test]
fn what_is_no_machine_is_refused_with_the_reason() {
    assert_refused("", "it is empty");
    assert_refused(b"\x1f\x8b\x08\0", "gzip");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_refused(utf16(FROZEN, order), "UTF-16 with no byte order mark");
    }
    assert_refused("Dear all,\nmy GPU is gone.\n", "neither a snapshot nor a clinfo report");
    let endless = read_from(io::repeat(0), "zeros").unwrap_err();
    assert!(endless.to_string().contains("limit of 64 MiB"), "{endless}");
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    /// The damage is refused, or else what was read can be saved and read again.
    #[test]
    fn damage_causes_no_panic(
        at in any::<Index>(),
        length in 0..12_usize,
        patch in select(vec!["", "0", "-1", "null", "\"", "\"x\"", "[", "{}", "[[]]", "é", "1e999", "\\u0000"]),
    ) {
        let mut bytes = FROZEN.as_bytes().to_vec();
        let start = at.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), patch.bytes());
        match read(&bytes) {
            Ok(machine) => {
                let saved = Snapshot::new(&machine).to_string();
                prop_assert_eq!(Snapshot::new(&read(&saved).unwrap()).to_string(), saved);
            }
            Err(error) => prop_assert!(error.to_string().starts_with("file: ")),
        }
    }
}
