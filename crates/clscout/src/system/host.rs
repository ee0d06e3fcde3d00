//! The memory that this process can still have.
//!
//! That is the least of what the machine has available and of what is left in each control group
//! that the process is in, since a container or a Slurm job is killed at its own limit. On
//! Windows it is what the machine has available.

use std::path::{Path, PathBuf};

use super::Root;
use super::file::{number, text, value_after};
use crate::record::State;

/// The files of one version of control groups.
struct Cgroups {
    mount: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` that count the page cache. It is in the usage, but the kernel
    /// gives it up before it kills anything.
    cache: [&'static str; 2],
}

/// <https://github.com/torvalds/linux/blob/v6.12/Documentation/admin-guide/cgroup-v1/memory.rst>
const V1: Cgroups = Cgroups {
    mount: "/sys/fs/cgroup/memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file ", "total_inactive_file "],
};

/// <https://github.com/torvalds/linux/blob/v6.12/Documentation/admin-guide/cgroup-v2.rst>
const V2: Cgroups = Cgroups {
    mount: "/sys/fs/cgroup",
    limit: "memory.max",
    usage: "memory.current",
    cache: ["active_file ", "inactive_file "],
};

pub(super) fn state(root: &Root) -> State {
    #[cfg(windows)]
    if root.0 == Path::new("/") {
        let (total_memory, free_memory) = crate::sys::windows::host::memory().unzip();
        return State { total_memory, free_memory, ..State::default() };
    }
    // <https://github.com/torvalds/linux/blob/v6.12/Documentation/filesystems/proc.rst>
    let Some(meminfo) = root.text("/proc/meminfo") else { return State::default() };
    let (mut total, mut free) = (bytes(&meminfo, "MemTotal:"), bytes(&meminfo, "MemAvailable:"));
    let (version, groups) = own_groups(root);
    for group in groups {
        let Some(limit) = text(&group.join(version.limit)).filter(|it| it != "max") else {
            continue;
        };
        let Ok(limit) = limit.parse::<u64>() else { return State::default() };
        let stat = text(&group.join("memory.stat")).unwrap_or_default();
        let limit = inherited_limit(&stat).map_or(limit, |inherited| inherited.min(limit));
        // Version 1 writes "no limit" as a huge number.
        if limit < 1 << 60 {
            let left = version.used(&group, &stat).map(|used| limit.saturating_sub(used));
            (total, free) = (total.min(Some(limit)), free.min(left));
        }
    }
    State { total_memory: total, free_memory: free, ..State::default() }
}

/// The tightest limit above a group of version 1, where a container cannot see those groups.
fn inherited_limit(stat: &str) -> Option<u64> {
    value_after(stat, "hierarchical_memory_limit ")?.parse().ok()
}

fn bytes(meminfo: &str, name: &str) -> Option<u64> {
    value_after(meminfo, name)?.strip_suffix("kB")?.trim().parse::<u64>().ok()?.checked_mul(1024)
}

/// The folder of this process's group, and of each above it. In a container only the last may
/// exist, as its own group is mounted in place of the root.
fn own_groups(root: &Root) -> (Cgroups, Vec<PathBuf>) {
    // Each line is `number:controllers:path`, and version 2 names no controller.
    let lines = root.text("/proc/self/cgroup").unwrap_or_default();
    let (mut version, mut own) = (V2, "/");
    for (controllers, path) in lines.lines().filter_map(|it| it.split_once(':')?.1.split_once(':'))
    {
        if controllers.split(',').any(|name| name == "memory") {
            (version, own) = (V1, path);
            break;
        } else if controllers.is_empty() {
            own = path;
        }
    }
    let mount = root.join(version.mount);
    let groups = Path::new(own.trim_start_matches('/')).ancestors().map(|group| mount.join(group));
    (version, groups.collect())
}

impl Cgroups {
    fn used(&self, group: &Path, stat: &str) -> Option<u64> {
        let usage: u64 = number(&group.join(self.usage))?;
        let cache = self.cache.iter().filter_map(|name| value_after(stat, name)?.parse().ok());
        Some(cache.fold(usage, u64::saturating_sub))
    }
}
