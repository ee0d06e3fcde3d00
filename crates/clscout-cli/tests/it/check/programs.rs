//! Each rule of each shipped program, on a made-up device that misses only that one.

use std::fs;

use clscout_testkit::{Device, Driver, Machine, NameVersion, Platform, id, version};

use super::{devices, rules};
use crate::binary::clscout;

const ENDIAN_LITTLE: u32 = 0x1026;
const EXECUTION_CAPABILITIES: u32 = 0x1029;
const LOCAL_MEM_TYPE: u32 = 0x1022;
const MAX_CONSTANT_BUFFER_SIZE: u32 = 0x1020;
const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const WAVEFRONT_WIDTH_AMD: u32 = 0x4043;

fn machine(platforms: impl IntoIterator<Item = Platform>) -> Machine {
    let drivers = (0..).zip(platforms).map(|(at, it)| Driver::new(&format!("d{at}")).platform(it));
    Machine::builder().drivers(drivers).unsorted().build()
}

/// For each device, the rules that it misses, or `usable`, or `unknown` and the rules that are.
#[track_caller]
fn verdicts(machine: &Machine, arguments: &[&str]) -> Vec<String> {
    let document = clscout(machine, &[&["check", "--json"], arguments].concat()).json();
    let verdict = |device: &serde_json::Value| match device["fit"].as_str() {
        Some("refused") => rules(device).join(" "),
        Some(fit) => format!("{fit} {}", rules(device).join(" ")),
        None if device["advice"].as_array().unwrap().is_empty() => "usable".to_owned(),
        None => "advised".to_owned(),
    };
    devices(&document).into_iter().map(verdict).collect()
}

