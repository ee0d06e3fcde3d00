//! What each form of selector matches, and what it says of the rest.

use clscout::{Discovery, Error, ReasonKind, Selector};
use clscout_testkit::{Device, Driver, Machine, NameVersion, Platform, id, in_child, version};

use super::indices;
use crate::discovery::under;

/// 0:0 is an RTX 4090, 1:0 a Radeon, 2:0 a small GPU, 2:1 one that tells little, and 2:2 a CPU.
#[track_caller]
fn on_a_mixed_machine(check: impl FnOnce(Discovery)) {
    let small = Device::gpu("Small 1").memory(2_000_000_000).without_fp64().opencl(1, 2);
    let mute = Device::gpu("Mute").error(id::GLOBAL_MEM_SIZE, -6).set(id::VERSION, "sdk-1.5.0");
    let cpu =
        Device::cpu("CPU").extension("cl_khr_fp16").set(id::IMAGE_SUPPORT, false).opencl(2, 10);
    let drivers = [
        Driver::new("nvidia").platform(Platform::nvidia().device(Device::nvidia(0x3B))),
        Driver::new("amd").platform(Platform::amd().device(Device::amd(3))),
        Driver::with_devices("other", [small, mute, cpu]),
    ];
    under(drivers, check);
}

#[track_caller]
fn expect(cases: &[(&[&str], &str)]) {
    on_a_mixed_machine(|found| {
        for (spellings, expected) in cases {
            for text in *spellings {
                let selector: Selector = text.parse().unwrap_or_else(|error| panic!("{error}"));
                assert_eq!(indices(&selector.filter(&found)), *expected, "{text}");
            }
        }
    });
}

#[test]
fn a_device_is_named_in_any_of_its_ways() {
    let uuid = "5f1c9a2e-7b40-4d63-8e15-c2a7903b643b";
    expect(&[
        (&["0:0", " 0:0\r\n", "\u{feff}0:0", "'0:0'", "index = 0:0", uuid], "0:0"),
        (&[&format!("GPU-{uuid}"), &uuid.to_uppercase(), &format!("uuid == '{uuid}'")], "0:0"),
        (&["3b:00.0", "0000:3b:00.0", "00000000:3B:00.0", "pci=3B:00.0"], "0:0"),
        (&["0000:03:00.0", "AMD-PCI-03-00-0", "id = amd-pci-03-00-0"], "1:0"),
        (&["0:0,2:2", "2:2, 0:0", "0:0 or 2:2"], "0:0 2:2"),
        (&["9:9", "0001:3b:00.0", "amd-pci-04-00-0"], ""),
    ]);
}

#[test]
fn words_and_extensions_match() {
    expect(&[
        (&["any", "ANY", "available", "compiler-available = yes"], "0:0 1:0 2:0 2:1 2:2"),
        (
            &["cpu", "CPU", "not gpu", "!GPU", "type = cpu", "CL_DEVICE_TYPE = CL_DEVICE_TYPE_CPU"],
            "2:2",
        ),
        (
            &[
                "fp16",
                "not images",
                "not image_support",
                "has(cl_khr_fp16)",
                "HAS ( 'CL_KHR_FP16' )",
            ],
            "2:2",
        ),
        (&["not fp64", "extensions != cl_khr_fp64", "not double_fp_config = fma"], "2:0"),
        (&["has(__opencl_c_int64)"], "0:0 2:1"),
        (&["has(cl_khr_fp)", "accelerator", "custom", "integrated", "software", "not any"], ""),
    ]);
}

#[test]
fn numbers_take_units_as_people_type_them() {
    let sizes =
        ["4G", "4 GB", "4gb", "3.5GiB", "3.5 Gi", "4000MB", "4e9", "4_000_000_000", "'4 GB'"];
    let selectors = sizes.map(|size| format!("memory>={size}"));
    expect(&[
        (&selectors.each_ref().map(String::as_str), "0:0 1:0 2:2"),
        (&["memory = 2GB", "memory <= 2GB", "memory < 2GiB", "memory == 2000000000 bytes"], "2:0"),
        (&["memory < 2GB", "memory = 2GiB", "memory > 24GiB", "memory < -1"], ""),
        (
            &["memory ≥ 24GiB", "memory => 25.7GB", "vendor_id = 0x10DE", "compute_units > 0.1k"],
            "0:0",
        ),
        (&["max_clock_frequency >= 3GHz", "max_clock_frequency = 3000"], "2:2"),
        (&["free_memory = 15GiB", "global_free_memory_amd >= 14GiB"], "1:0"),
    ]);
}

#[test]
fn versions_compare_as_versions() {
    expect(&[
        (&["opencl >= 2.2", "opencl > 2.9", "CL_DEVICE_VERSION > 2.9"], "0:0 2:2"),
        (&["opencl = 3", "opencl == 3.0.0", "driver_version = 580.65.6", "opencl ~ '3.0'"], "0:0"),
        (&["driver_version >= 580.7", "driver_version > 99"], "0:0 1:0"),
        (&["opencl_c_version >= 2.0", "CL_PLATFORM_VERSION < 3"], "1:0"),
    ]);
}

#[test]
fn text_is_compared_in_any_case_and_either_quote() {
    expect(&[
        (
            &[
                "name ~ rtx",
                "name~\"RTX 4090\"",
                "name ~ 'rtx'",
                "name ~ “rtx”",
                "name contains 4090",
            ],
            "0:0",
        ),
        (&["name = 'small 1'", "name == \"SMALL 1\"", "name ~ small and name !~ mute"], "2:0"),
        (&["board_name ~ radeon", "platform ~ amd", "not board_name ~ x86"], "1:0"),
        (&["name = small", "name ~ 'and'"], ""),
    ]);
}

