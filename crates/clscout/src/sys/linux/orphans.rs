//! Whether a process that outlives its parent will be collected.
//!
//! That falls to process 1. In a container it may be `sleep` or a Python script, which never does
//! it, and zombies would pile up until no process can start. Nothing says in advance how process 1
//! behaves, so this looks at what it has left lying.

use std::fs;

use super::stat_field;

/// More than a tight loop of commands leaves where process 1 collects only every two seconds.
const TOO_MANY: usize = 64;

/// Whether the latest children of process 1 are all zombies.
pub(crate) fn are_piling_up() -> bool {
    has_left_zombies("/proc/1/task/1")
}

/// `children` in <https://man7.org/linux/man-pages/man5/proc.5.html> lists those of one thread.
fn has_left_zombies(thread: &str) -> bool {
    let children = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    let latest = children.split_whitespace().rev().take(TOO_MANY);
    latest.take_while(|child| stat_field(child, 3) == Some('Z')).count() == TOO_MANY
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    use super::*;

    #[test]
    fn zombies_count_once_there_are_many() {
        let mut zombies = Vec::new();
        for _ in 0..TOO_MANY {
            assert!(!has_left_zombies("/proc/thread-self"));
            let child = Command::new("true").spawn().unwrap();
            let leave_it = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            waitid(WaitId::Pid(Pid::from_child(&child)), leave_it).unwrap();
            zombies.push(child);
        }
        assert!(has_left_zombies("/proc/thread-self"));
        zombies.iter_mut().for_each(|child| assert!(child.wait().unwrap().success()));
        assert!(!has_left_zombies("/proc/thread-self"));
    }
}
