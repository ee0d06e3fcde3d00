//! How fast a kernel reads global memory.
//!
//! One kernel fills a buffer, larger than the caches, with words that follow from their position.
//! Another sums it, one block for each work-group, and that one is timed. The host works out each
//! block's sum by a formula, so it can check that every word was read without reading the buffer
//! back.

#![allow(unsafe_code)]

use std::time::{Duration, Instant};

use super::{Failure, Harness, giga_rate, group_size, groups, instantiate, vector};
use crate::collect::bench::pace::Workload;
use crate::collect::bench::tuning::Tuning;
use crate::compute::{Buffer, Kernel, Program};
use crate::machine::Error;
use crate::value::Code;

/// Each word holds its index times the first factor, plus its block's index times the second.
const WORD_FACTOR: u32 = 0x9E37_79B1;
const BLOCK_FACTOR: u32 = 0x85EB_CA6B;

/// Where other programs hold most of the memory, the buffer shrinks, but not to a cache's size.
const SMALLEST_RETRY: usize = 256 << 20;

pub(in crate::collect::bench) fn source(tuning: &Tuning) -> String {
    let pattern = tuning.access_pattern();
    let (load_stride, round_stride) =
        if pattern.streams { (pattern.rounds, 1) } else { (1, pattern.loads) };
    let lanes: Vec<String> = (0..pattern.width).map(|lane| format!("v.s{lane:x}")).collect();
    let macros = [
        ("VECTOR", vector("uint", pattern.width)),
        ("WIDTH", pattern.width.to_string()),
        ("SUM_LANES(v)", lanes.join(" + ")),
        ("GROUP", pattern.group.to_string()),
        ("LOADS", pattern.loads.to_string()),
        ("ROUNDS", pattern.rounds.to_string()),
        ("LOAD_STRIDE", load_stride.to_string()),
        ("ROUND_STRIDE", round_stride.to_string()),
        ("WORD_FACTOR", format!("{WORD_FACTOR}u")),
        ("BLOCK_FACTOR", format!("{BLOCK_FACTOR}u")),
    ];
    instantiate(include_str!("memory.cl"), &macros)
}

/// Bytes per nanosecond, with `program` built from [`source`] for the same tuning.
pub(in crate::collect::bench) fn measure(
    harness: &Harness,
    program: &Program,
) -> Result<f64, Failure> {
    let [fill, sum] = program.kernels(["fill_blocks", "sum_blocks"])?;
    let pattern = harness.tuning.access_pattern();
    let items =
        group_size(harness.compute, &fill, group_size(harness.compute, &sum, pattern.group)?)?;
    let block_words = items * pattern.loads * pattern.rounds * pattern.width;
    let sweep = Sweep { harness, fill, sum, items, block_words };
    let mut bytes = harness.tuning.memory_bytes();
    loop {
        match sweep.measure(bytes) {
            Err(Failure::Driver(error)) if is_full(&error) && bytes / 2 >= SMALLEST_RETRY => {
                bytes /= 2;
            }
            result => return result,
        }
    }
}

/// Drivers allocate late, so any call may be the one that finds no room.
fn is_full(error: &Error) -> bool {
    use Code as C;
    let full = [
        C::MEM_OBJECT_ALLOCATION_FAILURE,
        C::OUT_OF_RESOURCES,
        C::OUT_OF_HOST_MEMORY,
        C::INVALID_BUFFER_SIZE,
    ];
    error.code().is_some_and(|code| full.contains(&code))
}

struct Sweep<'a> {
    harness: &'a Harness<'a>,
    fill: Kernel,
    sum: Kernel,
    /// Work-items in a group, which both kernels must agree on.
    items: usize,
    block_words: usize,
}

