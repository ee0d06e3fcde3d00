//! Splits what clush, pdsh and `srun --label` print into the output of each node.
//!
//! ```text
//! node1: {
//! node2: bash: clscout: command not found
//! node1:   "format": "clscout-snapshot",
//! clush: node2: exited with exit code 127
//! ```
//!
//! `detect` tells such a text from one machine's. `line` says whose a line is, `nodeset` expands a
//! label such as `node[1-4]`, `nodes` keeps each node's text, `output` sees where a machine ends
//! in that, and `split` puts these together.

mod detect;
mod line;
mod nodes;
mod nodeset;
mod output;
mod split;

pub(crate) use detect::{Evidence, has_machine};
pub(crate) use split::{NodeOutput, Splitter};

/// The most nodes that one text may name.
const MAX_NODES: usize = 100_000;
