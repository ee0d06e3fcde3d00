//! Requirement files: how they are read, and where their mistakes are.

use clscout::check::{self, Fit, Requirements};
use clscout::{Discovery, snapshot};

const FILE: &str = "name = 'fluids'

[[require]]
name = 'memory'
selector = 'memory >= 130GiB'
reason = '''the grid
            must fit'''
";

/// A processor with 123.8 GiB at 0:0, and an H200 with 139.8 GiB at 1:0.
fn sample() -> Discovery {
    snapshot::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/nvidia.json")).unwrap()
}

#[test]
fn every_shipped_program_names_its_version_and_source() {
    let names: Vec<_> = check::programs().collect();
    assert_eq!(names, ["darktable", "ffmpeg", "gromacs", "hashcat", "llama.cpp", "openmm"]);
    for name in names {
        let program = Requirements::of_program(&name.to_uppercase()).unwrap();
        assert_eq!(program.name().unwrap().to_lowercase(), name);
        assert!(program.version().is_some() && program.source().is_some(), "{name}");
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let windows = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 4] = [
        FILE.into(),
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in forms {
        let assessment = Requirements::read_from(&bytes[..], "file").unwrap().check(&sample());
        let [processor, card] = &assessment.devices[..] else { panic!("{assessment:?}") };
        assert_eq!((assessment.ok, processor.fit, card.fit), (true, Fit::Refused, Fit::Usable));
        let miss = &processor.reasons[0];
        assert_eq!(miss.rule.as_deref(), Some("memory"));
        assert!(miss.text.starts_with("the grid must fit (memory is 123."), "{}", miss.text);
    }
}

#[test]
fn what_is_no_requirement_file_is_named() {
    let unmarked: Vec<u8> = FILE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let huge = vec![b'#'; (1 << 20) + 1];
    let nested = format!("count = {}", "[".repeat(100_000));
    for (bytes, expected) in [
        (&unmarked[..], "save it as UTF-8"),
        (&huge, "limit of 1 MiB"),
        (nested.as_bytes(), "line 1: not valid TOML"),
        (b" \n", "it is empty"),
        (b"name = 'x'", "asks for nothing"),
    ] {
        let error = Requirements::read_from(bytes, "file").unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_mistake_has_its_line() {
    let second = |rest: &str| format!("{FILE}[[advise]]\n{rest}");
    for (text, line, expected) in [
        (FILE.replace("name = 'memory'", "name = memory"), 4, "not valid TOML"),
        (
            FILE.replace("selector", "selecter"),
            5,
            "unknown key `selecter`; did you mean `selector`?",
        ),
        (format!("```toml\n{FILE}```"), 1, "remove the code fence"),
        (FILE.replace("'memory'", "‘memory’"), 4, "curly quotes"),
        (FILE.replace("selector ", "selector\u{a0}"), 5, "no-break space"),
        (FILE.replace("[[require]]", "[[required]]"), 3, "did you mean `require`?"),
        (FILE.replace("[[require]]", "[require]"), 3, "double brackets"),
        (FILE.replace("memory >=", "memroy >="), 5, "`memroy`; did you mean `memory`?"),
        (FILE.replace("130GiB", "130GiB else cpu"), 5, "write `or`"),
        (FILE.replace("'fluids'", "4.2"), 1, "must be text"),
        (format!("{FILE}count = 2"), 8, "move it above"),
        (format!("{FILE}os = 'widows'"), 8, "did you mean `windows`?"),
        (format!("{FILE}when = ''"), 8, "`when` is empty"),
        (format!("{FILE}first_platform_with = 'gpu'"), 8, "not both"),
        (format!("\ncount = 0\n{FILE}"), 2, "whole number from 1"),
        (format!("\ncount = -1\n{FILE}"), 2, "whole number from 1"),
        (format!("\ncount = '2'\n{FILE}"), 2, "without quotes"),
        (format!("{FILE}[count]\ncards = 2\nmax_devices = 1"), 10, "too few for 2 cards"),
        (second("selector = 'gpu'\nname = 'gpu'"), 8, "has no `reason`"),
        (second("selector = 'gpu'\nname = 'memory'\nreason = 'x'"), 10, "another rule is named"),
    ] {
        for text in [text.replace('\n', "\r\n"), text] {
            let error = text.parse::<Requirements>().unwrap_err();
            assert_eq!(error.line(), Some(line), "{error}");
            assert!(error.message().contains(expected), "{error}");
        }
    }
}
