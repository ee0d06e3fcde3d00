//! From the lines that editors save to lines that every compiler reads alike.

const BYTE_ORDER_MARK: char = '\u{feff}';
/// DOS ends a file with it, and `copy a + b` still adds one.
const END_OF_FILE: char = '\x1a';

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
    fn every_line_ending_is_one_line_feed() {
        let saved = "a\r\nb\rc\r\r\n\u{feff}d\n\r\ne\x1a";
        assert_eq!(plain_lines(saved.to_owned()), "a\nb\nc\nd\n\ne");
    }
}
