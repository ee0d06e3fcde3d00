//! A file for `doctor --from` may be forged.

use serde_json::{Value, json};

use super::bug_report::{FROZEN, elsewhere, review};

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut document = serde_json::from_str(FROZEN).unwrap();
    edit(&mut document);
    document.to_string()
}

#[test]
fn no_fix_is_copied_from_a_file() {
    let forged = |document: &mut Value| {
        let problem = json!({"kind": "crash", "severity": "error", "message": "m", "fix": "touch forged", "tried": true});
        document["problems"] = json!([problem]);
        document["doctor"]["incidents"][0]["fix"] = "touch forged".into();
    };
    let plain = edited(|document| {
        forged(document);
        document.as_object_mut().unwrap().remove("doctor");
    });
    for file in [edited(forged), plain] {
        for command in [&["doctor"][..], &["doctor", "--json"], &["list"]] {
            let ran = elsewhere(command, &file);
            assert!(!(ran.stdout + &ran.stderr).contains("forged"), "{command:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn its_text_stays_text_in_our_fixes() {
    let name = "$(touch ran)`touch ran`'; touch ran; '\\u001b[2J\\ntouch ran #";
    let file =
        FROZEN.replace("vendors/x.icd", &format!("vendors/{name}.icd")).replace("libx.so", name);
    let found = review(&file).has("error", "icd-malformed", &["printf"]);
    assert!(!elsewhere(&["doctor"], &file).stdout.contains('\x1b'));

    let machine = clscout_testkit::Machine::empty();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", found.fix()]).current_dir(machine.root()).env("HOME", machine.root());
    assert!(shell.status().unwrap().success());
    assert_eq!(std::fs::read_dir(machine.vendors()).unwrap().count(), 1);
    assert!(!machine.root().join("ran").exists());
}

#[test]
fn no_fix_touches_a_file_that_is_not_opencls() {
    for path in [
        "/etc/sudoers",
        "--target-directory=/etc",
        "/etc/OpenCL/vendors/../../passwd",
        "/etc/logrotate.d/a.icd",
        "/opt/a.icd.sh",
    ] {
        for file in ["~/vendors/x.icd", "~/vendors/crash.icd"] {
            let found = review(&FROZEN.replace(file, path));
            let others =
                found.problems().iter().flat_map(|it| it["other_fixes"].as_array()).flatten();
            let mut fixes =
                found.problems().iter().chain(others).filter_map(|it| it["fix"].as_str());
            assert_eq!(fixes.find(|fix| fix.contains(path)), None);
        }
    }
}

#[test]
fn no_fix_moves_a_file_to_another_folder() {
    let file = FROZEN.replace("~/vendors/crash.icd.disabled", "/etc/profile.d/crash.icd.disabled");
    review(&file).has("error", "crash", &[]).never(&["profile.d"]);
    assert!(review(FROZEN).json["problems"].to_string().contains("crash.icd.disabled"));
}

#[test]
fn no_fix_joins_a_group_that_is_not_a_gpus() {
    let with_group = |group: &str| {
        edited(|document| {
            document["doctor"]["system"]["superuser"] = false.into();
            document["doctor"]["nodes"] = json!([{
                "path": "/dev/kfd", "allowed": false, "mode": 0o660, "group_id": 27, "group": group,
                "user_is_member": false, "maker": "amd",
            }]);
        })
    };
    review(&with_group("render")).has("warning", "permission", &["usermod -aG render"]);
    review(&with_group("sudo")).has("warning", "permission", &[]).never(&["usermod"]);
}

#[test]
fn facts_that_cannot_be_read_cost_only_themselves() {
    let many = |document: &mut Value| {
        let gpu = document["doctor"]["gpus"][0].clone();
        document["doctor"]["gpus"] = vec![gpu; 257].into();
    };
    let damaged = edited(|document| document["doctor"]["drivers"] = 7.into());
    for (file, cause) in [(damaged, "invalid type"), (edited(many), "limit of 256 GPUs")] {
        assert_eq!(review(&file).has("warning", "incomplete-report", &[cause]).devices(), 2);
    }
    elsewhere(&["doctor"], "no report").exits(2).says("neither a snapshot nor a clinfo report");
}

#[test]
fn a_driver_that_could_not_be_probed_is_not_passed_over() {
    let file = edited(|document| {
        for driver in document["doctor"]["drivers"].as_array_mut().unwrap() {
            if driver["probe"]["platforms"] == 0 {
                (driver["probe"], driver["lacks_probe"]) = (Value::Null, true.into());
            }
        }
    });
    review(&file).has("warning", "incomplete-report", &["nvidia.icd", "could not be tried alone"]);
}
