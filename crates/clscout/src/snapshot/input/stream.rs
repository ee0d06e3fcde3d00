//! Opens a file or a stream, which holds either one machine or the labelled output of many.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{MAX_FILE_BYTES, ReadError, TextFile};
use crate::formats::cluster::{Evidence, NodeOutput, Splitter};
use crate::text::decode;

/// How much is read before the first look for labels, and before the last.
const FIRST_LOOK: usize = 64 << 10;
const LAST_LOOK: usize = 4 << 20;
/// A line of this length is past the limit for a machine, whatever its label.
const MAX_LINE: u64 = MAX_FILE_BYTES + (64 << 10);

pub(super) enum Opened<R> {
    One(TextFile),
    Labelled(Box<NodeOutputs<R>>),
}

/// The start that was looked at, and then the rest.
type Rewound<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

/// `size` is what the input is known to hold at least.
pub(super) fn open<R: Read>(mut input: R, size: u64, name: &str) -> Result<Opened<R>, ReadError> {
    let mut start = Vec::with_capacity(FIRST_LOOK);
    let mut wanted = FIRST_LOOK;
    let (evidence, line_end, has_ended) = loop {
        (input.by_ref().take((wanted - start.len()) as u64).read_to_end(&mut start))
            .map_err(|cause| ReadError::io(name, cause))?;
        let (text, has_ended) = (decode(&start), start.len() < wanted);
        // A text with no line feed may still have the line ends of old Macs.
        let line_end = if text.contains('\n') || !text.contains('\r') { b'\n' } else { b'\r' };
        let evidence = Evidence::of(text.split(char::from(line_end)));
        if evidence.is_enough() || has_ended || wanted == LAST_LOOK {
            break (evidence, line_end, has_ended);
        }
        wanted *= 4;
    };
    // A terminal that was read again would wait for a second Ctrl-D.
    let input = Cursor::new(start).chain(input.take(if has_ended { 0 } else { u64::MAX }));
    if !evidence.shows_labels() {
        return TextFile::read_sized(input, size, name, MAX_FILE_BYTES).map(Opened::One);
    }
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    Ok(Opened::Labelled(Box::new(NodeOutputs {
        name: name.to_owned(),
        input: Some(BufReader::with_capacity(FIRST_LOOK, text)),
        line: Vec::new(),
        line_end,
        splitter: Splitter::new(MAX_FILE_BYTES as usize),
        error: None,
    })))
}

/// The output of each node, as it comes. An error of the stream itself comes last.
pub(super) struct NodeOutputs<R> {
    name: String,
    /// `None` once it has ended.
    input: Option<BufReader<DecodeReaderBytes<Rewound<R>, Vec<u8>>>>,
    line: Vec<u8>,
    line_end: u8,
    splitter: Splitter,
    error: Option<ReadError>,
}

impl<R> NodeOutputs<R> {
    pub(super) fn name(&self) -> &str {
        &self.name
    }
}

impl<R: Read> Iterator for NodeOutputs<R> {
    type Item = Result<NodeOutput, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(output) = self.splitter.pop() {
                return Some(Ok(output));
            }
            let Some(input) = &mut self.input else { return self.error.take().map(Err) };
            self.error = match read_line(input, self.line_end, &mut self.line) {
                Ok(()) if self.line.is_empty() => None,
                Ok(()) => match self.splitter.push(&self.line) {
                    Ok(()) => continue,
                    Err(reason) => Some(ReadError::new(&self.name, None, &reason)),
                },
                Err(cause) => Some(ReadError::io(&self.name, cause)),
            };
            self.input = None;
            self.splitter.finish();
        }
    }
}

/// Puts the next line into `line`, or as much of it as [`MAX_LINE`] allows.
fn read_line(input: &mut impl BufRead, end: u8, line: &mut Vec<u8>) -> io::Result<()> {
    line.clear();
    if input.take(MAX_LINE).read_until(end, line)? as u64 == MAX_LINE && !line.ends_with(&[end]) {
        input.skip_until(end)?;
    }
    Ok(())
}
