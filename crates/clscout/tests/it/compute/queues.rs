//! Several queues on one context. A user event holds a queue back, so that no test needs a clock.

use clscout::compute::{Compute, Kernel, KernelAccess, Status, UserEvent};
use clscout::property;

use super::{ADD, assert_says, on_cpu, on_each_driver, open};

/// Holds back the later commands of the queue.
pub(super) fn hold(compute: &Compute) -> UserEvent {
    let gate = compute.user_event().unwrap();
    compute.wait_for([gate.event()]).unwrap();
    gate
}

fn add(compute: &Compute) -> Kernel {
    compute.program(ADD).build().unwrap().kernel("add").unwrap()
}

#[test]
fn a_read_follows_a_launch_from_before_or_after_its_queue_was_made() {
    for queue_first in [false, true] {
        on_cpu(|compute| {
            let (add, values) = (add(&compute), compute.buffer::<f32>(2).unwrap());
            let early = queue_first.then(|| compute.new_queue().unwrap());
            let gate = hold(&compute);
            // SAFETY: the arguments are those of `add`, with an element for each work-item.
            unsafe { add.enqueue(2, (&values, 1.0_f32)) }.unwrap();
            let other = early.unwrap_or_else(|| compute.new_queue().unwrap());
            let reading = values.on(&other).read_async(vec![9.0; 2]).unwrap();

            // Other work passes it, which gives a read that does not wait the time to finish.
            let third = compute.new_queue().unwrap();
            third.buffer::<u8>(1 << 20).unwrap().to_vec().unwrap();
            assert_ne!(reading.event().status().unwrap(), Status::Complete);
            gate.complete().unwrap();
            assert_eq!(reading.wait().unwrap(), [1.0; 2]);
        });
    }
}

#[test]
fn a_write_follows_the_reads_of_other_queues() {
    on_cpu(|compute| {
        let (other, values) = (compute.new_queue().unwrap(), compute.buffer_from(&[1]).unwrap());
        let gate = hold(&other);
        let reading = values.on(&other).read_async(vec![0]).unwrap();
        assert_eq!(values.to_vec().unwrap(), [1], "reads do not wait for each other");
        values.fill(2).unwrap();
        drop(gate);
        assert_eq!((reading.wait().unwrap(), values.to_vec().unwrap()), (vec![1], vec![2]));
    });
}

#[test]
fn independent_work_passes_a_queue_that_is_held() {
    const SOURCE: &str =
        "kernel void take(global int *to, global const int *from) { *to = *from; }";
    on_cpu(|compute| {
        let take = compute.program(SOURCE).build().unwrap().kernel("take").unwrap();
        let queues = [compute.new_queue().unwrap(), compute.new_queue().unwrap(), compute.clone()];
        let shared = compute.memory().access(KernelAccess::ReadOnly).buffer_from(&[5]).unwrap();
        let results = queues.each_ref().map(|queue| queue.buffer::<i32>(1).unwrap());
        let gate = hold(&queues[0]);
        for (queue, result) in queues.iter().zip(&results) {
            // SAFETY: the arguments are those of `take`, which only reads the second.
            unsafe { take.launch_on(queue, 1, (result, &shared)) }.unwrap();
        }
        assert_eq!([results[1].to_vec().unwrap(), results[2].to_vec().unwrap()], [[5], [5]]);
        drop(gate);
        assert_eq!(results[0].to_vec().unwrap(), [5]);
    });
}

#[test]
fn threads_with_queues_of_their_own_lose_no_update() {
    on_each_driver(|compute| {
        let (program, values) = (compute.program(ADD).build().unwrap(), compute.buffer::<f32>(64));
        let (values, queues) = (values.unwrap(), [(); 3].map(|()| compute.new_queue().unwrap()));
        std::thread::scope(|scope| {
            for queue in &queues {
                scope.spawn(|| {
                    let add = program.kernel("add").unwrap();
                    for _ in 0..30 {
                        // SAFETY: the arguments are those of `add`, with an element for each item.
                        unsafe { add.launch_on(queue, 64, (&values, 1.0_f32)) }.unwrap();
                    }
                });
            }
        });
        assert_eq!(values.to_vec().unwrap(), [90.0; 64]);
    });
}

#[test]
fn making_memory_does_not_wait_for_the_queue() {
    on_cpu(|compute| {
        drop(compute.buffer_from(&vec![0xFF_u8; 1 << 20]).unwrap());
        let gate = hold(&compute);
        let other = compute.new_queue().unwrap();
        let buffers = [16, 1 << 20].map(|len| compute.buffer::<u8>(len).unwrap());
        let host = compute.pinned::<u8>(1 << 20).unwrap();
        assert_eq!(buffers[0].on(&other).to_vec().unwrap(), [0; 16]);
        let reading = buffers[1].on(&other).read_async(host).unwrap();
        drop(gate);
        assert!(reading.wait().unwrap().iter().all(|byte| *byte == 0));
    });
}

#[test]
fn a_queue_waits_for_the_events_that_it_is_given() {
    on_cpu(|compute| {
        let other = compute.new_queue().unwrap();
        let gate = hold(&compute);
        other.wait_for([&compute.marker().unwrap()]).unwrap();
        let after = other.marker().unwrap();
        assert_ne!(after.status().unwrap(), Status::Complete);
        gate.complete().unwrap();
        after.wait().unwrap();
    });
}

#[test]
fn nothing_is_released_while_a_user_event_is_pending() {
    on_cpu(|compute| {
        // PoCL's objects each hold a reference to their context.
        let references = || compute.context().get(property::context::REFERENCE_COUNT).unwrap();
        let before = references();
        let (buffer, gate) = (compute.buffer::<u8>(1).unwrap(), compute.user_event().unwrap());
        let pending = references();
        drop(buffer);
        assert_eq!(references(), pending);
        drop(gate);
        assert_eq!(references(), before);
    });
}

#[test]
fn a_queue_of_another_context_is_refused() {
    on_cpu(|compute| {
        let (foreign, values) = (open(), compute.buffer::<f32>(1).unwrap());
        assert_says(values.on(&foreign).to_vec(), "another context");
        assert_says(foreign.wait_for([&compute.marker().unwrap()]), "event 0 belongs to another");
        // SAFETY: the arguments are those of `add`, with an element for the work-item.
        let launch = unsafe { add(&compute).launch_on(&foreign, 1, (&values, 1.0_f32)) };
        assert_says(launch, "kernel `add` belongs to another context");
    });
}

#[test]
fn a_held_queue_may_be_dropped_before_its_user_event() {
    on_cpu(|compute| {
        let (gate, values) = (compute.user_event().unwrap(), compute.buffer::<u8>(1).unwrap());
        let held = compute.new_queue().unwrap();
        held.wait_for([gate.event()]).unwrap();
        values.on(&held).fill(7).unwrap();
        drop(held);
        drop(gate);
        assert_eq!(values.to_vec().unwrap(), [7]);
    });
}
