//! The same network in plain Rust. Its gradients are measured, not derived, so that a mistake in
//! the calculus cannot be in both.

use super::{HIDDEN, INPUTS};

/// The mean squared error.
fn loss(weights: &[f64], inputs: &[[f32; INPUTS]], targets: &[f32]) -> f64 {
    let neuron = |weights: &[f64], inputs: &[f64]| {
        let bias = weights[inputs.len()];
        bias + weights.iter().zip(inputs).map(|(weight, input)| weight * input).sum::<f64>()
    };
    let (units, output) = weights.split_at(HIDDEN * (INPUTS + 1));
    let squared_error = |(input, target): (&[f32; INPUTS], &f32)| {
        let activation = |unit| neuron(unit, &input.map(f64::from)).tanh();
        let hidden: Vec<f64> = units.chunks(INPUTS + 1).map(activation).collect();
        (neuron(output, &hidden) - f64::from(*target)).powi(2)
    };
    inputs.iter().zip(targets).map(squared_error).sum::<f64>() / targets.len() as f64
}

/// The slope of the loss along each weight, by central differences.
pub fn gradients(weights: &[f32], inputs: &[[f32; INPUTS]], targets: &[f32]) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let moved = |index: usize, by: f64| {
        let mut weights: Vec<f64> = weights.iter().copied().map(f64::from).collect();
        weights[index] += by;
        loss(&weights, inputs, targets)
    };
    (0..weights.len()).map(|at| (moved(at, STEP) - moved(at, -STEP)) / (2.0 * STEP)).collect()
}
