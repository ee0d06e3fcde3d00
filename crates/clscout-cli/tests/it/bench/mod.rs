//! Tests of `bench` and `select --fastest`. None asserts a speed.

// Its saved figures are Oclgrind's.
#[cfg(target_os = "linux")]
mod baseline;
mod fastest;
mod faults;
// A layer makes PoCL look like a card.
#[cfg(target_os = "linux")]
mod limits;
mod output;

use clscout::bench::Figure;
use serde_json::Value;

/// The names of the figures that a device in JSON has. The others must be there as null.
fn measured(device: &Value) -> Vec<&'static str> {
    let has = |figure: &&Figure| match device.get(figure.key()).unwrap() {
        Value::Null => false,
        value => {
            assert!(value.as_f64().unwrap() > 0.0, "{device}");
            true
        }
    };
    Figure::ALL.iter().filter(has).map(|figure| figure.name()).collect()
}
