//! Any text, as a compiler's log, a remembered choice, and each value that is parsed from a word.
#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use clscout::compute::Diagnostic;
use clscout::isolate::Choice;
use clscout::{DeviceIndex, PciAddress, Uuid, Version};
use clscout_fuzz::assert_printable;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for diagnostic in Diagnostic::parse_log(text) {
        assert_printable(&diagnostic);
        assert_eq!(diagnostic.file().is_some(), diagnostic.line().is_some());
    }
    reads_what_it_prints::<Choice>(text);
    reads_what_it_prints::<DeviceIndex>(text);
    reads_what_it_prints::<PciAddress>(text);
    reads_what_it_prints::<Uuid>(text);
    reads_what_it_prints::<Version>(text);
});

fn reads_what_it_prints<T: FromStr + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_printable(&value);
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}
