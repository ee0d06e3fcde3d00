//! Measures devices in turn, behind a progress bar on a terminal.

use std::time::Duration;

use clscout::Device;
use clscout::bench::{Bench, Figure, Report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::host::Host;

/// Opening a device and compiling take about as long as this many figures.
const COMPILING: usize = 6;
const STEPS: usize = COMPILING + Figure::ALL.len();

pub fn measure(host: &Host, devices: &[Device], figures: &[Figure]) -> Vec<Report> {
    // The lines of `-v` would tear the bar.
    let quiet = devices.is_empty() || tracing::enabled!(tracing::Level::DEBUG);
    let bar = if quiet { ProgressBar::hidden() } else { visible(devices.len() * STEPS) };
    let mut options = host.options();
    if !bar.is_hidden() {
        // So would the usual notice, on a line of its own.
        let bar = bar.clone();
        options = options.on_wait(move |subject| bar.set_message(format!("waiting for {subject}")));
    }
    let bench = Bench::new().options(options).only(figures);
    let mut begun = 0;
    let reports = bench.measure_all(devices, |device, figure| {
        if figure.is_none() {
            begun += 1;
        }
        let (step, doing) = match figure {
            Some(figure) => {
                let before = Figure::ALL.iter().take_while(|other| **other != figure).count();
                (COMPILING + before, figure.to_string())
            }
            None => (0, "Compiling".to_owned()),
        };
        bar.set_position(((begun - 1) * STEPS + step) as u64);
        bar.set_message(format!("{doing:18}  {device}"));
    });
    bar.finish_and_clear();
    reports
}

/// It draws on stderr, and only if that is a terminal.
fn visible(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {elapsed:>3}  {wide_msg}");
    let bar = ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        // Seldom, as the thread that draws competes with a CPU that is being measured.
        bar.enable_steady_tick(Duration::from_millis(500));
    }
    bar
}
