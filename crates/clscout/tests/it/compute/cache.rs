use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use clscout::compute::{Compute, Program, Source};
use clscout_testkit::{Device, Driver, Machine, Platform, Real, id, in_child, stdout};
use sha2::{Digest, Sha256};

use super::{ADD, assert_says, on, on_cpu, on_each_driver, open};

/// How a parent tells its children of the folder that they share.
const FOLDER: &str = "CLSCOUT_TEST_CACHE";

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// What `add` makes of 1 and 2.
fn run(compute: &Compute, program: &Program) -> f32 {
    let values = compute.buffer_from(&[1.0_f32]).unwrap();
    // SAFETY: the arguments are those of `add`, with an element for its one work-item.
    unsafe { program.kernel("add").unwrap().enqueue(1, (&values, 2.0_f32)) }.unwrap();
    values.to_vec().unwrap()[0]
}

fn loads_what_it_stored(compute: Compute) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("not/yet/there");
    let build = || compute.program(ADD).source("#warning kept").cache(&folder).build().unwrap();
    let (cold, cached) = (build(), build());
    assert_eq!((cold.is_cached(), cached.is_cached()), (false, true));
    assert_eq!(cached.log(), cold.log());
    assert_eq!(cached.kernel_names().unwrap(), ["add"]);
    assert_eq!(run(&compute, &cached), 3.0);
    // SAFETY: the parameters are known, so the launch is refused.
    let swapped = unsafe { cached.kernel("add").unwrap().enqueue(1, (8_u64, 1.0_f32)) };
    assert_says(swapped, "for `global float* values`, a value of 8 bytes");
}

#[test]
fn a_cached_program_runs_and_keeps_its_log() {
    on_each_driver(loads_what_it_stored);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn a_cached_program_runs_under_conda() {
    on(Real::conda_intel, loads_what_it_stored);
    on(Real::conda_pocl, loads_what_it_stored);
}

/// The made-up driver accepts any binary, as real ones accept those of their earlier versions.
#[test]
fn whatever_changes_the_binary_changes_the_key() {
    let scratch = tempfile::tempdir().unwrap();
    let (gpu, platform) = (|| Device::gpu("G"), || Platform::new("P"));
    let usual = || platform().device(gpu());
    let cases = [
        (usual(), ADD, "", "", false),
        (usual(), ADD, "", "", true),
        (usual(), "kernel void other() {}", "", "", false),
        (usual(), ADD, "-D A", "", false),
        (usual(), ADD, "", "POCL_EXTRA_BUILD_FLAGS", false),
        (usual(), ADD, "", "AMD_OCL_BUILD_OPTIONS_APPEND", false),
        (usual(), ADD, "", "UNRELATED", true),
        (platform().device(gpu().name("H")), ADD, "", "", false),
        (platform().device(gpu().set(id::DRIVER_VERSION, "99.1")), ADD, "", "", false),
        (Platform::new("Q").device(gpu()), ADD, "", "", false),
        (usual().set(id::PLATFORM_VERSION, "OpenCL 3.0 update"), ADD, "", "", false),
        (platform().device(gpu().without(id::DRIVER_VERSION)), ADD, "", "", false),
        (platform().device(gpu().without(id::DRIVER_VERSION)), ADD, "", "", false),
        (usual(), ADD, "", "", true),
    ];
    for (platform, source, options, variable, cached) in cases {
        let machine = || {
            let builder = Machine::builder().driver(Driver::new("test").platform(platform));
            let builder = builder.env(FOLDER, scratch.path());
            if variable.is_empty() { builder } else { builder.env(variable, "-DX") }.build()
        };
        in_child(machine, || {
            let (compute, folder) = (open(), env::var_os(FOLDER).unwrap());
            let program = compute.program(source).options(options).cache(folder).build().unwrap();
            assert_eq!(program.is_cached(), cached);
        });
    }
}

#[test]
fn an_edited_header_is_compiled() {
    on_each_driver(|compute| {
        let scratch = tempfile::tempdir().unwrap();
        let [folder, header, file] = ["cache", "x.h", "k.cl"].map(|name| scratch.path().join(name));
        fs::write(&file, "#include \"x.h\"\nkernel void add(global float *v, float a) { *v = X; }")
            .unwrap();
        for value in [5.0, 6.0] {
            fs::write(&header, format!("#define X {value}")).unwrap();
            let program = compute.program(Source::read(&file).unwrap()).cache(&folder).build();
            assert_eq!(run(&compute, &program.unwrap()), value);
        }
        assert!(!folder.exists());
    });
}

#[test]
fn an_include_in_the_drivers_own_options_turns_the_cache_off() {
    let driver = Driver::with_devices("test", [Device::gpu("G")]);
    let machine =
        || Machine::builder().driver(driver).env("OCLGRIND_BUILD_OPTIONS", "-include a.h").build();
    in_child(machine, || {
        let folder = tempfile::tempdir().unwrap();
        open().program(ADD).cache(folder.path()).build().unwrap();
        assert_eq!(entries(folder.path()), [""; 0].map(PathBuf::from));
    });
}

#[test]
fn a_damaged_or_rejected_entry_is_rebuilt() {
    on_cpu(|compute| {
        let folder = tempfile::tempdir().unwrap();
        let build = || compute.program(ADD).cache(folder.path()).build().unwrap();
        build();
        let [entry] = entries(folder.path()).try_into().unwrap();
        let whole = fs::read(&entry).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() / 2] ^= 1;

        // A right checksum, over the key in the file's name, for what is no binary of PoCL's.
        let name = entry.file_stem().unwrap().to_str().unwrap();
        let byte = |at: usize| u8::from_str_radix(&name[2 * at..][..2], 16).unwrap();
        let key: Vec<u8> = (0..32).map(byte).collect();
        let sealed = |body: &[u8]| [&Sha256::digest([&key, body].concat())[..], body].concat();
        assert_eq!(sealed(&whole[32..]), whole);
        let rejected = sealed(&[&[0; 16], &[b'?'; 256][..]].concat());

        for bytes in [&[], &whole[..whole.len() / 2], &flipped, &rejected] {
            fs::write(&entry, bytes).unwrap();
            assert_eq!((build().is_cached(), build().is_cached()), (false, true));
        }
        assert_eq!(run(&compute, &build()), 3.0);
    });
}

