//! `run --from FILE --contexts`

use std::process::Command;
use std::ptr;

use clscout_testkit::{Device, Driver, Machine, Platform, in_program, stdout};
use opencl3::command_queue::{
    CL_QUEUE_ON_DEVICE, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES, CommandQueue,
};
use opencl3::context::Context;
use opencl3::device::{self, CL_DEVICE_TYPE_ALL};
use opencl3::error_codes::{CL_INVALID_DEVICE, CL_INVALID_OPERATION, CL_INVALID_QUEUE_PROPERTIES};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;

use super::raw::{GPU, Loader};
use super::{refusal, rig, run, snapshot, variable};
use crate::binary::CLSCOUT;

fn replay(machine: &Machine) -> Command {
    run(machine, &["--from", snapshot(machine).to_str().unwrap(), "--contexts"])
}

#[test]
fn contexts_and_queues_follow_the_specification() {
    in_program(rig, replay, || {
        let cl = Loader::open();
        let of_type = cl.context_of_type(Some(cl.platforms()[0]), GPU);
        assert_eq!(of_type.as_deref(), Ok("small large medium"));

        let ids = device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap();
        let context = Context::from_device(&device::Device::new(ids[1])).unwrap();
        // SAFETY: the driver only looks the devices up.
        let create =
            |id, flags| unsafe { CommandQueue::create_with_properties(&context, id, flags, 0) };
        assert_eq!(create(ids[0], 0).unwrap_err().0, CL_INVALID_DEVICE);
        assert_eq!(create(ids[1], CL_QUEUE_ON_DEVICE).unwrap_err().0, CL_INVALID_QUEUE_PROPERTIES);

        let queue = create(ids[1], CL_QUEUE_PROFILING_ENABLE).unwrap();
        assert_eq!((queue.context().unwrap(), queue.device().unwrap()), (context.get(), ids[1]));
        let list = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
        assert_eq!(queue.properties_array().unwrap(), list);
        assert_eq!((queue.reference_count().unwrap(), context.reference_count().unwrap()), (1, 2));
        queue.flush().unwrap();
        queue.finish().unwrap();
        drop(queue);
        assert_eq!(context.reference_count().unwrap(), 1);
    });
}

#[test]
fn nothing_is_built_or_allocated() {
    in_program(rig, replay, || {
        let id = device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0];
        let context = Context::from_device(&device::Device::new(id)).unwrap();
        let program = Program::create_from_source(&context, "kernel void k() {}");
        assert_eq!(program.unwrap_err().0, CL_INVALID_OPERATION);
        // SAFETY: there is no host pointer.
        let buffer =
            unsafe { Buffer::<u8>::create(&context, CL_MEM_READ_WRITE, 4, ptr::null_mut()) };
        assert_eq!(buffer.unwrap_err().0, CL_INVALID_OPERATION);
    });
}

#[test]
fn hashcat_lists_every_recorded_card_after_a_note_that_no_kernel_runs() {
    let cards = Platform::nvidia().devices((1..=3).map(Device::nvidia));
    let machine = Machine::with(Driver::new("nvidia").platform(cards));
    let mut command = replay(&machine);
    command.env("HOME", machine.root()).env("XDG_DATA_HOME", machine.root());
    let output = command.args(["hashcat", "-I", "--backend-ignore-cuda"]).output().unwrap();
    let listed = String::from_utf8_lossy(&output.stdout).matches("Backend Device ID").count();
    assert!(output.status.success() && listed == 3, "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("this is a replay"), "{output:?}");
}

#[test]
fn it_needs_a_file_and_holds_for_a_part_of_that_file_but_not_for_another() {
    let machine = rig();
    assert!(refusal(&mut run(&machine, &["--contexts"]), 125).contains("--from"));

    let part = [CLSCOUT, "run", "-d", "cpu", "--", "clinfo"];
    assert!(stdout(replay(&machine).args(part)).contains("Success (1)"));
    let mut another = replay(&machine);
    another.args([CLSCOUT, "run", "--from"]).arg(snapshot(&machine)).arg("--");
    assert_eq!(variable(&mut another, "CLSCOUT_REPLAY_CONTEXTS"), None);
}
