use clscout::compute::{Buffer, Compute, Context, Event, Kernel, Program, Queue, Source};
use clscout::{Code, property};
use clscout_testkit::{Device, Driver, Fault, Machine, Platform, Stage, id, in_child};

use super::{ADD, assert_says, first_device, on_cpu, open};

fn of_version(major: u32, minor: u32) -> Machine {
    let version = format!("OpenCL {major}.{minor} test");
    let platform = Platform::new("test").set(id::PLATFORM_VERSION, version.as_str());
    Machine::with(
        Driver::new("test").platform(platform.device(Device::gpu("G").opencl(major, minor))),
    )
}

#[test]
fn every_version_from_1_1_opens_builds_and_launches() {
    for (major, minor) in [(1, 1), (1, 2), (2, 0), (2, 2), (3, 0), (3, 1)] {
        in_child(
            || of_version(major, minor),
            || {
                let compute = first_device().open_with_profiling().unwrap();
                let program =
                    compute.program("kernel void b() {} kernel void a() {}").build().unwrap();
                assert_eq!(program.kernel_names().unwrap(), ["a", "b"]);
                assert_eq!(program.query("num_kernels").is_ok(), (major, minor) > (1, 1));
                assert_eq!(compute.buffer::<u8>(3).unwrap().to_vec().unwrap(), [0; 3]);
                // SAFETY: the kernel takes nothing and does nothing.
                unsafe { program.kernel("a").unwrap().enqueue(1, ()) }.unwrap();
            },
        );
    }
}

#[test]
fn the_queue_comes_from_the_function_of_its_version() {
    for (major, minor, call) in
        [(1, 2, "clCreateCommandQueue "), (2, 0, "clCreateCommandQueueWithProperties ")]
    {
        let machine = || {
            let device = Device::gpu("G").opencl(major, minor);
            Machine::with_devices([device.fault(Stage::Queue, Fault::Fail(-5))])
        };
        in_child(machine, || assert_says(first_device().open(), call));
    }
}

#[test]
fn opencl_1_0_is_refused() {
    in_child(|| of_version(1, 0), || assert_says(first_device().open(), "not thread-safe"));
}

#[test]
fn a_refused_context_keeps_its_code() {
    let machine =
        || Machine::with_devices([Device::gpu("G").fault(Stage::Context, Fault::Fail(-2))]);
    in_child(machine, || {
        assert_eq!(first_device().open().unwrap_err().code(), Some(Code::DEVICE_NOT_AVAILABLE));
    });
}

#[test]
fn each_object_answers_by_key_by_name_and_as_text() {
    on_cpu(|plain| {
        assert_eq!(plain.queue().query_text("properties").unwrap(), "none");
        let compute = first_device().open_with_profiling().unwrap();
        let (context, queue) = (compute.context(), compute.queue());
        assert_eq!(context.get(property::context::NUM_DEVICES).unwrap(), 1);
        assert_eq!(context.query("CL_CONTEXT_DEVICES").unwrap().to_string(), "0:0");
        assert_eq!(queue.query_text("properties").unwrap(), "profiling");
        assert_eq!(queue.get(property::queue::CONTEXT).unwrap(), context.raw().addr());

        let program = compute.program(ADD).options("-cl-mad-enable").build().unwrap();
        assert_eq!(program.query_text("kernel_names").unwrap(), "add");
        assert_eq!(program.query_text("build_status").unwrap(), "success");
        assert!(program.query_text("build_options").unwrap().contains("-cl-mad-enable"));

        let add = program.kernel("add").unwrap();
        assert_eq!(add.query("num_args").unwrap().as_u64(), Some(2));
        assert!(add.get(property::kernel::WORK_GROUP_SIZE).unwrap() > 0);

        let values = compute.buffer::<f32>(512).unwrap();
        assert_eq!(values.query_text("size").unwrap(), "2 KiB");
        // SAFETY: the arguments are those of `add`, with an element for each work-item.
        let event = unsafe { add.launch(512, (&values, 1.0_f32)) }.unwrap();
        let times = event.times().unwrap();
        assert_eq!(event.query("command_type").unwrap().to_string(), "CL_COMMAND_NDRANGE_KERNEL");
        assert_eq!(event.query("command_end").unwrap().as_u64(), Some(times.ended));

        assert_says(add.query("num_arg"), "did you mean `CL_KERNEL_NUM_ARGS`");
        assert!(add.get(property::program::NUM_DEVICES).unwrap_err().is_unsupported());
        assert!(context.get(property::NAME).unwrap_err().is_unsupported());
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs PoCL")]
fn every_object_is_released_on_drop() {
    on_cpu(|compute| {
        // PoCL's objects each hold a reference to their context.
        let references = || compute.context().get(property::context::REFERENCE_COUNT).unwrap();
        let before = references();
        let program = compute.program(ADD).build().unwrap();
        let (add, values) = (program.kernel("add").unwrap(), compute.buffer_from(&[1]).unwrap());
        compute.program("not C").build().unwrap_err();
        assert!(references() > before);
        assert_eq!(program.get(property::program::REFERENCE_COUNT).unwrap(), 2);
        drop((program, add, values));
        assert_eq!(references(), before);
    });
}

#[test]
fn threads_share_all_but_kernels() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    shared::<(Compute, Context, Queue, Program, Buffer<f32>, Event, Source, clscout::Error)>();
    sent::<Kernel>();
    fn unwind_safe<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe + Unpin>() {}
    unwind_safe::<(Compute, Context, Queue, Program, Buffer<f32>, Event)>();

    in_child(
        || Machine::with(clscout_testkit::Real::cpu()),
        || {
            let compute = open();
            let program = compute.program(ADD).build().unwrap();
            std::thread::scope(|scope| {
                for amount in [1.0_f32, 2.0, 3.0, 4.0] {
                    let (compute, program) = (&compute, &program);
                    scope.spawn(move || {
                        let (add, values) =
                            (program.kernel("add").unwrap(), compute.buffer::<f32>(4).unwrap());
                        for _ in 0..100 {
                            // SAFETY: the arguments are those of `add`, with an element for each item.
                            unsafe { add.enqueue(4, (&values, amount)) }.unwrap();
                        }
                        assert_eq!(values.to_vec().unwrap(), [100.0 * amount; 4]);
                    });
                }
            });
        },
    );
}
