//! The lines that a node has printed, and where a machine ends among them.
//!
//! A snapshot ends with its closing brace, and a report with the loader's version where it has that.

use std::mem;

use crate::formats::snapshot;

/// srun breaks a longer line into parts of this many bytes, and labels each (`MAX_MSG_LEN` in Slurm
/// 22.05.8, `src/common/io_hdr.h`; `_task_build_message` in `src/slurmd/slurmstepd/io.c`).
const SRUN_LINE: usize = 1024;
/// clinfo's last row, in its default form and with `--raw`.
const LAST_ROWS: [&[u8]; 2] = [b"ICD loader Profile", b"CL_ICDL_OCL_VERSION"];

/// What a line has ended.
pub(super) enum End {
    Snapshot,
    Report,
}

#[derive(Clone, Default)]
pub(super) struct Output {
    text: Vec<u8>,
    /// Where the last line starts, which srun may yet continue.
    line_start: usize,
    /// Whether the line before that one was indented.
    was_indented: bool,
    /// How much of the text is known to have no snapshot.
    searched: usize,
}

impl Output {
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    /// Adds a line, which has no line end.
    pub(super) fn push(&mut self, line: &[u8], is_from_srun: bool) -> Option<End> {
        self.text.extend(line);
        if is_from_srun && line.len() == SRUN_LINE {
            return None;
        }
        let line = self.text[self.line_start..].trim_ascii_end();
        // Where a paste has lost its indentation, any brace would look like the last.
        let is_last_brace = line == b"}" && self.was_indented;
        let is_compact = line.starts_with(b"{\"") && line.ends_with(b"}") && names_snapshot(line);
        let is_last_row = LAST_ROWS.iter().any(|row| line.trim_ascii_start().starts_with(row));
        self.was_indented = line.first().is_some_and(u8::is_ascii_whitespace);
        self.text.push(b'\n');
        self.line_start = self.text.len();
        if is_compact || (is_last_brace && self.has_snapshot()) {
            return Some(End::Snapshot);
        }
        is_last_row.then_some(End::Report)
    }

    /// The text so far. What follows starts afresh.
    pub(super) fn take(&mut self) -> Vec<u8> {
        mem::take(self).text
    }

    fn has_snapshot(&mut self) -> bool {
        names_snapshot(&self.text[mem::replace(&mut self.searched, self.line_start)..])
    }
}

fn names_snapshot(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).contains(snapshot::NAME)
}