#[test]
fn a_part_of_a_value_and_a_list_of_versions_are_compared() {
    let opencl_c = [(1, 2), (3, 0)].map(|(x, y)| NameVersion("OpenCL C", version(x, y, 0)));
    let first = (Device::gpu("First").set(id::OPENCL_C_ALL_VERSIONS, opencl_c))
        .set(
            id::VERSION,
            "OpenCL 3.0 NoLLVM 99 PoCL HSTR PoCL 3.1+debian, LLVM 15.0.6, APP (3614.0)",
        )
        .set(id::MAX_WORK_ITEM_SIZES, [16usize, 1024, 1024])
        .set(id::OPENCL_C_FEATURES, [NameVersion("__opencl_c_pipes", version(3, 1, 0))]);
    under([Driver::with_devices("test", [first, Device::gpu("Second")])], |found| {
        for (text, expected) in [
            ("opencl_c_all_versions >= 2.0", "0:0"),
            ("opencl_c_all_versions < 2.0", "0:1"),
            ("opencl_c_all_versions = 1.2", "0:0 0:1"),
            ("opencl_c_all_versions != 3", "0:1"),
            ("opencl_c_all_versions = 'opencl c' and opencl_c_features ~ pipes", "0:0"),
            ("opencl_c_features[__OPENCL_C_PIPES] > 3.0", "0:0"),
            ("max_work_item_sizes[0] >= 32", "0:1"),
            ("max_work_item_sizes[2] = 1Ki", "0:0"),
            ("max_work_item_sizes[3] >= 0", ""),
            ("version[pocl] = 3.1 and version[LLVM] < 15.1 and version[APP] = 3614", "0:0"),
            ("not version[pocl] >= 3", "0:1"),
            ("version[pocl] != 3.1", "0:1"),
        ] {
            assert_eq!(
                indices(&text.parse::<Selector>().unwrap().filter(&found)),
                expected,
                "{text}"
            );
        }
        let selector: Selector =
            "version[PoCL] >= 5 and opencl_c_all_versions >= 2".parse().unwrap();
        let rejected = selector.rank(&found).rejected();
        let expected = [
            "0:0 First\n    version[PoCL] is 3.1, needs at least 5.0",
            "0:1 Second\n    version[PoCL] is absent, needs at least 5.0\n    \
             opencl_c_all_versions is 1.2 at most, needs at least 2.0",
        ];
        assert_eq!(rejected.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    });
}

#[test]
fn logic_has_the_usual_precedence_and_else_prefers() {
    expect(&[
        (&["cpu or gpu and not fp64", "cpu || (gpu && !fp64)", "\"cpu OR NOT fp64\""], "2:0 2:2"),
        (&["(cpu or gpu) and not fp64", "gpu and not fp64 else cpu", "(not fp64 else cpu)"], "2:0"),
        (
            &["accelerator else gpu and fp16 else cpu else any", "custom else (custom else cpu)"],
            "2:2",
        ),
    ]);
}

#[test]
fn an_unknown_value_matches_neither_way() {
    expect(&[
        (&["memory < 4GB or not memory < 4GB", "opencl > 0 or not opencl > 0"], "0:0 1:0 2:0 2:2"),
        (&["memory < 4GB or name = mute", "not (memory >= 4GB and name != mute)"], "2:0 2:1"),
    ]);
}

#[test]
fn every_rejected_device_has_its_reasons() {
    on_a_mixed_machine(|found| {
        let selector: Selector =
            "gpu and fp64 and memory >= 4G and not name ~ rtx".parse().unwrap();
        let rejected = selector.rank(&found).rejected();
        let text: Vec<String> = rejected.iter().map(ToString::to_string).collect();
        let expected = [
            "0:0 NVIDIA GeForce RTX 4090\n    name is \"NVIDIA GeForce RTX 4090\", needs not to contain \"rtx\"",
            "2:0 Small 1\n    lacks fp64\n    memory is 2 GB, needs at least 4 GB",
            "2:1 Mute\n    memory is unknown, needs at least 4 GB",
            "2:2 CPU\n    type is cpu, needs gpu",
        ];
        assert_eq!(text, expected);
        let memory = &rejected[1].reasons()[1];
        let parts = (memory.field(), memory.actual(), memory.needed());
        assert_eq!(parts, (Some("memory"), Some("2 GB"), Some("at least 4 GB")));
        assert_eq!(rejected[2].reasons()[0].kind(), ReasonKind::Unknown);
    });
}

#[test]
fn a_near_miss_is_not_rounded_into_a_match() {
    under(
        [Driver::with_devices("test", [Device::gpu("GPU").memory((4 << 30) - (1 << 20))])],
        |found| {
            let error = found.select("memory >= 4GiB").unwrap_err();
            assert!(matches!(&error, Error::NoMatch { rejected, .. } if rejected.len() == 1));
            assert!(
                error.to_string().ends_with("memory is 3.999 GiB, needs at least 4 GiB"),
                "{error}"
            );
        },
    );
}

#[test]
fn the_default_choice_follows_the_variable() {
    for (value, expected) in [("cpu", "0:1"), (" ", "0:0"), ("gpus", "in CLSCOUT_DEVICE: unknown")]
    {
        let driver = Driver::with_devices("test", [Device::gpu("GPU"), Device::cpu("CPU")]);
        let machine = || Machine::builder().driver(driver).env("CLSCOUT_DEVICE", value).build();
        in_child(machine, || {
            let chosen = clscout::discover().select_default();
            let text = chosen.map_or_else(|error| error.to_string(), |device| device.to_string());
            assert!(text.starts_with(expected), "{text}");
        });
    }
}
