//! The types that arithmetic is measured in, and what the host expects of each.
//!
//! Every step is linear, so a work-item's sum is `slope * seed + offset`. Two runs on the host give
//! both numbers, and with them the sum for every seed.

use std::array;
use std::fmt::Debug;
use std::ops::RangeInclusive;

use crate::catalog::{Key, property};
use crate::compute::Element;

/// The chains in `arithmetic.cl`. Chain `i` starts from the seed plus `i`.
pub(super) const CHAINS: usize = 12;

/// A type that the arithmetic kernel computes in.
pub(in crate::collect::bench) trait Number {
    /// What buffers and arguments hold.
    type Stored: Element + Debug + Default + PartialOrd;

    /// The type's name in OpenCL C.
    const SCALAR: &str;
    /// The same for [`Self::Stored`].
    const STORED: &str = Self::SCALAR;
    /// The extensions that enable the type, best first.
    const EXTENSIONS: &[&str] = &[];
    const NATIVE_WIDTH: Key<u32>;
    /// The narrowest vector, whatever the device reports.
    const MIN_WIDTH: usize = 1;
    /// One multiply-add on the chain `x`. The compiler does not know `a` and `b`, and may not
    /// reorder floating-point operations, so it cannot merge steps.
    const STEP: &str = "x = x * a + b;";
    /// `a` and `b`.
    const CONSTANTS: [Self::Stored; 2];
    /// Steps of each chain of scalars in one round of the loop. Where a multiply-add takes every
    /// issue slot, the loop's own instructions displace some; elsewhere short loops compile faster.
    const UNROLL: usize = 8;
    /// The most steps of one chain, which bounds the rounding error.
    const MAX_STEPS: usize = 1 << 14;

    /// The input of one lane of one work-item in a group.
    fn seed(lane: u16) -> Self::Stored;

    /// The sums that a correct device can give for these seeds.
    fn expect(seeds: &[Self::Stored], steps: usize) -> Vec<RangeInclusive<Self::Stored>>;
}

/// With these constants the values keep rising through the most steps, far from denormals and
/// infinities, and use their whole mantissa.
const DRIFT: [f64; 2] = [0.999_97, 0.001_23];

fn real_seed(lane: u16) -> f64 {
    1.0 + f64::from(lane) / 77.7
}

/// Bounds that hold whether or not the device fuses, and in any rounding mode: each operation of
/// each step errs by at most `epsilon`, and all values are positive.
fn real_bounds(
    [a, b]: [f64; 2],
    steps: usize,
    epsilon: f64,
) -> impl Fn(f64) -> RangeInclusive<f64> {
    let offset = (0..steps).fold(0.0, |x, _| x * a + b);
    let slope = (0..steps).fold(1.0, |x, _| x * a);
    let error = 2.0 * (steps + CHAINS) as f64 * epsilon;
    move |seed| {
        let sum: f64 = (0..CHAINS).map(|chain| slope * (seed + chain as f64) + offset).sum();
        sum * (1.0 - error)..=sum * (1.0 + error)
    }
}

fn narrow(range: RangeInclusive<f64>) -> RangeInclusive<f32> {
    *range.start() as f32..=*range.end() as f32
}

pub(in crate::collect::bench) struct Fp32;

impl Number for Fp32 {
    type Stored = f32;
    const SCALAR: &str = "float";
    const NATIVE_WIDTH: Key<u32> = property::NATIVE_VECTOR_WIDTH_FLOAT;
    const CONSTANTS: [f32; 2] = [DRIFT[0] as f32, DRIFT[1] as f32];
    const UNROLL: usize = 64;

    fn seed(lane: u16) -> f32 {
        real_seed(lane) as f32
    }

    fn expect(seeds: &[f32], steps: usize) -> Vec<RangeInclusive<f32>> {
        let bounds = real_bounds(Self::CONSTANTS.map(f64::from), steps, f32::EPSILON.into());
        seeds.iter().map(|&seed| narrow(bounds(seed.into()))).collect()
    }
}

pub(in crate::collect::bench) struct Fp64;

impl Number for Fp64 {
    type Stored = f64;
    const SCALAR: &str = "double";
    const EXTENSIONS: &[&str] = &["cl_khr_fp64", "cl_amd_fp64"];
    const NATIVE_WIDTH: Key<u32> = property::NATIVE_VECTOR_WIDTH_DOUBLE;
    const CONSTANTS: [f64; 2] = DRIFT;
    const UNROLL: usize = 32;

    fn seed(lane: u16) -> f64 {
        real_seed(lane)
    }

    fn expect(seeds: &[f64], steps: usize) -> Vec<RangeInclusive<f64>> {
        // The host rounds as much as the device does.
        seeds.iter().copied().map(real_bounds(DRIFT, steps, 2.0 * f64::EPSILON)).collect()
    }
}

/// Rounding would swamp eleven bits at once, so these chains count, and stay below 2048, where
/// whole numbers are exact.
pub(in crate::collect::bench) struct Fp16;

