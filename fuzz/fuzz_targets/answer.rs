//! Any bytes, as the answer to any query.
#![no_main]

use clscout::Property;

libfuzzer_sys::fuzz_target!(|input: (u16, &[u8])| {
    let (row, bytes) = input;
    let property = Property::all().nth(usize::from(row) % Property::all().count()).unwrap();
    if let Ok(value) = property.decode(bytes) {
        std::hint::black_box((property.format(&value), value.to_string()));
        serde_json::to_string(&value).unwrap();
    }
});
