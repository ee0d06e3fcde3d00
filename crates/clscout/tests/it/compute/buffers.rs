use clscout::Code;
use clscout_testkit::{Device, Machine, in_child};

use super::{assert_says, on_cpu, on_each_driver, open};

#[test]
fn a_new_buffer_is_zero_even_where_another_was() {
    on_each_driver(|compute| {
        for len in [1, 1001, 300_001, 300_002, 1 << 20] {
            drop(compute.buffer_from(&vec![0xFF_u8; len]).unwrap());
            assert!(compute.buffer::<u8>(len).unwrap().to_vec().unwrap() == vec![0; len], "{len}");
        }
    });
}

#[test]
fn a_device_that_cannot_fill_is_cleared_from_the_host() {
    in_child(
        || Machine::with_devices([Device::gpu("Old").opencl(1, 1)]),
        || {
            let buffer = open().buffer_from(&vec![7_u8; (2 << 20) + 5]).unwrap();
            buffer.clear().unwrap();
            assert!(buffer.to_vec().unwrap().iter().all(|byte| *byte == 0));
        },
    );
}

#[test]
fn a_driver_that_refuses_to_fill_still_gives_zeros() {
    in_child(
        || Machine::with_devices([Device::gpu("New").opencl(3, 0)]),
        || {
            let buffer = open().buffer::<u8>(1 << 20).unwrap();
            buffer.write_at(5, &[7]).unwrap();
            buffer.clear().unwrap();
            assert!(buffer.to_vec().unwrap().iter().all(|byte| *byte == 0));
        },
    );
}

#[test]
fn parts_are_counted_in_elements() {
    on_each_driver(|compute| {
        let buffer = compute.buffer::<[i16; 2]>(4).unwrap();
        buffer.write(&[[1, 2], [3, 4], [5, 6], [7, 8]]).unwrap();
        buffer.write_at(2, &[[-5, -6]]).unwrap();
        let mut part = [[0; 2]; 3];
        buffer.read_at(1, &mut part).unwrap();
        assert_eq!(part, [[3, 4], [-5, -6], [7, 8]]);
    });
}

#[test]
fn a_buffer_may_be_empty() {
    on_each_driver(|compute| {
        for buffer in [compute.buffer::<f32>(0).unwrap(), compute.buffer_from(&[]).unwrap()] {
            buffer.write(&[]).unwrap();
            assert!(buffer.is_empty() && buffer.to_vec().unwrap().is_empty());
            assert_says(buffer.read_at(0, &mut [0.0]), "do not fit a buffer of 0");
        }
    });
}

#[test]
fn what_does_not_fit_is_refused_and_changes_nothing() {
    on_cpu(|compute| {
        let buffer = compute.buffer_from(&[1_u64, 2, 3]).unwrap();
        assert_says(buffer.write(&[9, 9]), "the slice has 2 elements and the buffer 3");
        assert_says(buffer.read(&mut [0; 4]), "the slice has 4 elements and the buffer 3");
        assert_says(buffer.write_at(2, &[9, 9]), "2 elements at index 2 do not fit");
        assert_says(buffer.write_at(usize::MAX, &[9]), "do not fit");
        assert_says(buffer.read_at(usize::MAX / 8 + 1, &mut [0]), "do not fit");
        assert_eq!(buffer.to_vec().unwrap(), [1, 2, 3]);

        assert_says(compute.buffer::<u64>(usize::MAX / 8 + 2), "no memory can hold");
        let too_large = compute.buffer::<u8>(usize::MAX / 2).unwrap_err();
        assert_eq!(too_large.code(), Some(Code::INVALID_BUFFER_SIZE));
    });
}
