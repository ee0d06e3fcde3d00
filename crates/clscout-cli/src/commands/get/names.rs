//! `get --list`: every name that `get` takes, and what it means.

use clscout::{Field, Property, Unit};
use serde_json::json;

use crate::outcome::Outcome;
use crate::output::{JsonList, Output};
use crate::wrap;

/// Most names fit in this; a longer one pushes only its own line out.
const NAME_WIDTH: usize = 36;

pub fn print(out: &mut Output, as_json: bool) -> Outcome<()> {
    let mut entries = JsonList::default();
    for field in Field::all() {
        let (name, property) = (field.name(), field.property());
        let description = property.map_or_else(|| of_key(&name).to_owned(), of_property);
        if as_json {
            let query = property.map(Property::name);
            entries.push(json!({"name": name, "query": query, "description": description}))?;
        } else {
            let label = format!("{name:NAME_WIDTH$}  ");
            writeln!(out, "{}", wrap::beside(&label, &description, out.width()))?;
        }
    }
    if as_json { out.json_lists(&[("names", &entries)], &[]) } else { Ok(()) }
}

fn of_property(property: &Property) -> String {
    let unit = match property.unit() {
        Unit::Bytes => ", in bytes",
        Unit::KiB => ", in KiB",
        Unit::Bits => ", in bits",
        Unit::MHz => ", in MHz",
        Unit::Nanoseconds => ", in nanoseconds",
        Unit::Pixels => ", in pixels",
        Unit::Celsius => ", in °C",
        _ => "",
    };
    format!("{}: {}{unit}", property.group(), property.label())
}

/// The meaning of a name that clscout works out, the same way for every driver.
fn of_key(name: &str) -> &'static str {
    match name {
        "index" => "Platform and device, such as 0:1",
        "id" => "A name for the device that can be stored",
        "name" => "The device's name",
        "vendor" => "The vendor, as the driver spells it",
        "maker" => "amd, intel, nvidia and so on",
        "platform" => "The platform's name",
        "driver_version" => "The driver's version",
        "type" => "gpu, cpu, accelerator or custom",
        "class" => "discrete, integrated, accelerator, cpu, software or other",
        "opencl" => "The OpenCL version, such as 3.0",
        "compute_units" => "The number of compute units",
        "memory" => "Global memory, in bytes",
        "free_memory" => "Memory that is free now, in bytes",
        "pci" => "The PCI address",
        "uuid" => "The device's UUID",
        "board_name" => "The product's name, beside the chip's",
        "same_hardware_as" => "The same card's indices under other drivers",
        "source" => "The file or label that it was read from",
        "fp64" => "Whether it has double precision",
        "fp16" => "Whether it has half precision",
        "images" => "Whether it supports images",
        "total_memory" => "The card's memory as the system counts it, in bytes",
        "utilization" => "How busy the card is, in percent",
        "temperature" => "The card's temperature, in °C",
        "power" => "The power that the card draws, in watts",
        "power_limit" => "The most that it may draw, in watts",
        "throttled" => "What slows the card now: power, thermal or hardware",
        "pcie_generation" => "The generation of its PCIe link now",
        "pcie_width" => "The lanes of its PCIe link now",
        "pcie_max_generation" => "The generation of that link at best",
        "pcie_max_width" => "The lanes of that link at best",
        "numa_node" => "The NUMA node that the card is on",
        "local_cpus" => "The CPUs nearest to it, such as 0-15",
        "ecc_errors" => "Uncorrected errors since the driver loaded",
        _ => "",
    }
}
