//! A device that a worker found is opened by loading only its driver.

use std::fs;

use clscout::compute::Check;
use clscout::{Error, Options};
use clscout_testkit::{Device, Driver, Fault, Icd, Platform, Real, Stage, id, in_child, names};

use super::{gpu, has_driver, has_loader, isolated, named};

#[test]
fn no_other_driver_is_loaded_under_either_version_of_the_extension() {
    for icd in [Icd::V1, Icd::V2] {
        let drivers =
            [gpu("broken").fault(Stage::Load, Fault::Crash), gpu("other"), gpu("mine").icd(icd)];
        in_child(
            || isolated().drivers(drivers).build(),
            || {
                let found = clscout::discover();
                let compute = named(&found, "mine").open().unwrap();
                compute.program("kernel void k() {}").build().unwrap();
                assert_eq!(compute.device().index().to_string(), "1:0", "{:?}", found.problems());
                assert!(compute.device().raw().is_some());
                assert!(has_driver("mine") && !has_driver("other") && !has_loader());
            },
        );
    }
}

/// A loader finds a function by its slot in the table at the start of an object. With version 2 of
/// the extension, that table is the one that we have made.
#[test]
fn the_table_behind_our_objects_has_a_function_in_all_150_slots() {
    type Suggest = extern "system" fn(usize, usize, u32, usize, usize, usize) -> i32;
    const INVALID_OPERATION: i32 = -59;
    in_child(
        || isolated().driver(gpu("mine").icd(Icd::V2)).build(),
        || {
            let compute = named(&clscout::discover(), "mine").open().unwrap();
            let queue = compute.queue().raw();
            // SAFETY: an object of version 2 has its table in its second word, and the last slot
            // is that of `clGetKernelSuggestedLocalWorkSize`.
            let (table, suggest) = unsafe {
                let table = &**queue.cast::<*const [usize; 150]>().add(1);
                (table, std::mem::transmute::<usize, Suggest>(table[149]))
            };
            assert!(!table.contains(&0));
            assert_eq!(suggest(queue.addr(), 0, 1, 0, 0, 0), INVALID_OPERATION);
        },
    );
}

#[test]
fn twins_are_told_apart_by_their_place() {
    let twins = |first| [first, first + 1].map(|units| Device::gpu("twin").units(units));
    let platform = |first| Platform::new("same").devices(twins(first));
    let driver = Driver::new("twins").platform(platform(1)).platform(platform(3));
    in_child(
        || isolated().driver(driver).build(),
        || {
            let units =
                |device: clscout::Device| device.open().unwrap().device().compute_units().unwrap();
            assert_eq!(clscout::discover().devices().map(units).collect::<Vec<_>>(), [1, 2, 3, 4]);
        },
    );
}

#[test]
fn a_device_is_found_by_what_it_is_when_the_order_has_changed() {
    let cards =
        |buses: &[u8]| Driver::with_devices("amd", buses.iter().map(|bus| Device::amd(*bus)));
    in_child(
        || isolated().driver(cards(&[1, 2, 3])).build(),
        || {
            let devices: Vec<_> = clscout::discover().devices().collect();
            cards(&[3, 2]).replace_first();
            for device in &devices[1..] {
                assert_eq!(device.open().unwrap().device().pci_address(), device.pci_address());
            }
            assert!(matches!(devices[0].open(), Err(Error::Unreachable { .. })));
        },
    );
}

#[test]
fn a_driver_that_is_gone_is_an_error_that_names_it() {
    in_child(
        || isolated().driver(gpu("mine")).build(),
        || {
            let device = named(&clscout::discover(), "mine");
            fs::remove_file(device.platform().driver().unwrap().library()).unwrap();
            let error = device.open().unwrap_err().to_string();
            assert!(
                error.contains(&names::registration("mine")) && error.contains("cannot be loaded"),
                "{error}"
            );
        },
    );
}

#[test]
fn a_device_opens_though_the_queries_that_identify_it_crash() {
    let hopeless = Device::gpu("a").units(1).fault(Stage::DeviceQuery(id::NAME), Fault::Crash);
    let devices = [hopeless, Device::gpu("b").units(2), Device::gpu("c").units(3)];
    in_child(
        || isolated().driver(Driver::with_devices("bad", devices)).build(),
        || {
            for device in clscout::discover().devices() {
                let compute = device.open().unwrap();
                assert_eq!(compute.device().name(), device.name());
                assert_eq!(compute.device().compute_units(), device.compute_units());
            }
        },
    );
}

#[test]
fn an_implementation_that_is_its_own_loader_opens() {
    in_child(
        || isolated().loader(gpu("own")).build(),
        || {
            assert!(named(&clscout::discover(), "own").open().unwrap().device().raw().is_some());
        },
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_whose_name_is_not_utf8_opens() {
    use std::os::unix::ffi::OsStrExt as _;

    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9.so"));
    let machine = || {
        gpu("odd").install(&library);
        let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
        isolated().driver(broken).icd_file("odd", library.as_os_str().as_bytes()).build()
    };
    // The child makes a folder too, and ends without dropping it.
    in_child(machine, || {
        fs::remove_dir(folder.path()).unwrap();
        named(&clscout::discover(), "odd").open().unwrap();
    });
}

#[test]
fn an_entry_point_loads_no_other_driver() {
    type Finish = extern "system" fn(clscout::RawHandle) -> i32;
    for icd in [Icd::V1, Icd::V2] {
        let drivers = [gpu("broken").fault(Stage::Load, Fault::Crash), gpu("mine").icd(icd)];
        in_child(
            || isolated().drivers(drivers).build(),
            || {
                let compute = named(&clscout::discover(), "mine").open().unwrap();
                let address = compute.entry_point("clFinish").unwrap();
                // SAFETY: this is the type of `clFinish`.
                let finish: Finish = unsafe { std::mem::transmute(address) };
                assert_eq!(finish(compute.queue().raw()), 0);
                assert_eq!(compute.entry_point("clNoSuchFunctionKHR"), None);
                assert!(!has_driver("broken") && !has_loader());
            },
        );
    }
}

#[test]
fn a_real_driver_gives_its_functions_beside_one_that_crashes() {
    let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
    in_child(
        || isolated().driver(broken).driver(Real::cpu()).build(),
        || {
            let compute = clscout::discover().select("cpu").unwrap().open().unwrap();
            for name in
                ["clSVMAlloc", "clCreateBufferWithProperties", names::CPU_EXTENSION_FUNCTION]
            {
                assert!(compute.entry_point(name).is_some(), "{name}");
            }
            assert!(!has_driver("broken"));
        },
    );
}

#[test]
fn a_check_says_whether_it_was_isolated() {
    in_child(
        || isolated().driver(gpu("mine")).build(),
        || {
            let check = Check::new(["kernel void k() {}"], "").unwrap();
            let device = named(&clscout::discover(), "mine");
            assert!(check.run(&Options::new(), &device).is_isolated());
            assert!(!check.run(&Options::new().no_isolation(), &device).is_isolated());
        },
    );
}
