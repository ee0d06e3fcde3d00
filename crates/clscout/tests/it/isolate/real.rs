//! Real drivers, loaded alone: they compute, and the system's loader can come in after them.

use clscout::isolate::Choice;
use clscout_testkit::{Builder, Fault, Real, Stage, in_child};
use opencl3::context::Context;
use opencl3::context::context::get_context_info;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};

use super::{gpu, has_driver, isolated};

const SOURCE: &str = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";

fn computes(device: &clscout::Device) -> clscout::compute::Compute {
    let compute = device.open().unwrap();
    let kernel = compute.program(SOURCE).build().unwrap().kernel("twice").unwrap();
    let buffer = compute.buffer_from(&[1, 2, 3]).unwrap();
    // SAFETY: the argument is that of `twice`, and each work-item has its own element.
    unsafe { kernel.enqueue(buffer.len(), (&buffer,)) }.unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [2, 4, 6]);
    compute
}

/// `driver` works beside one that crashes, and then among other OpenCL code.
fn check(loader: fn() -> Builder, driver: fn() -> Real) {
    let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
    let beside = || loader().drivers([broken, gpu("other")]).driver(driver()).build();
    in_child(beside, || {
        let device = clscout::discover().devices().last().unwrap();
        computes(&device);
        let again = Choice::of(&device).find().unwrap();
        assert_eq!(again.id(), device.id());
        computes(&again);
        assert!(!has_driver("other"));
    });
    for loader_first in [false, true] {
        in_child(
            || loader().driver(driver()).build(),
            || {
                let listed = || opencl3::device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap();
                let before = loader_first.then(listed);
                let device = clscout::discover().devices().next().unwrap();
                let compute = computes(&device);

                let raw = compute.device().raw().unwrap();
                assert_eq!(before.unwrap_or_else(listed), [raw]);
                assert_eq!(Device::new(raw).name().ok(), device.name());
                assert_eq!(get_context_info(compute.context().raw(), 0x1083).unwrap().to_uint(), 1);
                drop(Context::from_device(&Device::new(raw)).unwrap());
                computes(&device);
            },
        );
    }
}

fn with_condas_loader() -> Builder {
    isolated().conda_loader()
}

#[test]
fn the_cpu_driver() {
    check(isolated, Real::cpu);
}

#[test]
#[cfg_attr(windows, ignore = "needs rusticl")]
fn rusticl() {
    check(isolated, Real::rusticl);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn condas_pocl() {
    check(isolated, Real::conda_pocl);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn each_under_condas_loader() {
    for driver in [Real::pocl, Real::rusticl, Real::conda_pocl] {
        check(with_condas_loader, driver);
    }
}
