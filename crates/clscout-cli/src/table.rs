//! Aligned columns that fit the terminal.
//!
//! Each column starts as wide as its widest cell, and on a pipe that is all. If the line is too long
//! for a terminal, optional columns are left out, and after that elastic columns are wrapped, both
//! from the right. A fleet's sources become headings where they would leave too little room.

use clscout::text::escape;
use unicode_width::UnicodeWidthStr;

use crate::outcome::Outcome;
use crate::output::{HEADING, Output};
use crate::wrap;

const GAP: &str = "  ";
/// A wider cell pushes only its own row out of line. Else one huge name would pad every row.
const WIDEST_ALIGNED: usize = 500;
/// Sources up to this width are host names or the like, for which other columns may wrap.
const SHORT_SOURCE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum Column {
    /// The machine that a row is from. It must be the first column.
    Source,
    Left(&'static str),
    Right(&'static str),
    /// Text that may be wrapped, but not below this width.
    Elastic(&'static str, usize),
    /// Left out where it is empty, or where other text would have to be wrapped for it.
    Optional(&'static str),
}

impl Column {
    fn heading(self) -> &'static str {
        match self {
            Self::Source => "SOURCE",
            Self::Left(heading)
            | Self::Right(heading)
            | Self::Elastic(heading, _)
            | Self::Optional(heading) => heading,
        }
    }
}

pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a row of one cell a column. Cells are escaped here; an empty one shows as `-`.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| escape(&cell).into_owned()).collect());
    }

    /// Prints the headings and the rows, or nothing if there is no row.
    pub fn print(&self, out: &mut Output) -> Outcome<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let (room, mut natural) = (out.width(), self.natural_widths());
        let sources_are_headings = self.source_takes_too_much(&natural, room);
        if sources_are_headings {
            natural[0] = 0;
        }
        let widths = self.fitted(&natural, room);
        let headings = self.line(self.columns.iter().map(|column| column.heading()), &widths);
        writeln!(out, "{}", out.paint(HEADING, headings))?;
        for same_source in self.rows.chunk_by(|a, b| a[0] == b[0]) {
            if sources_are_headings {
                writeln!(out)?;
                out.line(out.paint(HEADING, &same_source[0][0]))?;
            }
            same_source.iter().try_for_each(|row| self.print_row(out, row, &widths))?;
        }
        Ok(())
    }

    fn print_row(&self, out: &mut Output, row: &[String], widths: &[usize]) -> Outcome<()> {
        let mut cells: Vec<Vec<String>> = Vec::new();
        for ((cell, column), width) in row.iter().zip(&self.columns).zip(widths) {
            cells.push(match column {
                _ if cell.is_empty() => vec!["-".to_owned()],
                Column::Elastic(..) if !out.is_unlimited() => wrap::cell(cell, *width),
                _ => vec![cell.clone()],
            });
        }
        for at in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = cells.iter().map(|lines| lines.get(at).map_or("", String::as_str));
            writeln!(out, "{}", self.line(parts, widths))?;
        }
        Ok(())
    }

    /// The widths at which nothing is wrapped; 0 for an optional column that is empty.
    fn natural_widths(&self) -> Vec<usize> {
        let mut widths = Vec::new();
        for (at, column) in self.columns.iter().enumerate() {
            let widest = self.rows.iter().map(|row| row[at].width()).max().unwrap_or(0);
            widths.push(match column {
                Column::Optional(_) if widest == 0 => 0,
                _ => widest.clamp(column.heading().len(), WIDEST_ALIGNED),
            });
        }
        widths
    }

    /// The width of each column in `room`; 0 for one that is left out.
    fn fitted(&self, natural: &[usize], room: usize) -> Vec<usize> {
        let mut widths = natural.to_vec();
        for (at, column) in self.columns.iter().enumerate().rev() {
            if matches!(column, Column::Optional(_)) && excess(&widths, room) > 0 {
                widths[at] = 0;
            }
        }
        // The first pass spares the longest word of each column, and the second does not.
        for keeps_words in [true, false] {
            for (at, column) in self.columns.iter().enumerate().rev() {
                if let Column::Elastic(_, least) = *column {
                    let least = if keeps_words { least.max(self.longest_word(at)) } else { least };
                    widths[at] -= excess(&widths, room).min(widths[at].saturating_sub(least));
                }
            }
        }
        widths
    }

    /// Whether a column of sources would overflow `room`, break a word, or wrap names for a path.
    fn source_takes_too_much(&self, natural: &[usize], room: usize) -> bool {
        if !matches!(self.columns[0], Column::Source) || excess(natural, room) == 0 {
            return false;
        }
        let widths = self.fitted(natural, room);
        let mut wrapped = (0..widths.len()).filter(|at| (1..natural[*at]).contains(&widths[*at]));
        excess(&widths, room) > 0
            || wrapped.any(|at| natural[0] > SHORT_SOURCE || widths[at] < self.longest_word(at))
    }

    fn longest_word(&self, column: usize) -> usize {
        self.rows.iter().map(|row| wrap::longest_word(&row[column])).max().unwrap_or(0)
    }

    fn line<'a>(&self, cells: impl Iterator<Item = &'a str>, widths: &[usize]) -> String {
        let shown = cells.zip(&self.columns).zip(widths).filter(|(_, width)| **width > 0);
        let padded = shown.map(|((cell, column), width)| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            match column {
                Column::Right(_) => format!("{padding}{cell}"),
                _ => format!("{cell}{padding}"),
            }
        });
        padded.collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    }
}

/// By how much a line with these widths is longer than `room`.
fn excess(widths: &[usize], room: usize) -> usize {
    let shown = widths.iter().filter(|width| **width > 0);
    let length = shown.map(|width| width + GAP.len()).sum::<usize>().saturating_sub(GAP.len());
    length.saturating_sub(room)
}
