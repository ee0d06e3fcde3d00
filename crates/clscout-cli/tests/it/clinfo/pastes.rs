//! Reports that the installed clinfo prints, or that are written here, as `--from` reads them.

use clscout_testkit::{Device, Machine, Real, id};
use serde_json::{Value, json};

use super::{column, rig, theirs, with_report};
use crate::binary::clscout;

/// What AMD's program prints for one card, with `|` for its tabs.
const AMD: &str = "\
Number of platforms:| 1
  Platform Profile:| FULL_PROFILE
  Platform Version:| OpenCL 2.1 AMD-APP (3614.0)
  Platform Name:| AMD Accelerated Parallel Processing
  Platform Vendor:| Advanced Micro Devices, Inc.
  Platform Extensions:| cl_khr_icd

  Platform Name:| AMD Accelerated Parallel Processing
Number of devices:| 1
  Device Type:| CL_DEVICE_TYPE_GPU
  Vendor ID:| 1002h
  Device Topology:| PCI[ B#-122, D#0, F#1 ]
    Max work items[0]:| 1024
    Max work items[1]:| 512
    Max work items[2]:| 64
  Max clock frequency:| 2475Mhz
  Local memory type:| Scratchpad
  Queue on Host properties:|
    Out-of-Order:| No
    Profiling :| Yes
  Platform ID:| 0x7f7e7a861e50
  Name:| gfx1030  rev 2
  Extensions:| cl_khr_fp64 cl_amd_device_attribute_query
$ rocminfo
  Name:                    AMD Ryzen 5
  Device Type:             CPU
";

fn listed(text: &str) -> Value {
    with_report(text, &["list", "--json"]).json()
}

fn message(list: &Value) -> &str {
    assert_eq!(list["problems"][0]["kind"], "incomplete-report", "{}", list["problems"]);
    list["problems"][0]["message"].as_str().unwrap()
}

fn grep(text: &str, words: &[&str]) -> String {
    text.split_inclusive('\n').filter(|line| words.iter().any(|word| line.contains(word))).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn every_form_describes_the_machine_that_it_came_from() {
    let real = Machine::builder().drivers(Real::all()).env("POCL_MEMORY_LIMIT", "1").build();
    for machine in [rig(), real] {
        let live = clscout(&machine, &["list", "--json"]).json();
        let snapshot = machine.root().join("live.json");
        clscout(&machine, &["snapshot", "-o", snapshot.to_str().unwrap()]).exits(0);
        for flags in ["", "--json", "--raw -A"] {
            let (text, path) = (theirs(&machine, flags), machine.root().join("report"));
            let read = listed(&text);
            assert_eq!(read["problems"], json!([]), "{flags}");
            for key in ["index", "name", "platform", "type", "memory", "free_memory", "pci", "uuid"]
            {
                assert_eq!(column(&read["devices"], key), column(&live["devices"], key), "{flags}");
            }
            std::fs::write(&path, text).unwrap();
            clscout(&machine, &["diff", snapshot.to_str().unwrap(), path.to_str().unwrap()])
                .exits(0);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn lists_give_names_and_indices() {
    let machine = rig();
    for flags in ["-l", "--raw -l"] {
        let read = listed(&theirs(&machine, flags));
        assert_eq!(column(&read["devices"], "index"), json!(["0:0", "0:1", "1:0"]));
        assert_eq!(column(&read["devices"], "memory"), json!([null, null, null]));
        assert_eq!(
            (read["platforms"].as_array().unwrap().len(), &read["problems"]),
            (3, &json!([]))
        );
    }
    let cut: String = theirs(&machine, "-l").split_inclusive('\n').take(2).collect();
    assert!(message(&listed(&cut)).contains("how many devices platform 0 has"));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn the_broken_json_list_gives_its_devices() {
    let read = listed(&theirs(&rig(), "--json -l"));
    assert_eq!(column(&read["devices"], "index"), json!(["0:0", "0:1", "1:0"]));
    let names = json!(["gfx1030", "gfx1030", "NVIDIA GeForce RTX 4090"]);
    assert_eq!(column(&read["devices"], "name"), names);
    assert!(message(&read).contains("platform 2 lacks its name"));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_list_is_read_from_a_log() {
    let list = theirs(&rig(), "-l");
    let log: String = list.lines().map(|line| format!("2025-01-02T03:04:05Z {line}\n")).collect();
    assert_eq!(with_report(&log, &["snapshot"]).json(), with_report(&list, &["snapshot"]).json());
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_list_without_its_first_line_says_so() {
    let list = theirs(&rig(), "-l");
    let (_, rest) = list.split_once('\n').unwrap();
    assert!(message(&listed(rest)).contains("platform 0 lacks its name"));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn lines_that_a_terminal_broke_are_joined() {
    let machine = Machine::builder().driver(Real::pocl()).build();
    for flags in ["", "--raw", "--json"] {
        let text = theirs(&machine, flags);
        let clean = with_report(&text, &["snapshot"]).json();
        for width in [80, 120] {
            let rows = text.lines().flat_map(|line| line.as_bytes().chunks(width));
            let broken = String::from_utf8(rows.collect::<Vec<_>>().join(&b'\n')).unwrap() + "\n";
            assert_eq!(with_report(&broken, &["snapshot"]).json(), clean, "{flags} at {width}");
        }
    }
}

#[test]
fn a_report_that_mail_wrapped_says_so() {
    let text = AMD.replace('|', "\t").replace(" Processing", "\nProcessing");
    let read = listed(&text.replace(" cl_amd_device", "\ncl_amd_device"));
    assert!(message(&read).contains("may lack their end, as at line 5"));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn extensions_that_mail_wrapped_in_json_are_kept() {
    let text = theirs(&rig(), "--json");
    let wrapped = with_report(&text.replace(" cl_khr_", "\ncl_khr_"), &["snapshot"]).json();
    assert_eq!(wrapped, with_report(&text, &["snapshot"]).json());
}

#[test]
fn the_mere_start_of_an_extension_is_no_extension() {
    let text = AMD.replace('|', "\t").replace("cl_amd_device_attribute_query", "cl_amd");
    assert!(message(&listed(&text)).contains("inside CL_DEVICE_EXTENSIONS"));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn one_device_is_read_as_part_of_a_machine() {
    let machine = rig();
    for (flags, index) in [("-d 0:1", "0:0"), ("--raw -d 0:1", "0:1"), ("--json -d 0:1", "0:0")] {
        let read = listed(&theirs(&machine, flags));
        assert_eq!(column(&read["devices"], "pci"), json!(["86:00.0"]), "{flags}");
        assert_eq!(read["devices"][0]["index"], index);
        assert!(message(&read).contains("missing"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn the_null_platform_adds_no_device_even_after_grep() {
    let text = theirs(&rig(), "");
    for words in
        [&["Device Name"][..], &["Name"], &["Name", "Number of"], &["Device Name", "Max compute"]]
    {
        for text in [grep(&text, words), grep(&text, words).trim_start().to_owned()] {
            let names = column(&listed(&text)["devices"], "name");
            assert_eq!(names, json!(["gfx1030", "gfx1030", "NVIDIA GeForce RTX 4090"]), "{text}");
        }
    }
    assert_eq!(listed(&theirs(&rig(), "--null-platform"))["devices"].as_array().unwrap().len(), 3);
}

#[test]
fn amds_program_is_read() {
    let names = [
        "name",
        "pci",
        "vendor_id",
        "max_work_item_sizes",
        "max_clock_frequency",
        "local_mem_type",
        "queue_properties",
    ];
    let read =
        with_report(&AMD.replace('|', "\t\t"), &[&["get", "--json"], &names[..]].concat()).json();
    let expected = json!([{
        "name": "gfx1030  rev 2", "pci": "86:00.1", "vendor_id": 0x1002, "max_work_item_sizes": [1024, 512, 64],
        "max_clock_frequency": 2475, "local_mem_type": "CL_LOCAL", "queue_properties": ["CL_QUEUE_PROFILING_ENABLE"],
    }]);
    assert_eq!(read["devices"], expected);
}

#[test]
fn older_labels_are_read() {
    let text = "Platform Name  Old\nNumber of devices  1\nDevice Name  Tahiti\nGFXIP (AMD)  6.0\n\
        Global Memory cache line  64 bytes\nLocal memory syze per CU (AMD)  65536 (64KiB)\n\
        Device Topology (AMD)  PCI-E, ffffff86:00.0\nNULL platform behavior\n";
    let names = [
        "get",
        "gfxip_major_amd",
        "global_mem_cacheline_size",
        "local_mem_size_per_compute_unit_amd",
        "pci",
    ];
    assert_eq!(with_report(text, &names).stdout, "6\t64\t65536\t86:00.0\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn an_error_value_keeps_its_code() {
    let machine = Machine::with_devices([Device::gpu("Odd").error(id::GLOBAL_MEM_SIZE, -5)]);
    for flags in ["", "--raw", "--json"] {
        let again = with_report(&theirs(&machine, flags), &["clinfo", "--prop", "global_mem_size"]);
        assert!(again.stdout.ends_with("get CL_DEVICE_GLOBAL_MEM_SIZE : error -5>\n"), "{flags}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_value_that_is_cut_is_unknown() {
    let machine = Machine::with_devices([Device::gpu("Cut").memory(123_456_789_012)]);
    for (flags, end) in
        [("", ""), ("", "\n"), ("--raw", ""), ("--json", ""), ("--json", "\n$ ls\n")]
    {
        let text = theirs(&machine, flags);
        let read = listed(&format!("{}{end}", &text[..text.find("789012").unwrap()]));
        assert_eq!(
            (&read["devices"][0]["name"], &read["devices"][0]["memory"]),
            (&json!("Cut"), &Value::Null)
        );
        assert!(message(&read).contains("CL_DEVICE_GLOBAL_MEM_SIZE"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn extensions_with_no_line_end_are_kept_only_where_the_report_could_end() {
    let first = |text: &str, end: &str| {
        let text = &text[..text.rfind(end).unwrap() + end.len()];
        with_report(text, &["get", "--json", "extensions"]).json()["devices"][0]["extensions"][0]
            .clone()
    };
    let amd = AMD.replace('|', "\t\t");
    assert_eq!(first(&amd, "attribute_query"), "cl_khr_fp64");
    assert_eq!(first(&amd, "attribute_qu"), Value::Null);
    let human = theirs(&Machine::with_devices([Device::amd(1)]), "");
    assert_eq!(first(&human, "int32_base_atomics cl_khr_fp64"), Value::Null);
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn text_glued_to_lines_changes_nothing() {
    let machine = rig();
    let shown = |text: &str| {
        let ran = with_report(text, &["clinfo", "--raw"]).exits(0);
        (ran.stdout, ran.stderr)
    };
    let (human, json) = (theirs(&machine, ""), theirs(&machine, "--json"));
    let log = "=== CL_PROGRAM_BUILD_LOG ===\nerror: \"x\" {[, not found";
    let stamped: String =
        human.lines().map(|line| format!("2026-01-05T10:00:00Z {line}\n")).collect();
    let logged = human.replace("  Preferred work group", &format!("{log}  Preferred work group"));
    let wrapped =
        human.replace("int32_base_atomics cl_khr_fp64", "int32_ba\nse_atomics\ncl_khr_fp64");
    for text in [stamped, logged, wrapped] {
        assert_eq!(shown(&text), shown(&human));
    }
    for after in [", \"CL_KERNEL", " ] }, { \"online", " ], \"devices"] {
        assert_eq!(shown(&json.replace(after, &format!("{log}{after}"))), shown(&json), "{after}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn verbose_lists_the_lines_that_were_not_understood() {
    let text = theirs(&rig(), "").replacen(
        "  Device Vendor ",
        "  Device Name in Klingon                          tlh\n  Device Vendor ",
        1,
    );
    let ran = with_report(&text, &["list", "-v"]).exits(0).says("Device Name in Klingon");
    assert_eq!(ran.stderr.matches("not understood").count(), 1);
}

#[test]
fn what_is_no_report_is_refused_with_the_line() {
    let texts = [
        "\nDear maintainer,\nthe Device Name is wrong.\n",
        "\n  Name:   gfx906\n  Vendor Name:   AMD\n  Device Type:   GPU\n",
        "\n0: first\n1: second\n",
        "\n{\"platforms\": [{\"name\": \"x\"}], \"devices\": []}\n",
    ];
    for text in texts {
        with_report(text, &["list"]).exits(2).says("line 2");
    }
}

#[test]
fn the_limits_are_named() {
    with_report("Number of platforms  257\n", &["list"]).exits(2).says("256 platforms");
    let devices = "  Device Name  x\n".repeat(4097);
    with_report(&devices, &["list"]).exits(2).says("line 4097").says("4096 devices");
}
