//! The replay driver's calls against the specification.

use std::ffi::CStr;
use std::fs;
use std::process::Command;

use clscout_testkit::{
    Device, DeviceHandle, Driver, Fault, Machine, Stage, id, in_program, stdout,
};

use super::raw::*;
use super::{gpu, rig, run, snapshot};

const DEVICE: &CStr = c"clGetDeviceInfo";
const OUT_OF_RESOURCES: i32 = -5;
const REFERENCE_COUNT: u32 = 0x1047;
const NUM_P2P_DEVICES_AMD: u32 = 0x4088;
const P2P_DEVICES_AMD: u32 = 0x4089;
const SPIRV_EXTENSIONS: u32 = 0x12BA;

fn replay(machine: &Machine) -> Command {
    run(machine, &["--from", snapshot(machine).to_str().unwrap()])
}

#[test]
fn lists_follow_the_specification() {
    in_program(rig, replay, || {
        let cl = Loader::open();
        let [many, one, host] = cl.platforms()[..] else { panic!("not three platforms") };
        for (platform, kind, expected) in [
            (many, ALL, Ok("small large medium core")),
            (many, CPU, Ok("core")),
            (many, DEFAULT, Ok("small")),
            (one, CPU | GPU, Ok("huge")),
            (host, GPU, Err(DEVICE_NOT_FOUND)),
            (host, 0, Err(INVALID_DEVICE_TYPE)),
            (host, 1 << 20, Err(INVALID_DEVICE_TYPE)),
        ] {
            assert_eq!(cl.names(platform, kind), expected.map(str::to_owned), "{kind}");
            let code = expected.err().unwrap_or(DEVICE_NOT_AVAILABLE);
            assert_eq!(cl.context_of_type(Some(platform), kind), Err(code), "{kind}");
        }
        let (mut list, mut count) = ([0; 3], 0);
        assert_eq!(cl.device_ids(many, ALL, Some(&mut list[..2]), Some(&mut count)), 0);
        assert!(count == 4 && list[1] != 0 && list[2] == 0);
        assert_eq!(cl.device_ids(many, ALL, None, None), INVALID_VALUE);
        assert_eq!(cl.device_ids(many, ALL, Some(&mut []), None), INVALID_VALUE);
        assert_eq!(cl.words(DEVICE, cl.devices(host, ALL).unwrap()[0], id::PLATFORM), [host]);
    });
}

#[test]
fn queries_follow_the_specification() {
    in_program(rig, replay, || {
        let cl = Loader::open();
        let device = cl.devices(cl.platforms()[0], ALL).unwrap()[0];
        assert_eq!(cl.info(DEVICE, device, id::NAME, None), (0, 6));
        let mut value = [0xAA; 8];
        assert_eq!(cl.info(DEVICE, device, id::NAME, Some(&mut value[..5])).0, INVALID_VALUE);
        assert_eq!(value, [0xAA; 8]);
        assert_eq!(cl.info(DEVICE, device, id::NAME, Some(&mut value)), (0, 6));
        assert_eq!(&value, b"small\0\xAA\xAA");
        assert_eq!(cl.bytes(DEVICE, device, 0x7FFF), Err(INVALID_VALUE));
        assert_eq!(cl.bytes(DEVICE, device, id::PLATFORM_NAME), Err(INVALID_VALUE));
    });
}

#[test]
fn odd_answers_and_errors_are_replayed_but_faults_are_not() {
    let machine = || {
        let device = gpu("a", 4)
            .set(id::VENDOR, b"no end\xff")
            .error(id::LOCAL_MEM_SIZE, -33)
            .set(SPIRV_EXTENSIONS, ["SPV_a", "SPV_b"])
            .fault(Stage::DeviceQuery(id::MAX_CLOCK_FREQUENCY), Fault::Crash);
        Machine::with_devices([device])
    };
    in_program(machine, replay, || {
        let cl = Loader::open();
        let device = cl.devices(0, ALL).unwrap()[0];
        assert_eq!(cl.bytes(DEVICE, device, id::VENDOR).unwrap(), b"no end\xff");
        assert_eq!(cl.bytes(DEVICE, device, id::LOCAL_MEM_SIZE), Err(-33));
        assert_eq!(cl.bytes(DEVICE, device, id::MAX_CLOCK_FREQUENCY), Err(OUT_OF_RESOURCES));
        let pointers = cl.words(DEVICE, device, SPIRV_EXTENSIONS).into_iter();
        // SAFETY: the answer to this query is an array of C strings.
        let strings = pointers.map(|address| unsafe { CStr::from_ptr(address as *const _) });
        assert_eq!(strings.collect::<Vec<_>>(), [c"SPV_a", c"SPV_b"]);
    });
}

