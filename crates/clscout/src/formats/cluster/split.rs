//! Gives each line to its nodes, and hands a node's text on as soon as its machine is whole.
//!
//! Lines of different nodes come in any order, so every unfinished text is held, and whatever has no
//! clear end is handed on when the stream ends.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::has_machine;
use super::line::{Line, LineReader, is_doubtful, is_task};
use super::nodes::{Node, Nodes, Sharers};
use super::output::End;

/// The most text that may be held for all nodes together.
const MAX_HELD: usize = 1 << 30;

/// All that one node printed, without its labels.
pub(crate) struct NodeOutput {
    pub node: String,
    /// `None` if it is past the limit for one machine.
    pub text: Option<Arc<[u8]>>,
    /// What the tool said of the node, such as `exited with exit code 127`.
    pub failure: Option<Arc<str>>,
    /// Whether the stream has ended, and has had no other node.
    pub is_alone: bool,
}

pub(crate) struct Splitter {
    lines: LineReader,
    /// Those that are in use, so that a set of nodes is not expanded for each line.
    labels: HashMap<String, Label>,
    collector: Collector,
}

/// What a label was found to stand for.
struct Label {
    members: Vec<usize>,
    is_from_srun: bool,
    texts: Vec<Sharers>,
    /// [`Nodes::copies`] when `texts` was worked out.
    copies: Option<usize>,
}

struct Collector {
    /// The most bytes that one node may print.
    limit: usize,
    nodes: Nodes,
    finished: VecDeque<NodeOutput>,
}

impl Splitter {
    /// `limit` is the most bytes that one node may print.
    pub(crate) fn new(limit: usize) -> Self {
        let collector = Collector { limit, nodes: Nodes::default(), finished: VecDeque::new() };
        Self { lines: LineReader::default(), labels: HashMap::new(), collector }
    }

    /// Takes the next line. An error names the limit that the stream as a whole has passed.
    pub(crate) fn push(&mut self, line: &[u8]) -> Result<(), String> {
        let collector = &mut self.collector;
        match self.lines.read(line) {
            Line::Output { nodes, text } => {
                let label = match self.labels.get_mut(nodes) {
                    Some(label) => label,
                    None => {
                        let label = Label::new(nodes, collector.nodes.find(nodes)?);
                        self.labels.entry(nodes.to_owned()).or_insert(label)
                    }
                };
                let earlier = collector.finished.len();
                collector.append(label, text)?;
                if collector.finished.len() > earlier {
                    self.labels.remove(nodes);
                }
                Ok(())
            }
            Line::Failure { nodes, message } => collector.note_failure(&nodes, message.into()),
            Line::Other => Ok(()),
        }
    }

    /// Ends the stream, and with it the output of every node.
    pub(crate) fn finish(&mut self) {
        let Collector { nodes, finished, .. } = &mut self.collector;
        let with_verdict =
            |text: Vec<u8>| (has_machine(&String::from_utf8_lossy(&text)), text.into());
        let texts: Vec<Option<(bool, Arc<[u8]>)>> = (nodes.texts.iter_mut())
            .map(|shared| shared.output.take().map(|mut output| with_verdict(output.take())))
            .collect();
        let earlier = finished.len();
        for node in &mut nodes.all {
            let Some((has_machine, text)) = &texts[node.text] else { continue };
            // Warnings follow a machine, and sometimes another machine does.
            let is_real = node.failure.is_some() || !is_doubtful(&node.name);
            if *has_machine || (is_real && !node.is_handed_on) {
                finished.push_back(hand_on(node, Some(Arc::clone(text))));
            }
        }
        let is_alone = nodes.all.iter().filter(|node| node.is_handed_on).count() == 1;
        finished.range_mut(earlier..).for_each(|output| output.is_alone = is_alone);
    }

    /// The next output that is whole.
    pub(crate) fn pop(&mut self) -> Option<NodeOutput> {
        self.collector.finished.pop_front()
    }
}

impl Label {
    fn new(text: &str, members: Vec<usize>) -> Self {
        let is_from_srun = text.rsplit(' ').next().is_some_and(is_task);
        Self { members, is_from_srun, texts: Vec::new(), copies: None }
    }
}

impl Collector {
    fn append(&mut self, label: &mut Label, line: &[u8]) -> Result<(), String> {
        if label.copies != Some(self.nodes.copies) {
            label.texts = self.nodes.texts_of(&label.members);
            label.copies = Some(self.nodes.copies);
        }
        for sharers in &label.texts {
            self.append_to(sharers, line, label.is_from_srun);
            self.check_held()?;
        }
        Ok(())
    }

    fn append_to(&mut self, (text, sharers): &Sharers, line: &[u8], is_from_srun: bool) {
        let Nodes { all, texts, held, .. } = &mut self.nodes;
        let Some(output) = &mut texts[*text].output else { return };
        *held -= output.len();
        let is_whole = match output.push(line, is_from_srun) {
            Some(End::Snapshot) => true,
            // The label of a report with none beside it may turn out to be a mere margin.
            Some(End::Report) => all.len() > 1,
            None => false,
        };
        let whole = if output.len() > self.limit {
            texts[*text].output = None;
            None
        } else if is_whole {
            Some(Arc::from(output.take()))
        } else {
            *held += output.len();
            return;
        };
        self.finished.extend(sharers.iter().map(|&node| hand_on(&mut all[node], whole.clone())));
    }

    fn note_failure(&mut self, set: &str, message: Arc<str>) -> Result<(), String> {
        for node in self.nodes.find(set)? {
            self.nodes.all[node].failure.get_or_insert_with(|| Arc::clone(&message));
        }
        self.nodes.held += message.len();
        self.check_held()
    }

    fn check_held(&self) -> Result<(), String> {
        if self.nodes.held > MAX_HELD {
            return Err("its unfinished machines are past the limit of 1 GiB together".to_owned());
        }
        Ok(())
    }
}

fn hand_on(node: &mut Node, text: Option<Arc<[u8]>>) -> NodeOutput {
    node.is_handed_on = true;
    NodeOutput { node: node.name.clone(), text, failure: node.failure.clone(), is_alone: false }
}
