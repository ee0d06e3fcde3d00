//! Our values against those of `clinfo --raw`, on real drivers.

use std::process::Command;

use clscout::{Flags, Object, Property, Value, Version};
use clscout_testkit::{Machine, Real, in_child, stdout};

/// PoCL derives its memory from what is free at the moment, unless it is given a limit.
fn machine(driver: Real) -> clscout_testkit::Builder {
    Machine::builder().driver(driver).env("POCL_MEMORY_LIMIT", "1")
}

/// The words of a value as clinfo writes it, without the separators of lists.
fn words(text: &str) -> Vec<String> {
    let number = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
    let suffixes = ["_KHR", "_EXT"];
    let word = |word: &str| match number(word) {
        Some(number) => number.to_string(),
        None => suffixes.iter().fold(word, |word, suffix| word.trim_end_matches(suffix)).to_owned(),
    };
    text.split([' ', ';', '|', ':']).filter(|word| !word.is_empty()).map(word).collect()
}

fn in_clinfos_form(value: &Value) -> String {
    let packed = |v: &Version| v.major() << 22 | v.minor() << 12 | v.patch();
    match value {
        Value::Bool(yes) => if *yes { "CL_TRUE" } else { "CL_FALSE" }.to_owned(),
        Value::Version(version) => packed(version).to_string(),
        Value::List(items) => items.iter().map(in_clinfos_form).collect::<Vec<_>>().join(" "),
        Value::Fields(fields) => {
            fields.iter().map(|(_, value)| in_clinfos_form(value)).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

/// clinfo has an order of its own, and gives the bits that it has no name for as a number.
fn same_flags(name: &str, ours: &Flags, theirs: &str) -> bool {
    let count = |word: &String| match word.parse::<u64>() {
        Ok(bits) => (ours.bits() & bits == bits).then_some(bits.count_ones()),
        Err(_) => ours.contains(word).then_some(1),
    };
    // It leaves this flag out of all precisions but single.
    let left_out = !name.contains("SINGLE") && ours.contains("CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
    words(theirs).iter().map(count).sum::<Option<u32>>()
        == Some(ours.bits().count_ones() - u32::from(left_out))
}

/// Compares every line that clinfo prints for the only platform, and wants at least `least`.
fn agrees_with_clinfo(least: usize) {
    let report = stdout(Command::new("clinfo").arg("--raw"));
    let found = clscout::discover();
    let platform = found.platforms().next().expect("the driver gives no platform");
    let (mut compared, mut differences) = (0, Vec::new());
    for line in report.lines() {
        let (tag, rest) = line.split_once(']').unwrap_or(("", line));
        let (name, theirs) = rest.trim_start().split_once(' ').unwrap_or((rest.trim(), ""));
        let number = tag.rsplit_once('/').and_then(|(_, number)| number.parse().ok());
        let ours = match (number, name) {
            (_, "#DEVICES") => Ok(Value::Integer(platform.devices().len() as i128)),
            // These need a context, or are the loader's.
            _ if !name.starts_with("CL_") || name.starts_with("CL_KERNEL_") => continue,
            _ if name.starts_with("CL_ICDL_") => continue,
            (None, _) => platform.query(name),
            (Some(number), _) => {
                let property = Property::by_name(Object::Device, name).expect(name);
                platform.devices().nth(number).unwrap().value(property)
            }
        };
        compared += 1;
        let agree = match &ours {
            // clinfo prints these even where the driver flags them as junk.
            Err(_) if name.contains("_LUID") || name.contains("_NODE_MASK") => {
                report.lines().any(|line| line.contains("LUID_VALID") && line.ends_with("CL_FALSE"))
            }
            Err(_) => theirs.contains("error"),
            Ok(Value::Flags(flags)) => same_flags(name, flags, theirs),
            Ok(Value::List(items)) if items.is_empty() => {
                matches!(theirs.trim(), "" | "CL_NONE" | "0")
            }
            Ok(ours) => words(&in_clinfos_form(ours)) == words(theirs),
        };
        if !agree {
            differences.push(format!("{name}: {ours:?}, but clinfo has {:?}", theirs.trim()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared >= least, "only {compared} values in:\n{report}");
}

#[test]
fn pocl_agrees_with_clinfo() {
    in_child(|| machine(Real::pocl_with_two_devices()).build(), || agrees_with_clinfo(200));
}

#[test]
fn rusticl_agrees_with_clinfo() {
    in_child(|| machine(Real::rusticl()).build(), || agrees_with_clinfo(90));
}

#[test]
fn clover_agrees_with_clinfo() {
    in_child(|| machine(Real::clover()).build(), || agrees_with_clinfo(6));
}

#[test]
fn oclgrind_agrees_with_clinfo() {
    in_child(|| machine(Real::oclgrind()).build(), || agrees_with_clinfo(70));
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn conda_intel_agrees_with_clinfo() {
    in_child(
        || machine(Real::conda_intel()).build(),
        || {
            agrees_with_clinfo(100);
            let device = clscout::discover().select("cpu").unwrap();
            assert!(device.opencl_version() >= Some(Version::new(3, 0)));
        },
    );
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn conda_pocl_agrees_with_clinfo_under_both_loaders() {
    in_child(|| machine(Real::conda_pocl()).build(), || agrees_with_clinfo(100));
    in_child(|| machine(Real::conda_pocl()).conda_loader().build(), || agrees_with_clinfo(100));
}
