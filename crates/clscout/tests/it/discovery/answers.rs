//! What drivers really answer, and what is made of it.

use clscout::{Code, DeviceType, Error, Value, Version, property};
use clscout_testkit::{Device, DeviceHandle, Fault, Stage, id};

use super::on;

fn gpu() -> Device {
    Device::gpu("GPU")
}

#[test]
fn long_text_is_whole() {
    let extensions = (0..600).map(|n| format!("cl_ext_number_{n}")).collect::<Vec<_>>();
    let version = format!("OpenCL 3.0 {}", "x".repeat(130));
    on([gpu().extensions(&extensions.join(" ")).set(id::VERSION, &version)], |[device]| {
        assert_eq!(device.extensions(), extensions);
        assert_eq!(device.get(property::VERSION).unwrap(), version);
    });
}

#[test]
fn names_are_cut_at_their_end_and_trimmed() {
    let names: [&[u8]; 5] = [b"GPU", b"GPU\0\0j\0", b"   GPU  \0", b"GP\xff\0", b" \0"];
    on(names.map(|name| gpu().set(id::NAME, name)), |devices| {
        let names = devices.map(|device| device.name());
        let expected = [Some("GPU"), Some("GPU"), Some("GPU"), Some("GP\u{fffd}"), None];
        assert_eq!(names.each_ref().map(Option::as_deref), expected);
    });
}

#[test]
fn a_size_of_zero_is_empty_without_a_fetch() {
    on(
        [gpu().fault(Stage::DeviceQuery(id::BUILT_IN_KERNELS), Fault::EmptyThenFail)],
        |[device]| {
            assert_eq!(device.query("built_in_kernels").unwrap(), Value::List(Vec::new()));
        },
    );
}

#[test]
fn an_unreadable_version_keeps_the_device() {
    on(["sdk-1.5.0-RC1", "", "OpenCL x.y"].map(|text| gpu().set(id::VERSION, text)), |devices| {
        for device in devices {
            assert_eq!(device.opencl_version(), None);
            assert_eq!(device.opencl_c_version(), Some(Version::new(1, 2)));
            assert_eq!(device.memory(), Some(8 << 30));
        }
    });
}

#[test]
fn a_narrow_integer_is_read_by_its_size() {
    on(
        [gpu().set(id::GLOBAL_MEM_SIZE, 1_u32 << 31).set(id::MAX_COMPUTE_UNITS, 7_u64)],
        |[device]| {
            assert_eq!((device.memory(), device.compute_units()), (Some(1 << 31), Some(7)));
        },
    );
}

#[test]
fn a_value_a_failure_and_no_support_stay_apart() {
    let refusing =
        gpu().uuid([7; 16]).fault(Stage::DeviceQuery(id::UUID_KHR), Fault::FailWithJunk(-5));
    on([refusing], |[device]| {
        let failed = device.query("uuid_khr").unwrap_err();
        assert_eq!(failed.code(), Some(Code::OUT_OF_RESOURCES));
        let text = failed.to_string();
        assert!(text.starts_with("clGetDeviceInfo(CL_DEVICE_UUID"), "{text}");
        assert!(text.ends_with(") failed with CL_OUT_OF_RESOURCES (-5)"), "{text}");
        assert!(device.get(property::WARP_SIZE_NV).unwrap_err().is_unsupported());
        assert_eq!(device.get(property::MAX_COMPUTE_UNITS).unwrap(), 32);
    });
}

#[test]
fn a_huge_size_fails_that_property_alone() {
    let claiming = |size| gpu().fault(Stage::DeviceQuery(id::EXTENSIONS), Fault::ClaimSize(size));
    on([1 << 42, usize::MAX, (16 << 20) + 1].map(claiming), |devices| {
        for device in devices {
            assert!(matches!(device.get(property::EXTENSIONS), Err(Error::TooLarge { .. })));
            assert_eq!(device.name().as_deref(), Some("GPU"));
        }
    });
}

#[test]
fn answers_that_no_version_or_extension_provides_mean_nothing() {
    on([Device::amd(3), gpu().set(0x4003, 32_u32)], |[amd, other]| {
        assert!(amd.get(property::NUMERIC_VERSION).unwrap_err().is_unsupported());
        assert!(other.get(property::WARP_SIZE_NV).unwrap_err().is_unsupported());
    });
}

