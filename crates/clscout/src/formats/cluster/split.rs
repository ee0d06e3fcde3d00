//! Collects the lines of each node, and hands them on as soon as its machine is whole.
//!
//! Lines of different nodes come in any order, so the text of every unfinished node is held. A
//! snapshot ends with its closing brace, and a report with the loader's version where it has that.
//! Whatever has no such end is handed on when the stream ends.

use std::collections::{HashMap, VecDeque};
use std::mem;

use super::line::{Line, LineReader, is_task};
use super::{MAX_NODES, has_machine, nodeset};
use crate::formats::snapshot;

/// The most text that all unfinished nodes may have together.
const MAX_HELD: usize = 1 << 30;
/// srun breaks a longer line into parts of this many bytes, and labels each (`MAX_MSG_LEN` in Slurm
/// 22.05.8, `src/common/io_hdr.h`; `_task_build_message` in `src/slurmd/slurmstepd/io.c`).
const SRUN_LINE: usize = 1024;
/// clinfo's last row, in its default form and with `--raw`.
const LAST_ROWS: [&[u8]; 2] = [b"ICD loader Profile", b"CL_ICDL_OCL_VERSION"];

/// All that one node printed, without its labels.
pub(crate) struct NodeOutput {
    pub node: String,
    /// `None` if it is past the limit for one machine.
    pub text: Option<Vec<u8>>,
    /// What the tool said of the node, such as `exited with exit code 127`.
    pub failure: Option<String>,
    /// Whether the stream has ended, and has named no other node.
    pub is_alone: bool,
}

pub(crate) struct Splitter {
    lines: LineReader,
    nodes: Nodes,
}

#[derive(Default)]
struct Nodes {
    /// The most bytes that one node may print.
    limit: usize,
    all: Vec<Node>,
    positions: HashMap<String, usize>,
    /// The bytes in all of their texts.
    held: usize,
    finished: VecDeque<NodeOutput>,
}

#[derive(Default)]
struct Node {
    name: String,
    progress: Progress,
    text: Vec<u8>,
    /// Where the last line of `text` starts, which srun may yet continue.
    line_start: usize,
    /// Whether the line before that one was indented.
    was_indented: bool,
    /// How much of `text` is known to have no snapshot.
    searched: usize,
    failure: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Waiting,
    Answered,
    PastLimit,
}

impl Splitter {
    /// `limit` is the most bytes that one node may print.
    pub(crate) fn new(limit: usize) -> Self {
        Self { lines: LineReader::default(), nodes: Nodes { limit, ..Nodes::default() } }
    }

    /// Takes the next line. An error names the limit that the stream as a whole has passed.
    pub(crate) fn push(&mut self, line: &[u8]) -> Result<(), String> {
        let nodes = &mut self.nodes;
        match self.lines.read(line) {
            Line::Output { nodes: set, text } => {
                nodes.each(set, |nodes, at| nodes.append(at, text))
            }
            Line::Failure { nodes: set, message } => nodes.each(&set, |nodes, at| {
                if nodes.all[at].failure.is_none() {
                    nodes.held += message.len();
                    nodes.all[at].failure = Some(message.clone());
                }
            }),
            Line::Other => Ok(()),
        }
    }

    /// Ends the stream, and with it the output of every node.
    pub(crate) fn finish(&mut self) {
        let is_alone = self.nodes.all.len() == 1;
        for mut node in mem::take(&mut self.nodes.all) {
            let has_more_to_say = match node.progress {
                Progress::Waiting => true,
                // Warnings follow a machine, and sometimes another machine does.
                Progress::Answered => has_machine(&String::from_utf8_lossy(&node.text)),
                Progress::PastLimit => false,
            };
            if has_more_to_say {
                self.nodes.finished.push_back(NodeOutput { is_alone, ..node.take_output() });
            }
        }
    }

    /// The next output that is whole.
    pub(crate) fn pop(&mut self) -> Option<NodeOutput> {
        self.nodes.finished.pop_front()
    }
}

impl Nodes {
    /// Calls `act` with the position of each node in `set`.
    fn each(&mut self, set: &str, mut act: impl FnMut(&mut Self, usize)) -> Result<(), String> {
        let expanded = if set.contains(['[', ',']) { nodeset::expand(set) } else { None };
        let names = expanded.iter().flatten().map(String::as_str);
        for name in names.chain(expanded.is_none().then_some(set)) {
            let position = self.position(name)?;
            act(self, position);
            if self.held > MAX_HELD {
                return Err("its unfinished machines are past the limit of 1 GiB together".into());
            }
        }
        Ok(())
    }

    fn position(&mut self, name: &str) -> Result<usize, String> {
        // Older versions of srun pad a label with zeros, and never the number in a message.
        let key = if is_task(name) { name.trim_start_matches('0') } else { name };
        if let Some(&position) = self.positions.get(key) {
            return Ok(position);
        }
        if self.all.len() == MAX_NODES {
            return Err(format!("it is past the limit of {MAX_NODES} nodes"));
        }
        self.positions.insert(key.to_owned(), self.all.len());
        self.all.push(Node { name: name.to_owned(), ..Node::default() });
        Ok(self.all.len() - 1)
    }

    fn append(&mut self, position: usize, text: &[u8]) {
        let has_others = self.all.len() > 1;
        let node = &mut self.all[position];
        if node.progress == Progress::PastLimit {
            return;
        }
        self.held -= node.text.len();
        node.text.extend(text);
        let is_continued = text.len() == SRUN_LINE && node.is_task();
        let is_whole = !is_continued && node.end_line(has_others);
        if node.text.len() > self.limit {
            node.progress = Progress::PastLimit;
            self.finished.push_back(NodeOutput { text: None, ..node.take_output() });
        } else if is_whole {
            node.progress = Progress::Answered;
            self.finished.push_back(node.take_output());
        }
        self.held += node.text.len();
    }
}

impl Node {
    fn is_task(&self) -> bool {
        self.name.rsplit(' ').next().is_some_and(is_task)
    }

    /// Ends the last line, and says whether that ends a machine. The report of a node that has no
    /// others beside it is kept, since its label may turn out to be a mere margin.
    fn end_line(&mut self, has_others: bool) -> bool {
        let line = self.text[self.line_start..].trim_ascii_end();
        // Where a paste has lost its indentation, any brace would look like the last.
        let is_last_brace = line == b"}" && self.was_indented;
        let is_compact = line.starts_with(b"{\"") && line.ends_with(b"}") && names_snapshot(line);
        let ends_report = LAST_ROWS.iter().any(|row| line.trim_ascii_start().starts_with(row));
        self.was_indented = line.first().is_some_and(u8::is_ascii_whitespace);
        self.text.push(b'\n');
        self.line_start = self.text.len();
        is_compact || (is_last_brace && self.has_snapshot()) || (ends_report && has_others)
    }

    fn has_snapshot(&mut self) -> bool {
        names_snapshot(&self.text[mem::replace(&mut self.searched, self.line_start)..])
    }

    fn take_output(&mut self) -> NodeOutput {
        (self.line_start, self.searched) = (0, 0);
        NodeOutput {
            node: self.name.clone(),
            text: Some(mem::take(&mut self.text)),
            failure: self.failure.clone(),
            is_alone: false,
        }
    }
}

fn names_snapshot(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).contains(snapshot::NAME)
}
