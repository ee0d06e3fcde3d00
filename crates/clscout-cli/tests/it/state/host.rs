//! The CPU's free memory.

#[cfg(target_os = "linux")]
use clscout_testkit::system::{memory, write};
use clscout_testkit::{Device, Machine};

#[cfg(target_os = "linux")]
use super::GIB;
use super::get;

/// The free and the total GiB of a host with 40 of 64 available, and these files.
#[cfg(target_os = "linux")]
fn memory_with(cgroups: &str, files: &[(&str, String)]) -> Option<(u64, u64)> {
    let machine = Machine::with_devices([Device::cpu("Processor")]);
    memory(&machine, 64, 40);
    write(&machine.root().join("proc/self/cgroup"), cgroups);
    for (file, text) in files {
        write(&machine.root().join("sys/fs/cgroup").join(file), text);
    }
    let line = get(&machine, "free_memory total_memory").remove(0);
    let (free, total) = line.split_once(' ').unwrap();
    Some((free.parse::<u64>().ok()? / GIB, total.parse::<u64>().ok()? / GIB))
}

#[cfg(target_os = "linux")]
fn gib(count: u64) -> String {
    (count * GIB).to_string()
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_limit_it_is_what_the_kernel_has_available() {
    assert_eq!(memory_with("0::/job", &[("job/memory.max", "max".into())]), Some((40, 64)));
    let huge = [("memory/memory.limit_in_bytes", "9223372036854771712".into())];
    assert_eq!(memory_with("4:memory:/", &huge), Some((40, 64)));
}

#[cfg(target_os = "linux")]
#[test]
fn the_tightest_group_decides_and_its_page_cache_is_free() {
    let files = [
        ("job/memory.max", gib(16)),
        ("job/memory.current", gib(15)),
        ("job/memory.stat", format!("anon 1\ninactive_file {}\nactive_file {}", gib(2), gib(1))),
        ("job/step/memory.max", gib(32)),
        ("job/step/memory.current", gib(1)),
    ];
    assert_eq!(memory_with("0::/job/step", &files), Some((4, 16)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_container_of_version_1_sees_its_own_group_as_the_root() {
    let files =
        [("memory/memory.limit_in_bytes", gib(8)), ("memory/memory.usage_in_bytes", gib(3))];
    assert_eq!(memory_with("5:cpu:/x\n4:memory:/docker/abc\n0::/", &files), Some((5, 8)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_container_of_version_1_has_the_limit_of_a_group_that_it_cannot_see() {
    let files = [
        ("memory/memory.limit_in_bytes", "9223372036854771712".into()),
        ("memory/memory.usage_in_bytes", gib(1)),
        ("memory/memory.stat", format!("hierarchical_memory_limit {}", gib(4))),
    ];
    assert_eq!(memory_with("4:memory:/pod/abc", &files), Some((3, 4)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_that_cannot_be_worked_out_makes_it_unknown() {
    assert_eq!(memory_with("0::/", &[("memory.max", "plenty".into())]), None);
    assert_eq!(memory_with("0::/", &[("memory.max", gib(8))]), None);
}

#[test]
fn this_host_has_free_memory() {
    let cpu = clscout_testkit::Driver::with_devices("cpu", [Device::cpu("Processor")]);
    let machine = Machine::builder().driver(cpu).env("CLSCOUT_ROOT", "/").build();
    assert!(get(&machine, "-d cpu free_memory")[0].parse::<u64>().unwrap() > 0);
}
