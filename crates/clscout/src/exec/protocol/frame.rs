//! Cuts a stream into frames: a tag of one byte, a length of four, and that many bytes.

use std::io::{self, Read, Write};

use serde::Serialize;

/// From the caller: the request, as JSON.
pub(in crate::exec) const REQUEST: u8 = b'J';
/// From the supervisor: a piece of the child's stream of events. That stream has frames of its own,
/// and travels inside these, so that a frame which a crash cut short spoils no other.
pub(in crate::exec) const EVENTS: u8 = b'R';
/// From the supervisor: a piece of what the child printed.
pub(in crate::exec) const PRINTED: u8 = b'P';
/// From the supervisor: how the child ended, as JSON.
pub(in crate::exec) const END: u8 = b'E';

const HEADER: usize = 5;

/// Writes a frame with one call, so that a pipe gets it in one piece where it fits.
pub(in crate::exec) fn write(to: &mut dyn Write, tag: u8, body: &[u8]) -> io::Result<()> {
    let length = u32::try_from(body.len()).map_err(io::Error::other)?;
    to.write_all(&[&[tag][..], &length.to_le_bytes(), body].concat())
}

pub(in crate::exec) fn write_json(
    to: &mut dyn Write,
    tag: u8,
    body: &impl Serialize,
) -> io::Result<()> {
    write(to, tag, &serde_json::to_vec(body)?)
}

/// Waits for the next frame. Memory grows with what arrives, not with what is announced.
pub(in crate::exec) fn read(from: &mut dyn Read) -> io::Result<(u8, Vec<u8>)> {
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

/// The tag and the body of the frame that `bytes` start with, and the rest. `None` until it is whole.
pub(super) fn split_first(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (&[tag, ref length @ ..], rest) = bytes.split_first_chunk::<HEADER>()?;
    let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((tag, body, rest))
}
