//! From the hardware's side: a GPU on the bus, and no device for it.

use clscout_testkit::{Device, Driver, Fault, Machine, Platform, Stage};

use super::patient::{AMD, Found, INTEL, NVIDIA, Patient, passing, sound, when};

const GTX_1060: (u32, u32) = (NVIDIA, 0x1c03);
const H200: (u32, u32) = (NVIDIA, 0x2335);
const HD_5450: (u32, u32) = (AMD, 0x68f9);
const RX_580: (u32, u32) = (AMD, 0x67df);
const RX_6800: (u32, u32) = (AMD, 0x73bf);
const HD_630: (u32, u32) = (INTEL, 0x5912);
const IRIS_XE: (u32, u32) = (INTEL, 0x9a49);
const ARC_B580: (u32, u32) = (INTEL, 0xe20b);

/// A machine with a device that works, and a GPU that has none.
fn with_card(system: &str, (vendor, model): (u32, u32), kernel_driver: &str) -> Patient {
    let patient = Patient::working();
    let (name, version) = system.split_once(' ').unwrap_or((system, ""));
    patient.write("etc/os-release", format!("ID={name}\nVERSION_ID={version}\n"));
    patient.card(3, vendor, model, kernel_driver);
    patient
}

#[test]
fn a_gpu_with_no_driver_gets_what_this_system_has_for_it() {
    type Words = &'static [&'static str];
    let cases: [(_, _, _, Words, Words); 15] = [
        ("debian 12", IRIS_XE, "i915", &["apt install intel-opencl-icd"], &[]),
        (
            "debian 13",
            IRIS_XE,
            "i915",
            &["mesa-opencl-icd && export RUSTICL_ENABLE=iris"],
            &["intel-opencl-icd"],
        ),
        ("debian 12", RX_580, "amdgpu", &["apt install mesa-opencl-icd"], &["rocm", "RUSTICL"]),
        ("debian 12", RX_6800, "amdgpu", &[], &["rocm-opencl-icd", "apt "]),
        ("debian 13", HD_5450, "radeon", &["TeraScale", "RUSTICL_ENABLE=r600"], &["rocm"]),
        ("debian 12", GTX_1060, "nouveau", &["linux-headers-", "nvidia-driver", "non-free"], &[]),
        ("debian 13", H200, "", &["nvidia-driver nvidia-opencl-icd"], &[]),
        ("debian 13", ARC_B580, "", &["modprobe xe && "], &["i915"]),
        ("ubuntu 24.04", H200, "", &["ubuntu-drivers install"], &[]),
        ("fedora 43", RX_6800, "amdgpu", &["dnf install rocm-opencl"], &[]),
        ("fedora 43", RX_580, "amdgpu", &["RUSTICL_ENABLE=radeonsi"], &["rocm"]),
        ("arch", GTX_1060, "nouveau", &[], &["nvidia-open"]),
        ("opensuse-tumbleweed", GTX_1060, "nouveau", &["nvidia-driver-G06"], &["nvidia-open"]),
        ("nixos", IRIS_XE, "i915", &["hardware.graphics"], &["apt", "Debian"]),
        ("plan9", RX_6800, "amdgpu", &["# "], &["apt", "Debian"]),
    ];
    for (system, card, kernel_driver, said, unsaid) in cases {
        let found = with_card(system, card, kernel_driver).examine();
        found
            .only("warning", "no-gpu-driver", &[&["0000:03:00.0", "likely"], said].concat())
            .never(unsaid)
            .tried(false);
    }
}

#[test]
fn a_derivative_gets_the_packages_of_the_debian_that_it_names() {
    let patient = with_card("debian", IRIS_XE, "i915");
    for (codename, package) in [("bookworm", "intel-opencl-icd"), ("trixie", "mesa-opencl-icd")] {
        let release = format!("ID=linuxmint\nID_LIKE=debian\nDEBIAN_CODENAME={codename}\n");
        patient.write("etc/os-release", release);
        patient.examine().only("warning", "no-gpu-driver", &[&format!("apt install {package}")]);
    }
}

