//! Adds two vectors on the best device, or on the one that `CLSCOUT_DEVICE` selects.

const SOURCE: &str = "
    kernel void add(global const float *a, global const float *b, global float *sum) {
        size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
    }";

pub(crate) fn main() -> clscout::Result<()> {
    let device = clscout::discover().select_default()?;
    let compute = device.open_with_profiling()?;
    let add = compute.program(SOURCE).build()?.kernel("add")?;

    let a: Vec<f32> = (0..1000_u16).map(f32::from).collect();
    let b: Vec<f32> = a.iter().map(|a| 2.0 * a).collect();
    let (on_a, on_b) = (compute.buffer_from(&a)?, compute.buffer_from(&b)?);
    let sum = compute.buffer::<f32>(a.len())?;

    // SAFETY: `add` takes three buffers of floats, and each has an element for every work-item.
    let event = unsafe { add.launch(sum.len(), (&on_a, &on_b, &sum)) }?;
    let took = event.times()?.running();

    let sum = sum.to_vec()?;
    assert!(a.iter().zip(&b).map(|(a, b)| a + b).eq(sum.iter().copied()), "the sums are wrong");
    println!("{device} added {} pairs in {took:?}", sum.len());
    println!("{} + {} = {}", a[999], b[999], sum[999]);
    Ok(())
}
