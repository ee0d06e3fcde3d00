//! Multiply-adds per second, in one type.
//!
//! Each work-item runs several chains of multiply-adds, which keeps the pipelines full, and stores
//! their sum. The host works out what each sum must be (see `number`), so a compiler that leaves
//! work out gives an error and not a high figure.

#![allow(unsafe_code)]

use super::number::{CHAINS, Number};
use super::{Failure, Harness, giga_rate, group_size, groups, instantiate, vector};
use crate::collect::bench::tuning::Tuning;
use crate::compute::Program;
use crate::machine::Device;

fn kernel_name<N: Number>() -> String {
    format!("multiply_add_{}", N::SCALAR)
}

/// The width of the kernel's vectors, and the steps of each chain in one round of its loop.
fn width_and_unroll<N: Number>(device: &Device, tuning: &Tuning) -> (usize, usize) {
    let width = tuning.width(device, N::NATIVE_WIDTH).max(N::MIN_WIDTH);
    // A GPU splits vectors into scalars, and the loop must still fit its instruction cache.
    (width, (N::UNROLL / width).clamp(8, tuning.max_unroll()))
}

pub(in crate::collect::bench) fn source<N: Number>(device: &Device, tuning: &Tuning) -> String {
    let (width, unroll) = width_and_unroll::<N>(device, tuning);
    let (computed, stored) = (vector(N::SCALAR, width), vector(N::STORED, width));
    // Some compilers make a call even of a conversion that changes nothing.
    let (load, store) = if computed == stored {
        (String::new(), String::new())
    } else {
        (format!("convert_{computed}"), format!("convert_{stored}"))
    };
    let macros = [
        ("NAME", kernel_name::<N>()),
        ("SCALAR", N::SCALAR.to_owned()),
        ("VECTOR", computed.clone()),
        ("STORED", N::STORED.to_owned()),
        ("STORED_VECTOR", stored.clone()),
        ("LOAD", load),
        ("STORE", store),
        ("STEP(x, next)", N::STEP.to_owned()),
        ("ROUND", "SWEEP ".repeat(unroll)),
    ];
    let listed = N::EXTENSIONS.iter().find(|name| device.has_extension(name));
    let pragma = listed.map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n"));
    pragma.unwrap_or_default() + &instantiate(include_str!("arithmetic.cl"), &macros)
}

/// How the work of a launch is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Grid {
    groups: usize,
    rounds: usize,
}

impl Grid {
    /// At most `size` rounds in all: first enough groups to load the device, then longer loops,
    /// then more groups.
    fn new(size: usize, full_load: usize, max_rounds: usize) -> Self {
        let load = size.min(full_load);
        let loads = (size / load).div_ceil(max_rounds);
        Self { groups: load * loads, rounds: size / load / loads }
    }
}

/// Operations per nanosecond, with `program` built from [`source`] for the same type and tuning.
pub(in crate::collect::bench) fn measure<N: Number>(
    harness: &Harness,
    program: &Program,
) -> Result<f64, Failure> {
    let Harness { compute, tuning, pace, .. } = harness;
    let kernel = program.kernel(&kernel_name::<N>())?;
    let items = group_size(compute, &kernel, tuning.group())?;
    let (width, unroll) = width_and_unroll::<N>(compute.device(), tuning);
    let lanes = items * width;
    let seeds: Vec<N::Stored> = (0..).take(lanes).map(N::seed).collect();

    let room = tuning.output_bytes() / size_of_val(seeds.as_slice());
    let (full_load, max_rounds) = (tuning.full_load(room), N::MAX_STEPS / unroll);
    let max_groups = room / full_load * full_load;

    let (input, output) = (compute.buffer_from(&seeds)?, compute.buffer(max_groups * lanes)?);
    let [a, b] = N::CONSTANTS;
    let run = |grid: Grid, launches: usize| {
        let arguments = (&input, &output, a, b, grid.rounds as u32);
        harness.timed(|| {
            for _ in 0..launches {
                // SAFETY: these are the kernel's arguments. It reads a seed for each lane of a
                // group and writes a sum for each lane of each group, and sizes up to the limit
                // need `max_groups`.
                unsafe { kernel.enqueue(groups(grid.groups, items), arguments) }?;
            }
            Ok(())
        })
    };

    let workload = pace.calibrate(max_groups * max_rounds, |size| {
        run(Grid::new(size, full_load, max_rounds), 1)
    })?;
    let grid = Grid::new(workload.size, full_load, max_rounds);
    tracing::debug!(?grid, items, width, batch.launches = workload.launches, "calibrated");
    let mut sums = vec![N::Stored::default(); grid.groups * lanes];
    output.write_at(0, &sums)?;
    let time = pace.best(|| run(grid, workload.launches))?;

    let steps = grid.rounds * unroll;
    output.read_at(0, &mut sums)?;
    let expected = N::expect(&seeds, steps);
    if let Some((sum, bounds)) =
        sums.iter().zip(expected.iter().cycle()).find(|(sum, bounds)| !bounds.contains(sum))
    {
        let right = bounds.start();
        return Err(Failure::Wrong(format!("the kernel computed {sum:?} in place of {right:?}")));
    }
    let operations = 2.0 * (CHAINS * steps * workload.launches) as f64 * sums.len() as f64;
    Ok(giga_rate(operations, time))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_fits_its_buffer_and_holds_most_of_the_size() {
        for (full_load, max_rounds, loads) in [(1, 1, 9), (32, 7, 3), (64, 112, 5)] {
            for size in 1..=full_load * loads * max_rounds {
                let Grid { groups, rounds } = Grid::new(size, full_load, max_rounds);
                assert!(groups <= full_load * loads && (1..=max_rounds).contains(&rounds));
                assert!((size / 2..=size).contains(&(groups * rounds)), "{size}");
            }
        }
    }
}
