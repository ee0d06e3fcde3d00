//! Says which nodes a line is from, or about.
//!
//! The forms are those of these sources:
//!
//! - ClusterShell 1.9.1, `lib/ClusterShell/CLI/Display.py` and `Clush.py`
//! - pdsh 2.34, `src/common/pipecmd.c` and `scripts/dshbak`
//! - Slurm 22.05.8, `src/common/write_labelled_message.c`, `src/api/step_launch.c` and
//!   `src/plugins/launch/slurm/launch_slurm.c`

use std::net::Ipv6Addr;
use std::str;

/// The longest label that is looked for, in bytes. A folded set of nodes can be long.
const MAX_LABEL: usize = 4096;
/// A longer number is no task's.
const MAX_TASK_DIGITS: usize = 7;
/// What logs, and the tools themselves, put before a colon.
const LOG_WORDS: [&str; 13] = [
    "bash",
    "clush",
    "debug",
    "error",
    "info",
    "note",
    "salloc",
    "slurmstepd",
    "srun",
    "ssh",
    "trace",
    "warn",
    "warning",
];

/// In each, `nodes` is a name, a task's number or a set of them.
pub(super) enum Line<'a> {
    /// What the nodes printed, without its line end.
    Output {
        nodes: &'a str,
        text: &'a [u8],
    },
    /// The tool's own word that the command failed there.
    Failure {
        nodes: String,
        message: String,
    },
    Other,
}

/// Remembers the heading that `clush -b` and `dshbak` put above the output of some nodes:
///
/// ```text
/// ---------------
/// node[1-3] (3)
/// ---------------
/// ```
#[derive(Default)]
pub(super) struct LineReader {
    heading: Heading,
}

#[derive(Default)]
enum Heading {
    #[default]
    None,
    AfterRule,
    AfterName(String),
    Whole(String),
}

impl LineReader {
    pub(super) fn read<'a>(&'a mut self, line: &'a [u8]) -> Line<'a> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let start = without_margin(line);
        if let Some(failure) = failure(start) {
            return failure;
        }
        self.heading = match std::mem::take(&mut self.heading) {
            Heading::AfterName(nodes) if is_rule(start) => {
                self.heading = Heading::Whole(nodes);
                return Line::Other;
            }
            _ if is_rule(start) => Heading::AfterRule,
            Heading::AfterRule => match str::from_utf8(start).map(without_count) {
                Ok(nodes) if is_name(nodes) => Heading::AfterName(nodes.to_owned()),
                _ => Heading::None,
            },
            Heading::AfterName(_) => Heading::None,
            unchanged => unchanged,
        };
        match &self.heading {
            Heading::Whole(nodes) => Line::Output { nodes, text: line },
            _ => labelled(start).unwrap_or(Line::Other),
        }
    }
}

/// Whether a label is the number that srun gives a task.
pub(super) fn is_task(label: &str) -> bool {
    (1..=MAX_TASK_DIGITS).contains(&label.len()) && label.bytes().all(|c| c.is_ascii_digit())
}

/// Whether a label is more likely a log's word or a time stamp than the name of a node.
pub(super) fn is_doubtful(label: &str) -> bool {
    (label.len() > MAX_TASK_DIGITS && label.bytes().all(|c| c.is_ascii_digit()))
        || LOG_WORDS.iter().any(|word| word.eq_ignore_ascii_case(label))
}

fn labelled(line: &[u8]) -> Option<Line<'_>> {
    // An IPv6 address has colons of its own.
    let ends_label = |at: &usize| matches!(line[*at..], [b':'] | [b':', b' ', ..] | [b'"', ..]);
    let colon = (0..line.len().min(MAX_LABEL)).find(ends_label)?;
    let nodes = str::from_utf8(&line[..colon]).ok().filter(|it| is_label(it))?;
    // An editor takes the space off an empty line.
    let text = match &line[colon..] {
        [b':', b' ', text @ ..] | [b':', text @ ..] if text.is_empty() => text,
        [b':', b' ', text @ ..] => without_colour(text),
        _ => return None,
    };
    Some(Line::Output { nodes, text })
}

fn is_label(label: &str) -> bool {
    match label.split_once(' ') {
        // A task of a heterogeneous job, such as `P1  0`.
        Some((part, task)) => part.strip_prefix('P').is_some_and(is_task) && is_task(task.trim()),
        None => is_name(label),
    }
}

fn is_name(text: &str) -> bool {
    if text.contains(':') {
        return text.parse::<Ipv6Addr>().is_ok();
    }
    text.len() <= MAX_LABEL
        && text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.@,[]".contains(&c))
        && !text.starts_with("pdsh@")
}

/// One of these:
///
/// ```text
/// clush: node[2-3] (2): exited with exit code 127
/// pdsh@login: node2: command timeout
/// srun: error: node2: tasks 4-5: Exited with exit code 2
/// srun: error: Node failure on node2
/// srun: error: Task launch for StepId=5.0 failed on node node2: Invalid job credential
/// ```
fn failure(line: &[u8]) -> Option<Line<'static>> {
    if ![&b"clush: "[..], b"pdsh@", b"srun: error: "].iter().any(|tool| line.starts_with(tool)) {
        return None;
    }
    let line = String::from_utf8_lossy(line);
    let (nodes, message) = match line.strip_prefix("srun: error: ") {
        Some(error) => srun_failure(error)?,
        None => {
            let (nodes, message) = line.split_once(": ")?.1.split_once(": ")?;
            (Some(without_count(nodes)).filter(|it| is_name(it))?.to_owned(), message.to_owned())
        }
    };
    Some(Line::Failure { nodes, message })
}

/// The nodes or tasks that an error of srun is about, and its message.
fn srun_failure(error: &str) -> Option<(String, String)> {
    if let Some(nodes) = error.strip_prefix("Node failure on ") {
        return Some((nodes.trim_end().to_owned(), "node failure".to_owned()));
    }
    if let Some((_, rest)) = error.split_once(" failed on node ") {
        let (node, cause) = rest.split_once(": ")?;
        return Some((node.to_owned(), cause.to_owned()));
    }
    let (hosts, rest) = error.split_once(": task")?;
    let (tasks, message) = rest.split_once(' ')?.1.split_once(": ")?;
    Some((format!("[{tasks}]"), format!("{message}, on {hosts}")))
}

/// clush draws 15 hyphens, and dshbak 16.
fn is_rule(line: &[u8]) -> bool {
    let hyphens = line.iter().take_while(|byte| **byte == b'-').count();
    (15..=16).contains(&hyphens) && without_colour(&line[hyphens..]).trim_ascii().is_empty()
}

/// `node[1-3]` of `node[1-3] (3)`.
fn without_count(nodes: &str) -> &str {
    nodes.split_once(" (").map_or(nodes, |(nodes, _)| nodes).trim_end()
}

/// Takes off srun's padding, the marks of a quotation and clush's colour.
fn without_margin(line: &[u8]) -> &[u8] {
    let margin = line.iter().take_while(|byte| b" \t>".contains(byte)).count();
    without_colour(&line[margin..])
}

fn without_colour(text: &[u8]) -> &[u8] {
    match text {
        [b'\x1b', b'[', b'0', b'm', rest @ ..] | [b'\x1b', b'[', b'9', _, b'm', rest @ ..] => rest,
        _ => text,
    }
}
