//! Any text, as a selector that is then tried on a recorded machine.
#![no_main]

use std::sync::LazyLock;

use clscout::{Discovery, Error, Selector, snapshot};

static MACHINE: LazyLock<Discovery> = LazyLock::new(|| {
    snapshot::read_from(&include_bytes!("../../samples/nvidia.json")[..], "sample").unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Selector>() {
        Ok(selector) => {
            let selection = selector.rank(&MACHINE);
            let rejected = selection.rejected();
            assert_eq!(selection.devices().len() + rejected.len(), MACHINE.devices().count());
            assert!(rejected.iter().all(|rejection| !rejection.to_string().contains('\x1b')));
        }
        Err(Error::Selector(error)) => {
            assert!(text.get(error.span()).is_some());
            assert!(!error.to_string().contains('\x1b'));
        }
        Err(other) => panic!("{other}"),
    }
});