#[test]
fn an_old_intel_gpu_needs_the_legacy_runtime() {
    let mut patient = with_card("ubuntu 26.04", HD_630, "i915");
    patient.add("intel.icd", "libigdrcl.so", &sound("intel").declining(-6));
    patient.examine().only("warning", "no-gpu-driver", &["Gen9", "libigdrcl_legacy1.so"]);

    let legacy =
        Driver::with_devices("legacy", [passing(Device::gpu("HD 630").vendor("Intel", INTEL))]);
    patient.install("usr/lib/intel-opencl/libigdrcl_legacy1.so", &legacy);
    let found = patient.examine().only("error", "unregistered-driver", &["intel_legacy1.icd"]);
    patient.apply_fix(&found.tried(true));
}

#[test]
fn only_a_rocm_that_knows_the_variable_is_told_of_a_gpu_before_vega() {
    let mut patient = with_card("arch", RX_580, "amdgpu");
    let rocm = |fault| {
        Driver::with_devices("amd", [passing(Device::amd(3))]).fault(Stage::DeviceList, fault)
    };
    patient.add("amdocl64.icd", "libamdocl64.so", &rocm(Fault::Fail(-1)));
    patient
        .examine()
        .only("warning", "no-gpu-driver", &["opencl-mesa"])
        .never(&["PRE_VEGA", "kfd"]);

    patient.add(
        "amdocl64.icd",
        "libamdocl64.so",
        &rocm(when("!ROC_ENABLE_PRE_VEGA", Fault::Fail(-1))),
    );
    let found =
        patient.examine().only("warning", "no-gpu-driver", &["export ROC_ENABLE_PRE_VEGA=1"]);
    patient.apply_fix(&found.tried(true));
}

#[test]
fn rocm_needs_its_node() {
    let patient = with_card("arch", RX_6800, "amdgpu");
    patient.add("amdocl64.icd", "libamdocl64.so", &Driver::new("amd").platform(Platform::amd()));
    patient.examine().only("warning", "no-gpu-driver", &["/dev/kfd", "CONFIG_HSA_AMD"]);
}

#[test]
fn nvidias_module_and_library_must_be_of_one_release() {
    let patient = with_card("debian 12", H200, "nvidia");
    let library =
        patient.install("lib/libnvidia-opencl.so.570.86.15", &sound("nv").declining(-1001));
    std::os::unix::fs::symlink(library, patient.path("lib/libnvidia-opencl.so.1")).unwrap();
    patient.install("lib/libnvidia-opencl.so.1", &sound("nv").declining(-1001));
    patient.register("nvidia.icd", patient.path("lib/libnvidia-opencl.so.1"));

    let line =
        "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  565.57.01  Release Build\n";
    patient.write("proc/driver/nvidia/version", line);
    patient.examine().only("warning", "no-gpu-driver", &["565.57.01", "570.86.15", "Reboot"]);
    patient.write("sys/module/nvidia/version", "570.86.15\n");
    patient.examine().only("warning", "no-gpu-driver", &["nvidia-modprobe"]);

    patient.write("sys/module/nvidia/version", "565.57.01\n");
    patient.install("lib/libnvidia-opencl.so.1", &sound("nv").fault(Stage::Load, Fault::Crash));
    patient.examine().only("error", "crash", &["565.57.01", "570.86.15", "Reboot"]).never(&["mv "]);
}

#[test]
fn a_board_gets_the_driver_of_its_gpu() {
    let mut patient = Patient::empty();
    patient.write("dev/mali0", "");
    patient.examine().only("error", "no-gpu-driver", &["Arm GPU", "libmali"]).never(&["pocl"]);

    let mali = Driver::with_devices(
        "mali",
        [passing(Device::gpu("Mali-G610").vendor("ARM", 0xa867_0000))],
    );
    patient.install("usr/lib/libmali.so.1", &mali);
    let found =
        patient.examine().only("error", "unregistered-driver", &["libmali.so.1", "mali.icd"]);
    patient.apply_fix(&found.tried(true));

    let patient = Patient::empty();
    patient.write("dev/dri/renderD128", "");
    let link = patient.path("sys/class/drm/renderD128/device/driver");
    std::os::unix::fs::symlink("../panfrost", link).unwrap();
    patient.examine().only(
        "error",
        "no-gpu-driver",
        &["rusticl can drive it", "export RUSTICL_ENABLE=panfrost"],
    );
}

