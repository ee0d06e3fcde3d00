//! Keeps the start and the end of what drivers print, however much that is.

use std::collections::VecDeque;

/// The bytes that are kept at each end.
const KEPT: usize = 16 << 10;
/// The most lines and characters that a problem quotes.
const LAST_LINES: usize = 3;
const LAST_CHARACTERS: usize = 400;

#[derive(Debug, Default)]
pub(super) struct Transcript {
    start: Vec<u8>,
    dropped: u64,
    end: VecDeque<u8>,
}

impl Transcript {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let (start, end) = bytes.split_at(bytes.len().min(KEPT - self.start.len()));
        self.start.extend(start);
        self.end.extend(end);
        let excess = self.end.len().saturating_sub(KEPT);
        self.end.drain(..excess);
        self.dropped += excess as u64;
    }

    pub(super) fn text(&self) -> String {
        let mut bytes = self.start.clone();
        if self.dropped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        bytes.extend(&self.end);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The last few lines of `text`, as one line.
pub(in crate::exec) fn last_words(text: &str) -> String {
    let lines = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut lines: Vec<_> = lines.take(LAST_LINES).collect();
    lines.reverse();
    let words = lines.join(" | ");
    match words.char_indices().nth_back(LAST_CHARACTERS) {
        Some((cut, _)) => format!("…{}", &words[cut..]),
        None => words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_both_ends() {
        let mut transcript = Transcript::default();
        transcript.push(b"first\n");
        (0..100).for_each(|_| transcript.push(&[b'x'; 50_000]));
        transcript.push(b"\n\n  the \xff end\n");
        let text = transcript.text();
        assert!(text.starts_with("first\n") && text.len() < 2 * KEPT + 100);
        let words = last_words(&text);
        assert!(words.starts_with('…') && words.ends_with("xx | the \u{fffd} end"), "{words}");
    }
}
