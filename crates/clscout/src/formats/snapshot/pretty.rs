//! Lays JSON out with one answer on each line, so that `grep` and `diff` work on it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::text::escape_json;

/// The document, its devices, one device and one of its sections each spread over lines.
const SPREAD_LEVELS: usize = 4;

pub(super) fn to_string(document: &impl Serialize) -> io::Result<String> {
    let mut json = Vec::new();
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut json, Lines::default()))?;
    String::from_utf8(json).map_err(io::Error::other)
}

#[derive(Default)]
struct Lines {
    level: usize,
    has_items: bool,
}

impl Lines {
    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.level += 1;
        self.has_items = false;
        out.write_all(bracket)
    }

    fn item<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_items = true;
        if self.level <= SPREAD_LEVELS {
            write!(out, "{}\n{:2$}", if first { "" } else { "," }, "", 2 * self.level)
        } else if first {
            Ok(())
        } else {
            out.write_all(b", ")
        }
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.level -= 1;
        if self.has_items && self.level < SPREAD_LEVELS {
            write!(out, "\n{:1$}", "", 2 * self.level)?;
        }
        self.has_items = true;
        out.write_all(bracket)
    }
}

impl Formatter for Lines {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(escape_json(text).as_bytes())
    }

    /// Foreign entries come with their old line breaks, which in JSON are never part of a string.
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let mut parts = json.split(['\n', '\r', '\t']).map(|part| part.trim_matches(' '));
        parts.try_for_each(|part| self.write_string_fragment(out, part))
    }
}