#[test]
fn peers_are_the_new_handles_of_those_that_stay_visible() {
    let machine = || {
        let peers = [DeviceHandle(0, 0), DeviceHandle(0, 1)];
        let last = Device::amd(3).set(NUM_P2P_DEVICES_AMD, 2_u32).set(P2P_DEVICES_AMD, peers);
        Machine::with_devices([Device::amd(1), Device::amd(2), last])
    };
    let launcher =
        |m: &Machine| run(m, &["--from", snapshot(m).to_str().unwrap(), "-d", "not 0:0"]);
    in_program(machine, launcher, || {
        let cl = Loader::open();
        let [peer, last] = cl.devices(0, ALL).unwrap()[..] else { panic!("not two devices") };
        assert_eq!(cl.words(DEVICE, last, P2P_DEVICES_AMD), [peer]);
        assert_eq!(cl.bytes(DEVICE, last, NUM_P2P_DEVICES_AMD).unwrap(), 1_u32.to_ne_bytes());
    });
}

#[test]
fn what_a_report_leaves_out_is_refused_unless_the_specification_fixes_it() {
    let launcher = |machine: &Machine| {
        let report = stdout(&mut machine.command("clinfo"));
        let kept: Vec<_> = report.lines().filter(|line| !line.contains("Max clock")).collect();
        let file = machine.root().join("report.txt");
        fs::write(&file, kept.join("\n")).unwrap();
        run(machine, &["--from", file.to_str().unwrap()])
    };
    in_program(rig, launcher, || {
        let cl = Loader::open();
        let platform = cl.platforms()[1];
        let device = cl.devices(platform, GPU).unwrap()[0];
        assert_eq!(cl.bytes(DEVICE, device, id::MAX_COMPUTE_UNITS).unwrap(), 64_u32.to_ne_bytes());
        assert_eq!(cl.bytes(DEVICE, device, id::MAX_CLOCK_FREQUENCY), Err(INVALID_VALUE));
        assert_eq!(cl.bytes(DEVICE, device, REFERENCE_COUNT).unwrap(), 1_u32.to_ne_bytes());
        assert_eq!(cl.text(DEVICE, device, id::OPENCL_C_VERSION), "OpenCL C 1.2 ");
        assert_eq!(cl.text(c"clGetPlatformInfo", platform, id::PLATFORM_VERSION), "OpenCL 3.0 ");
        assert_eq!(cl.words(DEVICE, device, id::PARENT_DEVICE), [0]);
        assert_eq!(cl.words(DEVICE, device, id::PLATFORM), [platform]);
    });
}

#[test]
fn the_shipped_shim_plays_no_faults() {
    let machine = rig();
    let script = machine.root().join("libbad.so");
    Driver::new("bad").fault(Stage::Load, Fault::Crash).install(&script);
    // The script that would crash the test build, put where that build looks for it.
    let shell = r#"shim=$(cat "$OCL_ICD_VENDORS"/*.icd); cp "$0.script" "$shim.script"
                   ! grep -q AbortBeside "$shim" && grep -q AbortBeside "$0" && clinfo -l"#;
    assert!(stdout(replay(&machine).args(["sh", "-c", shell]).arg(script)).contains("huge"));
}

#[test]
fn a_shim_whose_answers_are_damaged_lists_nothing_and_prints_nothing() {
    let machine = rig();
    let shell = r#"echo junk >> "$(cat "$OCL_ICD_VENDORS"/*.icd).answers"; exec clinfo -l"#;
    let output = replay(&machine).args(["sh", "-c", shell]).output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty());
}
