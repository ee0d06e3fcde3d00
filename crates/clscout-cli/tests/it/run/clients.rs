//! Real programs on real drivers, and on a replay of made-up ones.

use std::process::Command;
use std::ptr;

use clscout_testkit::{Device, Driver, Machine, Platform, Real, in_program, stdout};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{self, CL_DEVICE_TYPE_ALL};
use opencl3::error_codes::CL_DEVICE_NOT_AVAILABLE;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{run, seen, snapshot};

const SOURCE: &str =
    "kernel void square(global int *out) { int i = get_global_id(0); out[i] = i * i; }";

/// Debian's own, which sees the packages that apt installs.
const PYTHON: &str = "/usr/bin/python3";

fn real() -> Machine {
    let drivers = [Real::pocl_with_two_devices(), Real::rusticl(), Real::oclgrind()];
    Machine::builder().drivers(drivers).build()
}

/// Shows one of PoCL's two devices, so it takes both the vendors folder and the layer.
fn threaded(machine: &Machine) -> Command {
    run(machine, &["-d", "platform ~ portable and name ~ pthread"])
}

fn ten_cards() -> Machine {
    let cards = Platform::nvidia().devices((1..=10).map(Device::nvidia));
    Machine::with(Driver::new("nvidia").platform(cards))
}

/// A replay, with the recorded driver itself out of reach.
fn replay(machine: &Machine) -> Command {
    let file = snapshot(machine);
    std::fs::remove_file(machine.library("nvidia")).unwrap();
    run(machine, &["--from", file.to_str().unwrap()])
}

#[test]
fn clinfo_sees_each_real_device_alone() {
    let machine = real();
    for name in ["basic", "pthread", "llvmpipe", "Oclgrind"] {
        let listed = seen(&mut run(&machine, &["-d", &format!("name ~ {name}")]));
        let (_, device) = listed.split_once(": ").unwrap();
        assert!(device.starts_with(name) && !device.contains(": "), "{listed}");
    }
    let report = stdout(threaded(&machine).arg("clinfo"));
    assert!(report.contains("Success (1)") && !report.contains("basic-"), "{report}");
}

#[test]
fn pyopencl_computes_on_the_chosen_device_despite_a_stale_choice_of_its_own() {
    let script = "import sys, numpy, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue, out = cl.CommandQueue(context), numpy.zeros(4, 'i4')
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
cl.Program(context, sys.argv[1]).build().square(queue, (4,), None, buffer)
cl.enqueue_copy(queue, out, buffer)
print([d.name[:7] for p in cl.get_platforms() for d in p.get_devices()], out)";
    let machine = real();
    let mut command = threaded(&machine);
    command.env("PYOPENCL_CTX", "2:1").args([PYTHON, "-c", script, SOURCE]);
    assert_eq!(stdout(&mut command), "['pthread'] [0 1 4 9]\n");
}

#[test]
fn pyopencl_sees_a_replay_and_gets_no_context() {
    let script = "import pyopencl as cl
devices = cl.get_platforms()[0].get_devices(cl.device_type.GPU)
print(len(devices), devices[9].platform.name, devices[9].pci_bus_id_nv)
try: cl.Context(devices)
except cl.Error as error: print(error.code)";
    let printed = stdout(replay(&ten_cards()).args([PYTHON, "-c", script]));
    assert_eq!(printed, "10 NVIDIA CUDA 10\n-2\n");
}

#[test]
fn an_opencl3_program_computes_on_the_chosen_device() {
    in_program(real, threaded, || {
        let [id] = device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[..] else { panic!() };
        let device = device::Device::new(id);
        assert!(device.name().unwrap().starts_with("pthread"));
        let context = Context::from_device(&device).unwrap();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let program = Program::create_and_build_from_source(&context, SOURCE, "").unwrap();
        let kernel = Kernel::create(&program, "square").unwrap();
        let mut out = [0_i32; 4];
        // SAFETY: the buffer holds the four numbers that the kernel writes and the read fetches.
        unsafe {
            let buffer = Buffer::create(&context, CL_MEM_WRITE_ONLY, 4, ptr::null_mut()).unwrap();
            let mut launch = ExecuteKernel::new(&kernel);
            launch.set_arg(&buffer).set_global_work_size(4).enqueue_nd_range(&queue).unwrap();
            queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut out, &[]).unwrap();
        }
        assert_eq!(out, [0, 1, 4, 9]);
    });
}

#[test]
fn an_opencl3_program_sees_a_replay_and_gets_no_context() {
    in_program(ten_cards, replay, || {
        let ids = device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap();
        let last = device::Device::new(ids[9]);
        assert_eq!((ids.len(), last.global_mem_size().unwrap()), (10, 24 << 30));
        assert_eq!(Context::from_device(&last).unwrap_err().0, CL_DEVICE_NOT_AVAILABLE);
    });
}

#[test]
fn clpeak_measures_the_chosen_device_alone() {
    let machine = real();
    let report = stdout(threaded(&machine).args(["clpeak", "--kernel-latency"]));
    let devices: Vec<_> = report.lines().filter(|line| line.contains("Device:")).collect();
    assert!(devices.len() == 1 && devices[0].contains("pthread"), "{report}");
    assert!(report.contains("Kernel launch latency"), "{report}");
}

#[test]
fn clpeak_stops_cleanly_at_the_context_of_a_replay() {
    let output = replay(&ten_cards()).arg("clpeak").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.code().is_some(), "{output:?}");
    assert!(report.contains("NVIDIA CUDA") && report.contains("(-2)"), "{report}");
}

fn hashcat(machine: &Machine, mut launcher: Command) -> Command {
    launcher.env("HOME", machine.root()).env("XDG_DATA_HOME", machine.root());
    launcher.args(["hashcat", "-I", "--backend-ignore-cuda"]);
    launcher
}

#[test]
fn hashcat_lists_the_chosen_device_alone() {
    let machine = real();
    let report = stdout(&mut hashcat(&machine, threaded(&machine)));
    let names: Vec<_> = report.lines().filter(|line| line.contains("Name...........:")).collect();
    assert!(names.len() == 1 && names[0].contains("pthread"), "{report}");
}

#[test]
fn hashcat_finds_every_recorded_device_and_is_refused_a_context_on_each() {
    let machine = ten_cards();
    let output = hashcat(&machine, replay(&machine)).output().unwrap();
    let refusals =
        String::from_utf8_lossy(&output.stderr).matches("CL_DEVICE_NOT_AVAILABLE").count();
    assert!(output.status.code().is_some() && refusals == 10, "{output:?}");
}
