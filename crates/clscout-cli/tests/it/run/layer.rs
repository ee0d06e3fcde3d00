//! The calls that the layer takes over, and its place among other layers.

use std::fs;
use std::process::Command;

use clscout_testkit::{Driver, Machine, Platform, Real, id, in_program, stdout};

use super::raw::*;
use super::{CLSCOUT, brief, gpu, rig, run, seen, variable};

#[test]
fn every_way_to_a_device_goes_through_the_filter() {
    let selector = "name ~ large or name ~ small or name ~ core";
    let launcher = |machine: &Machine| run(machine, &["-d", selector]);
    in_program(rig, launcher, || {
        let cl = Loader::open();
        let [platform] = cl.platforms()[..] else { panic!("not one platform") };
        for (kind, expected) in [
            (ALL, Ok("large small core")),
            (GPU, Ok("large small")),
            (CPU, Ok("core")),
            (DEFAULT, Ok("large")),
            (DEFAULT | CPU, Ok("large core")),
            (ACCELERATOR, Err(DEVICE_NOT_FOUND)),
            (0, Err(INVALID_DEVICE_TYPE)),
        ] {
            let expected = expected.map(str::to_owned);
            assert_eq!(cl.names(platform, kind), expected, "{kind}");
            assert_eq!(cl.names(0, kind), expected, "{kind}");
            assert_eq!(cl.context_of_type(Some(platform), kind), expected, "{kind}");
            assert_eq!(cl.context_of_type(None, kind), expected, "{kind}");
        }
        let (mut list, mut count) = ([0; 2], 0);
        assert_eq!(cl.device_ids(platform, ALL, Some(&mut list[..1]), Some(&mut count)), 0);
        assert_eq!((list, count), ([cl.devices(platform, ALL).unwrap()[0], 0], 3));
        assert_eq!(cl.device_ids(platform, ALL, None, None), INVALID_VALUE);
        assert_eq!(cl.device_ids(platform, ALL, Some(&mut []), Some(&mut count)), INVALID_VALUE);
        assert_eq!(cl.context_of_type(Some(0), ALL), Err(INVALID_PLATFORM));
    });
}

#[test]
fn the_null_platform_is_the_first_visible_one() {
    let machine = || {
        let hidden = Platform::new("hidden").device(gpu("a", 4));
        let shown = Platform::new("shown").device(gpu("b", 8));
        Machine::with(Driver::new("both").platform(hidden).platform(shown))
    };
    let launcher = |machine: &Machine| run(machine, &["-d", "1:0"]);
    in_program(machine, launcher, || {
        let cl = Loader::open();
        assert_eq!(cl.text(c"clGetPlatformInfo", 0, id::PLATFORM_NAME), "shown");
        assert_eq!(cl.context_of_type(None, DEFAULT).unwrap(), "b");
    });
}

#[test]
fn the_best_device_is_the_default_whatever_the_driver_says() {
    let machine = || Machine::with_devices([gpu("best", 8), gpu("worse", 4).kind(GPU | DEFAULT)]);
    let launcher = |machine: &Machine| run(machine, &["-d", "gpu"]);
    in_program(machine, launcher, || assert_eq!(Loader::open().names(0, DEFAULT).unwrap(), "best"));
}

#[test]
fn a_program_may_close_the_loader_and_open_it_again() {
    let launcher = |machine: &Machine| run(machine, &["-d", "0:2"]);
    in_program(rig, launcher, || {
        for _ in 0..3 {
            assert_eq!(Loader::open().context_of_type(None, ALL).unwrap(), "medium");
            // Takes the addresses that the loader had, so that it cannot come back at the same ones.
            std::mem::forget(vec![0_u8; 200 << 10]);
        }
    });
}

#[test]
fn threads_that_ask_at_once_get_the_same_list() {
    let launcher = |machine: &Machine| run(machine, &["-d", "0:2"]);
    in_program(rig, launcher, || {
        let threads = [(); 8].map(|()| std::thread::spawn(|| Loader::open().names(0, ALL)));
        for thread in threads {
            assert_eq!(thread.join().unwrap().unwrap(), "medium");
        }
    });
}

#[test]
fn the_users_own_layers_stay_and_come_after_ours() {
    let machine = Machine::with(Driver::with_devices("many", [gpu("a", 4), gpu("b", 8)]));
    let missing = machine.root().join("libmissing.so");
    let mut launcher = run(&machine, &["-d", "0:1"]);
    let layers = variable(launcher.env("OPENCL_LAYERS", &missing), "OPENCL_LAYERS").unwrap();
    assert!(layers.ends_with(&format!("libclscout-filter.so:{}", missing.display())), "{layers}");

    // Added inside the run, this layer shows the platform only if ours has narrowed it already.
    let own = machine.root().join("libown.so");
    Driver::new("own").install(&own);
    fs::write(machine.root().join("libown.so.filter"), "show\n 6d616e79 4 0 0\n").unwrap();
    let script = r#"OPENCL_LAYERS="$OPENCL_LAYERS:$0" exec "$@""#;
    assert_eq!(seen(run(&machine, &["-d", "0:1"]).args(["sh", "-c", script]).arg(own)), "many: b");
    assert!(machine.root().join("libown.so.log").exists());
}

#[test]
fn the_children_of_a_program_that_used_opencl_see_the_same() {
    let nested = |machine: &Machine| {
        let mut outer = run(machine, &["-d", "gpu"]);
        outer.env("OPENCL_LAYERS", "libmissing.so").args([CLSCOUT, "run", "-d", "1:1", "--"]);
        outer
    };
    in_program(rig, nested, || {
        // This makes ocl-icd 2.3.1 cut the list of layers in our environment.
        assert_eq!(Loader::open().names(0, ALL).unwrap(), "medium");
        assert_eq!(brief(&stdout(Command::new("clinfo").arg("-l"))), "many: medium");
    });
}

#[test]
fn a_platform_whose_devices_have_changed_is_hidden_not_guessed_at() {
    let machine = Machine::with(Real::pocl_with_two_devices());
    let mut launcher = run(&machine, &["-d", "0:1"]);
    assert_eq!(seen(launcher.args(["env", "POCL_DEVICES=basic basic basic"])), "");
}