impl Sweep<'_> {
    fn measure(&self, bytes: usize) -> Result<f64, Failure> {
        let Harness { compute, pace, .. } = self.harness;
        let block_bytes = self.block_words * size_of::<u32>();
        // Clearing it would be one long command on a slow device. Only filled blocks are read.
        let data = Buffer::unset(compute, bytes / block_bytes * self.block_words)?;
        let blocks = self.fill(&data)?;
        tracing::debug!(bytes = blocks * block_bytes, "filled the bandwidth buffer");
        let sums = compute.buffer::<u32>(blocks)?;

        let mut read = 0;
        let workload = pace.calibrate(blocks, |size| {
            self.sum_blocks(&data, &sums, &mut read, Workload { size, launches: 1 })
        })?;
        sums.clear()?;
        let first = read;
        let time = pace.best(|| self.sum_blocks(&data, &sums, &mut read, workload))?;

        let sums = sums.to_vec()?;
        for block in (first..read).take(blocks).map(|block| block % blocks) {
            let (sum, right) = (sums[block], block_sum(block as u32, self.block_words as u32));
            if sum != right {
                let cause = format!("the kernel summed block {block} to {sum} in place of {right}");
                return Err(Failure::Wrong(cause));
            }
        }
        Ok(giga_rate(workload.size as f64 * (workload.launches * block_bytes) as f64, time))
    }

    /// Times the launches of one sample. `sums` has an element for each filled block of `data`, and
    /// `read` counts the blocks that have been read so far.
    ///
    /// Launches take turns around the buffer, so none reads what the one before left in a cache.
    fn sum_blocks(
        &self,
        data: &Buffer<u32>,
        sums: &Buffer<u32>,
        read: &mut usize,
        Workload { size, launches }: Workload,
    ) -> Result<Duration, Error> {
        let blocks = sums.len();
        self.harness.timed(|| {
            for _ in 0..launches {
                let arguments = (data, sums, (*read % blocks) as u32, blocks as u32);
                *read += size;
                // SAFETY: these are the kernel's arguments. `size` is at most `blocks`, so each
                // group reads a filled block and writes that block's own sum.
                unsafe { self.sum.enqueue(groups(size, self.items), arguments) }?;
            }
            Ok(())
        })
    }

    /// Fills blocks from the start, until the buffer or the time ends, and says how many.
    fn fill(&self, data: &Buffer<u32>) -> Result<usize, Error> {
        let Harness { tuning, pace, .. } = self.harness;
        let blocks = data.len() / self.block_words;

        // The first launch may compile and allocate, which says nothing of the device's speed.
        self.fill_blocks(data, 0, 1)?;
        let (start, mut filled, mut size) = (Instant::now(), 1, 1);
        while filled < blocks && start.elapsed() < tuning.fill_time() {
            size = size.min(blocks - filled);
            let took = self.fill_blocks(data, filled, size)?;
            (filled, size) = (filled + size, pace.grow(size, took));
        }
        Ok(filled)
    }

    /// Times one launch that fills `count` blocks from `first` on, which must all lie in `data`.
    fn fill_blocks(
        &self,
        data: &Buffer<u32>,
        first: usize,
        count: usize,
    ) -> Result<Duration, Error> {
        let (size, arguments) = (groups(count, self.items), (data, first as u32));
        // SAFETY: these are the kernel's arguments, and each group has a block of the buffer.
        self.harness.timed(|| unsafe { self.fill.enqueue(size, arguments) })
    }
}

/// The wrapping sum of the `words` words of a block.
fn block_sum(block: u32, words: u32) -> u32 {
    let [index, count] = [block, words].map(u64::from);
    let indices = (index * count * count + count * (count - 1) / 2) as u32;
    let salt = block.wrapping_mul(BLOCK_FACTOR).wrapping_mul(words);
    indices.wrapping_mul(WORD_FACTOR).wrapping_add(salt)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_block_sums_to_its_words() {
        for (block, words) in [(0, 128), (3, 2048), (16_383, 65_536)] {
            let mut sum = 0_u32;
            for index in block * words..(block + 1) * words {
                let word = u32::wrapping_mul(index, WORD_FACTOR)
                    .wrapping_add(BLOCK_FACTOR.wrapping_mul(block));
                sum = sum.wrapping_add(word);
            }
            assert_eq!(block_sum(block, words), sum);
        }
    }

    #[test]
    fn no_block_passes_for_another_or_for_an_unwritten_sum() {
        for (blocks, words) in [(16_384, 65_536), (32_768, 16_384)] {
            let sums: HashSet<u32> = (0..blocks).map(|block| block_sum(block, words)).collect();
            assert!(sums.len() == blocks as usize && !sums.contains(&0));
        }
    }
}
