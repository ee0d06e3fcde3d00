//! The work sizes, vector widths and buffer sizes that suit a device.

use std::time::Duration;

use crate::catalog::{Key, property};
use crate::hardware::Vendor;
use crate::machine::{Device, DeviceClass};

const MIB: u64 = 1 << 20;

/// What a device says of its memory, in bytes.
#[derive(Clone, Copy, Debug, Default)]
struct Capacity {
    total: Option<u64>,
    free: Option<u64>,
    allocation: Option<u64>,
    cache: Option<u64>,
}

/// How the bandwidth kernel walks its block.
#[derive(Clone, Copy, Debug)]
pub(super) struct AccessPattern {
    /// The most work-items that share a block.
    pub group: usize,
    /// 32-bit words in a load.
    pub width: usize,
    /// Loads in each round of the loop.
    pub loads: usize,
    pub rounds: usize,
    /// Whether each load of a round follows a stream of its own, which keeps more of a CPU's
    /// prefetchers busy, or all of them read side by side, which suits a GPU's memory pages.
    pub streams: bool,
}

/// Everything about a measurement that depends on the device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    class: DeviceClass,
    units: usize,
    capacity: Capacity,
}

impl Tuning {
    pub fn of(device: &Device) -> Self {
        let capacity = Capacity {
            total: device.memory(),
            free: device.free_memory(),
            allocation: device.get(property::MAX_MEM_ALLOC_SIZE).ok().filter(|&size| size > 0),
            cache: device.get(property::GLOBAL_MEM_CACHE_SIZE).ok(),
        };
        let units = device.compute_units().unwrap_or(1).clamp(1, 1 << 16) as usize;
        Self { class: device.class(), units, capacity }
    }

    /// Work-items in a group of an arithmetic kernel, at most.
    pub fn group(&self) -> usize {
        match self.class {
            // Measured with PoCL 7.1: it runs a group's work-items inside the kernel's loop, and
            // spills their chains.
            DeviceClass::Cpu => 1,
            DeviceClass::Software => 16,
            _ => 256,
        }
    }

    /// Enough groups, of `room` at most, that units idle for a negligible share of a launch. Each
    /// unit gets the same number: one group more on some would cost the others 3%.
    pub fn full_load(&self, room: usize) -> usize {
        (self.units * (room / self.units).clamp(1, 32)).min(room)
    }

    /// The vector width for the type whose native width is `native`.
    pub fn width(&self, device: &Device, native: Key<u32>) -> usize {
        let (least, most) = match (self.class, device.maker()) {
            (DeviceClass::Cpu, _) => (1, 16),
            // AMD's GPUs report 1, though some have instructions that work on pairs:
            // <https://github.com/ROCm/clr/blob/f9f995c6/rocclr/device/rocm/rocdevice.cpp#L1456>
            (_, Vendor::Amd) => (2, 4),
            _ => (1, 4),
        };
        1 << device.get(native).unwrap_or(1).clamp(least, most).ilog2()
    }

    /// The most steps of each chain in one round of an arithmetic loop. Longer loops gain a large
    /// GPU a percent, and cost llvmpipe half.
    pub fn max_unroll(&self) -> usize {
        if self.class == DeviceClass::DiscreteGpu { usize::MAX } else { 16 }
    }

    pub fn access_pattern(&self) -> AccessPattern {
        match self.class {
            DeviceClass::Cpu => {
                AccessPattern { group: 1, width: 16, loads: 16, rounds: 64, streams: true }
            }
            DeviceClass::Software => {
                AccessPattern { group: 16, width: 4, loads: 4, rounds: 8, streams: false }
            }
            _ => AccessPattern { group: 256, width: 4, loads: 4, rounds: 16, streams: false },
        }
    }

    /// Whether the compiler, on one host core, leaves alone all that a copy needs.
    pub fn can_copy_while_compiling(&self) -> bool {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.class == DeviceClass::DiscreteGpu && cores > 1
    }

