//! The table of `status`, and what `list` says of a GPU that it cannot list.

#[cfg(target_os = "linux")]
use clscout_testkit::Device;
use clscout_testkit::system::memory;
#[cfg(target_os = "linux")]
use clscout_testkit::system::{Pci, write};
use clscout_testkit::{Machine, Nvml};

use super::{GIB, with_nvidia};
#[cfg(target_os = "linux")]
use super::{cards, values};
use crate::binary::{Ran, clscout, command};

#[cfg(target_os = "linux")]
const PCI_IDS: &str = "# A comment\n1002  AMD\n\t2330  Not this one\n10de  NVIDIA Corporation\n\
                       \t2329  Nor this\n\t\t2330 2330  Nor a board\n\n\t2330  GH100 [H100]\n";

/// A CPU, and an NVIDIA card that has no device.
#[cfg(target_os = "linux")]
fn hidden_gpu() -> Machine {
    let machine = Machine::with_devices([Device::cpu("Processor")]);
    Pci::bus(&machine).gpu("0000:41:00.0", (0x10de, 0x2330), "nvidia");
    write(&machine.root().join("usr/share/misc/pci.ids"), PCI_IDS);
    machine
}

#[test]
fn each_card_has_a_row_and_each_fault_a_mark() {
    let machine = with_nvidia(&[1, 2]).build();
    memory(&machine, 64, 48);
    let nvml = Nvml::of(&machine);
    nvml.card(0, 1).card(1, 2).card(2, 3).set(1, "free", 6 * GIB).set(1, "utilization", 100);
    nvml.set(1, "reasons", 0x24).set(1, "ecc", 3).set(1, "width", 4).set(0, "ecc", 0);
    let expected = "\
INDEX  NAME                     MEMORY USED                 BUSY   TEMP  POWER     LINK
0:0    NVIDIA GeForce RTX 4090  [..........] 1.0/24.0 GiB     0%  35 °C  22/450 W  Gen1 x16
0:1    NVIDIA GeForce RTX 4090  [########..] 18.0/24.0 GiB  100%  35 °C  22/450 W  Gen1 x4   !
1:0    Processor                [###.......] 16.0/64.0 GiB     -      -  -         -
-      NVIDIA GeForce RTX 4090  [..........] 1.0/24.0 GiB     0%  35 °C  22/450 W  Gen1 x16  !

! 0:1: throttled (power, thermal); 3 uncorrected ECC errors; narrow link, x4 of the card's x16
! 0000:03:00.0 NVIDIA GeForce RTX 4090: no OpenCL device; `clscout doctor` says why
";
    for flags in [&["status"][..], &["status", "--no-isolation"]] {
        let ran = Ran::of(command(&machine, flags).env("COLUMNS", "100"));
        assert_eq!(ran.exits(0).stdout, expected);
    }
    let piped = clscout(&machine, &["status"]).stdout;
    assert!(piped.contains("Gen1 x4   0000:02:00.0  !\n"), "{piped}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_gpu_without_opencl_is_named_from_pci_ids_and_can_be_selected() {
    let machine = hidden_gpu();
    let card = &cards(&machine)[1];
    let names = "index id name maker type pci platform fp64 class";
    assert_eq!(values(card, names), "- - NVIDIA GH100 [H100] nvidia gpu 0000:41:00.0 - - -");
    for (selector, rows) in [
        ("gpu", 1),
        ("41:00.0", 1),
        ("name ~ h100 or cpu", 2),
        ("0:0", 1),
        ("cpu else gpu", 1),
        ("fp64 or not fp64", 1),
    ] {
        let shown = clscout(&machine, &["status", "--json", "-d", selector]).exits(0).json();
        assert_eq!(shown["devices"].as_array().unwrap().len(), rows, "{selector}");
    }
    clscout(&machine, &["status", "-d", "accelerator"]).exits(1).says("no device matches");
    let doctor = clscout(&machine, &["doctor"]).stdout;
    assert!(doctor.contains("0000:41:00.0 NVIDIA GH100 [H100]"), "{doctor}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_name_is_wrapped_before_a_value_is_left_out() {
    let machine = Machine::with_devices([Device::cpu(&"Processor ".repeat(9))]);
    Pci::bus(&machine).radeon("0000:03:00.0", 128).link((16.0, 16), (16.0, 16));
    let table = Ran::of(command(&machine, &["status"]).env("COLUMNS", "100")).exits(0).stdout;
    assert!(table.contains("31/203 W  Gen4 x16"), "{table}");
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
}

#[test]
fn with_no_card_at_all_the_status_is_1() {
    clscout(&Machine::empty(), &["status"]).exits(1).says("No OpenCL device was found");
}

#[cfg(target_os = "linux")]
#[test]
fn list_tells_in_one_line_of_a_gpu_without_opencl() {
    let note = "note: the GPU NVIDIA GH100 [H100] at 0000:41:00.0 has no OpenCL device; \
                run `clscout doctor` to see why\n";
    for flags in [&["list"][..], &["list", "--json"], &["list", "--no-isolation"]] {
        assert_eq!(clscout(&hidden_gpu(), flags).exits(0).stderr, note);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn list_is_silent_about_cards_that_are_withheld_on_purpose() {
    let machine = Machine::with_devices([Device::nvidia(1)]);
    for address in ["0000:01:00.0", "0000:02:00.0"] {
        Pci::bus(&machine).gpu(address, (0x10de, 0x2684), "nvidia");
    }
    Pci::bus(&machine).gpu("0000:03:00.0", (0x1002, 0x73bf), "vfio-pci");
    // The display chip of a server's board.
    Pci::bus(&machine).gpu("0000:04:00.0", (0x1a03, 0x2000), "ast");
    assert_eq!(clscout(&machine, &["list"]).exits(0).stderr, "");
}