#[test]
fn display_adapters_and_other_cards_need_no_driver() {
    let patient = Patient::working();
    // ASPEED, Matrox, QEMU, VMware, virtio, Hyper-V, and ATI's ES1000.
    for (bus, vendor) in (0..).zip([0x1a03, 0x102b, 0x1234, 0x15ad, 0x1af4, 0x1414, AMD]) {
        patient.card(bus, vendor, 0x515e, "");
    }
    patient.write(patient.card(9, NVIDIA, 0x22ba, "snd_hda_intel").join("class"), "0x040300\n");
    patient.write(patient.card(10, INTEL, 0x7d1d, "intel_vpu").join("class"), "0x120000\n");
    assert!(!patient.examine().healthy().json.to_string().contains("no-gpu-driver"));
}

#[test]
fn a_card_without_a_device_is_a_warning_unless_it_is_not_meant_to_be_used() {
    let one_of_two = Driver::with_devices("nv", [passing(Device::nvidia(1))]);
    let mut patient = Patient::new(Machine::builder().driver(one_of_two));
    patient.card(1, NVIDIA, 0x2335, "nvidia");
    assert!(!patient.examine().healthy().json.to_string().contains("no-gpu-driver"));

    patient.card(2, NVIDIA, 0x2335, "nvidia");
    patient.examine().only("warning", "no-gpu-driver", &["0000:02:00.0", "another of its model"]);

    patient.export("CUDA_VISIBLE_DEVICES", "0,1");
    patient.examine().only("warning", "no-gpu-driver", &["0000:02:00.0"]);

    patient.export("CUDA_VISIBLE_DEVICES", "0");
    patient.card(3, AMD, 0x7340, "vfio-pci");
    patient.card(4, INTEL, 0x0412, "i915");
    (patient.examine().notes("no-gpu-driver", &["0000:02:00.0", "CUDA_VISIBLE_DEVICES"]))
        .notes("no-gpu-driver", &["0000:03:00.0", "virtual machine"])
        .notes("no-gpu-driver", &["0000:04:00.0", "older", "crocus"]);
}

#[test]
fn an_installed_driver_with_no_icd_file_gets_its_one_line() {
    let nvidia = Driver::with_devices("nv", [passing(Device::nvidia(1))]);
    for folder in ["usr/local/nvidia/lib64", "on the path"] {
        let mut patient = Patient::working();
        patient.card(1, NVIDIA, 0x2335, "nvidia");
        patient.export("LD_LIBRARY_PATH", patient.path("on the path"));
        patient.install(format!("{folder}/libnvidia-opencl.so.1"), &nvidia);

        let found = patient.examine().only("error", "unregistered-driver", &["nvidia.icd"]);
        assert_eq!(found.fix().contains(" libnvidia-opencl.so.1 >"), folder == "on the path");
        assert_eq!(patient.apply_fix(&found).devices(), 2);
    }
}

#[test]
fn an_installed_driver_for_absent_hardware_is_a_note() {
    let patient = Patient::working();
    patient.install("usr/lib/libnvidia-opencl.so.1", &sound("nv").declining(-1001));
    patient.examine().notes("unregistered-driver", &["libnvidia-opencl.so.1"]);
}

#[test]
fn a_variable_is_blamed_only_if_the_gpu_appears_without_it() {
    let mut patient = with_card("debian 12", H200, "nvidia");
    patient.export("CUDA_VISIBLE_DEVICES", "7");
    let nvidia = |fault| {
        Driver::with_devices("nv", [passing(Device::nvidia(3))]).fault(Stage::PlatformList, fault)
    };
    patient.add("nvidia.icd", "libnvidia-opencl.so.1", &nvidia(Fault::Fail(-1001)));
    patient.examine().only("warning", "no-gpu-driver", &["nvidia-modprobe"]).never(&["unset"]);

    let hidden = nvidia(when("CUDA_VISIBLE_DEVICES", Fault::Fail(-1001)));
    patient.add("nvidia.icd", "libnvidia-opencl.so.1", &hidden);
    let found = patient.examine().only(
        "warning",
        "no-devices",
        &["unset CUDA_VISIBLE_DEVICES", "RTX 4090 appears"],
    );
    patient.apply_fix(&found.tried(true));
}

