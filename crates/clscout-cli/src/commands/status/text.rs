//! The cards as a table, with a line below it for each that needs attention.

use clscout::text::escape;
use clscout::{Card, State, Unit};

use crate::outcome::Outcome;
use crate::output::{CAUTION, Output};
use crate::table::{Column, Table};

const BAR_WIDTH: usize = 10;
/// The width at which every column but the address fits beside a name that is wrapped.
const ROOM_FOR_ALL: usize = 92;

pub struct CardTable {
    table: Table,
    /// What each mark in the table stands for, after the name of its card.
    remarks: Vec<String>,
}

impl CardTable {
    pub fn new(is_fleet: bool, width: usize) -> Self {
        // Where there is room for them, a processor's long name must not push these out.
        let if_room =
            if width >= ROOM_FOR_ALL && !is_fleet { Column::Left } else { Column::Optional };
        let columns = [
            Column::Left("INDEX"),
            Column::Elastic("NAME", 16),
            Column::Left("MEMORY USED"),
            Column::Right("BUSY"),
            Column::Right("TEMP"),
            if_room("POWER"),
            if_room("LINK"),
            Column::Optional("PCI"),
            Column::Left(""),
        ];
        let source = is_fleet.then_some(Column::Source);
        Self { table: Table::new(source.into_iter().chain(columns)), remarks: Vec::new() }
    }

    pub fn add(&mut self, source: Option<&str>, cards: &[Card]) {
        for card in cards {
            let (state, index) = (card.state(), card.device().map(|it| it.index().to_string()));
            let address = card.pci_address().map(|address| address.to_string());
            let faults = faults(card);
            if !faults.is_empty() {
                // With no index to look it up by, the card is named in full.
                let name = card.name().filter(|_| index.is_none());
                let names = [source, index.as_deref().or(address.as_deref()), name.as_deref()];
                let who = names.into_iter().flatten().collect::<Vec<_>>().join(" ");
                self.remarks.push(format!("{who}: {}", faults.join("; ")));
            }
            let cells = [
                index,
                card.name(),
                memory(card),
                if state.suspended { Some("asleep".to_owned()) } else { busy(state) },
                state.temperature.map(|degrees| format!("{degrees} °C")),
                power(state),
                link(state),
                address,
                Some(if faults.is_empty() { " " } else { "!" }.to_owned()),
            ];
            let source = source.map(str::to_owned);
            self.table.push(source.into_iter().chain(cells.map(Option::unwrap_or_default)));
        }
    }

    pub fn print(&self, out: &mut Output) -> Outcome<()> {
        self.table.print(out)?;
        if !self.remarks.is_empty() {
            writeln!(out)?;
        }
        for remark in &self.remarks {
            out.line(format!("{} {}", out.paint(CAUTION, "!"), escape(remark)))?;
        }
        Ok(())
    }
}

fn faults(card: &Card) -> Vec<String> {
    let (state, mut faults) = (card.state(), Vec::new());
    if let Some(causes) = state.throttled.as_ref().filter(|causes| !causes.is_empty()) {
        let causes: Vec<_> = causes.iter().map(|cause| cause.as_str()).collect();
        faults.push(format!("throttled ({})", causes.join(", ")));
    }
    if let Some(count @ 1..) = state.ecc_errors {
        faults.push(format!("{count} uncorrected ECC error{}", if count == 1 { "" } else { "s" }));
    }
    if state.has_narrow_link()
        && let Some((width, most)) = state.usable_pcie_width().zip(state.pcie_max_width)
    {
        faults.push(format!("narrow link, x{width} of the card's x{most}"));
    }
    if card.lacks_opencl() {
        faults.push("no OpenCL device; `clscout doctor` says why".to_owned());
    }
    faults
}

/// Such as `[###.......] 6.1/24.0 GiB`.
fn memory(card: &Card) -> Option<String> {
    let total = card.state().total_memory.or_else(|| card.device()?.memory());
    match (card.state().free_memory, total) {
        (Some(free), Some(total)) if free <= total && total > 0 => {
            let (used, total) = (gibibytes(total - free), gibibytes(total));
            let bar = "#".repeat((used / total * BAR_WIDTH as f64).round() as usize);
            Some(format!("[{bar:.<BAR_WIDTH$}] {used:.1}/{total:.1} GiB"))
        }
        (Some(free), _) => Some(format!("{} GiB free", in_tenths(free))),
        (None, total) => Some(format!("? of {} GiB", in_tenths(total?))),
    }
}

/// The GiB, with one decimal. A little is not shown as nothing.
fn in_tenths(bytes: u64) -> String {
    let size = gibibytes(bytes);
    if bytes > 0 && size < 0.05 { "<0.1".to_owned() } else { format!("{size:.1}") }
}

fn gibibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 30)
}

fn busy(state: &State) -> Option<String> {
    Some(Unit::Percent.format(state.utilization?.into()))
}

fn power(state: &State) -> Option<String> {
    match (state.power, state.power_limit) {
        (Some(watts), None) => Some(format!("{watts} W")),
        (Some(watts), Some(limit)) => Some(format!("{watts}/{limit} W")),
        (None, limit) => Some(format!("-/{} W", limit?)),
    }
}

fn link(state: &State) -> Option<String> {
    Some(format!("Gen{} x{}", state.pcie_generation?, state.pcie_width?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_nothing_is_shown_as_zero() {
        assert_eq!([0, 32 << 20, 128 << 20].map(in_tenths), ["0.0", "<0.1", "0.1"]);
    }
}
