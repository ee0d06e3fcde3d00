use clscout::compute::{Argument, Compute, Local, Status, WorkSize};
use clscout::{Code, Error};
use clscout_testkit::{Machine, Real, in_child};

use super::{ADD, assert_says, first_device, on, on_cpu, on_each_driver};

const MIXED: &str = "
    kernel void mixed(global int *out, constant int *table, local int *shared, int2 pair) {
        size_t x = get_global_id(0), y = get_global_id(1);
        shared[get_local_id(0)] = table[x];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[(y - get_global_offset(1)) * 4 + x] = shared[1 - get_local_id(0)] + pair.y * y;
    }";

fn passes_every_kind_of_argument(compute: Compute) {
    let program = compute.program(MIXED).options("-cl-kernel-arg-info").build().unwrap();
    let mixed = program.kernel("mixed").unwrap();
    let (out, table) =
        (compute.buffer::<i32>(8).unwrap(), compute.buffer_from(&[1, 2, 3, 4]).unwrap());
    let size = WorkSize::new([4, 2]).local([2, 1]).offset([0, 1]);
    // SAFETY: the arguments are those of `mixed`, and are sized for these work-items.
    unsafe { mixed.enqueue(size, (&out, &table, Local::<i32>::new(2), [0, 10])) }.unwrap();
    assert_eq!(out.to_vec().unwrap(), [12, 11, 14, 13, 22, 21, 24, 23]);

    let listed: [&dyn Argument; 4] = [&out, &table.raw(), &Local::<i32>::new(2), &[0, 0]];
    // SAFETY: as above.
    unsafe { mixed.launch(size, listed.as_slice()) }.unwrap().wait().unwrap();
    assert_eq!(out.to_vec().unwrap(), [2, 1, 4, 3, 2, 1, 4, 3]);
}

#[test]
fn every_kind_of_argument_reaches_the_kernel() {
    on_each_driver(passes_every_kind_of_argument);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn every_kind_of_argument_reaches_the_kernel_under_conda() {
    on(Real::conda_intel, passes_every_kind_of_argument);
    on(Real::conda_pocl, passes_every_kind_of_argument);
}

#[test]
fn arguments_that_do_not_fit_are_named_and_nothing_runs() {
    on_each_driver(|compute| {
        let program = compute.program(ADD).options("-cl-kernel-arg-info").build().unwrap();
        let add = program.kernel("add").unwrap();
        let values = compute.buffer_from(&[1.0_f32]).unwrap();
        let doubles = compute.buffer_from(&[1.0]).unwrap();
        // SAFETY: the first launch is right, and the driver knows enough to have the rest refused.
        unsafe {
            add.enqueue(1, (&values, 1.0_f32)).unwrap();
            assert_says(add.enqueue(1, &values), "kernel `add`: it takes 2, and the launch has 1");
            assert_says(add.enqueue(1, (&values, 1.0_f32, 1)), "it takes 2, and the launch has 3");
            assert_says(add.enqueue(1, (8_u64, 1.0_f32)), "`global float* values`, a value of 8");
            assert_says(add.enqueue(1, (&doubles, 1.0_f32)), "a buffer (double) does not fit");
            assert_says(add.enqueue(1, (Local::<f32>::new(2), 1.0_f32)), "argument 0");
            assert_says(add.enqueue(1, (&values, 1.0)), "argument 1 of kernel `add`");
            assert_says(add.enqueue(1, (&values, 1)), "`float amount`, a value of 4 bytes (int)");
            assert_says(add.enqueue(1, (&values, &values)), "argument 1");
            let no_group = WorkSize::new([1]).local([0]);
            assert_says(add.enqueue(no_group, (&values, 1.0_f32)), "has no work-item");
        }
        assert_eq!(values.to_vec().unwrap(), [2.0]);
    });
}

#[test]
fn a_size_that_the_driver_refuses_keeps_its_code() {
    on_cpu(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let values = compute.buffer::<f32>(1 << 20).unwrap();
        let one_group = WorkSize::new([1 << 20]).local([1 << 20]);
        // SAFETY: the arguments are those of `add`, with an element for each work-item.
        let error = unsafe { add.launch(one_group, (&values, 1.0_f32)) }.unwrap_err();
        assert!(matches!(
            error.code(),
            Some(Code::INVALID_WORK_GROUP_SIZE | Code::INVALID_WORK_ITEM_SIZE)
        ));
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs two real drivers")]
fn a_buffer_of_another_context_or_driver_never_reaches_the_driver() {
    in_child(
        || Machine::builder().drivers([Real::oclgrind(), Real::pocl()]).build(),
        || {
            let compute = first_device().open().unwrap();
            let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
            let devices: Vec<_> = clscout::discover().devices().collect();
            assert_eq!(devices.len(), 2);
            for device in devices {
                let foreign = device.open().unwrap().buffer::<f32>(1).unwrap();
                // SAFETY: the arguments are of the right types.
                let refused = unsafe { add.enqueue(1, (&foreign, 1.0_f32)) };
                assert!(matches!(
                    refused,
                    Err(Error::Arguments { index: Some(0), code: None, .. })
                ));
                assert_says(refused, "belongs to another context");
            }
        },
    );
}

#[test]
fn everything_may_be_dropped_while_kernels_run() {
    on_each_driver(|compute| {
        let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
        let kept = compute.buffer::<f32>(256).unwrap();
        for _ in 0..10 {
            let dropped = compute.buffer_from(&[0.0_f32; 256]).unwrap();
            // SAFETY: the arguments are those of `add`, with an element for each work-item.
            unsafe {
                add.launch(256, (&dropped, 1.0_f32)).unwrap();
                drop(dropped);
                add.launch(256, (&kept, 1.0_f32)).unwrap();
            }
        }
        drop((add, compute));
        assert_eq!(kept.to_vec().unwrap(), [10.0; 256]);
    });
}

#[test]
fn events_have_times_only_on_request() {
    on_cpu(|plain| {
        let launch = |compute: &Compute| {
            let add = compute.program(ADD).build().unwrap().kernel("add").unwrap();
            // SAFETY: the arguments are those of `add`, with an element for each work-item.
            unsafe { add.launch(4, (compute.buffer::<f32>(4).unwrap(), 1.0_f32)) }.unwrap()
        };
        let event = launch(&plain);
        assert_eq!(event.times().unwrap_err().code(), Some(Code::PROFILING_INFO_NOT_AVAILABLE));
        assert_eq!(event.status().unwrap(), Status::Complete);

        let times = launch(&first_device().open_with_profiling().unwrap()).times().unwrap();
        assert!([1, times.queued, times.submitted, times.started, times.ended].is_sorted());
        assert_eq!(times.running().as_nanos(), u128::from(times.ended - times.started));
    });
}
