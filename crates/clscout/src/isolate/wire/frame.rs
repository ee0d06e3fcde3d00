//! Cuts a stream into frames: a tag, a length and that many bytes.
//!
//! The runner's frames travel inside the keeper's, so one that a crash cut short spoils no other.

use std::io::{self, Read, Write};

use serde::Serialize;

use super::{Message, Question, Step};
use crate::error::{Code, Silence};
use crate::record::Answer;

/// Anything but the frames below. To the keeper, the request; from it, how the runner ended.
pub(in crate::isolate) const JSON: u8 = b'J';
/// From the keeper: a piece of the runner's stream.
pub(in crate::isolate) const RELAYED: u8 = b'R';
/// From the keeper: what drivers printed.
pub(in crate::isolate) const PRINTED: u8 = b'P';
// There are hundreds of queries and answers for each device, so they are not JSON.
const QUERY: u8 = b'Q';
const BYTES: u8 = b'B';
const FAILED: u8 = b'F';
const TOO_LARGE: u8 = b'L';
const UNASKED: u8 = b'U';

const HEADER: usize = 5;
const NO_DEVICE: u16 = u16::MAX;

/// Writes a frame with one call, so that a pipe gets it in one piece where it fits.
pub(in crate::isolate) fn write(to: &mut dyn Write, tag: u8, body: &[u8]) -> io::Result<()> {
    let length = u32::try_from(body.len()).map_err(io::Error::other)?;
    to.write_all(&[&[tag][..], &length.to_le_bytes(), body].concat())
}

pub(in crate::isolate) fn write_json(to: &mut dyn Write, body: &impl Serialize) -> io::Result<()> {
    write(to, JSON, &serde_json::to_vec(body)?)
}

/// Waits for the next frame. Memory grows with what arrives, not with what is announced.
pub(in crate::isolate) fn read(from: &mut dyn Read) -> io::Result<(u8, Vec<u8>)> {
    let mut header = [0; HEADER];
    from.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let length = u32::from_le_bytes(length);
    let mut body = Vec::with_capacity(length.min(1 << 16) as usize);
    if from.take(length.into()).read_to_end(&mut body)? < length as usize {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((tag, body))
}

impl Message {
    pub(in crate::isolate) fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Step(Step::Query(Question { platform, device, id })) => {
                let device = device.unwrap_or(NO_DEVICE);
                let packed = u64::from(*platform) << 48 | u64::from(device) << 32 | u64::from(*id);
                write(to, QUERY, &packed.to_le_bytes())
            }
            Self::Answer(Answer::Bytes(bytes)) => write(to, BYTES, bytes),
            Self::Answer(Answer::Failed(code)) => write(to, FAILED, &code.number().to_le_bytes()),
            Self::Answer(Answer::TooLarge(size)) => write(to, TOO_LARGE, &size.to_le_bytes()),
            Self::Answer(Answer::Silent(_)) => write(to, UNASKED, &[]),
            other => write_json(to, other),
        }
    }

    fn decode(tag: u8, body: &[u8]) -> Option<Self> {
        Some(match tag {
            QUERY => {
                let packed = u64::from_le_bytes(body.try_into().ok()?);
                let device = Some((packed >> 32) as u16).filter(|device| *device != NO_DEVICE);
                let platform = (packed >> 48) as u16;
                Self::Step(Step::Query(Question { platform, device, id: packed as u32 }))
            }
            BYTES => Self::Answer(Answer::Bytes(body.to_vec())),
            FAILED => {
                Self::Answer(Answer::Failed(Code::new(i32::from_le_bytes(body.try_into().ok()?))))
            }
            TOO_LARGE => Self::Answer(Answer::TooLarge(u64::from_le_bytes(body.try_into().ok()?))),
            UNASKED => Self::Answer(Answer::Silent(Silence::NotAsked)),
            JSON => serde_json::from_slice(body).ok()?,
            _ => return None,
        })
    }
}

/// Turns the pieces of a runner's stream into messages.
#[derive(Default)]
pub(in crate::isolate) struct Decoder {
    unread: Vec<u8>,
}

impl Decoder {
    /// The messages that `piece` completes, or `None` if the stream is garbled.
    pub(in crate::isolate) fn feed(&mut self, piece: &[u8]) -> Option<Vec<Message>> {
        self.unread.extend_from_slice(piece);
        let (mut messages, mut rest) = (Vec::new(), self.unread.as_slice());
        while let Some((&[tag, ref length @ ..], after)) = rest.split_first_chunk::<HEADER>()
            && let Some((body, after)) =
                after.split_at_checked(u32::from_le_bytes(*length) as usize)
        {
            messages.push(Message::decode(tag, body)?);
            rest = after;
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Some(messages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_any_cut_of_the_stream() {
        let query = |device| Step::Query(Question { platform: 255, device, id: u32::MAX });
        let sent = [
            Message::Step(query(None)),
            Message::Answer(Answer::Bytes(b"GPU\0".to_vec())),
            Message::Step(query(Some(4095))),
            Message::Answer(Answer::Failed(Code::INVALID_VALUE)),
            Message::Answer(Answer::TooLarge(1 << 42)),
            Message::Answer(Answer::Bytes(Vec::new())),
            Message::Step(Step::Unload),
        ];
        let mut stream = Vec::new();
        sent.iter().for_each(|message| message.write(&mut stream).unwrap());
        for size in 1..=stream.len() {
            let mut decoder = Decoder::default();
            let got: Vec<_> = stream.chunks(size).flat_map(|s| decoder.feed(s).unwrap()).collect();
            assert_eq!(format!("{got:?}"), format!("{sent:?}"));
        }
    }

    #[test]
    fn a_garbled_stream_is_refused() {
        assert!(Decoder::default().feed(b"?\0\0\0\0").is_none());
        assert!(Decoder::default().feed(b"Q\x01\0\0\0x").is_none());
    }
}
