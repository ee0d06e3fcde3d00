//! `snapshot --redact`

use std::fs;
use std::path::Path;

use clscout_testkit::{Device, Driver, Fault, Machine, Stage, id};

use super::{nvidia, offline, save};
use crate::binary::{Ran, clscout, command};

const UUID: [u8; 16] = *b"\xc0\xff\xee\x01\x23\x45\x67\x89\xab\xcd\xef\x11\x22\x33\x44\x55";

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn no_uuid_is_left_in_any_form() {
    let (driver_uuid, luid) = ([0xD7_u8; 16], *b"\x9a\x8b\x7c\x6d\x01\0\0\0");
    let card = Device::nvidia(1)
        .uuid(UUID)
        .set(id::DRIVER_UUID_KHR, driver_uuid)
        .set(id::LUID_KHR, luid)
        .name("RTX GPU-C0FFEE01-2345-6789-ABCD-EF1122334455")
        .set(id::PROFILE, [&b"FULL_PROFILE\0"[..], &UUID].concat())
        .set(id::DRIVER_VERSION, format!("1.0 {}", hex(&UUID)));
    let machine = Machine::with(nvidia([card, Device::nvidia(2)]));
    let ids = clscout(&machine, &["get", "id"]).exits(0).stdout;
    let partial = save(&machine, &["-d", "0:0"]);
    for ran in [
        clscout(&machine, &["snapshot", "--redact"]),
        offline(&["snapshot", "--redact", "--from", &partial]),
    ] {
        let ran = ran.exits(0);
        let text = ran.stdout.to_lowercase().replace('-', "");
        let hashes = ids.lines().map(|id| id.trim_start_matches("nvidia-").to_owned());
        for secret in [&UUID[..], &driver_uuid, &luid].map(hex).into_iter().chain(hashes) {
            assert!(!text.contains(&secret) && !text.contains(&hex(secret.as_bytes())), "{secret}");
        }
        let device = &ran.json()["devices"][0];
        assert_eq!(
            (device["uuid"].as_str(), device["id"].as_str()),
            (None, Some("nvidia-pci-01-00-0"))
        );
        assert_eq!(device["properties"]["CL_DEVICE_PROFILE"], "FULL_PROFILE");
    }
}

#[test]
fn no_home_folder_is_left() {
    let machine =
        Machine::with_devices([Device::gpu("Big").set(id::DRIVER_VERSION, " /home/ann/b ")]);
    let mut snapshot = command(&machine, &["snapshot", "--redact"]);
    let ran =
        Ran::of(snapshot.envs(["HOME", "USERPROFILE"].map(|name| (name, machine.root())))).exits(0);
    for secret in [machine.root().to_str().unwrap(), "/home/ann"] {
        assert!(!ran.stdout.contains(secret) && !ran.stdout.contains(&hex(secret.as_bytes())));
    }
    assert!(Path::new(ran.json()["platforms"][0]["library"].as_str().unwrap()).starts_with("~"));
    assert_eq!(ran.json()["devices"][0]["driver_version"], "~/b");
}

#[test]
fn no_name_and_no_part_of_a_uuid_is_left_wherever_a_drivers_last_words_end() {
    const SECRETS: [&str; 7] = ["carol", "arol", "node17", "c0ffee", "2345-", "6789", "334455"];
    let start = "carol@node17 /scratch/carol/a /home/users/carol/b GPU-c0ffee01-2345-6789-abcd-ef1122334455";
    // The first cut is ours, and the second the driver's.
    for padding in (280..400).step_by(7) {
        let words = format!("{start} {} c0ffee01-2345-67", "x".repeat(padding));
        let dying = Driver::with_devices("bad", [])
            .fault(Stage::Load, Fault::Stderr(words.into()))
            .fault(Stage::Load, Fault::Abort);
        let machine =
            Machine::builder().drivers([nvidia([Device::nvidia(1).uuid(UUID)]), dying]).build();
        let mut snapshot = command(&machine, &["snapshot", "--redact"]);
        #[cfg(target_os = "linux")]
        clscout_testkit::system::write(&machine.root().join("etc/hostname"), "node17.example.org");
        #[cfg(windows)]
        snapshot.env("COMPUTERNAME", "NODE17");
        let ran = Ran::of(snapshot.env("USER", "carol"));
        let problems = ran.exits(0).json()["problems"].to_string();
        assert!(problems.contains("last words"), "{problems}");
        assert!(SECRETS.iter().all(|secret| !problems.contains(secret)), "{problems}");
    }
}

#[test]
fn redacting_twice_changes_nothing() {
    let machine = super::mixed();
    let file = save(&machine, &["--redact"]);
    let again = offline(&["snapshot", "--redact", "--from", &file]).exits(0);
    assert_eq!(again.stdout, fs::read_to_string(file).unwrap());
}
