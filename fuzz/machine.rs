//! What must hold of any machine that a reader accepts.

use clscout::snapshot::{self, Snapshot};
use clscout::{Discovery, Selector};

/// Reads `bytes` as `--from` does. What is read must describe itself, rank, and survive a snapshot.
pub fn read_and_use(bytes: &[u8]) {
    let machine = match snapshot::read_from(bytes, "input") {
        Ok(machine) => machine,
        Err(error) => return assert!(!error.to_string().contains('\x1b')),
    };
    Selector::any().rank(&machine).distinct().best_only().rejected();
    let saved = Snapshot::new(&machine).to_string();
    let again = snapshot::read_from(saved.as_bytes(), "input").expect("our own snapshot is read");
    assert_eq!(describe(&machine), describe(&again));
}

fn describe(machine: &Discovery) -> Vec<String> {
    let describe =
        |device| format!("{}{}", serde_json::json!(device), clscout::Device::summary(&device));
    machine.devices().map(describe).collect()
}
