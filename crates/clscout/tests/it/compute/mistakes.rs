//! What a launch refuses with no option given, and what it must not refuse.

use clscout::compute::{Compute, Local, WorkSize};
use clscout::{Code, Error, property};
use clscout_testkit::Real;

use super::{assert_says, on, on_each_driver};

const KERNELS: &str = "
    typedef float real;
    typedef struct { int a; float b; } Pair;
    enum Mode { OFF, ON };
    kernel void alike(global real *out, real r, Pair p, enum Mode m, uint u, float bytes,
                      global int *absent) {
        *out = r + p.a + m + u + bytes + (absent == 0);
    }
    kernel void count(global ulong *out, ulong n) { *out = n; }
    kernel void shift(global float3 *points, float3 by) { points[get_global_id(0)] += by; }
    kernel void tiled(global int *out, local int *more) {
        local int tile[6144];
        tile[out[0]] = more[0] = 7;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[1] = tile[out[2]];
    }
    kernel void idle() {}
    __attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed() {}";

fn checks_arguments(compute: &Compute) {
    let program = compute.program(KERNELS).options("-D UNUSED").build().unwrap();
    let [alike, count, shift] = program.kernels(["alike", "count", "shift"]).unwrap();
    let (real, long) = (compute.buffer::<f32>(1).unwrap(), compute.buffer::<u64>(1).unwrap());
    let packed = compute.buffer::<[f32; 3]>(4).unwrap();
    let padded = compute.buffer::<[f32; 4]>(1).unwrap();
    // SAFETY: each launch is refused, or has arguments of the right sizes for one work-item.
    unsafe {
        let bytes = 16.0_f32.to_ne_bytes();
        alike.enqueue(1, (&real, 2.0_f32, [4, 0], 1_u32, 8_i32, bytes, 0_u64)).unwrap();
        assert_says(count.enqueue(1, (5_u64, &long)), "argument 0 of kernel `count`");
        assert_says(count.enqueue(1, (0_u64, &long)), "for `ulong n`, a buffer");
        assert_says(count.enqueue(1, (&long, 5_u32)), "`ulong` has 8 bytes");
        let advice = "`float3` has 16 bytes and not 12, so use an array of four";
        assert_says(shift.enqueue(1, (&packed, [1.0_f32; 4])), advice);
        assert_says(shift.enqueue(1, (&padded, [1.0_f32; 3])), advice);
        shift.enqueue(1, (&padded, [1.0_f32; 4])).unwrap();
    }
    assert_eq!(real.to_vec().unwrap(), [32.0]);
    assert_eq!(padded.to_vec().unwrap()[0][..3], [1.0; 3]);
}

fn checks_limits(compute: &Compute) {
    let program = compute.program(KERNELS).build().unwrap();
    let [tiled, idle, fixed] = program.kernels(["tiled", "idle", "fixed"]).unwrap();
    let out = compute.buffer::<i32>(3).unwrap();
    let memory = compute.device().get(property::LOCAL_MEM_SIZE).unwrap();
    let group = compute.device().get(property::MAX_WORK_GROUP_SIZE).unwrap();
    // SAFETY: the arguments are those of each kernel, and `tiled` has one work-item.
    unsafe {
        tiled.enqueue(1, (&out, Local::<i32>::new(1))).unwrap();
        let all = tiled.enqueue(1, (&out, Local::<u8>::new(memory as usize)));
        assert!(matches!(all, Err(Error::Launch { code: Code::OUT_OF_RESOURCES, .. })));
        assert_says(all, &format!("({memory} for its arguments), and the device has {memory}"));

        idle.enqueue(WorkSize::new([group]).local([group]), ()).unwrap();
        let large = idle.enqueue(WorkSize::new([group, 2]).local([group, 2]), ());
        assert_says(large, &format!("has {} work-items, and the limit is {group}", 2 * group));
        assert_says(
            idle.enqueue(WorkSize::new([10]).local([4]), ()),
            "kernel `idle` cannot be launched: a work-group of [4] does not divide the size [10]",
        );

        fixed.enqueue(WorkSize::new([8, 2]).local([4, 2]), ()).unwrap();
        let other = fixed.enqueue(WorkSize::new([8]).local([4]), ());
        assert_says(other, "requires a work-group of [4, 2, 1], and the launch has [4]");
    }
    assert_eq!(out.to_vec().unwrap(), [0, 7, 0]);
}

#[test]
fn arguments_are_checked_by_default() {
    on_each_driver(|compute| checks_arguments(&compute));
}

#[test]
fn a_limit_is_named_with_the_kernel_and_the_value() {
    on_each_driver(|compute| checks_limits(&compute));
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn arguments_and_limits_are_checked_under_conda() {
    for driver in [Real::conda_intel, Real::conda_pocl] {
        on(driver, |compute| {
            checks_arguments(&compute);
            checks_limits(&compute);
        });
    }
}

#[test]
fn uneven_groups_run_where_the_device_has_them() {
    on(Real::quick, |compute| {
        let source = "kernel void mark(global int *x) { x[get_global_id(0)] = 1; }";
        let program = compute.program(source).options("-cl-std=CL2.0").build().unwrap();
        let marks = compute.buffer::<i32>(5).unwrap();
        let size = WorkSize::new([5]).local([4]);
        // SAFETY: each work-item has its own element.
        unsafe { program.kernel("mark").unwrap().enqueue(size, &marks) }.unwrap();
        assert_eq!(marks.to_vec().unwrap(), [1; 5]);
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs PoCL")]
fn a_number_is_no_sampler_and_a_missing_group_is_explained() {
    on(Real::pocl, |compute| {
        let program = compute.program(KERNELS).source("kernel void sample(sampler_t s) {}");
        let [sample, fixed] = program.build().unwrap().kernels(["sample", "fixed"]).unwrap();
        // SAFETY: the first launch is refused, and `fixed` does nothing.
        unsafe {
            assert_says(sample.enqueue(1, 8_u64), "for `sampler_t s`, a value of 8 bytes");
            assert_says(fixed.enqueue([8, 2], ()), "[4, 2, 1], and the launch has none");
        }
    });
}

#[test]
fn a_kernel_says_what_it_declares() {
    on_each_driver(|compute| {
        let count = compute.program(KERNELS).build().unwrap().kernel("count").unwrap();
        assert_eq!(count.get_argument(1, property::kernel_argument::NAME).unwrap(), "n");
        assert_eq!(count.query_argument(0, "type_name").unwrap().to_string(), "ulong*");
        assert_says(count.query_argument(2, "name"), "has no argument 2: it takes 2");
        assert!(count.get_argument(0, property::kernel::NUM_ARGS).is_err());
    });
}
