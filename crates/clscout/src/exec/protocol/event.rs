//! The child's events as frames. There are hundreds of queries and answers for each device, so
//! those are bytes. The rest is JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::frame;
use crate::exec::task::TaskEvent;
use crate::exec::{Question, Step};
use crate::record::{Answer, Silence};
use crate::value::Code;

const STEP: u8 = b'S';
const MESSAGE: u8 = b'M';
const QUERY: u8 = b'Q';
const BYTES: u8 = b'B';
const FAILED: u8 = b'F';
const TOO_LARGE: u8 = b'L';
const NOT_ASKED: u8 = b'U';

/// In a query's frame, the number of the device where the platform itself is asked.
const NO_DEVICE: u16 = u16::MAX;

/// An event whose message is still JSON: only the task knows its type.
pub(crate) type RawEvent = TaskEvent<Vec<u8>>;

impl<M: DeserializeOwned> TaskEvent<M> {
    pub(in crate::exec) fn from_raw(event: RawEvent) -> Option<Self> {
        Some(match event {
            TaskEvent::Step(step) => Self::Step(step),
            TaskEvent::Answer(answer) => Self::Answer(answer),
            TaskEvent::Message(json) => Self::Message(serde_json::from_slice(&json).ok()?),
        })
    }
}

pub(in crate::exec) fn write_event(
    to: &mut dyn Write,
    event: &TaskEvent<impl Serialize>,
) -> io::Result<()> {
    match event {
        TaskEvent::Step(Step::Query(question)) => frame::write(to, QUERY, &pack(*question)),
        TaskEvent::Step(step) => frame::write_json(to, STEP, step),
        TaskEvent::Answer(Answer::Bytes(bytes)) => frame::write(to, BYTES, bytes),
        TaskEvent::Answer(Answer::Failed(code)) => {
            frame::write(to, FAILED, &code.number().to_le_bytes())
        }
        TaskEvent::Answer(Answer::TooLarge(size)) => {
            frame::write(to, TOO_LARGE, &size.to_le_bytes())
        }
        TaskEvent::Answer(Answer::Silent(_)) => frame::write(to, NOT_ASKED, &[]),
        TaskEvent::Message(message) => frame::write_json(to, MESSAGE, message),
    }
}

fn decode(tag: u8, body: &[u8]) -> Option<RawEvent> {
    Some(match tag {
        QUERY => TaskEvent::Step(Step::Query(unpack(body.try_into().ok()?))),
        STEP => TaskEvent::Step(serde_json::from_slice(body).ok()?),
        BYTES => TaskEvent::Answer(Answer::Bytes(body.to_vec())),
        FAILED => {
            TaskEvent::Answer(Answer::Failed(Code::new(i32::from_le_bytes(body.try_into().ok()?))))
        }
        TOO_LARGE => TaskEvent::Answer(Answer::TooLarge(u64::from_le_bytes(body.try_into().ok()?))),
        NOT_ASKED => TaskEvent::Answer(Answer::Silent(Silence::NotAsked)),
        MESSAGE => TaskEvent::Message(body.to_vec()),
        _ => return None,
    })
}

fn pack(Question { platform, device, id }: Question) -> [u8; 8] {
    let device = device.unwrap_or(NO_DEVICE);
    (u64::from(platform) << 48 | u64::from(device) << 32 | u64::from(id)).to_le_bytes()
}

fn unpack(bytes: [u8; 8]) -> Question {
    let packed = u64::from_le_bytes(bytes);
    let device = Some((packed >> 32) as u16).filter(|device| *device != NO_DEVICE);
    Question { platform: (packed >> 48) as u16, device, id: packed as u32 }
}

/// Turns the pieces of a child's stream into events.
#[derive(Default)]
pub(in crate::exec) struct EventReader {
    unread: Vec<u8>,
}

impl EventReader {
    /// The events that `piece` completes, or `None` if the stream is garbled.
    pub(in crate::exec) fn feed(&mut self, piece: &[u8]) -> Option<Vec<RawEvent>> {
        self.unread.extend_from_slice(piece);
        let (mut events, mut rest) = (Vec::new(), self.unread.as_slice());
        while let Some((tag, body, after)) = frame::split_first(rest) {
            events.push(decode(tag, body)?);
            rest = after;
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Some(events)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(device: Option<u16>) -> TaskEvent<String> {
        TaskEvent::Step(Step::Query(Question { platform: 255, device, id: u32::MAX }))
    }

    #[test]
    fn events_survive_any_cut_of_the_stream() {
        let sent = [
            query(None),
            TaskEvent::Answer(Answer::Bytes(b"GPU\0".to_vec())),
            query(Some(4095)),
            TaskEvent::Answer(Answer::Failed(Code::INVALID_VALUE)),
            TaskEvent::Answer(Answer::TooLarge(1 << 42)),
            TaskEvent::Answer(Answer::Bytes(Vec::new())),
            TaskEvent::Message("done".to_owned()),
            TaskEvent::Step(Step::Unload),
        ];
        let mut stream = Vec::new();
        sent.iter().for_each(|event| write_event(&mut stream, event).unwrap());
        for size in 1..=stream.len() {
            let mut reader = EventReader::default();
            let raw = stream.chunks(size).flat_map(|piece| reader.feed(piece).unwrap());
            let got: Vec<TaskEvent<String>> =
                raw.map(|event| TaskEvent::from_raw(event).unwrap()).collect();
            assert_eq!(format!("{got:?}"), format!("{sent:?}"));
        }
    }

    #[test]
    fn a_garbled_stream_is_refused() {
        assert!(EventReader::default().feed(b"?\0\0\0\0").is_none());
        assert!(EventReader::default().feed(b"Q\x01\0\0\0x").is_none());
    }
}
