//! What drivers really answer, well or badly, and what it must mean.

use clscout::{FromValue, Key, NameVersion, Value, Version, property};

fn typed<T: FromValue>(key: Key<T>, bytes: &[u8]) -> T {
    T::from_value(key.property().decode(bytes).unwrap()).unwrap()
}

fn readable<T>(key: Key<T>, bytes: &[u8]) -> String {
    key.property().format(&key.property().decode(bytes).unwrap())
}

fn uints<const N: usize>(numbers: [u32; N]) -> Vec<u8> {
    numbers.map(u32::to_ne_bytes).concat()
}

fn sizes<const N: usize>(numbers: [usize; N]) -> Vec<u8> {
    numbers.map(usize::to_ne_bytes).concat()
}

fn padded(name: &str) -> Vec<u8> {
    let mut bytes = name.as_bytes().to_vec();
    bytes.resize(64, 0);
    bytes
}

#[test]
fn text_ends_at_its_first_nul_or_its_last_byte() {
    for bytes in [&b"GPU"[..], b"GPU\0", b"GPU\0\0j\0", b"   GPU  \n\0"] {
        assert_eq!(typed(property::NAME, bytes), "GPU");
    }
    assert_eq!(typed(property::NAME, b"Radeon\x99 RX\0"), "Radeon\u{fffd} RX");
}

#[test]
fn long_text_is_whole() {
    let names: Vec<String> = (0..800).map(|number| format!("cl_ext_{number}")).collect();
    assert_eq!(typed(property::EXTENSIONS, (names.join("  ") + " \0").as_bytes()), names);
    let version = format!("OpenCL 3.0 {}", "x".repeat(130));
    assert_eq!(typed(property::VERSION, version.as_bytes()), version);
}

#[test]
fn a_log_goes_on_after_a_nul() {
    assert_eq!(typed(property::program::BUILD_LOG, b"a\n\0b\n\0\0"), "a\nb\n");
    assert_eq!(typed(property::program::BUILD_LOG, b"\0  a\0b"), "  a\nb");
}

#[test]
fn no_bytes_are_empty_text_or_an_empty_list_but_no_number() {
    assert_eq!(typed(property::NAME, b""), "");
    assert_eq!(typed(property::BUILT_IN_KERNELS, b""), [""; 0]);
    assert_eq!(typed(property::ILS_WITH_VERSION, b""), []);
    assert_eq!(typed(property::PARTITION_TYPE, b""), [0_u64; 0]);
    assert_eq!(readable(property::SEMAPHORE_TYPES_KHR, b""), "none");
    let error = property::MAX_COMPUTE_UNITS.property().decode(b"").unwrap_err();
    assert_eq!(error.to_string(), "the 0-byte answer is not a valid cl_uint");
}

#[test]
fn lists_of_names_are_split() {
    assert_eq!(typed(property::BUILT_IN_KERNELS, b"a.b; c;\0"), ["a.b", "c"]);
    assert_eq!(typed(property::SPIRV_EXTENSIONS, b"SPV_a\0SPV_b\0"), ["SPV_a", "SPV_b"]);
}

#[test]
fn an_integer_is_read_by_the_size_returned() {
    assert_eq!(typed(property::GLOBAL_MEM_SIZE, &u32::MAX.to_ne_bytes()), u64::from(u32::MAX));
    assert_eq!(typed(property::MAX_WORK_GROUP_SIZE, &1024_u32.to_ne_bytes()), 1024);
    assert_eq!(typed(property::MAX_COMPUTE_UNITS, &8_u64.to_ne_bytes()), 8);
    assert_eq!(typed(property::TYPE, &4_u32.to_ne_bytes()).bits(), 4);
    assert_eq!(typed(property::CORE_TEMPERATURE_ALTERA, &(-5_i32).to_ne_bytes()), -5);
    assert_eq!(typed(property::CORE_TEMPERATURE_ALTERA, &(-5_i64).to_ne_bytes()), -5);
    assert!(typed(property::AVAILABLE, &[1]));
    assert!(typed(property::AVAILABLE, &u64::from(u32::MAX).to_ne_bytes()));
}

#[test]
fn an_answer_that_could_mean_several_things_is_refused() {
    for (row, bytes) in [
        (property::MAX_COMPUTE_UNITS.property(), &(0xdead_u64 << 32 | 8).to_ne_bytes()[..]),
        (property::MAX_COMPUTE_UNITS.property(), &[1; 3]),
        (property::GLOBAL_MEM_SIZE.property(), &[1; 16]),
        (property::MAX_WORK_ITEM_SIZES.property(), &[1; 23]),
        (property::EXTENSIONS_WITH_VERSION.property(), &[1; 69]),
        (property::UUID.property(), &[1; 15]),
        (property::PCI_BUS_INFO_KHR.property(), &[1; 12]),
        (property::TOPOLOGY_AMD.property(), &[1; 23]),
    ] {
        assert!(row.decode(bytes).is_err(), "{row}, {} bytes", bytes.len());
    }
}

#[test]
fn a_device_type_is_a_bit_mask() {
    let kind = typed(property::TYPE, &3_u64.to_ne_bytes());
    assert!(kind.contains("cpu") && kind.contains("CL_DEVICE_TYPE_DEFAULT"));
    assert!(!kind.contains("gpu") && !kind.contains("") && !kind.contains("cp"));
    assert_eq!(readable(property::TYPE, &0x0F_u64.to_ne_bytes()), "default, CPU, GPU, accelerator");
}

