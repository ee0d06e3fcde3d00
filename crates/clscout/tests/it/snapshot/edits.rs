//! Snapshots that a person, or a later version, has changed.

use clscout::snapshot::Snapshot;
use clscout::{Device, Error, ProblemKind};
use serde_json::{Value, json};

use super::{assert_refused, edited, read};

fn with_property(name: &str, value: Value) -> String {
    edited(|file| file["devices"][0]["properties"][name] = value)
}

fn device(text: &str) -> Device {
    read(text).unwrap().devices().next().unwrap()
}

fn warnings(text: &str) -> Vec<String> {
    let machine = read(text).unwrap();
    let ignored = machine.problems().iter().filter(|p| *p.kind() == ProblemKind::IgnoredValue);
    ignored.map(ToString::to_string).collect()
}

fn rewritten(text: &str) -> Value {
    serde_json::from_str(&Snapshot::new(&read(text).unwrap()).to_string()).unwrap()
}

#[test]
fn an_edited_value_wins_over_raw_bytes_and_errors() {
    let renamed = with_property("CL_DEVICE_NAME", json!("Other"));
    assert_eq!(device(&renamed).name().unwrap(), "Other");
    assert_eq!(rewritten(&renamed)["devices"][0]["raw"].get("CL_DEVICE_NAME"), None);

    for size in [json!(65536), json!("65536"), json!(6.5536e4)] {
        let fixed = device(&with_property("CL_DEVICE_LOCAL_MEM_SIZE", size));
        assert_eq!(fixed.query("local_mem_size").unwrap().as_u64(), Some(65536));
    }
}

#[test]
fn an_edited_summary_is_reported_and_not_saved_again() {
    let text = edited(|file| file["devices"][0]["memory"] = json!(1));
    assert_eq!(device(&text).memory(), Some(16 << 30));
    let [warning] = &warnings(&text)[..] else { panic!() };
    assert!(warning.contains("`memory` differs from CL_DEVICE_GLOBAL_MEM_SIZE"), "{warning}");
    assert_eq!(rewritten(&text)["problems"].as_array().unwrap().len(), 1);
}

#[test]
fn a_value_of_the_wrong_type_is_refused_with_its_line() {
    for value in [json!("lots"), json!(-1), json!(1_u64 << 32), json!(1.5), json!([1])] {
        let text = with_property("CL_DEVICE_MAX_COMPUTE_UNITS", value);
        assert_refused(&text, "CL_DEVICE_MAX_COMPUTE_UNITS");
    }
    let text = with_property("CL_DEVICE_MAX_COMPUTE_UNITS", json!("lots"));
    let line = text.lines().position(|line| line.contains("lots")).unwrap() + 1;
    assert_refused(&text, &format!("line {line}: "));
    assert_refused(with_property("CL_DEVICE_MAX_WORK_GROUP_SIZE", json!(1_u64 << 32)), "32 bits");
}

#[test]
fn what_a_later_version_wrote_is_kept() {
    let flags = json!(["CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_QUANTUM"]);
    let text = edited(|file| {
        file["later"] = json!({"key": [1, 2]});
        let device = &mut file["devices"][0];
        device["later"] = json!(true);
        device["properties"]["CL_DEVICE_TYPE"] = flags.clone();
        device["raw"]["CL_DEVICE_TYPE"] = json!("0000000000000024");
        device["unanswered"]["CL_DEVICE_VENDOR_ID"] = json!({"reason": "eaten"});
    });
    assert_eq!(device(&text).query("CL_DEVICE_TYPE").unwrap().as_u64(), Some(0x24));
    assert!(warnings(&text)[0].contains("CL_DEVICE_TYPE"));
    let again = &rewritten(&text)["devices"][0];
    assert_eq!(again["properties"]["CL_DEVICE_TYPE"], flags);
    assert_eq!(again["raw"]["CL_DEVICE_TYPE"], "0000000000000024");
    assert_eq!(again["unanswered"]["CL_DEVICE_VENDOR_ID"]["reason"], "eaten");
}

#[test]
fn a_newer_format_is_refused_by_name_whatever_else_changed() {
    let reason = "snapshot format 2, which is newer";
    assert_refused(edited(|file| file["format_version"] = json!(2)), reason);
    assert_refused(r#"{"devices": 7, "format_version": 2, "format": "clscout-snapshot"}"#, reason);
    assert_refused(edited(|file| file["format_version"] = json!(0)), "no snapshot format 0");
}

#[test]
fn a_file_at_odds_with_itself_is_refused() {
    let twice = |key: &'static str| edited(|file| file[key] = json!([file[key][0], file[key][0]]));
    assert_refused(twice("devices"), "two devices have the index 2:1");
    assert_refused(twice("platforms"), "two platforms have the index 2");
    assert_refused(edited(|file| file["platforms"] = json!([])), "belongs to no platform");
    assert_refused(edited(|file| file["pointer_bits"] = json!(16)), "must be 32 or 64");
    assert_refused(edited(|file| file["devices"][0]["raw"]["0x1"] = json!("abc")), "hexadecimal");
}

#[test]
fn limits_are_kept() {
    let list = |key: &'static str, entries: Vec<Value>| edited(|file| file[key] = entries.into());
    let devices = |count| (0..count).map(|d| json!({"index": format!("2:{d}"), "properties": {}}));
    let platforms = |count| (0..count).map(|p| json!({"index": p, "properties": {}}));
    assert_eq!(read(list("devices", devices(4096).collect())).unwrap().devices().count(), 4096);
    assert_refused(list("devices", devices(4097).collect()), "limit of 4,096 devices");
    assert_eq!(read(list("platforms", platforms(256).collect())).unwrap().platforms().len(), 256);
    assert_refused(list("platforms", platforms(257).collect()), "limit of 256 platforms");
    let errors = edited(|file| file["devices"][0]["deep_errors"] = vec![""; 65].into());
    assert_refused(errors, "limit of 64 `deep_errors`");

    let card = device(&with_property("CL_DEVICE_VENDOR", "x".repeat(16 << 20).into()));
    assert!(matches!(card.query("CL_DEVICE_VENDOR"), Err(Error::TooLarge { .. })));
    assert_eq!(card.memory(), Some(16 << 30));
}

#[test]
fn redaction_drops_what_it_cannot_look_into() {
    let json = Snapshot::new(&read(super::FROZEN).unwrap()).redacted().to_string();
    for secret in ["00112233", "CL_DEVICE_SERIAL_ACME", "0xABCD0001"] {
        assert!(!json.contains(secret), "{secret} in {json}");
    }
    assert_eq!(device(&json).id(), "acme-pci-86-00-0.2");
}
