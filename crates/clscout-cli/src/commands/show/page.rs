//! Titles, headings and labelled rows.

use std::fmt::Display;

use clscout::text::escape;

use crate::outcome::Outcome;
use crate::output::{HEADING, Output};
use crate::wrap;

pub struct Page<'a> {
    out: &'a mut Output,
    /// The spaces before a label.
    indent: &'static str,
    label_width: usize,
    started: bool,
}

impl<'a> Page<'a> {
    /// For rows under headings, with the catalogue's labels.
    pub fn full(out: &'a mut Output) -> Self {
        Self { out, indent: "    ", label_width: 40, started: false }
    }

    /// For rows right under their title, with short labels.
    pub fn brief(out: &'a mut Output) -> Self {
        Self { out, indent: "  ", label_width: 12, started: false }
    }

    pub fn title(&mut self, title: &str) -> Outcome<()> {
        if std::mem::replace(&mut self.started, true) {
            writeln!(self.out)?;
        }
        self.out.line(self.out.paint(HEADING, title))
    }

    pub fn heading(&mut self, heading: impl Display) -> Outcome<()> {
        writeln!(self.out, "  {}", self.out.paint(HEADING, heading))
    }

    pub fn row(&mut self, label: &str, text: &str) -> Outcome<()> {
        let label = format!("{}{label:1$} ", self.indent, self.label_width);
        writeln!(self.out, "{}", wrap::beside(&label, &escape(text), self.out.width()))
    }
}
