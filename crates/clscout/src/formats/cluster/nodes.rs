//! The nodes that a stream has named, and what each has printed.
//!
//! `clush -b` prints the output of thousands of nodes once. So nodes share one text for as long as
//! they have had the same lines, and get a copy only when a label takes in some and not the others.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::line::is_task;
use super::output::Output;
use super::{MAX_NODES, nodeset};

/// The most names that all labels and messages that differ may hold together.
const MAX_MENTIONS: usize = 100 * MAX_NODES;

#[derive(Default)]
pub(super) struct Nodes {
    /// In the order in which they were first named.
    pub all: Vec<Node>,
    pub texts: Vec<SharedText>,
    /// The bytes in all of the texts and failures.
    pub held: usize,
    /// How often a text has been copied, which outdates what [`Self::texts_of`] gave.
    pub copies: usize,
    positions: HashMap<String, usize>,
    mentions: usize,
}

pub(super) struct Node {
    pub name: String,
    /// Its position among the texts.
    pub text: usize,
    pub is_handed_on: bool,
    pub failure: Option<Arc<str>>,
}

pub(super) struct SharedText {
    /// `None` once it is past the limit for a machine.
    pub output: Option<Output>,
    sharers: usize,
}

/// The position of a text, and those of all the nodes that share it.
pub(super) type Sharers = (usize, Vec<usize>);

impl Nodes {
    /// The position of each node in `set`. Those that are new are added, with one empty text.
    pub(super) fn find(&mut self, set: &str) -> Result<Vec<usize>, String> {
        let names = nodeset::expand(set).unwrap_or_else(|| vec![set.to_owned()]);
        self.mentions += names.len();
        let (text, mut positions) = (self.texts.len(), Vec::new());
        for name in names {
            // Older versions of srun pad a label with zeros, and never the number in a message.
            let key = if is_task(&name) { name.trim_start_matches('0') } else { &name };
            let known = self.positions.get(key).copied();
            if (known.is_none() && self.all.len() == MAX_NODES) || self.mentions > MAX_MENTIONS {
                return Err(format!("it is past the limit of {MAX_NODES} nodes"));
            }
            positions.push(known.unwrap_or(self.all.len()));
            if known.is_none() {
                if text == self.texts.len() {
                    self.texts.push(SharedText { output: Some(Output::default()), sharers: 0 });
                }
                self.texts[text].sharers += 1;
                self.positions.insert(key.to_owned(), self.all.len());
                self.all.push(Node { name, text, is_handed_on: false, failure: None });
            }
        }
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// The texts of these nodes. One that other nodes have too is copied first.
    pub(super) fn texts_of(&mut self, members: &[usize]) -> Vec<Sharers> {
        let mut by_text: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &member in members {
            by_text.entry(self.all[member].text).or_default().push(member);
        }
        by_text.into_iter().map(|(text, nodes)| (self.own_text(text, &nodes), nodes)).collect()
    }

    fn own_text(&mut self, text: usize, nodes: &[usize]) -> usize {
        let shared = &mut self.texts[text];
        if shared.sharers == nodes.len() {
            return text;
        }
        shared.sharers -= nodes.len();
        let output = shared.output.clone();
        self.held += output.as_ref().map_or(0, Output::len);
        self.copies += 1;
        self.texts.push(SharedText { output, sharers: nodes.len() });
        nodes.iter().for_each(|&node| self.all[node].text = self.texts.len() - 1);
        self.texts.len() - 1
    }
}
