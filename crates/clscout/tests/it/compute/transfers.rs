//! Transfers that do not block, and pinned and mapped memory.

use std::mem;

use super::queues::hold;
use super::{ADD, assert_says, on_cpu, on_each_driver};

#[test]
fn vectors_and_pinned_memory_make_the_round_trip() {
    on_each_driver(|compute| {
        for len in [0, 1, 5000] {
            let (values, buffer) = (Vec::from_iter(0..len as u64), compute.buffer(len).unwrap());
            let (writing, pinned) = (buffer.write_async(values), compute.pinned(len).unwrap());
            assert!(pinned.iter().all(|value| *value == 0));
            let pinned = buffer.read_async(pinned).unwrap().wait().unwrap();
            assert_eq!(*pinned, writing.unwrap().wait().unwrap());
            assert_says(buffer.read_async(vec![0; len + 1]), "the host memory has");
        }
    });
}

#[test]
fn a_transfer_that_is_dropped_or_forgotten_keeps_its_memory() {
    on_cpu(|compute| {
        // So large that the allocator gives it back to the system at once.
        const LEN: usize = 40 << 20;
        let buffers = [(); 2].map(|()| compute.buffer::<u8>(LEN).unwrap());
        let gate = hold(&compute);
        drop(buffers[0].write_async(vec![1; LEN]).unwrap());
        drop(buffers[0].read_async(compute.pinned(LEN).unwrap()).unwrap().into_future());
        mem::forget(buffers[1].write_async(vec![2; LEN]).unwrap());
        drop(gate);
        assert!(buffers[0].to_vec().unwrap() == vec![1; LEN]);
        assert!(buffers[1].to_vec().unwrap() == vec![2; LEN]);
    });
}

#[test]
fn a_mapping_sees_a_kernel_and_the_next_kernel_sees_the_mapping() {
    on_each_driver(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let other = compute.new_queue().unwrap();
        let mut values = compute.memory().host_accessible().buffer::<f32>(2).unwrap();
        for _ in 0..2 {
            // SAFETY: the arguments are those of `add`, with an element for each work-item.
            unsafe { add.launch_on(&other, 2, (&values, 1.0_f32)) }.unwrap();
            values.map().unwrap()[1] *= 10.0;
        }
        assert_eq!(values.to_vec().unwrap(), [2.0, 110.0]);
        assert!(compute.buffer::<f32>(0).unwrap().map().unwrap().is_empty());
    });
}

#[test]
fn a_buffer_whose_guard_was_forgotten_is_refused_until_it_is_mapped_again() {
    on_cpu(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let mut values = compute.buffer_from(&[1.0_f32]).unwrap();
        mem::forget(values.map().unwrap());
        assert_says(values.to_vec(), "still mapped");
        assert_says(values.fill(0.0), "still mapped");
        // SAFETY: the arguments are those of `add`, with an element for the work-item.
        assert_says(unsafe { add.enqueue(1, (&values, 1.0_f32)) }, "still mapped");
        values.map().unwrap()[0] += 1.0;
        assert_eq!(values.to_vec().unwrap(), [2.0]);
    });
}
