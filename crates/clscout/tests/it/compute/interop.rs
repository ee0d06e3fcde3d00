//! Raw handles, to and from the `opencl3` crate.

use std::ptr::{self, null_mut};

use clscout::compute::{Buffer, Compute, Event, Kernel, Program, Status};
use clscout::{Code, property};
use opencl3::command_queue::{self, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use opencl3::{context::Context, event, kernel};

use super::{ADD, assert_says, first_device, on_cpu};

fn their_context() -> Context {
    Context::from_device(&opencl3::device::Device::new(first_device().raw().unwrap())).unwrap()
}

fn their_buffer(context: &Context, len: usize) -> opencl3::memory::Buffer<f32> {
    // SAFETY: there is no host pointer.
    unsafe { opencl3::memory::Buffer::create(context, CL_MEM_READ_WRITE, len, null_mut()) }.unwrap()
}

#[test]
fn opencl3_works_with_our_handles() {
    on_cpu(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let values = compute.buffer_from(&[1.0_f32, 2.0]).unwrap();
        let (queue, none) = (compute.queue().raw(), ptr::null());
        // SAFETY: the handles are alive, and the arguments are those of `add`.
        let event = unsafe {
            kernel::set_kernel_arg(
                add.raw(),
                0,
                size_of::<usize>(),
                ptr::from_ref(&values.raw()).cast(),
            )
            .unwrap();
            kernel::set_kernel_arg(add.raw(), 1, 4, ptr::from_ref(&0.5_f32).cast()).unwrap();
            command_queue::enqueue_nd_range_kernel(
                queue,
                add.raw(),
                1,
                none,
                &2,
                none,
                0,
                ptr::null(),
            )
        };
        event::Event::new(event.unwrap()).wait().unwrap();
        assert_eq!(values.to_vec().unwrap(), [1.5, 2.5]);
    });
}

#[test]
fn we_work_with_opencl3s_handles_and_each_side_releases_its_own() {
    on_cpu(|_| {
        let context = their_context();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let program = opencl3::program::Program::create_and_build_from_source(&context, ADD, "");
        let program = program.unwrap();
        let kernel = kernel::Kernel::create(&program, "add").unwrap();
        let buffer = their_buffer(&context, 2);

        // SAFETY: each handle is alive and of its kind, and the buffer is written before it is read.
        let (compute, our_program, add, values) = unsafe {
            let compute = Compute::from_raw(queue.get()).unwrap();
            let our_program = Program::from_raw(&compute, program.get()).unwrap();
            let add = Kernel::from_raw(&compute, kernel.get()).unwrap();
            let values = Buffer::<f32>::from_raw(&compute, buffer.get()).unwrap();
            (compute, our_program, add, values)
        };
        assert_eq!(compute.device().id(), first_device().id());
        assert_eq!(compute.context().raw(), context.get());
        assert_eq!(our_program.kernel_names().unwrap(), ["add"]);
        assert_eq!(add.get(property::kernel::REFERENCE_COUNT).unwrap(), 2);
        drop((kernel, buffer, program, queue, context));
        assert_eq!(add.get(property::kernel::REFERENCE_COUNT).unwrap(), 1);

        values.write(&[1.0, 2.0]).unwrap();
        // SAFETY: the arguments are those of `add`, with an element for each work-item.
        unsafe { add.enqueue(2, (&values, 0.5_f32)) }.unwrap();
        assert_eq!(values.to_vec().unwrap(), [1.5, 2.5]);
    });
}

#[test]
fn an_event_tells_its_status_and_its_failure() {
    on_cpu(|compute| {
        let theirs = event::Event::new(event::create_user_event(compute.context().raw()).unwrap());
        // SAFETY: the event is alive.
        let ours = unsafe { Event::from_raw(&compute, theirs.get()) }.unwrap();
        assert_eq!(ours.status().unwrap(), Status::Submitted);
        event::set_user_event_status(theirs.get(), -5).unwrap();
        assert!(matches!(ours.status().unwrap(), Status::Failed(_)));
        assert!(ours.wait().is_err());
    });
}

#[test]
fn handles_that_cannot_be_used_are_refused() {
    on_cpu(|compute| {
        let context = their_context();
        let unordered =
            CommandQueue::create_default(&context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let (unordered, foreign) = (unordered.unwrap(), their_buffer(&context, 1));
        let three_bytes = compute.buffer::<u8>(3).unwrap();
        // SAFETY: each handle is null, or alive and of its kind.
        unsafe {
            assert_says(Compute::from_raw(unordered.get()), "out of order");
            assert_says(Buffer::<f32>::from_raw(&compute, foreign.get()), "another context");
            assert_says(
                Buffer::<u16>::from_raw(&compute, three_bytes.raw()),
                "a buffer of 3 bytes",
            );
            assert_eq!(
                Compute::from_raw(null_mut()).unwrap_err().code(),
                Some(Code::INVALID_COMMAND_QUEUE)
            );
            assert_says(Program::from_raw(&compute, null_mut()), "CL_INVALID_PROGRAM");
            assert_says(Kernel::from_raw(&compute, null_mut()), "CL_INVALID_KERNEL");
        }
        assert_eq!(three_bytes.get(property::buffer::REFERENCE_COUNT).unwrap(), 1);
    });
}