#[test]
fn an_empty_variable_that_its_driver_takes_for_unset_is_not_blamed() {
    for (card, kernel_driver, library, name) in [
        (RX_6800, "amdgpu", "libamdocl64.so", "GPU_DEVICE_ORDINAL"),
        (IRIS_XE, "i915", "libigdrcl.so", "ZE_AFFINITY_MASK"),
    ] {
        let mut patient = with_card("arch", card, kernel_driver);
        patient.add("own.icd", library, &sound("own").declining(-1001));
        patient.export(name, "");
        Found::of(patient.run("doctor --json --no-isolation")).never(&[name]);
    }
}

#[test]
fn an_override_of_the_chip_is_shown() {
    let mut patient = Patient::working();
    patient.export("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assert!(patient.run("doctor").exits(0).stdout.contains("HSA_OVERRIDE_GFX_VERSION=10.3.0"));
}

#[test]
fn wsl_has_cuda_and_no_opencl() {
    let patient = Patient::working();
    patient.write("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n");
    patient.examine().healthy().never(&["WSL"]);
    patient.write("usr/lib/wsl/lib/libcuda.so.1", "");
    patient.examine().notes("unsupported", &["WSL 2", "CUDA"]);
}

#[test]
fn an_old_card_does_not_cost_a_new_one_its_driver() {
    for kernel_driver in ["nouveau", ""] {
        let patient = with_card("debian 12", (NVIDIA, 0x128b), kernel_driver);
        patient.card(1, NVIDIA, 0x2330, "nvidia");
        patient.write("sys/module/nvidia/version", "565.57.01\n");
        let nvidia = Driver::with_devices("nv", [passing(Device::nvidia(1))]);
        patient.add("nvidia.icd", "libnvidia-opencl.so.1", &nvidia);
        patient.examine().only("warning", "no-gpu-driver", &["Kepler", "only one"]).never(&["470"]);
    }
}

#[test]
fn a_driver_that_is_both_unregistered_and_hidden_gets_one_fix_for_both() {
    let mut patient = with_card("debian 12", H200, "nvidia");
    let hidden = Driver::with_devices("nv", [passing(Device::nvidia(3))])
        .fault(Stage::PlatformList, when("CUDA_VISIBLE_DEVICES", Fault::Fail(-1001)));
    patient.install("usr/lib/libnvidia-opencl.so.1", &hidden);
    patient.export("CUDA_VISIBLE_DEVICES", "");
    let words = ["nvidia.icd && unset CUDA_VISIBLE_DEVICES"];
    let found = patient.examine().only("error", "unregistered-driver", &words).tried(true);
    patient.setup += &format!("{}\n", found.fix());
    assert_eq!(patient.examine().healthy().devices(), 2);
}

#[test]
fn a_driver_of_any_name_may_be_hidden_by_a_makers_variable() {
    let mut patient = with_card("debian 12", H200, "nvidia");
    let hidden = Driver::with_devices("nv", [passing(Device::nvidia(3))])
        .fault(Stage::PlatformList, when("CUDA_VISIBLE_DEVICES", Fault::Fail(-1001)));
    patient.add("x.icd", "libx.so", &hidden);
    patient.export("CUDA_VISIBLE_DEVICES", "");
    patient.examine().only("warning", "no-devices", &["unset CUDA_VISIBLE_DEVICES"]).tried(true);
}

#[test]
fn no_package_is_offered_that_would_remove_a_driver_in_use() {
    let patient = with_card("debian 13", RX_6800, "amdgpu");
    patient.add(
        "rusticl.icd",
        "libmesa.so",
        &Driver::new("mesa").platform(Platform::new("rusticl")),
    );
    patient.examine().only("warning", "no-gpu-driver", &["apt install rocm-opencl-icd"]);

    patient.add("pocl.icd", "libcpu.so", &sound("Portable Computing Language"));
    patient.examine().only("warning", "no-gpu-driver", &["would remove PoCL"]).never(&["apt "]);
}
