//! The round trip of a trivial kernel. It also shows whether the device runs kernels at all.

#![allow(unsafe_code)]

use std::time::{Duration, Instant};

use super::{Failure, Harness, groups};
use crate::compute::Program;

pub(in crate::collect::bench) const SOURCE: &str =
    "__kernel void count_launch(__global uint *launches) { *launches += 1; }\n";

const MIN_LAUNCHES: usize = 9;
const MAX_LAUNCHES: usize = 999;
const TIME: Duration = Duration::from_millis(50);

/// The median time from the call that launches until the queue is empty.
pub(in crate::collect::bench) fn measure(
    harness: &Harness,
    program: &Program,
) -> Result<Duration, Failure> {
    let kernel = program.kernel("count_launch")?;
    let counter = harness.compute.buffer_from(&[0_u32])?;
    // SAFETY: this is the kernel's argument, and one work-item changes its one element.
    let launch = || harness.timed(|| unsafe { kernel.enqueue(groups(1, 1), &counter) });

    // The first launch may compile.
    let mut times = vec![launch()?];
    let start = Instant::now();
    while times.len() < MIN_LAUNCHES || (times.len() < MAX_LAUNCHES && start.elapsed() < TIME) {
        times.push(launch()?);
    }
    let (mut counted, launched) = ([0], times.len());
    counter.read(&mut counted)?;
    if counted != [launched as u32] {
        let cause = format!("a kernel that counts its launches counted {}", counted[0]);
        return Err(Failure::Wrong(format!("{cause} of {launched}")));
    }
    times.sort_unstable();
    Ok(times[launched / 2])
}
