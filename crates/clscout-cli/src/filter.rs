//! The `-d` option.

use clscout::{Device, Platform, Selector};

use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Filter {
    /// Only the devices that match, such as 0:1, gpu or 'fp64 and memory >= 4GB'
    #[arg(short = 'd', long = "device", value_name = "SELECTOR")]
    pub device: Option<String>,
}

impl Filter {
    /// The selector, parsed here rather than by clap so that a mistake keeps its caret.
    pub fn selector(&self) -> Outcome<Selector> {
        Ok(self.device.as_deref().map_or_else(|| Ok(Selector::any()), str::parse)?)
    }
}

/// One platform's part of some devices that are in the order of their indices.
pub fn on_platform<'a>(chosen: &'a [Device], platform: &Platform) -> &'a [Device] {
    let start = chosen.partition_point(|device| device.index().platform() < platform.index());
    let end = chosen.partition_point(|device| device.index().platform() <= platform.index());
    &chosen[start..end]
}
