//! Any bytes, as the output of a cluster whose machines are then grouped.
#![no_main]

use std::io::Cursor;

use clscout::diff::Grouping;
use clscout::snapshot::Fleet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut grouping = Grouping::new();
    // A few bytes can name 100,000 nodes.
    let machines = Fleet::from_reader(Cursor::new(bytes.to_vec()), "input").take(64);
    let count = machines.map(|machine| grouping.add(&machine)).count();
    let groups = grouping.finish();
    assert_eq!(groups.iter().map(|group| group.sources().len()).sum::<usize>(), count);
    assert!(groups.iter().all(|group| !group.summary().is_empty()));
});
