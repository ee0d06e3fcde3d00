//! PCI address, UUID, board name and free memory, for any vendor.

use std::fs;

use clscout_testkit::{Device, Driver, Fault, Stage, id, recording_path};

use super::{on, under};

fn pci(device: &clscout::Device) -> Option<String> {
    device.pci_address().map(|address| address.to_string())
}

fn nvidia_without_khronos_query(bus: u8) -> Device {
    Device::nvidia(bus).without_extension("cl_khr_pci_bus_info").without(id::PCI_BUS_INFO_KHR)
}

#[test]
fn addresses_come_from_the_best_query_that_answers() {
    let mut not_pci = [0_u8; 24];
    (not_pci[0], not_pci[21]) = (2, 3);
    let old = nvidia_without_khronos_query;
    let cases = [
        (Device::amd(0x86), Some("86:00.0")),
        (Device::amd(0x86).pci(2, 0x86, 0, 0), Some("0002:86:00.0")),
        (Device::amd(0x86).pci(2, 0x86, 0, 0).error(id::PCI_BUS_INFO_KHR, -30), Some("86:00.0")),
        (Device::amd(3).set(id::TOPOLOGY_AMD, not_pci), None),
        (old(0).set(id::PCI_SLOT_ID_NV, 6_u32), Some("0000:00:06.0")),
        (old(0).set(id::PCI_SLOT_ID_NV, 30_u32), Some("0000:00:1e.0")),
        (old(0x3B).error(id::PCI_DOMAIN_ID_NV, -30), Some("3b:00.0")),
        (Device::gpu("Nonsense").pci(0, 256, 0, 0), None),
        (Device::gpu("Unset").pci(0, 0, 0, 0), None),
    ];
    on(cases.clone().map(|(device, _)| device), |devices| {
        let found = devices.each_ref().map(pci);
        assert_eq!(found.each_ref().map(Option::as_deref), cases.map(|(_, expected)| expected));
    });
}

#[test]
fn amds_answers_are_available_as_they_are() {
    on(
        [Device::amd(0x86), Device::amd(3).set(id::BOARD_NAME_AMD, "Device 73bf")],
        |[amd, bare]| {
            assert_eq!(amd.amd_topology().map(|at| (at.kind, at.bus)).unwrap(), (1, 0x86));
            let free = amd.amd_free_memory().unwrap();
            assert_eq!((free.total_kib, free.largest_block_kib), (15 << 20, Some(14 << 20)));
            assert_eq!(
                (bare.board_name(), bare.amd_board_name().unwrap().as_str()),
                (None, "Device 73bf")
            );
        },
    );
}

#[test]
fn free_memory_is_read_afresh_or_is_unknown() {
    let filling =
        Device::amd(3).fault(Stage::DeviceQuery(id::GLOBAL_FREE_MEMORY_AMD), Fault::Shrink(4));
    on([filling, Device::amd(4).error(id::GLOBAL_FREE_MEMORY_AMD, -33)], |[filling, failing]| {
        assert_eq!(filling.free_memory(), Some(15 << 30));
        assert_eq!(filling.free_memory(), Some((15 << 30) - 4096));
        assert_eq!((failing.free_memory(), failing.memory()), (None, Some(16 << 30)));
    });
}

#[test]
fn a_placeholder_is_no_uuid() {
    on([[0; 16], [0xFF; 16], [0xAB; 16]].map(|uuid| Device::gpu("GPU").uuid(uuid)), |devices| {
        let uuids = devices.map(|device| device.uuid().map(|uuid| uuid.to_string()));
        assert_eq!(uuids, [None, None, Some("abababab-abab-abab-abab-abababababab".to_owned())]);
    });
}

#[test]
#[ignore = "needs CLSCOUT_RECORDINGS"]
fn a_recorded_h200_is_read_as_nvidia_smi_reads_it() {
    let answers = fs::read_to_string(recording_path("h200.answers.txt")).unwrap();
    under([Driver::from_recording("nvidia", &answers)], |found| {
        let device = found.select("gpu").unwrap();
        assert_eq!(pci(&device).as_deref(), Some("0000:00:06.0"));
        assert_eq!(device.uuid().unwrap().to_string(), "487fca5c-f6d0-688b-1fdb-e5e5c0306211");
        assert!(device.query("luid_khr").is_err());
    });
}
