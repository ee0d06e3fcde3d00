//! Devices from the handles of another crate.

use clscout::{Code, Device};
use clscout_testkit::{Machine, Real, in_child};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;

fn machine() -> Machine {
    Machine::with(if cfg!(windows) { Real::cpu() } else { Real::pocl_with_two_devices() })
}

#[test]
fn a_device_is_found_from_a_handle_or_a_queue_of_opencl3() {
    in_child(machine, || {
        let platform = opencl3::platform::get_platforms().unwrap()[0];
        let all = platform.get_devices(opencl3::device::CL_DEVICE_TYPE_ALL).unwrap();
        let (last, raw) = (all.len() - 1, all[all.len() - 1]);
        let theirs = opencl3::device::Device::new(raw);
        let context = Context::from_device(&theirs).unwrap();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        // SAFETY: opencl3 has just made both handles, through the system's loader.
        let ours = unsafe { [Device::from_raw(raw), Device::from_raw_queue(queue.get())] };
        for device in ours.map(Result::unwrap) {
            assert_eq!(
                (device.index().to_string(), device.raw()),
                (format!("0:{last}"), Some(raw))
            );
            assert_eq!(device.name().unwrap(), theirs.name().unwrap().trim());
        }
    });
}

#[test]
fn a_null_handle_is_an_error() {
    in_child(machine, || {
        let null = std::ptr::null_mut();
        // SAFETY: both allow null.
        let results = unsafe { [Device::from_raw(null), Device::from_raw_queue(null)] };
        let codes = results.map(|result| result.unwrap_err().code());
        assert_eq!(codes, [Some(Code::INVALID_DEVICE), Some(Code::INVALID_COMMAND_QUEUE)]);
    });
}