#[test]
fn a_folder_that_cannot_be_written_is_harmless() {
    in_child(
        || Machine::with_devices([Device::gpu("G")]),
        || {
            let (compute, file) = (open(), tempfile::NamedTempFile::new().unwrap());
            for folder in [file.path(), &file.path().join("below"), Path::new("/proc/self")] {
                assert!(!compute.program(ADD).cache(folder).build().unwrap().is_cached());
            }

            let folder = tempfile::tempdir().unwrap();
            let build = || compute.program(ADD).cache(folder.path()).build().unwrap();
            build();
            let [entry] = entries(folder.path()).try_into().unwrap();
            fs::remove_file(&entry).and_then(|()| fs::create_dir(&entry)).unwrap();
            assert!(!build().is_cached());
            assert_eq!(entries(folder.path()), [entry]);
        },
    );
}

#[test]
fn eight_processes_share_a_folder() {
    if let Some(folder) = env::var_os(FOLDER) {
        let compute = open();
        let build = || compute.program(ADD).cache(&folder).build().unwrap();
        assert_eq!(run(&compute, &build()), 3.0);
        // Others may be replacing the entry now, and it must be whole at every moment.
        return assert!((0..10).all(|_| build().is_cached()));
    }
    let (machine, test) = (Machine::with(Real::cpu()), thread::current());
    let folder = machine.root().join("programs");
    let child = || {
        let mut command = machine.command(env::current_exe().unwrap());
        let output = stdout(command.args([test.name().unwrap(), "--exact"]).env(FOLDER, &folder));
        assert!(output.contains("1 passed"), "{output}");
    };
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(child))));
    assert_eq!(entries(&folder).len(), 1);
}

#[test]
fn the_entries_used_longest_ago_make_room_and_no_other_file_does() {
    in_child(
        || Machine::with_devices([Device::gpu("G")]),
        || {
            let (compute, scratch) = (open(), tempfile::tempdir().unwrap());
            let folder = scratch.path();
            let is_cached = |name: char, limit| {
                let source = format!("kernel void {name}() {{}} //{}", " ".repeat(10_000));
                compute
                    .program(source)
                    .cache(folder)
                    .cache_limit(limit)
                    .build()
                    .unwrap()
                    .is_cached()
            };
            let foreign = ["notes.bin".to_owned(), format!("{}.bin", "a".repeat(64))];
            let foreign = foreign.map(|name| folder.join(name));
            foreign.iter().for_each(|file| fs::write(file, [0; 100]).unwrap());

            let room_for_two = 25_000;
            let hits =
                ['a', 'b', 'a', 'c', 'a', 'c', 'b'].map(|name| is_cached(name, room_for_two));
            assert_eq!(hits, [false, false, true, false, true, true, false]);
            assert_eq!(entries(folder).len(), 4);

            assert!(!is_cached('d', 0));
            assert_eq!(entries(folder).len(), 2);
            assert!(foreign.iter().all(|file| file.exists()));
        },
    );
}
