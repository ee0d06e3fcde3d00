//! NVIDIA's cards, through a stand-in for NVML.

#[cfg(target_os = "linux")]
use clscout_testkit::system::Pci;
use clscout_testkit::{Device, Machine, Nvml};

use super::{GIB, cards, get, one_nvidia_card, values, with_nvidia};
use crate::binary::clscout;

const ROOMY: &str = "gpu and free_memory >= 1GB else cpu";

#[test]
fn an_idle_card_is_chosen_and_a_full_one_is_not() {
    let (machine, nvml) = one_nvidia_card();
    for isolation in [&[][..], &["--no-isolation"]] {
        for (free, chosen) in [(23 * GIB, "0:0\n"), (199 << 20, "1:0\n")] {
            nvml.set(0, "free", free);
            let ran = clscout(&machine, &[&["select", ROOMY], isolation].concat()).exits(0);
            assert_eq!((&*ran.stdout, &*ran.stderr), (chosen, ""));
        }
    }
}

#[test]
fn every_value_is_in_its_documented_unit() {
    let (machine, nvml) = one_nvidia_card();
    nvml.set(0, "utilization", 93).set(0, "ecc", 2);
    #[cfg(target_os = "linux")]
    (Pci::bus(&machine).gpu("0000:01:00.0", (0x10de, 0x2684), "nvidia"))
        .set("numa_node", 1)
        .set("local_cpulist", "16-31,48-63");
    let of_sysfs = if cfg!(windows) { "- -" } else { "1 16-31,48-63" };
    let names = "free_memory utilization temperature power power_limit pcie_generation pcie_width \
                 pcie_max_generation pcie_max_width numa_node local_cpus ecc_errors maker class fp64";
    let expected = format!("{} 93 35 22 450 1 16 4 16 {of_sysfs} 2 nvidia discrete true", 23 * GIB);
    assert_eq!(values(&cards(&machine)[0], names), expected);
    assert_eq!(get(&machine, &format!("-d gpu {names}")), [expected]);
}

