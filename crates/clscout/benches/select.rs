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
    let gpu = machine["devices"][1].clone();
    let indices = (0..DEVICES).map(|index| format!("1:{index}"));
    let copy = |index: String| {
        let mut device = gpu.clone();
        device["index"] = index.into();
        device
    };
    machine["devices"] = indices.clone().map(copy).collect();
    machine["platforms"][0]["devices"] = Value::Array(Vec::new());
    machine["platforms"][1]["devices"] = indices.collect();
    let text = machine.to_string();

    let (mut first, mut again) = (Vec::new(), Vec::new());
    for _ in 0..21 {
        let found = snapshot::read_from(text.as_bytes(), "rig")?;
        assert_eq!(found.devices().count(), DEVICES);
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