impl Number for Fp16 {
    type Stored = f32;
    const SCALAR: &str = "half";
    const STORED: &str = "float";
    const EXTENSIONS: &[&str] = &["cl_khr_fp16"];
    const NATIVE_WIDTH: Key<u32> = property::NATIVE_VECTOR_WIDTH_HALF;
    /// A pair fills a register.
    const MIN_WIDTH: usize = 2;
    const CONSTANTS: [f32; 2] = [1.0, 1.0];
    const UNROLL: usize = 64;
    const MAX_STEPS: usize = 1792;

    fn seed(lane: u16) -> f32 {
        f32::from(1 + lane % 239)
    }

    fn expect(seeds: &[f32], steps: usize) -> Vec<RangeInclusive<f32>> {
        let bounds = real_bounds(Self::CONSTANTS.map(f64::from), steps, 0.0);
        seeds.iter().map(|&seed| narrow(bounds(seed.into()))).collect()
    }
}

pub(in crate::collect::bench) struct Int32;

impl Number for Int32 {
    type Stored = u32;
    const SCALAR: &str = "uint";
    const NATIVE_WIDTH: Key<u32> = property::NATIVE_VECTOR_WIDTH_INT;
    /// The chains feed each other, so a second, independent set keeps the pipes fuller.
    const MIN_WIDTH: usize = 2;
    /// A compiler may merge two integer steps with a constant addend into one, so each chain adds
    /// its neighbour. With an odd factor no step loses a bit, and the values never decay to zero.
    const STEP: &str = "x = x * a + next;";
    const CONSTANTS: [u32; 2] = [0x9E37_79B1, 0];

    fn seed(lane: u16) -> u32 {
        (u32::from(lane) + 1).wrapping_mul(0x85EB_CA6B)
    }

    fn expect(seeds: &[u32], steps: usize) -> Vec<RangeInclusive<u32>> {
        let offset = integer_sum(0, steps);
        let slope = integer_sum(1, steps).wrapping_sub(offset);
        let sums = seeds.iter().map(|seed| seed.wrapping_mul(slope).wrapping_add(offset));
        sums.map(|sum| sum..=sum).collect()
    }
}

fn integer_sum(seed: u32, steps: usize) -> u32 {
    let mut x: [u32; CHAINS] = array::from_fn(|chain| seed.wrapping_add(chain as u32));
    for _ in 0..steps {
        for chain in 0..CHAINS {
            x[chain] =
                x[chain].wrapping_mul(Int32::CONSTANTS[0]).wrapping_add(x[(chain + 1) % CHAINS]);
        }
    }
    x.into_iter().fold(0, u32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LANES: [u16; 4] = [0, 1, 238, 1023];

    /// The sum of `run` is accepted for the steps that were asked, and refused for 3% fewer.
    fn tells_whole_work_from_less<N: Number>(run: impl Fn(N::Stored, usize) -> N::Stored) {
        let seeds = LANES.map(N::seed);
        for steps in [N::MAX_STEPS / 16, N::MAX_STEPS] {
            for (seed, bounds) in seeds.into_iter().zip(N::expect(&seeds, steps)) {
                assert!(bounds.contains(&run(seed, steps)), "{seed:?} {steps} {bounds:?}");
                assert!(!bounds.contains(&run(seed, steps * 97 / 100)), "{seed:?} {steps}");
                assert!(!bounds.contains(&N::Stored::default()));
            }
        }
    }

    fn single(step: impl Fn(f32) -> f32) -> impl Fn(f32, usize) -> f32 {
        move |seed, steps| {
            (0..CHAINS).map(|chain| (0..steps).fold(seed + chain as f32, |x, _| step(x))).sum()
        }
    }

    #[test]
    fn single_precision_may_be_fused_or_not_or_truncated() {
        let [a, b] = Fp32::CONSTANTS;
        tells_whole_work_from_less::<Fp32>(single(|x| x * a + b));
        tells_whole_work_from_less::<Fp32>(single(|x| x.mul_add(a, b)));
        fn truncate(exact: f64) -> f64 {
            f64::from_bits(exact.to_bits() >> 29 << 29)
        }
        let [a, b] = [a, b].map(f64::from);
        tells_whole_work_from_less::<Fp32>(single(|x| {
            truncate(truncate(f64::from(x) * a) + b) as f32
        }));
    }

    #[test]
    fn double_precision_and_integers_are_checked() {
        let [a, b] = DRIFT;
        tells_whole_work_from_less::<Fp64>(|seed, steps| {
            let starts = (0..CHAINS).map(|chain| seed + chain as f64);
            starts.map(|start| (0..steps).fold(start, |x, _| x.mul_add(a, b))).sum()
        });
        tells_whole_work_from_less::<Int32>(integer_sum);
    }

    #[test]
    fn half_precision_stays_exact() {
        tells_whole_work_from_less::<Fp16>(single(|x| {
            assert!(x < 2048.0 && x.fract() == 0.0);
            x + 1.0
        }));
    }
}
