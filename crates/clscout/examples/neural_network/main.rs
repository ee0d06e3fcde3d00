//! Trains a small neural network to multiply two numbers, on the best device or on the one that
//! `CLSCOUT_DEVICE` selects. The device's gradients are checked against plain Rust on the way.

mod reference;

use clscout::compute::Source;

const INPUTS: usize = 2;
const HIDDEN: usize = 8;
const WEIGHTS: usize = HIDDEN * (INPUTS + 1) + HIDDEN + 1;
/// The samples are a square grid with this many points along each side.
const SIDE: usize = 6;
const SAMPLES: usize = SIDE * SIDE;
const STEPS: usize = 400;
const RATE: f32 = 0.15;

pub(crate) fn main() -> clscout::Result<()> {
    // From nothing to three kernels on the right device.
    let device = clscout::discover().select_default()?;
    let compute = device.open()?;
    let program = compute
        .program(Source::named("network.cl", include_str!("network.cl")))
        .options(format!("-D INPUTS={INPUTS} -D HIDDEN={HIDDEN} -D SAMPLES={SAMPLES}"))
        .build()?;
    let [layer, forward, backward] = program.kernels(["layer", "forward", "backward"])?;
    println!("training on {device}");

    let coordinate = |index: usize| 2.0 * index as f32 / (SIDE - 1) as f32 - 1.0;
    let points: Vec<_> = (0..SAMPLES).map(|at| [at / SIDE, at % SIDE].map(coordinate)).collect();
    let products: Vec<f32> = points.iter().map(|[x, y]| x * y).collect();
    let scattered: Vec<f32> = (0..WEIGHTS).map(|at| ((at * at + 1) as f32).sin()).collect();

    let (inputs, targets) = (compute.buffer_from(&points)?, compute.buffer_from(&products)?);
    let hidden = compute.buffer::<f32>(SAMPLES * HIDDEN)?;
    let errors = compute.buffer::<f32>(SAMPLES)?;
    let gradients = compute.buffer::<f32>(WEIGHTS)?;
    let (mut weights, mut next) = (compute.buffer_from(&scattered)?, compute.buffer(WEIGHTS)?);

    let mut losses = Vec::new();
    for step in 0..=STEPS {
        // SAFETY: the arguments are as network.cl declares them, the buffers were sized by the
        // constants that it was built with, and each work-item writes only elements of its own.
        unsafe {
            layer.enqueue([HIDDEN, SAMPLES], (&weights, &inputs, &hidden))?;
            forward.enqueue(SAMPLES, (&weights, &hidden, &targets, &errors))?;
            let arguments = (&weights, &inputs, &hidden, &errors, RATE, &gradients, &next);
            backward.enqueue(WEIGHTS, arguments)?;
        }
        if step % 100 == 0 {
            let loss = errors.to_vec()?.iter().map(|e| e * e).sum::<f32>() / SAMPLES as f32;
            let expected = reference::gradients(&weights.to_vec()?, &points, &products);
            let gap = largest_gap(&gradients.to_vec()?, &expected);
            println!("step {step:3}: loss {loss:.5}, gradients within {gap:.1e} of the reference");
            assert!(gap < 1e-4, "the gradients are wrong");
            losses.push(loss);
        }
        std::mem::swap(&mut weights, &mut next);
    }
    assert!(losses.is_sorted_by(|earlier, later| later < earlier), "the loss did not fall");
    Ok(())
}

/// Not a number if any gradient is not.
fn largest_gap(found: &[f32], expected: &[f64]) -> f64 {
    let gaps = found.iter().zip(expected).map(|(found, expected)| f64::from(*found) - expected);
    gaps.map(f64::abs).max_by(f64::total_cmp).unwrap_or_default()
}