    /// How long a best time must stand. A CPU is shared with other programs, so it needs longer.
    pub fn settle(&self) -> Duration {
        Duration::from_millis(if self.class == DeviceClass::Cpu { 150 } else { 30 })
    }

    /// How long the bandwidth buffer may take to fill. A simulator would need minutes for all of
    /// it, and is too slow for a cache to matter.
    pub fn fill_time(&self) -> Duration {
        Duration::from_millis(if self.class == DeviceClass::Software { 300 } else { 10_000 })
    }

    /// The size of the bandwidth buffer. The reported cache only ever raises it: an H200 reports
    /// only 4.1 MiB, and AMD's is its first level, without the Infinity Cache
    /// (<https://github.com/ROCm/clr/blob/f9f995c6/rocclr/device/rocm/rocdevice.cpp#L1218>).
    pub fn memory_bytes(&self) -> usize {
        self.fit(match self.class {
            DeviceClass::DiscreteGpu => 4096 * MIB,
            // This is the host's memory, where the first touch of each page is costly.
            _ => self.cache().saturating_mul(4).clamp(512 * MIB, 2048 * MIB),
        })
    }

    /// The size of one copy. With its source and its destination it is twice the cache.
    pub fn transfer_bytes(&self) -> usize {
        self.fit(self.cache().clamp(64 * MIB, 256 * MIB))
    }

    /// The size of an arithmetic kernel's output, at most.
    pub fn output_bytes(&self) -> usize {
        self.fit(32 * MIB)
    }

    fn cache(&self) -> u64 {
        self.capacity.cache.unwrap_or(0)
    }

    /// At most two buffers exist at a time, so half of the device stays free.
    fn fit(&self, wanted: u64) -> usize {
        let Capacity { total, free, allocation, .. } = self.capacity;
        let limits = [Some(total.unwrap_or(512 * MIB) / 4), free.map(|free| free / 2), allocation];
        let bytes = limits.into_iter().flatten().fold(wanted, u64::min);
        bytes.clamp(MIB, usize::MAX as u64 / 8) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bandwidth and transfer sizes, in MiB like the arguments.
    fn sizes(class: DeviceClass, total: u64, allocation: u64, cache: u64) -> [usize; 2] {
        let [total, allocation, cache] = [total, allocation, cache].map(|mib| Some(mib * MIB));
        let tuning =
            Tuning { class, units: 1, capacity: Capacity { total, free: None, allocation, cache } };
        [tuning.memory_bytes() >> 20, tuning.transfer_bytes() >> 20]
    }

    #[test]
    fn buffers_exceed_the_caches_whatever_is_reported() {
        assert_eq!(sizes(DeviceClass::DiscreteGpu, 143_000, 35_000, 4), [4096, 64]);
        assert_eq!(sizes(DeviceClass::Cpu, 64_000, 16_000, 0), [512, 64]);
        assert_eq!(sizes(DeviceClass::Cpu, 64_000, 16_000, 256), [1024, 256]);
    }

    #[test]
    fn units_get_equal_shares() {
        let (class, capacity) = (DeviceClass::DiscreteGpu, Capacity::default());
        let tuning = Tuning { class, units: 132, capacity };
        assert_eq!(
            [16_384, 4096, 100].map(|room| tuning.full_load(room)),
            [132 * 32, 132 * 31, 100]
        );
    }

    #[test]
    fn buffers_fit_a_small_device() {
        assert_eq!(sizes(DeviceClass::DiscreteGpu, 512, 512, 0), [128, 64]);
        assert_eq!(sizes(DeviceClass::IntegratedGpu, 512, 32, 1 << 40), [32, 32]);
        let unknown = Tuning { class: DeviceClass::Other, units: 1, capacity: Capacity::default() };
        assert_eq!(unknown.memory_bytes(), 128 << 20);
    }
}
