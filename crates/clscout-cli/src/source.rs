//! Where a command's machines come from: files, or else this machine.

use std::path::PathBuf;

use clscout::Discovery;

use crate::host::Host;
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Source {
    /// Read a snapshot, a clinfo report, a folder of them, or - instead of this machine
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,

    #[command(flatten)]
    pub host: Host,
}

impl Source {
    /// Whether there may be several machines, so that each row must name its source.
    pub fn is_fleet(&self) -> bool {
        false
    }

    /// The machines, read one at a time. In a fleet, a bad file is a machine with only a problem.
    pub fn machines(&self) -> Outcome<Box<dyn Iterator<Item = Discovery> + '_>> {
        Ok(Box::new(std::iter::once(self.one()?)))
    }

    /// The machine, for a command that cannot take a fleet.
    pub fn one(&self) -> Outcome<Discovery> {
        Ok(self.host.discover())
    }
}
