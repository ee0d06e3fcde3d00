//! A real GPU's bytes, decoded, against what `clinfo --raw` printed for the same GPU.

use std::{collections::HashMap, fs, path::PathBuf};

use clscout::{Object, Property, Value};

/// The value in each notation that clinfo may use for it.
fn as_clinfo(row: &Property, value: &Value) -> Vec<String> {
    match value {
        Value::Integer(number) => vec![number.to_string(), format!("{number:#x}")],
        Value::Bool(yes) => vec![if *yes { "CL_TRUE" } else { "CL_FALSE" }.to_owned()],
        Value::Version(version) => {
            let packed = version.major() << 22 | version.minor() << 12 | version.patch();
            vec![format!("{packed:#x}")]
        }
        Value::Fields(_) => match (value.field("name"), value.field("version")) {
            (Some(name), Some(version)) => vec![format!("{name}:{}", as_clinfo(row, version)[0])],
            _ => vec![format!("PCI-E, {}", row.format(value))],
        },
        Value::List(items) if items.is_empty() => vec![String::new(), "CL_NONE".to_owned()],
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| as_clinfo(row, item).remove(0)).collect();
            vec![items.join(" "), items.join(" | ")]
        }
        _ => vec![value.to_string()],
    }
}

#[test]
#[ignore = "needs the recordings, in the folder named by CLSCOUT_RECORDINGS"]
fn an_h200_decodes_to_what_clinfo_printed() {
    let folder = std::env::var_os("CLSCOUT_RECORDINGS").expect("CLSCOUT_RECORDINGS is not set");
    let read = |name| fs::read_to_string(PathBuf::from(&folder).join(name)).unwrap();

    let report = read("h200.clinfo-raw.txt");
    let printed: HashMap<&str, String> = report
        .lines()
        .filter_map(|line| {
            let mut words = line.split_whitespace().skip_while(|word| word.starts_with('['));
            Some((words.next()?, words.collect::<Vec<_>>().join(" ")))
        })
        .filter(|(_, text)| !text.contains(": error "))
        // With no valid LUID the driver writes none, so each client sees its own buffer's junk.
        .filter(|(name, _)| *name != "CL_DEVICE_LUID_KHR")
        .collect();

    let mut compared = 0;
    let mut differences = Vec::new();
    for line in read("h200.answers.txt").lines() {
        let [owner, id, "0", hex] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("not a successful answer: {line}")
        };
        let object = if owner.contains('.') { Object::Device } else { Object::Platform };
        // The recording also has ids that nobody has published.
        let Some(row) = Property::by_id(object, u32::from_str_radix(id, 16).unwrap()) else {
            continue;
        };
        // It answers 0x105F, a packed version under an extension that it does not list, with text.
        let is_core = row.since().is_some() || row.extensions().is_empty();
        if !is_core && !row.extensions().iter().any(|extension| report.contains(extension)) {
            continue;
        }
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let value = row.decode(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>()).unwrap();
        if let Some(theirs) = row.names().find_map(|name| printed.get(name)) {
            compared += 1;
            if !as_clinfo(row, &value).contains(theirs) {
                differences.push(format!("{row}: {value}, but clinfo has {theirs}"));
            }
        }
    }
    assert_eq!(differences, [""; 0]);
    assert!(compared > 100, "only {compared} values were compared");
}
