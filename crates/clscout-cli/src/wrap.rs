//! Breaks long lines between words, before the terminal breaks them inside one.
//!
//! Text may hold colour codes, which take no room. A word that is wider than the terminal, such as a
//! long path, stays whole so that it can be copied.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// The width of a pipe or a file. Nothing is wrapped there, so that `grep` finds a whole value.
pub const UNLIMITED: usize = usize::MAX;

const INDENT: &str = "  ";

fn options(width: usize) -> Options<'static> {
    Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
}

pub fn lines(text: &str, width: usize) -> Vec<String> {
    textwrap::wrap(text, options(width)).into_iter().map(Into::into).collect()
}

/// One line of output. Its rest is indented further than its start, so that no text from a driver
/// can pass for a line of ours.
pub fn hanging(line: &str, width: usize) -> String {
    if line.len() <= width {
        return line.to_owned();
    }
    let indent = format!("{}{INDENT}", indent_of(line));
    textwrap::fill(line, options(width).subsequent_indent(&indent))
}

/// `value` in the column that starts after `label`. A list breaks between its items where they are
/// short enough. If not even the words fit in that column, the value goes under the label.
pub fn beside(label: &str, value: &str, width: usize) -> String {
    let column = display_width(label);
    if column + value.len() <= width {
        return format!("{label}{value}");
    }
    let fits = |margin, separator: WordSeparator| {
        separator.find_words(value).all(|piece| margin + display_width(&piece) <= width)
    };
    let is_beside = fits(column, WordSeparator::AsciiSpace);
    let margin = if is_beside { column } else { indent_of(label).len().min(4) + INDENT.len() };
    let items = WordSeparator::Custom(list_items);
    let separator = if fits(margin, items) { items } else { WordSeparator::AsciiSpace };
    let indent = " ".repeat(margin);
    let layout = options(width).word_separator(separator).subsequent_indent(&indent);
    if is_beside {
        return textwrap::fill(value, layout.initial_indent(label));
    }
    let below = textwrap::fill(value, layout.initial_indent(&indent));
    if label.trim().is_empty() { below } else { format!("{}\n{below}", label.trim_end()) }
}

/// A table's cell in lines of at most `width`. A word that is too long for that is broken, after a
/// hyphen if it has one.
pub fn cell(text: &str, width: usize) -> Vec<String> {
    if longest_word(text) <= width {
        return lines(text, width);
    }
    let layout = options(width).word_splitter(WordSplitter::HyphenSplitter).break_words(true);
    textwrap::wrap(text, layout).into_iter().map(Into::into).collect()
}

pub fn longest_word(text: &str) -> usize {
    text.split(' ').map(display_width).max().unwrap_or(0)
}

fn list_items(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    Box::new(text.split_inclusive(", ").map(Word::from))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_breaks_between_its_items() {
        assert_eq!(beside("Has  ", "a 1.0, b 1.0, c 1.0", 20), "Has  a 1.0, b 1.0,\n     c 1.0");
    }

    #[test]
    fn a_value_with_a_long_word_goes_under_its_label() {
        assert_eq!(
            beside("Extensions  ", "cl_long_name, cl_b", 20),
            "Extensions\n  cl_long_name, cl_b"
        );
    }
}