#[test]
fn only_power_heat_and_hardware_count_as_throttling() {
    let (machine, nvml) = one_nvidia_card();
    for (reasons, causes) in [
        (0x1 | 0x2 | 0x100, "[]"),
        (0x4, r#"["power"]"#),
        (0x20, r#"["thermal"]"#),
        (0x4 | 0x8 | 0x40, r#"["power","thermal","hardware"]"#),
        (0x80, r#"["hardware"]"#),
    ] {
        nvml.set(0, "reasons", reasons);
        assert_eq!(values(&cards(&machine)[0], "throttled"), causes);
    }
}

#[test]
fn selectors_take_the_state_as_people_type_it() {
    let (machine, nvml) = one_nvidia_card();
    nvml.set(0, "reasons", 0x20);
    for (selector, status) in [
        ("temperature < 80°C and utilization <= 10% and power < 100 W and temperature > 30 C", 0),
        ("throttled and throttled = thermal and throttled = yes and not throttled = power", 0),
        ("class = discrete and maker = nvidia and fp64 = yes", 0),
        ("not throttled", 1),
        // Unknown, so neither it nor its negation matches.
        ("ecc_errors = 0 or not ecc_errors = 0", 1),
        ("throttled = termal", 2),
        ("class = dedicated", 2),
        ("temperature < 80GB", 2),
    ] {
        clscout(&machine, &["select", "-d", "0:0", selector]).exits(status);
    }
}

#[test]
fn cards_are_joined_by_identity_and_not_by_order() {
    let machine = with_nvidia(&[1, 2, 3]).build();
    let nvml = Nvml::of(&machine);
    nvml.card(0, 3).set(0, "temperature", 33);
    nvml.card(1, 2).set(1, "temperature", 22).set(1, "uuid", "GPU-unheard-of");
    nvml.card(5, 1).set(5, "temperature", 11).set(5, "pci", "00000007:01:00.0");
    assert_eq!(get(&machine, "-d gpu temperature"), ["11", "22", "33"]);
}

#[test]
fn under_mig_memory_belongs_to_the_instance() {
    let (machine, nvml) = one_nvidia_card();
    nvml.set(0, "mig", 1).card(200, 9).set(200, "free", 4 * GIB);
    assert_eq!(get(&machine, "-d gpu free_memory temperature"), ["- 35"]);

    nvml.set(200, "uuid", "MIG-5f1c9a2e-7b40-4d63-8e15-c2a7903b6401").set(0, "uuid", "GPU-other");
    assert_eq!(get(&machine, "-d gpu free_memory temperature"), [format!("{} 35", 4 * GIB)]);
}

#[test]
fn a_crash_or_a_hang_costs_only_nvmls_values() {
    let (crash, node) =
        if cfg!(windows) { ("exception 0xC0000005", "-") } else { ("SIGSEGV", "1") };
    for (how, words) in [("crash", &*format!("crashed with {crash}")), ("hang", "hung for 1 s")] {
        let machine = with_nvidia(&[1, 2]).build();
        let nvml = Nvml::of(&machine);
        #[cfg(target_os = "linux")]
        Pci::bus(&machine).gpu("0000:02:00.0", (0x10de, 0x2684), "nvidia").set("numa_node", 1);
        nvml.card(0, 1).card(1, 2).set(1, "temperature", how);
        let get = ["get", "--timeout", "6", "index", "temperature", "numa_node"];
        let ran = clscout(&machine, &get).exits(0).says("warning: NVIDIA's management").says(words);
        assert_eq!(ran.stdout, format!("0:0\t35\t-\n0:1\t-\t{node}\n1:0\t-\t-\n"));

        nvml.start(how);
        let ran = clscout(&machine, &["list", "--timeout", "6", "--json"]).exits(0).json();
        assert_eq!(ran["devices"].as_array().unwrap().len(), 3);
        assert_eq!(values(&ran["problems"][0], "kind severity driver"), "no-state warning -");
        #[cfg(target_os = "linux")]
        clscout(&machine, &["run", "--timeout", "6", "-d", "gpu", "true"]).exits(0);
        assert!(machine.processes().is_empty());
    }
}

#[test]
fn a_library_that_is_missing_or_has_no_card_is_not_mentioned() {
    let missing = Machine::with_devices([Device::nvidia(1)]);
    let (failing, nvml) = one_nvidia_card();
    nvml.start("fail");
    for machine in [&missing, &failing] {
        let ran = clscout(machine, &["get", "-d", "gpu", "free_memory"]).exits(0);
        assert_eq!((&*ran.stdout, &*ran.stderr), ("-\n", ""));
    }
    #[cfg(target_os = "linux")]
    {
        Pci::bus(&failing).gpu("0000:01:00.0", (0x10de, 0x2684), "nvidia");
        clscout(&failing, &["status"]).exits(0).says("note: NVIDIA's management library");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sleeping_card_is_not_asked() {
    let machine = with_nvidia(&[1, 2]).build();
    let nvml = Nvml::of(&machine);
    nvml.card(0, 1).card(1, 2);
    let [first, second] = ["0000:01:00.0", "0000:02:00.0"]
        .map(|at| Pci::bus(&machine).gpu(at, (0x10de, 0x2684), "nvidia"))
        .map(|card| card.set("power/runtime_status", "suspended"));
    assert_eq!(get(&machine, "-d gpu temperature"), ["-", "-"]);
    assert_eq!(nvml.log(), "");

    let _ = (first, second.set("power/runtime_status", "active"));
    assert_eq!(get(&machine, "-d gpu temperature"), ["-", "35"]);
    assert!(!nvml.log().contains("0 uuid"), "{}", nvml.log());
}

#[test]
fn nonsense_is_unknown() {
    let (machine, nvml) = one_nvidia_card();
    for name in ["utilization", "temperature", "milliwatts", "limit", "width", "generation"] {
        nvml.set(0, name, u32::MAX);
    }
    nvml.set(0, "free", u64::MAX);
    let names = "free_memory utilization temperature power power_limit pcie_width pcie_generation";
    assert_eq!(values(&cards(&machine)[0], names), "- - - - - - -");
}
