//! Texts that resemble a report: quotations of one, scraps of one, and other programs' output.

use serde_json::{Value, json};

use super::{column, rig, with_report};
use crate::binary::clscout;

const ADVICE: &str = "ask for the output of `clscout snapshot` or `clinfo`";

/// The start of a report, without the trailer that would show where it ends.
const REPORT: &str = "\
Number of platforms                               1
  Platform Name                                   Acme CL

  Platform Name                                   Acme CL
Number of devices                                 1
  Device Name                                     Acme 9
  Device Type                                     GPU
  Max compute units                               20
  Global memory size                              2147483648 (2GiB)
";

fn listed(text: &str) -> Value {
    with_report(text, &["list", "--json"]).exits(0).json()
}

#[test]
fn a_reply_that_quotes_the_report_adds_nothing() {
    let clean = with_report(REPORT, &["clinfo", "--raw"]).stdout;
    let rows: Vec<_> = REPORT.lines().collect();
    for first in 0..rows.len() {
        let with_gaps = rows[first..].join(" ");
        let collapsed = with_gaps.split_whitespace().collect::<Vec<_>>().join(" ");
        let row_by_row = rows[first.max(3)..].join("\n> ");
        for quote in [with_gaps, collapsed, row_by_row] {
            let read =
                with_report(&format!("{REPORT}\nYou wrote:\n> {quote}\n"), &["clinfo", "--raw"]);
            assert_eq!(read.stdout, clean, "{quote}");
        }
    }
}

#[test]
fn a_quotation_of_the_first_lines_does_not_replace_the_report_but_an_empty_run_does() {
    let rows: Vec<_> = REPORT.lines().collect();
    for length in 1..=5 {
        let text = format!("{REPORT}\nYou wrote:\n> {}\n", rows[..length].join("\n> "));
        let read = with_report(&text, &["get", "name", "memory"]).exits(0);
        assert_eq!(read.stdout, "Acme 9\t2147483648\n", "{text}");
    }
    with_report(&format!("{REPORT}\nAnd now:\nNumber of platforms  0\n"), &["list"]).exits(1);
}

#[test]
fn a_report_that_has_lost_its_line_ends_is_refused() {
    with_report(&REPORT.replace('\n', " "), &["list"]).exits(2).says(ADVICE);
}

#[test]
fn lines_that_grep_picked_from_amds_program_give_their_devices() {
    let with_tabs = "  Board name:\t\t\t\t\t Radeon A\n  Name:\t\t\t\t\t\t gfx90a\n\
                     \x20 Board name:\t\t\t\t\t Radeon B\n  Name:\t\t\t\t\t\t gfx90a\n";
    let from_a_terminal: String = (with_tabs.lines().filter_map(|line| line.split_once('\t')))
        .map(|(label, value)| format!("{label:49}{}\n", value.trim()))
        .collect();
    for text in [with_tabs, with_tabs.trim(), &from_a_terminal] {
        let read = listed(text);
        assert_eq!(column(&read["devices"], "name"), json!(["gfx90a", "gfx90a"]));
        assert_eq!(column(&read["devices"], "board_name"), json!(["Radeon A", "Radeon B"]));
        assert_eq!(read["problems"][0]["kind"], "incomplete-report");
        for (label, key) in [("Name:", "name"), ("Board name:", "board_name")] {
            let picked: String =
                text.split_inclusive('\n').filter(|it| it.contains(label)).collect();
            assert_eq!(column(&listed(&picked)["devices"], key), column(&read["devices"], key));
        }
    }
}

#[test]
fn our_own_text_is_refused_with_what_to_ask_for() {
    let machine = rig();
    for command in ["list", "status", "show", "show --brief", "show versions queues"] {
        let text = clscout(&machine, &Vec::from_iter(command.split(' '))).exits(0).stdout;
        let second_half: String =
            text.split_inclusive('\n').skip(text.lines().count() / 2).collect();
        for text in [text, second_half] {
            with_report(&text, &["list"]).exits(2).says(ADVICE);
        }
    }
}

#[test]
fn other_programs_output_is_refused_with_what_to_ask_for() {
    let hashcat = "OpenCL Platform ID #1\n  Vendor..: Acme\n\n  Backend Device ID #1\n    \
                   Name...........: Acme 9\n    Clock..........: 900\n";
    let darktable = "[dt_opencl_device_init]\n   DEVICE:                   0: 'Acme 9'\n   \
                     MAX WORK GROUP SIZE:      256\n";
    let shared_labels = "Driver Version   1.2\nFan   on\nMax compute units   4\nLamp   off\n\
                         Max work group size   64\n";
    for text in [hashcat, darktable, shared_labels] {
        with_report(text, &["list"]).exits(2).says(ADVICE);
        assert_eq!(listed(&format!("{text}{REPORT}"))["devices"][0]["name"], "Acme 9");
    }
}
