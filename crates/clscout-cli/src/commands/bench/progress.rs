//! Measures devices in turn, behind a progress bar on a terminal.

use std::time::Duration;

use clscout::Device;
use clscout::bench::{Bench, Figure, Report};
use indicatif::{ProgressBar, ProgressStyle};

/// Opening a device and compiling take about as long as this many figures.
const COMPILING: usize = 6;
const STEPS: usize = COMPILING + Figure::ALL.len();

/// One device at a time, since two may share a processor, a bus or a power supply.
pub fn measure(bench: &Bench, devices: &[Device]) -> Vec<Report> {
    // The lines of `-v` would tear the bar.
    let quiet = devices.is_empty() || tracing::enabled!(tracing::Level::DEBUG);
    let bar = if quiet { ProgressBar::hidden() } else { visible(devices.len() * STEPS) };
    let measure = |(done, device): (usize, &Device)| {
        let show = |step: usize, doing: String| {
            bar.set_position((done * STEPS + step) as u64);
            bar.set_message(format!("{doing:18}  {device}"));
        };
        show(0, "Compiling".to_owned());
        bench.measure_with_progress(device, |figure| {
            let before = Figure::ALL.iter().take_while(|other| **other != figure).count();
            show(COMPILING + before, figure.to_string());
        })
    };
    let reports = devices.iter().enumerate().map(measure).collect();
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
