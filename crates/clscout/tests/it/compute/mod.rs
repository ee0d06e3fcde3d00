//! Opening devices, building programs and running kernels.

mod binaries;
mod buffers;
#[cfg(feature = "cache")]
mod cache;
#[cfg(all(feature = "bytemuck", feature = "half"))]
mod elements;
mod examples;
mod futures;
mod images;
mod interop;
mod launches;
mod mistakes;
mod opening;
mod programs;
mod queues;
mod transfers;
mod views;

use clscout::compute::Compute;
use clscout_testkit::{Machine, Real, in_child};

const ADD: &str = "
    kernel void add(global float *values, float amount) { values[get_global_id(0)] += amount; }";

fn first_device() -> clscout::Device {
    clscout::discover().devices().next().expect("the machine has no device")
}

fn open() -> Compute {
    first_device().open().unwrap()
}

#[track_caller]
fn on(driver: fn() -> Real, body: impl FnOnce(Compute)) {
    in_child(|| Machine::with(driver()), || body(open()));
}

#[track_caller]
fn on_cpu(body: impl FnOnce(Compute)) {
    on(Real::cpu, body);
}

#[track_caller]
fn on_each_driver(body: impl Fn(Compute)) {
    for &driver in Real::with_devices() {
        on(driver, &body);
    }
}

#[track_caller]
fn assert_says<T>(result: clscout::Result<T>, text: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(text), "no {text:?} in:\n{message}");
}
