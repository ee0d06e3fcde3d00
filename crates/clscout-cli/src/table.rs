//! Aligned columns that fit the terminal.
//!
//! Each column starts as wide as its widest cell. If the line is then too long, optional columns
//! are left out, and after that elastic columns are cut, both from the right.

use clscout::text::escape;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::outcome::Outcome;
use crate::output::{HEADING, Output};

const GAP: &str = "  ";

#[derive(Clone, Copy, Debug)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
    /// Text that may be cut, but not below this width.
    Elastic(&'static str, usize),
    /// Left out where it is empty, or where other text would have to be cut for it.
    Optional(&'static str),
}

impl Column {
    fn heading(self) -> &'static str {
        let (Self::Left(heading)
        | Self::Right(heading)
        | Self::Elastic(heading, _)
        | Self::Optional(heading)) = self;
        heading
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
        let widths = self.widths(out.width());
        let headings = self.line(self.columns.iter().map(|column| column.heading()), &widths);
        writeln!(out, "{}", out.paint(HEADING, headings))?;
        self.rows.iter().try_for_each(|row| {
            let cells = row.iter().map(|cell| if cell.is_empty() { "-" } else { cell });
            writeln!(out, "{}", self.line(cells, &widths))
        })
    }

    /// The width of each column; 0 for one that is left out.
    fn widths(&self, room: usize) -> Vec<usize> {
        let mut widths: Vec<usize> =
            (0..self.columns.len()).map(|at| self.natural_width(at)).collect();
        for (at, column) in self.columns.iter().enumerate().rev() {
            if matches!(column, Column::Optional(_)) && excess(&widths, room) > 0 {
                widths[at] = 0;
            }
        }
        for (at, column) in self.columns.iter().enumerate().rev() {
            if let Column::Elastic(_, least) = *column {
                widths[at] -= excess(&widths, room).min(widths[at].saturating_sub(least));
            }
        }
        widths
    }

    /// The width at which nothing in a column is cut; 0 for an optional one that is empty.
    fn natural_width(&self, at: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(at));
        let widest = cells.map(|cell| cell.width()).max().unwrap_or(0);
        match self.columns[at] {
            Column::Optional(_) if widest == 0 => 0,
            column => widest.max(column.heading().len()),
        }
    }

    fn line<'a>(&self, cells: impl Iterator<Item = &'a str>, widths: &[usize]) -> String {
        let shown = cells.zip(&self.columns).zip(widths).filter(|(_, width)| **width > 0);
        let padded = shown.map(|((cell, column), width)| {
            let cell = cut(cell, *width);
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if matches!(column, Column::Right(_)) { padding + &cell } else { cell + &padding }
        });
        padded.collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    }
}

/// By how much a line with these widths is longer than `room`.
fn excess(widths: &[usize], room: usize) -> usize {
    let shown = widths.iter().filter(|width| **width > 0);
    shown.map(|width| width + GAP.len()).sum::<usize>().saturating_sub(room + GAP.len())
}

/// `text` in at most `width` columns, with `...` where it was cut.
pub fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut kept = String::new();
    let mut used = "...".len();
    for character in text.chars() {
        used += character.width().unwrap_or(0);
        if used > width {
            break;
        }
        kept.push(character);
    }
    kept + "..."
}
