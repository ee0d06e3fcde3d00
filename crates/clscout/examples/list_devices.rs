//! Lists every OpenCL device, and whatever hides one.

use clscout::text::escape;
use clscout::{Unit, property};

pub(crate) fn main() {
    let found = clscout::discover();
    for device in found.devices() {
        println!("{device}");
        println!("    id:          {}", device.id());
        if let Some(platform) = device.platform().name() {
            println!("    platform:    {}", escape(&platform));
        }
        if let Some(memory) = device.memory() {
            println!("    memory:      {}", Unit::Bytes.format(memory));
        }
        // Any query has a typed key, and fails alone.
        match device.get(property::MAX_WORK_GROUP_SIZE) {
            Ok(size) => println!("    work-groups: up to {size} items"),
            Err(error) => println!("    work-groups: {error}"),
        }
    }
    for problem in found.problems() {
        eprintln!("{}: {problem}", problem.severity());
    }
}
