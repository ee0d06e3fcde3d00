//! What happens to a report on its way into a bug report.

use proptest::prelude::*;
use proptest::test_runner::TestRng;

type Damage = fn(&str, &mut TestRng) -> String;

const NOISE: [&str; 8] = [
    "=== CL_PROGRAM_BUILD_LOG ===",
    "<source>:3:9: error: expected \";\" { after [expression]",
    "    int i = get_global_id(0);",
    "1 error generated.",
    "[WARN] X server found. dri2 connection failed!",
    "ERROR: libfoo.so: cannot open shared object file",
    "Device open failed, aborting...",
    "",
];

const BEFORE: &str = "$ nvidia-smi -q\nDriver Version      : 550.54\nuser@host:~$ clinfo\n";
const AFTER: &str =
    "user@host:~$ rocminfo\n  Name:     gfx906\n  Device Type:     GPU\nVersion: 2\n";

/// Each of these leaves all that the report says.
pub const KINDS: [(&str, Damage); 20] = [
    ("prompts and other output", |text, _| format!("{BEFORE}{text}{AFTER}")),
    ("a fence", |text, _| format!("Here it is:\n```text\n{text}```\n")),
    ("a fence on the same lines", |text, _| format!("```{}```", text.trim_end())),
    ("a program that counts platforms too", |text, _| {
        format!("{text}$ ./app\nNumber of platforms: 1\nPlatform Name: Other\nPlatform Vendor: V\n")
    }),
    ("backticks", |text, _| each_line(text, |line| format!("`{line}`"))),
    ("quoting", |text, _| each_line(text, |line| format!("> > {line}"))),
    ("indentation", |text, rng| each_line(text, |line| " ".repeat(rng.random_range(0..9)) + line)),
    ("trimming", |text, _| each_line(text, |line| line.trim().to_owned())),
    ("blank lines", |text, _| text.replace('\n', "\n\n")),
    ("CRLF", |text, _| text.replace('\n', "\r\n")),
    ("CR", |text, _| text.replace('\n', "\r")),
    ("collapsed spaces", |text, _| each_line(text, |line| respaced(line, " "))),
    ("doubled spaces", |text, _| text.replace(' ', "  ")),
    ("tabs", |text, _| each_line(text, |line| respaced(line, "\t"))),
    ("no-break spaces", |text, _| text.replace(' ', "\u{a0}")),
    ("HTML", |text, _| text.replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>\n")),
    ("colour", |text, _| {
        each_line(text, |line| format!("\x1b[1;32m{}\x1b[m\x1b[K", line.replace("e ", "e\x1b[0m ")))
    }),
    ("a window title", |text, _| format!("\x1b]0;C:\\bin\\clinfo.exe\x07{text}")),
    ("a title that ends in an escape", |text, _| format!("\x1b]2;C:\\bin\x1b\\{text}")),
    ("noise", |text, rng| {
        each_line(text, |line| match rng.random_ratio(1, 4) {
            true => format!("{line}\n{}", NOISE[rng.random_range(0..NOISE.len())]),
            false => line.to_owned(),
        })
    }),
];

/// So do these, where the form has a first line by which to know it.
pub const MARGINS: [(&str, Damage); 6] = [
    ("prose on the first line", |text, _| format!("It says: {text}")),
    ("forum markup", |text, _| format!("[code]{}[/code]", text.trim_end())),
    ("folded", |text, _| format!("<details><summary>clinfo</summary><pre>{text}</pre></details>")),
    ("a diff", |text, _| each_line(text, |line| format!("+{line}"))),
    ("line numbers", |text, _| {
        text.lines().zip(1..).map(|(line, number)| format!("{number:6}\t{line}\n")).collect()
    }),
    ("a log", |text, rng| {
        each_line(text, |line| format!("app-1  | 12:00:{}Z {line}", rng.random_range(0..60)))
    }),
];

fn each_line(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn respaced(line: &str, gap: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(gap)
}

/// Drops, repeats and replaces parts of the text at random.
pub fn mangle(text: &str, rng: &mut TestRng) -> String {
    const SCRAPS: [&str; 14] = [
        "\n",
        "\"",
        "\\",
        "[",
        "{",
        "<",
        ":",
        "é",
        "\x1b[",
        "\0",
        "-",
        "99999999999999999999",
        " ",
        "&",
    ];
    let (mut mangled, mut at) = (String::new(), 0);
    while at < text.len() {
        let end = text.len().min(at + rng.random_range(1..200));
        mangled.extend([&text[at..end], SCRAPS[rng.random_range(0..SCRAPS.len())]]);
        at = if rng.random() { end } else { (end + 40).saturating_sub(rng.random_range(0..60)) };
    }
    mangled
}