#[test]
fn a_type_with_the_cpu_bit_is_a_cpu() {
    on([3, 0x0F, 5, 8, 1 << 20 | 4].map(|bits| gpu().kind(bits)), |devices| {
        use DeviceType::{Accelerator, Cpu, Gpu};
        assert_eq!(devices.map(|d| d.device_type()), [Cpu, Cpu, Gpu, Accelerator, Gpu].map(Some));
    });
}

#[test]
fn amd_is_known_by_its_id_or_its_name_without_the_extension() {
    let silent = Device::amd(3).without_extension("cl_amd_device_attribute_query");
    on([silent.clone(), silent.vendor("AMD", 0x0102_1E00)], |devices| {
        for device in devices {
            assert_eq!(device.board_name().as_deref(), Some("AMD Radeon RX 6800"));
        }
    });
}

#[test]
fn a_luid_that_is_flagged_invalid_is_no_luid() {
    let junk = gpu().uuid([7; 16]).set(id::LUID_KHR, [9_u8; 8]).set(id::NODE_MASK_KHR, 9_u32);
    on([junk.clone(), junk.set(id::LUID_VALID_KHR, true)], |[invalid, valid]| {
        assert!(invalid.query("luid_khr").is_err() && invalid.query("node_mask_khr").is_err());
        assert_eq!(valid.query("node_mask_khr").unwrap(), Value::Integer(9));
    });
}

#[test]
fn pointers_become_text_and_handles_become_indices() {
    let peer = Device::amd(3)
        .extension("cl_amd_copy_buffer_p2p")
        .set(id::NUM_P2P_DEVICES_AMD, 1_u32)
        .set(id::P2P_DEVICES_AMD, [DeviceHandle(0, 1)])
        .fault(Stage::DeviceQuery(id::P2P_DEVICES_AMD), Fault::RefuseSizeCall);
    let spirv =
        gpu().extension("cl_khr_spirv_queries").set(id::SPIRV_EXTENSIONS, ["SPV_A", "SPV_B"]);
    on([peer, spirv], |[peer, spirv]| {
        assert_eq!(peer.query("p2p_devices_amd").unwrap().to_string(), "0:1");
        assert_eq!(peer.query("CL_DEVICE_PLATFORM").unwrap().to_string(), "0");
        assert_eq!(spirv.query_id(id::SPIRV_EXTENSIONS).unwrap().to_string(), "SPV_A SPV_B");
    });
}

#[test]
fn extensions_match_by_whole_name() {
    on([gpu().extensions("cl_khr_fp16_x  cl_khr_icd")], |[device]| {
        assert!(device.has_extension("cl_khr_icd") && device.has_extension("cl_khr_fp16_x"));
        assert!(!device.has_extension("cl_khr_fp16") && !device.has_extension(""));
        assert!(
            !device.has_extension("khr_icd") && !device.has_extension("cl_khr_fp16_x  cl_khr_icd")
        );
    });
}

#[test]
fn a_key_a_name_and_an_id_ask_the_same() {
    on([gpu().set(0x7777, [1_u8, 2])], |[device]| {
        let memory = Value::Integer(8 << 30);
        for name in ["memory", "global_mem_size", "CL_DEVICE_GLOBAL_MEM_SIZE", "0x101f"] {
            assert_eq!(device.query(name).unwrap(), memory, "{name}");
        }
        assert_eq!(device.query_id(0x101F).unwrap(), memory);
        assert_eq!(device.query_id(0x7777).unwrap(), Value::Bytes(vec![1, 2]));
        assert_eq!(device.get(property::platform::NAME).unwrap(), "test");
        assert_eq!(device.platform().query("profile").unwrap().to_string(), "FULL_PROFILE");
        let unknown = device.query("global_memsize").unwrap_err().to_string();
        assert!(unknown.contains("did you mean `global_mem_size`"), "{unknown}");
    });
}

#[test]
fn the_summary_prints_what_is_known() {
    on([gpu().name("A\x1bB").error(id::LOCAL_MEM_SIZE, -6)], |[device]| {
        let summary = device.summary();
        assert_eq!((summary.clock_mhz, summary.local_memory), (Some(1500), None));
        let text = summary.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        for part in [r"Name A\x1bB", "Global memory 8 GiB", "1024 x 1024 x 64", "cl_khr_fp64"] {
            assert!(text.contains(part), "no {part} in {text}");
        }
    });
}
