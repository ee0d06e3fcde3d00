//! From the hardware's side: a GPU on the bus, and no device for it.

use clscout_testkit::{Device, Driver, Machine, Real};

use super::patient::{AMD, Found, INTEL, NVIDIA, Patient, passing, sound};

#[test]
fn a_gpu_with_no_driver_gets_its_package() {
    for (system, vendor, kernel, command) in [
        ("debian", INTEL, "i915", "apt install intel-opencl-icd"),
        ("debian", AMD, "amdgpu", "apt install mesa-opencl-icd && export RUSTICL_ENABLE=radeonsi"),
        ("debian", NVIDIA, "nvidia", "apt install nvidia-opencl-icd"),
        ("debian", NVIDIA, "nouveau", "apt install nvidia-driver nvidia-opencl-icd"),
        ("ubuntu", NVIDIA, "", "ubuntu-drivers install"),
        ("fedora", AMD, "amdgpu", "dnf install rocm-opencl"),
        ("arch", INTEL, "xe", "pacman -S intel-compute-runtime"),
        ("opensuse-leap", INTEL, "i915", "zypper install intel-opencl"),
        ("nixos", INTEL, "i915", "# install what Debian calls intel-opencl-icd"),
    ] {
        let patient = Patient::empty();
        patient.write("etc/os-release", format!("ID={system}\n"));
        patient.card(3, vendor, 0x7340, kernel);
        patient.examine().only("error", "no-gpu-driver", &["0000:03:00.0", command]);
    }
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
fn a_gpu_that_is_not_meant_to_be_used_is_a_note() {
    let one_of_two = Driver::with_devices("nv", [passing(Device::nvidia(1))]);
    let patient = Patient::new(Machine::builder().driver(one_of_two));
    patient.card(1, NVIDIA, 0x2335, "nvidia");
    assert!(!patient.examine().healthy().json.to_string().contains("no-gpu-driver"));

    patient.card(2, NVIDIA, 0x2335, "nvidia");
    patient.card(3, AMD, 0x7340, "vfio-pci");
    patient.card(4, INTEL, 0x0412, "i915");
    (patient.examine().notes("no-gpu-driver", &["0000:02:00.0", "container"]))
        .notes("no-gpu-driver", &["0000:03:00.0", "virtual machine"])
        .notes("no-gpu-driver", &["0000:04:00.0", "older"]);
}

#[test]
fn a_container_without_the_gpu_gets_the_flags_for_it() {
    let patient = Patient::working();
    patient.write(".dockerenv", "");
    patient.card(1, NVIDIA, 0x2335, "nvidia");
    patient.card(2, NVIDIA, 0x2335, "nvidia");
    patient.examine().only("warning", "no-gpu-driver", &["01:00.0 and 0000:02", "--gpus all"]);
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
fn a_variable_that_hides_every_gpu_is_named() {
    let mut patient = Patient::working();
    patient.card(1, NVIDIA, 0x2335, "nvidia");
    let driver = patient.install("lib/libnvidia-opencl.so.1", &sound("nv").declining(-1001));
    patient.register("nvidia.icd", driver);
    patient.examine().only("warning", "no-gpu-driver", &["nvidia-modprobe"]);
    patient.export("CUDA_VISIBLE_DEVICES", "");
    patient.examine().only("warning", "no-devices", &["unset CUDA_VISIBLE_DEVICES"]);
}

#[test]
fn rusticl_is_told_the_name_of_the_right_driver() {
    let rusticl = || Machine::builder().driver(Real::rusticl()).env("RUSTICL_ENABLE", "");
    for (vendor, kernel, name) in [(AMD, "amdgpu", "radeonsi"), (INTEL, "xe", "iris")] {
        let patient = Patient::new(rusticl().driver(sound("good")));
        patient.card(3, vendor, 0x7340, kernel);
        let found = patient.examine().only("warning", "no-devices", &[]);
        assert_eq!(found.fix(), format!("export RUSTICL_ENABLE={name}"));
    }

    let mut patient = Patient::new(rusticl().driver(sound("good")));
    patient.card(3, AMD, 0x7340, "amdgpu");
    patient.export("RUSTICL_ENABLE", "llvmpipe");
    Found::of(patient.run("doctor --json -d 'name ~ sound'")).only(
        "warning",
        "no-gpu-driver",
        &["=radeonsi,llvmpipe"],
    );

    let mut patient = Patient::new(rusticl());
    patient.export("RUSTICL_ENABLE", "1");
    let found =
        patient.examine().only("error", "no-devices", &["RUSTICL_ENABLE=1 enables nothing"]);
    patient.setup += &format!("{}\n", found.fix());
    assert!(patient.run("list").exits(0).stdout.contains("llvmpipe"));
}

#[test]
fn wsl_has_cuda_and_no_opencl() {
    let patient = Patient::working();
    patient.write("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n");
    assert!(!patient.examine().healthy().json.to_string().contains("WSL"));
    patient.write("usr/lib/wsl/lib/libcuda.so.1", "");
    patient.examine().notes("unsupported", &["WSL 2", "CUDA"]);
}
