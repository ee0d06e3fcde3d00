//! Prints the milliseconds that it takes to choose among 1,000 devices: the first time that a
//! machine is asked, and again. The devices are copies of the sample GPU.

use std::hint::black_box;
use std::time::Instant;

use clscout::{Discovery, snapshot};
use serde_json::Value;

const DEVICES: usize = 1000;
const SELECTOR: &str = "gpu and fp64 and memory >= 4GB and opencl >= 1.2 else cpu";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/nvidia.json");
    let mut machine: Value = serde_json::from_slice(&std::fs::read(sample)?)?;
    let devices = &mut machine["platforms"][1]["devices"];
    let copy = |index: usize| {
        let mut device = devices[0].clone();
        device["index"] = format!("1:{index}").into();
        device
    };
    *devices = (0..DEVICES).map(copy).collect();
    let text = machine.to_string();

    let (mut first, mut again) = (Vec::new(), Vec::new());
    for _ in 0..21 {
        let found = snapshot::read_from(text.as_bytes(), "rig")?;
        assert!(found.devices().count() >= DEVICES);
        first.push(time(&found)?);
        again.push(time(&found)?);
    }
    println!("{} {}", median(first), median(again));
    Ok(())
}

fn time(found: &Discovery) -> clscout::Result<f64> {
    let start = Instant::now();
    black_box(found.select(SELECTOR)?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