#[track_caller]
fn expect<const N: usize>(program: &str, platform: Platform, cases: [(Device, &str); N]) {
    let (devices, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    assert_eq!(verdicts(&machine([platform.devices(devices)]), &[program]), expected);
}

fn gpu() -> Device {
    Device::gpu("GPU")
}

#[test]
fn darktable_judges_each_device() {
    expect(
        "darktable",
        Platform::amd(),
        [
            (gpu().memory(800 << 20).opencl(1, 2), "usable"),
            (gpu().memory((800 << 20) - 1), "memory"),
            (gpu().opencl(1, 1), "opencl"),
            (gpu().set(id::IMAGE_SUPPORT, false), "images"),
            (gpu().set(ENDIAN_LITTLE, false), "byte-order"),
            (gpu().set(id::VERSION, "OpenCL 2.0 beignet 1.3"), "blacklist"),
            (
                gpu().set(id::VERSION, "OpenCL 3.0 NEO"),
                if cfg!(windows) { "windows-blacklist" } else { "usable" },
            ),
            (gpu().error(id::GLOBAL_MEM_SIZE, -6), "unknown memory"),
            (Device::cpu("CPU").error(id::GLOBAL_MEM_SIZE, -6), "type"),
        ],
    );
}

#[test]
fn darktable_judges_the_platforms() {
    let embedded = Platform::nvidia().set(id::PLATFORM_PROFILE, "EMBEDDED_PROFILE");
    let mut platforms =
        [Platform::amd(), Platform::new("rusticl"), embedded].map(|it| it.device(gpu())).to_vec();
    platforms.extend([Platform::new("Empty"), Platform::new("Empty too")]);
    let five = machine(platforms.clone());
    assert_eq!(verdicts(&five, &["darktable"]), ["usable", "advised", "profile"]);
    clscout(&five, &["check", "darktable"]).exits(0);

    platforms.push(Platform::new("One too many"));
    let ran = clscout(&machine(platforms), &["check", "darktable"]).exits(1);
    assert!(ran.stdout.contains("6 platforms, needs at most 5"), "{}", ran.stdout);
}

#[test]
fn a_rule_for_windows_needs_a_sign_of_the_system() {
    for (extension, expected) in [
        ("cl_khr_d3d11_sharing", "windows-blacklist"),
        ("cl_intel_va_api_media_sharing", "usable"),
        ("cl_khr_fp16", "unknown windows-blacklist"),
    ] {
        let device = gpu().set(id::VERSION, "OpenCL 3.0 NEO").extension(extension);
        let machine = machine([Platform::new("Intel(R) OpenCL Graphics").device(device)]);
        let report = machine.root().join("report.txt");
        fs::write(&report, clscout(&machine, &["clinfo", "--raw"]).exits(0).stdout).unwrap();
        let from = report.to_str().unwrap();
        assert_eq!(verdicts(&machine, &["darktable", "--from", from]), [expected]);
    }
}

#[test]
fn hashcat_judges_each_device() {
    let small = gpu().set(id::LOCAL_MEM_SIZE, 16u64 << 10);
    expect(
        "hashcat",
        Platform::new("Example"),
        [
            (gpu(), "usable"),
            (small.clone(), "local-memory"),
            (small.set(LOCAL_MEM_TYPE, 2u32), "usable"),
            (gpu().set(MAX_CONSTANT_BUFFER_SIZE, 65535u64), "constant-memory"),
            (gpu().set(ENDIAN_LITTLE, false), "byte-order"),
            (gpu().set(id::COMPILER_AVAILABLE, false), "compiler"),
            (gpu().set(EXECUTION_CAPABILITIES, 2u64), "kernels"),
            (gpu().extensions("cl_khr_byte_addressable_store"), "atomics"),
            (gpu().extensions("cl_khr_int64_base_atomics"), "byte-stores"),
            (gpu().set(id::VERSION, "OpenCL 1.1 Mesa 22.3.6"), "unstable-driver"),
            (gpu().kind(id::TYPE_ACCELERATOR), "type"),
            (Device::cpu("CPU"), "advised"),
        ],
    );
}

#[test]
fn hashcat_judges_the_drivers() {
    let pocl = |version: &str| {
        (Platform::new("Portable Computing Language").set(id::PLATFORM_VENDOR, "The pocl project"))
            .set(id::PLATFORM_VERSION, version)
            .device(Device::cpu("CPU"))
    };
    let intel = |version: &str| {
        (Platform::new("Intel(R) OpenCL").set(id::PLATFORM_VENDOR, "Intel(R) Corporation"))
            .device(Device::cpu("CPU").set(id::DRIVER_VERSION, version))
    };
    // A GPU that hashcat does not list leaves it the CPU.
    let on_12 = Platform::new("OpenCLOn12").set(id::PLATFORM_VENDOR, "Microsoft").device(gpu());
    let processors = machine([
        pocl("OpenCL 3.0 PoCL 5.0+debian  Linux, LLVM 16.0.6"),
        pocl("OpenCL 3.0 PoCL 4.0  Linux, LLVM 16.0.6"),
        pocl("OpenCL 3.0 PoCL 5.0  Linux"),
        intel("2023.16.10.0.17"),
        intel("18.1.0.0920"),
        on_12,
    ]);
    let expected = ["usable", "pocl", "pocl", "usable", "intel-driver", "platform"];
    assert_eq!(verdicts(&processors, &["hashcat"]), expected);

    let old = Device::nvidia(2).set(id::DRIVER_VERSION, "470.63.01");
    let kepler = Device::nvidia(3).set(COMPUTE_CAPABILITY_MAJOR_NV, 3u32);
    let cases = [(Device::nvidia(1), "usable"), (old, "nvidia-driver"), (kepler, "advised")];
    expect("hashcat", Platform::nvidia(), cases);
    let old = Device::amd(2).set(id::DRIVER_VERSION, "2906.7");
    expect("hashcat", Platform::amd(), [(Device::amd(1), "usable"), (old, "amd-driver")]);
}

#[test]
fn ffmpeg_needs_exactly_one_device_whatever_the_others_can_do() {
    let mapping = gpu().extension("cl_intel_va_api_media_sharing");
    let two =
        machine([Platform::new("Example").devices([mapping, gpu().set(id::IMAGE_SUPPORT, false)])]);
    assert_eq!(verdicts(&two, &["ffmpeg"]), ["usable", "images"]);
    let ran = clscout(&two, &["check", "ffmpeg"]).exits(1);
    assert!(ran.stdout.contains("2 devices, needs at most 1"), "{}", ran.stdout);
    clscout(&two, &["check", "ffmpeg", "-d", "0:0"]).exits(0);
    clscout(&two, &["check", "ffmpeg", "-d", "0:1"]).exits(1);
    expect("ffmpeg", Platform::new("Example"), [(gpu(), "advised")]);
}

#[test]
fn llama_cpp_judges_each_device_of_one_platform() {
    let adreno = || Device::gpu("QUALCOMM Adreno(TM) 750").extension("cl_khr_fp16");
    let c3 = [(1, 2), (3, 0)].map(|(x, y)| NameVersion("OpenCL C", version(x, y, 0)));
    let on_c3 = adreno().set(id::OPENCL_C_ALL_VERSIONS, c3);
    let on_c2 = adreno().opencl(2, 0).set(id::OPENCL_C_VERSION, "OpenCL C 2.0 ");
    expect(
        "llama.cpp",
        Platform::new("Example"),
        [
            (on_c3.clone().extension("cl_khr_subgroups"), "usable"),
            (on_c3.clone().extension("cl_intel_subgroups").name("Intel(R) Arc"), "advised"),
            (on_c3, "sub-groups"),
            (on_c2.clone(), "usable"),
            (on_c2.clone().name("Radeon"), "family"),
            (on_c2.clone().without_extension("cl_khr_fp16"), "fp16"),
            (adreno(), "opencl-c-list"),
            (adreno().opencl(1, 2), "opencl-c"),
        ],
    );
    let platforms = [on_c2.clone().kind(id::TYPE_CPU), on_c2.clone(), on_c2];
    let three = machine(platforms.map(|device| Platform::new("Example").device(device)));
    assert_eq!(verdicts(&three, &["llama.cpp"]), ["platform", "usable", "platform"]);
    clscout(&three, &["check", "llama.cpp", "-d", "2:0"]).exits(0);
    clscout(&three, &["check", "llama.cpp", "-d", "cpu"]).exits(0);
}

#[test]
fn openmm_only_advises_doubles() {
    expect(
        "openmm",
        Platform::new("Apple").set(id::PLATFORM_VENDOR, "Apple"),
        [
            (gpu().set(id::MAX_WORK_ITEM_SIZES, [32usize, 1, 1]), "usable"),
            (gpu().set(id::MAX_WORK_ITEM_SIZES, [16usize, 64, 64]), "work-items"),
            (gpu().without_fp64(), "advised"),
            (Device::cpu("CPU"), "apple-cpu"),
        ],
    );
    expect("openmm", Platform::new("Example"), [(Device::cpu("CPU"), "advised")]);
}

#[test]
fn gromacs_goes_by_the_vendor() {
    expect(
        "gromacs",
        Platform::new("Example"),
        [
            (Device::nvidia(1).set(COMPUTE_CAPABILITY_MAJOR_NV, 6u32), "usable"),
            (Device::nvidia(2).set(COMPUTE_CAPABILITY_MAJOR_NV, 7u32), "nvidia"),
            (Device::amd(3).set(WAVEFRONT_WIDTH_AMD, 64u32), "usable"),
            (Device::amd(4).set(WAVEFRONT_WIDTH_AMD, 32u32), "amd"),
            (gpu().vendor("AMD", 0x1002), "unknown amd"),
            (gpu().vendor("Intel(R) Corporation", 0x8086), "advised"),
            (gpu().vendor("Apple", 0x1027F00), "usable"),
            (gpu().vendor("Apple", 0x1027F00).opencl(1, 1), "opencl"),
            (gpu().vendor("ARM", 0x13B5), "vendor"),
            (Device::cpu("CPU").vendor("GenuineIntel", 0x8086), "type"),
        ],
    );
}
