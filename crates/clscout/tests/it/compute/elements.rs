//! Elements from other crates.

use bytemuck::TransparentWrapper;
use clscout::compute::{Element, Pod};
use half::f16;

use super::{ADD, assert_says, on_cpu};

/// An element of one's own may be a `bytemuck::Pod` too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Particle {
    position: [f32; 4],
    id: u32,
    padding: [u32; 3],
}

// SAFETY: it has eight fields of four bytes, and any bits are a value of each.
unsafe impl bytemuck::Zeroable for Particle {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Particle {}
// SAFETY: as above.
unsafe impl Element for Particle {}

#[test]
fn a_padded_structure_and_halves_reach_a_kernel() {
    on_cpu(|compute| {
        let source = "
            typedef struct { float3 position; uint id; } Particle;
            kernel void sum(global Particle *all, global half *out) {
                vstore_half(all[1].position.z + all[1].id + sizeof(Particle), 0, out);
            }";
        let program = compute.program(source).source(ADD).build().unwrap();
        let [sum, add] = program.kernels(["sum", "add"]).unwrap();
        let particles = [1, 2].map(|id| Particle { position: [0.5; 4], id, padding: [0; 3] });
        let all = compute.buffer_from(Pod::wrap_slice(&particles)).unwrap();
        let out = compute.buffer::<f16>(1).unwrap();
        // SAFETY: the first launch stays within its buffers, and the second is refused.
        unsafe {
            sum.enqueue(1, (&all, &out)).unwrap();
            assert_says(add.enqueue(1, (&out, 1.0_f32)), "a buffer (half) does not fit");
        }
        assert_eq!(out.to_vec().unwrap(), [f16::from_f32(34.5)]);
        assert_eq!(Pod::peel_slice(&all.to_vec().unwrap()), particles);
    });
}
