//! From a file's bytes to text, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "it is compressed with gzip; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"),
    (b"\xfd7zXZ\0", "it is compressed with xz; unpack it first"),
    (b"PK\x03\x04", "it is a zip archive; unpack it first"),
    (b"\xff\xfe\0\0", "it is in UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "it is in UTF-32; save it as UTF-8"),
];

/// Bytes that are not valid in the file's encoding become U+FFFD, as they do in a driver's text.
pub(super) fn decode(mut bytes: Vec<u8>) -> Result<String, &'static str> {
    if let Some((_, reason)) = NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(reason);
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or_else(|| (unmarked(&bytes), 0));
    bytes.drain(..mark);
    let convert = |bytes: &[u8]| encoding.decode_without_bom_handling(bytes).0.into_owned();
    let text = if encoding == UTF_8 {
        String::from_utf8(bytes).unwrap_or_else(|invalid| convert(invalid.as_bytes()))
    } else {
        convert(&bytes)
    };
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text) }
}

/// In UTF-16 that is mostly ASCII, every other byte is zero.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let (units, _) = bytes.as_chunks::<2>();
    let start = &units[..units.len().min(128)];
    let mostly = |zero: usize| {
        let ascii = start.iter().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0);
        2 * ascii.count() > start.len()
    };
    match (mostly(1), mostly(0)) {
        (true, _) => UTF_16LE,
        (_, true) => UTF_16BE,
        _ => UTF_8,
    }
}
