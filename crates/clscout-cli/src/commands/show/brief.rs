//! `show --brief`: one short block for each kind of device.
//!
//! Devices of one platform are of one kind if their blocks would read the same, apart from where
//! they sit and how much memory is free just now. What is unknown is left out.

use std::collections::HashMap;

use clscout::text::escape;
use clscout::{Device, Field, Unit, Value};

use super::page::Page;
use crate::commands::list::full_name;
use crate::outcome::Outcome;

/// What the devices of one kind have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    /// One card under two platforms must not be counted as two cards.
    platform: usize,
    name: Option<String>,
    /// Each label with the known parts of its value.
    rows: Vec<(&'static str, Vec<String>)>,
}

pub fn print(page: &mut Page, devices: &[Device]) -> Outcome<()> {
    let (mut blocks, mut places) = (Vec::<(Kind, Vec<&Device>)>::new(), HashMap::new());
    for device in devices {
        let kind = Kind::of(device);
        let place = *places.entry(kind.clone()).or_insert(blocks.len());
        if place == blocks.len() {
            blocks.push((kind, Vec::new()));
        }
        blocks[place].1.push(device);
    }
    blocks.iter().try_for_each(|(kind, devices)| print_block(page, kind, devices))
}

fn print_block(page: &mut Page, kind: &Kind, devices: &[&Device]) -> Outcome<()> {
    let name = escape(kind.name.as_deref().unwrap_or("(unnamed)"));
    let (title, label) = match devices.len() {
        1 => (name.into_owned(), "Device"),
        count => (format!("{count} x {name}"), "Devices"),
    };
    page.title(&title)?;
    page.row(label, &Vec::from_iter(devices.iter().map(|device| place(device))).join(", "))?;
    for (label, parts) in &kind.rows {
        if !parts.is_empty() {
            page.row(label, &parts.join(", "))?;
        }
        if *label == "Memory"
            && let Some(free) = free_memory(devices)
        {
            page.row("Free memory", &free)?;
        }
    }
    Ok(())
}

/// Such as `1:0 at 03:00.0 (also 2:0)`, where the same card has another driver too.
fn place(device: &Device) -> String {
    let mut text = device.index().to_string();
    text.extend(device.pci_address().map(|address| format!(" at {address}")));
    let others: Vec<_> =
        device.same_hardware_as().iter().map(|it| it.index().to_string()).collect();
    if others.is_empty() { text } else { format!("{text} (also {})", others.join(" ")) }
}

/// The least and the most that the devices have free.
fn free_memory(devices: &[&Device]) -> Option<String> {
    let known: Vec<u64> = devices.iter().filter_map(|device| device.free_memory()).collect();
    let [least, most] =
        [known.iter().min()?, known.iter().max()?].map(|it| Unit::Bytes.format(*it));
    let range = if least == most { least } else { format!("{least} to {most}") };
    Some(match devices.len() - known.len() {
        0 => range,
        unknown => format!("{range}, unknown for {unknown}"),
    })
}

impl Kind {
    fn of(device: &Device) -> Self {
        let class = value(device, "class").map(|_| device.class().to_string());
        let is_unavailable = flag(device, "available") == Some(false);
        let features = features(device);
        let named = |wanted| {
            let matching = features.iter().filter(|(_, has)| *has == Some(wanted));
            matching.map(|(name, _)| Some((*name).to_owned())).collect()
        };
        let rows = [
            ("Type", vec![class, is_unavailable.then(|| "not available".to_owned())]),
            ("Vendor", vec![device.vendor()]),
            (
                "Platform",
                vec![device.platform().name(), phrase(device, "driver_version", "driver {}")],
            ),
            (
                "Versions",
                vec![
                    device.opencl_version().map(|version| format!("OpenCL {version}")),
                    device.opencl_c_version().map(|version| format!("OpenCL C {version}")),
                ],
            ),
            (
                "Compute",
                vec![
                    device.compute_units().map(|units| match units {
                        1 => "1 unit".to_owned(),
                        _ => format!("{units} units"),
                    }),
                    phrase(device, "max_clock_frequency", "up to {}"),
                ],
            ),
            (
                "Memory",
                vec![
                    phrase(device, "memory", "{} global"),
                    phrase(device, "max_mem_alloc_size", "{} in one buffer"),
                    phrase(device, "local_mem_size", "{} local"),
                ],
            ),
            (
                "Work-groups",
                vec![
                    phrase(device, "max_work_group_size", "up to {} items"),
                    phrase(device, "preferred_work_group_size_multiple", "best in multiples of {}"),
                ],
            ),
            ("Has", named(true)),
            ("Lacks", named(false)),
        ];
        Self {
            platform: device.index().platform(),
            name: full_name(device),
            rows: rows.map(|(label, parts)| (label, parts.into_iter().flatten().collect())).into(),
        }
    }
}

/// What programs most often need or are slowed by, and whether the device has it.
fn features(device: &Device) -> [(&'static str, Option<bool>); 7] {
    let languages = value(device, "il_version").map(|it| it.to_string());
    let svm = value(device, "svm_capabilities").and_then(|it| match it {
        Value::Flags(flags) => Some(flags.bits() != 0),
        _ => None,
    });
    [
        ("fp64", flag(device, "fp64")),
        ("fp16", flag(device, "fp16")),
        ("images", flag(device, "images")),
        ("SPIR-V", languages.map(|names| names.contains("SPIR-V"))),
        ("shared virtual memory", svm),
        ("memory shared with the host", flag(device, "host_unified_memory")),
        ("ECC", flag(device, "error_correction_support")),
    ]
}

fn value(device: &Device, name: &str) -> Option<Value> {
    name.parse::<Field>().ok()?.read(device).ok()
}

fn flag(device: &Device, name: &str) -> Option<bool> {
    value(device, name)?.as_bool()
}

/// `pattern` with the value in readable units in place of its `{}`.
fn phrase(device: &Device, name: &str, pattern: &str) -> Option<String> {
    let field: Field = name.parse().ok()?;
    Some(pattern.replace("{}", &field.format(&field.read(device).ok()?)))
}
