//! What the targets share: a recorded machine, and what must hold of all that a reader gives.

use std::fmt::Display;
use std::sync::LazyLock;

use clscout::snapshot::{self, Snapshot};
use clscout::{Discovery, Problem, Selector};

pub static MACHINE: LazyLock<Discovery> = LazyLock::new(|| {
    snapshot::read_from(&include_bytes!("../samples/nvidia.json")[..], "sample").unwrap()
});

/// No control character but a line feed reaches the terminal.
pub fn assert_printable(message: &impl Display) {
    let text = message.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

/// A fix is one line, which can be pasted.
pub fn assert_safe_fixes(problems: &[Problem]) {
    for problem in problems {
        let others = problem.other_fixes().map(|(_, fix)| fix);
        for fix in problem.fix().into_iter().chain(others) {
            assert!(!fix.contains(char::is_control), "{fix:?}");
        }
    }
}

/// Reads `bytes` as `--from` does. What is read must describe itself, rank, and survive a snapshot.
pub fn read_and_use(bytes: &[u8]) {
    let machine = match snapshot::read_from(bytes, "input") {
        Ok(machine) => machine,
        Err(error) => return assert_printable(&error),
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
