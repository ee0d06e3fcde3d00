//! Views, fills, copies, and the options of new buffers.

use std::sync::Arc;

use clscout::compute::{Compute, Element, KernelAccess};
use clscout::property;
use clscout_testkit::{Real, in_child};

use super::{ADD, assert_says, first_device, on_cpu, on_each_driver, open};

fn assert_fills<T: Element + PartialEq>(compute: &Compute, old: T, new: T, len: usize) {
    let buffer = compute.buffer_from(&vec![old; len + 2]).unwrap();
    buffer.view(1..=len).unwrap().fill(new).unwrap();
    let values = buffer.to_vec().unwrap();
    assert!(values[0] == old && values[len + 1] == old, "{} bytes", size_of::<T>());
    assert!(values[1..=len].iter().all(|value| *value == new), "{} bytes", size_of::<T>());
}

#[test]
fn elements_of_any_size_are_filled() {
    on_each_driver(|compute| {
        for len in [0, 1, 15, 100_001] {
            assert_fills(&compute, 1_u8, 2, len);
            assert_fills(&compute, 1.5_f64, -2.5, len);
            assert_fills(&compute, [1_u32; 3], [2, 3, 4], len);
        }
        assert_fills(&compute, [1_u64; 16], std::array::from_fn(|index| index as u64), 7);
        assert_fills(&compute, [1_u64; 32], std::array::from_fn(|index| index as u64), 7);
    });
}

#[test]
fn a_copy_that_overlaps_or_does_not_fit_is_refused() {
    on_each_driver(|compute| {
        let buffer = compute.buffer_from(&[1_u16, 2, 3, 4, 5]).unwrap();
        let (front, back) = (buffer.view(..3).unwrap(), buffer.view(2..).unwrap());
        assert_says(back.copy_from(front), "3 elements at index 0 overlap their copy at index 2");
        assert_says(buffer.copy_from(&buffer), "overlap");
        assert_says(back.copy_from(&buffer), "the source has 5 elements and the view 3");
        let foreign = open().buffer::<u16>(5).unwrap();
        assert_says(buffer.copy_from(&foreign), "another context");

        back.view(..2).unwrap().copy_from(front.view(..2).unwrap()).unwrap();
        let copy = compute.buffer::<u16>(5).unwrap();
        copy.copy_from(&buffer).unwrap().wait().unwrap();
        assert_eq!(copy.to_vec().unwrap(), [1, 2, 1, 2, 5]);
    });
}

#[test]
fn a_range_outside_the_buffer_is_refused() {
    on_cpu(|compute| {
        let buffer = compute.buffer::<u32>(4).unwrap();
        assert_says(buffer.view(2..5), "2..5 is not a range of 4 elements");
        assert_says(buffer.view(5..), "5..4 is not");
        assert_says(buffer.view(..=usize::MAX), "is not a range");
        assert!(buffer.view(4..).unwrap().is_empty());
    });
}

#[test]
fn a_kernel_takes_an_aligned_view() {
    on_each_driver(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let (bytes, step) = (compute.view_alignment(), compute.view_alignment() / 4);
        let values = compute.buffer::<f32>(step + 3).unwrap();
        // SAFETY: the arguments are those of `add`, with an element for each work-item.
        unsafe {
            add.enqueue(2, (values.view(step..step + 2).unwrap(), 1.0_f32)).unwrap();
            let misaligned = add.enqueue(1, (values.view(1..).unwrap(), 1.0_f32));
            assert_says(
                misaligned,
                &format!("byte 4, and the device needs an alignment of {bytes}"),
            );
        }
        assert_eq!(values.view(step - 1..).unwrap().to_vec().unwrap(), [0.0, 1.0, 1.0, 0.0]);
    });
}

#[test]
fn a_kernel_takes_a_buffer_in_any_holder() {
    const SOURCE: &str = "
        kernel void count(global int *total, global const int *more) { *total += more ? *more : 1; }";
    on_each_driver(|compute| {
        let count = compute.program(SOURCE).build().unwrap().kernel("count").unwrap();
        let mut total = compute.buffer::<i32>(1).unwrap();
        let more = Arc::new(compute.buffer_from(&[10]).unwrap());
        // SAFETY: the arguments are those of `count`, which tests for a null pointer.
        unsafe {
            count.enqueue(1, (&mut total, &more)).unwrap();
            count.enqueue(1, (&total, Arc::clone(&more))).unwrap();
            count.enqueue(1, (&total, Some(&*more))).unwrap();
            drop(more);
            count.enqueue(1, (&total, None::<&clscout::compute::Buffer<i32>>)).unwrap();
        }
        assert_eq!(total.to_vec().unwrap(), [31]);
    });
}

#[test]
fn safe_code_never_sees_what_memory_held_before() {
    on_each_driver(|compute| {
        let fresh = || {
            drop(compute.buffer_from(&[u32::MAX; 1000]).unwrap());
            compute.memory().uninit_buffer::<u32>(1000).unwrap()
        };
        assert_eq!(fresh().to_vec().unwrap(), [0; 1000]);
        assert_eq!(*fresh().map().unwrap(), [0; 1000]);

        let (part, copy) = (fresh(), fresh());
        part.write_at(999, &[7]).unwrap();
        assert_eq!(part.to_vec().unwrap().iter().map(|it| u64::from(*it)).sum::<u64>(), 7);
        copy.copy_from(&fresh()).unwrap();
        assert_eq!(copy.to_vec().unwrap(), [0; 1000]);

        let source = "kernel void look(global const uint *a, constant uint *b) {}";
        let look = compute.program(source).build().unwrap().kernel("look").unwrap();
        let inputs = [fresh(), fresh()];
        // SAFETY: these are the arguments of `look`, which does nothing.
        unsafe { look.enqueue(1, (&inputs[0], &inputs[1])) }.unwrap();
        assert_eq!(inputs.map(|input| input.to_vec().unwrap()), [[0; 1000]; 2]);
    });
}

#[test]
fn the_options_reach_the_driver() {
    on_cpu(|compute| {
        let options = compute.memory().access(KernelAccess::ReadOnly).host_accessible();
        let flags = options.uninit_buffer::<u8>(1).unwrap().get(property::buffer::FLAGS).unwrap();
        assert_eq!(flags.bits(), 1 << 2 | 1 << 4);
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind and PoCL")]
fn threads_read_one_buffer_on_drivers_that_are_not_thread_safe() {
    for driver in [Real::oclgrind, Real::pocl_with_two_devices] {
        in_child(
            || clscout_testkit::Machine::with(driver()),
            || {
                let basic =
                    clscout::discover().devices().find(|it| it.to_string().contains("basic"));
                assert_eq!(basic.is_some(), driver().name() == "pocl");
                let compute = basic.unwrap_or_else(first_device).open().unwrap();
                let buffer = compute.buffer_from(&[7_u8; 1 << 14]).unwrap();
                std::thread::scope(|scope| {
                    for _ in 0..4 {
                        scope.spawn(|| {
                            for _ in 0..2000 {
                                assert!(buffer.to_vec().unwrap() == [7; 1 << 14]);
                            }
                        });
                    }
                });
                assert_says(compute.user_event(), "on the calling thread");
            },
        );
    }
}