#[test]
fn unknown_bits_and_constants_survive() {
    assert_eq!(
        readable(property::TYPE, &(1_u64 << 63 | 4).to_ne_bytes()),
        "GPU, 0x8000000000000000"
    );
    let local = typed(property::LOCAL_MEM_TYPE, &uints([77]));
    assert_eq!((local.value(), local.name()), (77, None));
    assert_eq!(readable(property::VENDOR_ID, &uints([u32::MAX])), "0xffffffff");

    let status = |code: i32| typed(property::event::COMMAND_EXECUTION_STATUS, &code.to_ne_bytes());
    assert!(status(0).is("complete"));
    assert_eq!(status(-14).to_string(), "-14");
}

#[test]
fn a_lone_zero_means_no_partitioning() {
    assert_eq!(typed(property::PARTITION_PROPERTIES, &sizes([0])), []);
    assert_eq!(typed(property::PARTITION_TYPE, &sizes([0])), [0_u64; 0]);
    assert_eq!(typed(property::PARTITION_TYPE, &sizes([0x1086, 2, 0])), [0x1086, 2, 0]);
    assert_eq!(
        readable(property::PARTITION_PROPERTIES, &sizes([0x1086, 0x1087, 0])),
        "equally, by counts"
    );
}

#[test]
fn pci_addresses_are_unsigned() {
    let topology = |kind| [uints([kind]), vec![0xAA; 17], vec![0x86, 0x1e, 1]].concat();
    let address = typed(property::TOPOLOGY_AMD, &topology(1));
    assert_eq!(address.field("bus"), Some(&Value::Integer(0x86)));
    assert_eq!(address.to_string(), "type=1 bus=134 device=30 function=1");
    assert_eq!(readable(property::TOPOLOGY_AMD, &topology(1)), "86:1e.1");
    assert_eq!(readable(property::TOPOLOGY_AMD, &topology(0)), "not on PCI (type 0)");
    assert_eq!(readable(property::PCI_BUS_INFO_KHR, &uints([2, 0xc3, 0, 1])), "0002:c3:00.1");
}

#[test]
fn free_memory_is_one_or_two_sizes_in_kib() {
    let key = property::GLOBAL_FREE_MEMORY_AMD;
    assert!(key.property().is_volatile());
    assert_eq!(readable(key, &sizes([8 << 20, 512 << 10])), "8 GiB (largest block 512 MiB)");
    assert_eq!(readable(key, &sizes([8 << 20])), "8 GiB");
}

#[test]
fn a_uuid_is_written_in_byte_order() {
    let bytes = 0x0011_2233_4455_6677_8899_AABB_CCDD_EEFF_u128.to_be_bytes();
    assert_eq!(typed(property::UUID_KHR, &bytes), "00112233-4455-6677-8899-aabbccddeeff");
}

#[test]
fn structures_are_read_member_by_member() {
    let full = "n".repeat(64);
    let bytes = [uints([3 << 22 | 1 << 12 | 2]), padded(&full), uints([1 << 22]), padded("b")];
    let items = typed(property::EXTENSIONS_WITH_VERSION, &bytes.concat());
    assert_eq!(items.iter().map(NameVersion::name).collect::<Vec<_>>(), [&full, "b"]);
    assert_eq!(items[0].version(), Version::new(3, 1).with_patch(2));

    let masks = [2_u64, 1 << 8].map(u64::to_ne_bytes).concat();
    let family = [masks, uints([4]), padded("bcs"), vec![0xAA; 4]].concat();
    assert_eq!(
        readable(property::QUEUE_FAMILY_PROPERTIES_INTEL, &family),
        "name bcs, count 4, properties (profiling), capabilities (transfer buffer)"
    );

    let key = property::INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT;
    assert_eq!(readable(key, &uints([1, 0, 1, 0, 0, 0])), "signed, mixed signedness");
    assert_eq!(readable(property::MAX_WORK_ITEM_SIZES, &sizes([1024, 512, 64])), "1024 x 512 x 64");
}

#[cfg(feature = "serde")]
#[test]
fn values_serialize_as_plain_json() {
    fn json<T>(key: Key<T>, bytes: &[u8]) -> String {
        serde_json::to_string(&key.property().decode(bytes).unwrap()).unwrap()
    }
    assert_eq!(json(property::GLOBAL_MEM_SIZE, &[0xff; 8]), "18446744073709551615");
    assert_eq!(json(property::CORE_TEMPERATURE_ALTERA, &[0xff; 4]), "-1");
    assert_eq!(json(property::AVAILABLE, &uints([1])), "true");
    assert_eq!(json(property::TYPE, &0x104_u64.to_ne_bytes()), r#"["CL_DEVICE_TYPE_GPU","0x100"]"#);
    assert_eq!(json(property::HALF_FP_CONFIG, &[0; 8]), "[]");
    assert_eq!(json(property::EXTENSIONS, b"\0"), "[]");
    assert_eq!(json(property::LOCAL_MEM_TYPE, &uints([1])), r#""CL_LOCAL""#);
    assert_eq!(json(property::LUID, &[0xab; 8]), r#""abababababababab""#);
    assert_eq!(
        json(property::ILS_WITH_VERSION, &[uints([1 << 22 | 2 << 12]), padded("SPIR-V")].concat()),
        r#"[{"name":"SPIR-V","version":"1.2"}]"#
    );
}
