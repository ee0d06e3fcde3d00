//! A mistake in a selector is pointed at, and nothing typed causes a panic.

use clscout::{Error, Selector, SelectorError};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[track_caller]
fn mistake(text: &str) -> SelectorError {
    match text.parse::<Selector>() {
        Err(Error::Selector(error)) => error,
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn each_mistake_has_a_place_and_a_suggestion() {
    for (text, place, suggestion) in [
        ("gpu and memroy >= 4GB", "memroy", "`memory`"),
        ("gpus", "gpus", "`gpu`"),
        ("gup", "gup", "`gpu`"),
        ("vram > 4GB", "vram", "`memory`"),
        ("geforce", "geforce", "nvidia"),
        ("quadro", "quadro", "name ~ \"quadro\""),
        ("cl_khr_fp64", "cl_khr_fp64", "has(cl_khr_fp64)"),
        ("CL_DEVICE_IMAGE_SUPORT", "CL_DEVICE_IMAGE_SUPORT", "CL_DEVICE_IMAGE_SUPPORT"),
        ("gpu adn fp64", "adn", "`and`"),
        ("gpu ro cpu", "ro", "`or`"),
        ("gpu fp64", "fp64", "`and`"),
        ("gpu, fp64", ",", "`and`"),
        ("memory", "memory", "memory >= 4GB"),
        ("memory >=", "", "4GB"),
        ("memory >= lots", "lots", "4GB"),
        ("memory >= 4 gigs", "gigs", "GiB"),
        ("memory >= 4XB", "4XB", "GiB"),
        ("memory >= 1,5GB", ",", "1.5"),
        ("memory >= 1e99", "1e99", "4GB"),
        ("memory ~ 4", "~", "4GB"),
        ("compute_units > 4GB", "4GB", "compute_units >="),
        ("opencl >= two", "two", "2.0"),
        ("memory[0] > 3", "[0]", "max_work_item_sizes[0]"),
        ("max_work_item_sizes[x] > 3", "[x]", "max_work_item_sizes[0]"),
        ("version[PoCL > 3", "[PoCL", "platform_version[LLVM]"),
        ("version[PoCL] > new", "new", "2.0"),
        ("version[PoCL]", "version[PoCL]", "version[PoCL] >="),
        ("verison[PoCL] > 3", "verison", "`version`"),
        ("name > 3", ">", "name ~"),
        ("name ~ rtx 4090", "4090", "\"rtx 4090\""),
        ("name ~ \"rtx", "\"rtx", "quote"),
        ("type = gup", "gup", "`gpu`"),
        ("gpu = yes", "gpu", "`not gpu`"),
        ("global_mem_cache_type = big", "big", "read_write_cache"),
        ("(gpu", "(", "`)`"),
        ("gpu)", ")", "remove"),
        ("gpu and", "", "condition"),
        ("else cpu", "else", "condition"),
        ("(gpu else cpu) and fp64", "else", "in full"),
        ("has()", ")", "has(cl_khr_fp64)"),
        ("0", "0", "`0:1`"),
        ("0:", "0:", "`0:1`"),
        ("  ", "", "`any`"),
    ] {
        let error = mistake(text);
        assert_eq!(&text[error.span()], place, "{error}");
        assert!(error.suggestion().is_some_and(|help| help.contains(suggestion)), "{error}");
    }
}

#[test]
fn the_caret_is_under_the_place_whatever_comes_before() {
    let text = mistake("name ~ '显卡\x1b' and gpus").to_string();
    let expected =
        "unknown name `gpus`\n    name ~ '显卡\\x1b' and gpus\n                          ^^^^\n";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_mistake_in_a_long_selector_is_shown_in_short() {
    let text =
        mistake(&format!("{0}{1} or {0}gpu", "gpu or ".repeat(999), "x".repeat(999))).to_string();
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
}

#[test]
fn the_limits_are_named_and_all_below_them_is_read() {
    let nested = |depth: usize| format!("{}gpu{}", "(".repeat(depth), ")".repeat(depth));
    let long =
        |bytes: usize| format!("{}gpu", "gpu or ".repeat(9000)) + &" ".repeat(bytes - 63_003);
    for text in [nested(64), long(64 << 10)] {
        assert!(text.parse::<Selector>().is_ok());
    }
    for text in [nested(65), nested(30_000), "not ".repeat(9000) + "gpu"] {
        assert!(mistake(&text).message().contains("limit of 64 levels"));
    }
    assert!(mistake(&long((64 << 10) + 1)).message().contains("limit of 64 KiB"));
}

const PIECES: &[&str] = &[
    "gpu", "memory", "name", "opencl", "has", "and", "or", "not", "else", "(", ")", ">=", "~", "=",
    ",", "\"", "'", "“", " ", " ", " ", "4", "GB", ".", "-", "0:1", "0x", "e9", "é", "\n", "pci",
    "\u{feff}",
];

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(0x5E1E_C702),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_is_read_or_pointed_at(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..12)) {
        let text = pieces.concat();
        if let Err(Error::Selector(error)) = text.parse::<Selector>() {
            prop_assert!(text.get(error.span()).is_some());
            prop_assert!(error.to_string().lines().nth(2).unwrap().ends_with('^'));
        }
    }
}
