//! A bug report from Windows is judged alike on every system.

use serde_json::{Value, json};

use super::bug_report::{elsewhere, review};

/// Written under Wine by the first version that followed the registry. It must never be changed.
const FROZEN: &str = include_str!("windows_report.json");
const ADAPTER: &str =
    r"HKLM:\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0001";

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut document: Value = serde_json::from_str(FROZEN).unwrap();
    edit(&mut document["doctor"]);
    document.to_string()
}

#[test]
fn the_frozen_example_keeps_its_diagnosis_and_its_powershell() {
    let rename = format!(
        "Rename-ItemProperty -LiteralPath '{ADAPTER}' -Name 'OpenCLDriverName' -NewName \
         'OpenCLDriverName.disabled'  # in PowerShell, run as administrator"
    );
    let found = (review(FROZEN).has("error", "crash", &["nvopencl64.dll", &rename]))
        .has("error", "crash", &["OpenCLOn12.dll", "Remove-AppxPackage"])
        .has("error", "library-missing", &[r"C:\gone\old.dll, which does not exist", "-Value 1"])
        .has("warning", "ignored-variable", &[r"names C:\one.dll, and", "elevated"])
        .has("warning", "no-gpu-driver", &["graphics driver from Intel"])
        .has("warning", "bad-layer", &[r"-NewName 'C:\gone\layer.dll.disabled'"])
        .has("note", "unregistered-driver", &["off.dll", r"-Name ($HOME + '\", "-Value 0"])
        .never(&["sudo", "export ", ".icd", "/etc", "clscout run", "incomplete-report"]);
    assert_eq!((found.faults().len(), &found.json["versions"]["system"]), (6, &json!("Windows")));
}

#[test]
fn its_text_stays_text_in_our_fixes() {
    let file = FROZEN.replace("old.dll", "a'; b\u{2019}; $(c)\\u001b\\n#.dll");
    let name =
        "-Name ('C:\\gone\\a''; b\u{2019}\u{2019}; $(c)' + [char]0x1b + '' + [char]0xa + '#.dll')";
    review(&file).has("error", "library-missing", &[name]);
    assert!(!elsewhere(&["doctor"], &file).stdout.contains('\x1b'));
}

#[test]
fn no_fix_removes_another_package_or_edits_another_key() {
    let file =
        edited(|facts| facts["registry"]["package"]["full_name"] = "Microsoft.Store_1".into());
    review(&file).has("error", "crash", &["OpenCLOn12.dll"]).never(&["Remove-AppxPackage"]);

    let file = edited(|facts| facts["registry"]["adapters"][0]["key"]["number"] = r"..\Run".into());
    review(&file).has("warning", "incomplete-report", &["invalid type"]).never(&["ItemProperty"]);
}

#[test]
fn no_fix_sets_a_value_whose_name_is_redacted() {
    let found = review(&FROZEN.replace("old.dll", r"USER\\old.dll"));
    found.has("error", "library-missing", &["name is redacted"]).never(&[r"-Name 'C:\gone\USER"]);
}

#[test]
fn a_32_bit_program_gets_the_keys_of_its_own() {
    let found = review(&edited(|facts| facts["registry"]["is_wow64"] = true.into()));
    (found.has("error", "crash", &["-Name 'OpenCLDriverNameWow'"])).has(
        "error",
        "library-missing",
        &[r"'HKLM:\SOFTWARE\Wow6432Node\Khronos\OpenCL\Vendors'"],
    );
}

#[test]
fn a_report_from_before_the_registry_was_recorded_still_opens() {
    let file = edited(|facts| {
        facts["gpus"] = json!([]);
        facts["loader"].as_object_mut().unwrap().remove("registry");
        facts.as_object_mut().unwrap().retain(|key, _| key != "registry" && key != "skipped");
    });
    let words = [r"the registry names C:\gone\old.dll", "# unregister"];
    review(&file).has("error", "library-missing", &words).never(&["incomplete-report"]);
}
