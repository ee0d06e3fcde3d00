//! Any text, as a selector that is then tried on a recorded machine.
#![no_main]

use clscout::{Error, Selector};
use clscout_fuzz::{MACHINE, assert_printable};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Selector>() {
        Ok(selector) => {
            let selection = selector.rank(&MACHINE);
            let rejected = selection.rejected();
            assert_eq!(selection.devices().len() + rejected.len(), MACHINE.devices().count());
            rejected.iter().for_each(assert_printable);
        }
        Err(Error::Selector(error)) => {
            assert!(text.get(error.span()).is_some());
            assert_printable(&error);
        }
        Err(other) => panic!("{other}"),
    }
});
