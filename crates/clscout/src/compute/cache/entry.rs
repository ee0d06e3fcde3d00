//! The bytes of one cached program: a checksum, the log's length, the log and the binary.

use sha2::{Digest, Sha256};

use super::CacheKey;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct CachedBinary<'a> {
    pub log: &'a str,
    pub binary: &'a [u8],
}

impl<'a> CachedBinary<'a> {
    pub(super) fn encode(&self, key: &CacheKey) -> Vec<u8> {
        let length = (self.log.len() as u64).to_le_bytes();
        let body = [&length, self.log.as_bytes(), self.binary].concat();
        [checksum(key, &body).as_slice(), &body].concat()
    }

    /// `None` unless `bytes` are exactly what was saved under `key`. Drivers crash on the rest.
    pub(super) fn decode(key: &CacheKey, bytes: &'a [u8]) -> Option<Self> {
        let (sum, body) = bytes.split_first_chunk()?;
        let (length, rest) = body.split_first_chunk().filter(|_| *sum == checksum(key, body))?;
        let (log, binary) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        Some(Self { log: str::from_utf8(log).ok()?, binary })
    }
}

fn checksum(key: &CacheKey, body: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(key.0).chain_update(body).finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_saved_bytes_under_the_same_key_are_an_entry() {
        let (key, entry) = (CacheKey([1; 32]), CachedBinary { log: "warning", binary: b"\x7fELF" });
        let bytes = entry.encode(&key);
        assert_eq!(CachedBinary::decode(&key, &bytes), Some(entry));
        assert_eq!(CachedBinary::decode(&CacheKey([2; 32]), &bytes), None);
        assert_eq!(CachedBinary::decode(&key, &[bytes.as_slice(), b"\0"].concat()), None);
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            assert_eq!(CachedBinary::decode(&key, &flipped), None);
            assert_eq!(CachedBinary::decode(&key, &bytes[..at]), None);
        }
    }
}
