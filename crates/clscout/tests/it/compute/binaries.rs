//! Programs from binaries and from SPIR-V, and functions by name.

use clscout::compute::{Compute, Program};
use clscout_testkit::{Real, names};

use super::{assert_says, on, on_cpu, on_each_driver};

/// What the kernel `set` leaves in its buffer.
fn run(compute: &Compute, program: &Program) -> Vec<u32> {
    let out = compute.buffer::<u32>(1).unwrap();
    // SAFETY: these are the arguments of `set`, which stores one number.
    unsafe { program.kernel("set").unwrap().enqueue(1, (&out, 42_u32)) }.unwrap();
    out.to_vec().unwrap()
}

/// `kernel void set(global uint *out, uint value) { *out = value; }`
fn spirv() -> Vec<u8> {
    let [void, uint, pointer, signature, set, out, value, label, bound] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let instructions: [(u32, &[u32]); 15] = [
        (17, &[4]),                                     // OpCapability Addresses
        (17, &[6]),                                     // OpCapability Kernel
        (14, &[2, 2]),                                  // OpMemoryModel Physical64 OpenCL
        (15, &[6, set, u32::from_le_bytes(*b"set\0")]), // OpEntryPoint Kernel
        (19, &[void]),                                  // OpTypeVoid
        (21, &[uint, 32, 0]),                           // OpTypeInt
        (32, &[pointer, 5, uint]),                      // OpTypePointer CrossWorkgroup
        (33, &[signature, void, pointer, uint]),        // OpTypeFunction
        (54, &[void, set, 0, signature]),               // OpFunction
        (55, &[pointer, out]),                          // OpFunctionParameter
        (55, &[uint, value]),                           // OpFunctionParameter
        (248, &[label]),                                // OpLabel
        (62, &[out, value]),                            // OpStore
        (253, &[]),                                     // OpReturn
        (56, &[]),                                      // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn loads_its_own_binary(compute: Compute) {
    let source = "kernel void set(global uint *out, uint value) { *out = value; }";
    let binary = compute.program(source).build().unwrap().binary().unwrap();
    // SAFETY: this device has just made the binary, and an empty one never reaches the driver.
    unsafe {
        assert_eq!(run(&compute, &compute.program_from_binary(&binary, "").unwrap()), [42]);
        assert_says(compute.program_from_binary(&[], ""), "the binary is empty");
    }
}

#[test]
fn a_programs_binary_runs() {
    on_each_driver(loads_its_own_binary);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn binaries_and_spirv_run_under_conda() {
    on(Real::conda_intel, loads_its_own_binary);
    on(Real::conda_pocl, loads_its_own_binary);
    on(Real::conda_intel, |compute| {
        assert_eq!(run(&compute, &compute.program_from_spirv(&spirv(), "").unwrap()), [42]);
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind")]
fn spirv_is_refused_where_it_cannot_work() {
    on(Real::oclgrind, |compute| {
        let module = spirv();
        assert_says(compute.program_from_spirv(&module, ""), "takes no SPIR-V");
        assert_says(compute.program_from_spirv(b"kernel void k() {}", ""), "magic number");
        let zeros = [&module[..], &[0; 4]].concat();
        for damaged in [&module[..4], &module[..20], &module[..24], &module[..30], &zeros] {
            assert_says(compute.program_from_spirv(damaged, ""), "cut short or damaged");
        }
    });
}

#[test]
fn the_loader_gives_opencls_functions_and_no_others() {
    on_cpu(|compute| {
        for name in ["clEnqueueCopyBufferRect", names::CPU_EXTENSION_FUNCTION] {
            assert!(compute.entry_point(name).is_some(), "{name}");
        }
        for name in ["", "cl", "close", "malloc", "clFinish\0", "clNoSuchFunctionKHR"] {
            assert_eq!(compute.entry_point(name), None, "{name}");
        }
    });
}
