//! Public reports and the H200's, which are not part of the project.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, fs};

use clscout::{Object, Property};
use clscout_testkit::{Driver, Machine, recording_path};
use serde_json::Value;

use super::single_spaced;
use crate::binary::{Ran, clscout};

/// What the H200 answers and clinfo 3.0.23 does not print, or fails to fetch.
const NOT_IN_REPORTS: [&str; 6] = [
    "CL_DEVICE_PLATFORM",
    "CL_DEVICE_PARENT_DEVICE",
    "CL_DEVICE_PARTITION_TYPE",
    "CL_DEVICE_REFERENCE_COUNT",
    "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
    "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR",
];

struct Report {
    path: PathBuf,
    format: String,
    counts: [usize; 2],
}

fn reports() -> Vec<Report> {
    let folder = PathBuf::from(env::var_os("CLSCOUT_REPORTS").expect("set CLSCOUT_REPORTS"));
    let sources = fs::read_to_string(folder.join("SOURCES.tsv")).unwrap();
    let report = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        let counts = [cells[2], cells[3]].map(|count| count.parse().unwrap());
        Report { path: folder.join(cells[0]), format: cells[1].to_owned(), counts }
    };
    let reports: Vec<_> = sources.lines().skip(1).map(report).collect();
    assert!(reports.len() >= 43);
    reports
}

impl Report {
    fn run(&self, arguments: &[&str]) -> Ran {
        clscout(&Machine::empty(), &[arguments, &["--from", self.path.to_str().unwrap()]].concat())
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_report_gives_its_platforms_and_devices() {
    let (mut lines, mut not_understood) = (0, 0);
    for report in reports() {
        let ran = report.run(&["list", "--json", "-v"]);
        // The table counts both of two runs.
        let runs = if ran.stdout.contains("holds 2 runs") { 2 } else { 1 };
        let counts =
            ["platforms", "devices"].map(|key| ran.json()[key].as_array().unwrap().len() * runs);
        assert_eq!(counts, report.counts, "{:?}", report.path);
        lines += report.text().lines().filter(|line| line.split_whitespace().count() > 1).count();
        not_understood += ran.stderr.matches("was not understood").count();
    }
    println!("{not_understood} of {lines} lines were not understood");
    assert!(not_understood > 0 && not_understood * 50 < lines, "{not_understood} of {lines}");
}

/// The writer is checked against clinfo, so a value that is printed again as it was is right.
#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_line_is_printed_again_as_it_was() {
    // Rows that are put right or were spelled otherwise, and what is no row.
    let excused = [
        "Topology",
        "TOPOLOGY",
        "planar YUV",
        "offset since Epoch",
        "<",
        "syze",
        "comfornace",
        "cache line",
        "cache size",
        "Pitch alignment",
        "size multiple ",
        "core IDs",
        "none specified",
        "ICDL",
        "Built-in kernels",
        "P2P devices",
        "affinity domains",
        "Local thread",
        "Correctly-rounded",
    ];
    for report in reports().iter().filter(|it| matches!(&*it.format, "human" | "raw")) {
        let ran =
            report.run(&["clinfo", "-a", "--verbose", &format!("--{}", report.format)]).exits(0);
        let untagged = |line: &str| {
            // Older versions print nothing for an empty value.
            let line = line.trim_matches([' ', '`', '\r']).trim_end_matches("(n/a)");
            single_spaced(
                line.strip_prefix('[').and_then(|it| it.split_once(']')).map_or(line, |it| it.1),
            )
        };
        let printed: HashSet<_> = ran.stdout.lines().map(untagged).collect();
        let text = report.text();
        let last_run = text.rsplit("Number of platforms").next().unwrap();
        let rows = last_run
            .lines()
            .skip(1)
            .take_while(|line| !line.contains("NULL platform") && !line.contains("ICD loader"));
        for line in rows.filter(|line| !excused.iter().any(|it| line.contains(it))) {
            let is_noise = ran.stderr.contains(&format!("understood: {}", line.trim()));
            let row = untagged(line);
            assert!(
                row.is_empty() || is_noise || printed.contains(&row),
                "{:?}: {line}",
                report.path
            );
        }
    }
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn every_json_value_is_printed_again_as_it_was() {
    for report in reports().iter().filter(|it| it.format == "json" && it.counts[1] > 0) {
        let (ours, theirs) = (
            report.run(&["clinfo", "--json"]).json(),
            serde_json::from_str::<Value>(&report.text()).unwrap(),
        );
        for place in ["/platforms/0", "/devices/0/online/0"] {
            for (key, value) in theirs.pointer(place).unwrap().as_object().unwrap() {
                let ours = &ours.pointer(place).unwrap()[key];
                match value.as_str() {
                    Some(error) if error.starts_with('<') => {
                        assert!(ours.is_null() || ours.as_str().unwrap().starts_with('<'))
                    }
                    Some(text) => assert_eq!(
                        ours.as_str().map(single_spaced),
                        Some(single_spaced(text)),
                        "{key}"
                    ),
                    None if key.contains("FP_ATOMIC") => {
                        assert_eq!(ours["raw"], value["raw"], "{key}")
                    }
                    None if key.contains("QUEUE_FAMILY") => {
                        assert_eq!(ours["ccs"]["count"], value["ccs"]["count"])
                    }
                    None => assert_eq!(ours, value, "{key}"),
                }
            }
        }
    }
}

#[test]
#[ignore = "needs CLSCOUT_RECORDINGS"]
fn the_h200s_reports_give_its_answers() {
    let answers = fs::read_to_string(recording_path("h200.answers.txt")).unwrap();
    let machine = Machine::with(Driver::from_recording("h200", &answers));
    let rows =
        Property::all().filter(|it| matches!(it.object(), Object::Platform | Object::Device));
    let get: Vec<_> =
        ["get", "--json", "pci", "uuid"].into_iter().chain(rows.map(Property::name)).collect();
    let truth = clscout(&machine, &get).exits(0).json();
    for file in ["h200.clinfo.txt", "h200.clinfo-raw.txt", "h200.clinfo.json"] {
        let path = recording_path(file);
        let read =
            clscout(&machine, &[&get[..], &["--from", path.to_str().unwrap()]].concat()).json();
        let values = read["devices"][0].as_object().unwrap();
        for (name, value) in values {
            let is_left_out = value.is_null() && NOT_IN_REPORTS.contains(&name.as_str());
            assert!(
                is_left_out || *value == truth["devices"][0][name],
                "{file}: {name} is {value}"
            );
        }
        assert_eq!(values["pci"], "0000:00:06.0");
    }
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn what_show_prints_of_any_report_is_refused() {
    for Report { path, .. } in reports() {
        let shown = clscout(&Machine::empty(), &["show", "--from", path.to_str().unwrap()]);
        if !shown.stdout.is_empty() {
            super::with_report(&shown.stdout, &["list"]).exits(2).says("ask for the output");
        }
    }
}
