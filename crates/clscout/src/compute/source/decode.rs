//! From the bytes that editors save to the text that every compiler reads alike.

const BYTE_ORDER_MARK: char = '\u{feff}';
/// DOS ends a file with it, and `copy a + b` still adds one.
const END_OF_FILE: char = '\x1a';

/// Decodes UTF-16, known by its mark or by the zero half of its first character, or else UTF-8.
pub(super) fn text(bytes: Vec<u8>) -> String {
    let unit = match bytes.as_slice() {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => u16::from_be_bytes,
        _ => return utf8(bytes),
    };
    let (pairs, odd) = bytes.as_chunks();
    let characters = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    (characters.chain(odd.iter().map(|_| None)))
        .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

fn utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Ends each line with a line feed alone, and drops byte order marks: a compiler skips only one,
/// at the very start, and files that have been joined have one each.
pub(super) fn plain_lines(text: String) -> String {
    if !text.contains(['\r', BYTE_ORDER_MARK, END_OF_FILE]) {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.trim_end_matches(END_OF_FILE).split_inclusive('\n') {
        let (line, ending) = match line.strip_suffix('\n') {
            // A file that went through two conversions has several carriage returns here.
            Some(line) => (line.trim_end_matches('\r'), "\n"),
            None => (line, ""),
        };
        let characters = line.trim_start_matches(BYTE_ORDER_MARK).chars();
        plain.extend(characters.map(|character| if character == '\r' { '\n' } else { character }));
        plain.push_str(ending);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let wanted = "a // é😀\nb\n";
        for mark in ["", "\u{feff}"] {
            let saved = format!("{mark}{wanted}");
            let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, saved.into_bytes()] {
                assert_eq!(plain_lines(text(bytes)), wanted);
            }
        }
    }

    #[test]
    fn bytes_that_are_no_character_are_replaced() {
        assert_eq!(text(b"// caf\xe9\n".to_vec()), "// caf\u{fffd}\n");
        assert_eq!(text(b"a\0\x00\xd8b".to_vec()), "a\u{fffd}\u{fffd}");
    }

    #[test]
    fn every_line_ending_is_one_line_feed() {
        let saved = "a\r\nb\rc\r\r\n\u{feff}d\n\r\ne\x1a";
        assert_eq!(plain_lines(saved.to_owned()), "a\nb\nc\nd\n\ne");
    }
}
