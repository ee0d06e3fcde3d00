//! Fresh values of the state, with no new discovery.

use clscout::{Options, ProblemKind};
use clscout_testkit::{Device, Driver, Nvml, id, in_child, is_loaded, names};

use super::isolated;

#[test]
fn nvml_is_asked_again_in_a_worker_and_no_opencl_driver_is_started() {
    let machine = || {
        let machine = isolated().driver(Driver::with_devices("nv", [Device::nvidia(1)])).nvml();
        let machine = machine.build();
        Nvml::of(&machine).card(0, 1);
        machine
    };
    let machine = in_child(machine, || {
        let (options, nvml) = (Options::new(), Nvml::of_this_process());
        let found = options.discover();
        let free = |found: &clscout::Discovery| found.devices().next().unwrap().free_memory();
        nvml.set(0, "free", 5);
        assert_eq!((free(&found), free(&options.refresh(&found))), (Some(23 << 30), Some(5)));

        nvml.set(0, "free", "crash");
        let failed = options.refresh(&found);
        assert_eq!((free(&failed), failed.problems()[0].kind()), (None, &ProblemKind::NoState));
        nvml.set(0, "free", 6);
        let recovered = options.refresh(&failed);
        assert_eq!((free(&recovered), recovered.problems()), (Some(6), &[][..]));

        let opened = recovered.select("gpu").unwrap().open().unwrap();
        assert_eq!(opened.device().free_memory(), None);
        assert!(!is_loaded(names::NVML));
    });
    // Once to find the device, and twice to open it: in a worker, and for good.
    assert!(machine.is_none_or(|machine| machine.loads("nv") <= 3));
}

#[test]
fn amds_driver_is_asked_again_where_nothing_else_knows() {
    in_child(
        || isolated().driver(Driver::with_devices("amd", [Device::amd(3)])).build(),
        || {
            let found = clscout::discover();
            let fuller = Device::amd(3).set(id::GLOBAL_FREE_MEMORY_AMD, [2048_usize, 1024]);
            Driver::with_devices("amd", [fuller]).replace_first();
            let device = Options::new().refresh(&found).devices().next().unwrap();
            assert_eq!(device.free_memory(), Some(2 << 20));
        },
    );
}
