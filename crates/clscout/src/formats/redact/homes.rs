//! Finds home folders in text.

use std::ops::Range;
use std::path::PathBuf;

/// Folders whose every entry is named for a user, in lower case. `home2` and the like count too.
const PARENTS: [&[u8]; 5] = [b"home", b"homes", b"users", b"documents and settings", b"scratch"];

/// On clusters, a user's folder that is no home.
const SCRATCH: &str = "/scratch";

/// The home folders that no pattern would find, longest first.
#[derive(Debug)]
pub(super) struct Homes(Vec<Vec<u8>>);

impl Homes {
    pub(super) fn new(homes: impl Iterator<Item = PathBuf>) -> Self {
        // As text, since Windows would turn its slash round.
        let mut paths = vec![b"/root".to_vec()];
        for home in homes {
            if home.has_root() && home.parent().is_some() {
                // Windows takes either separator, so a path may be spelt with each.
                let plain: PathBuf = home.components().collect();
                let plain = plain.into_os_string().into_encoded_bytes();
                if cfg!(windows) {
                    paths.push(
                        plain.iter().map(|c| if is_separator(c) { b'/' } else { *c }).collect(),
                    );
                }
                paths.push(plain);
            }
        }
        paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
        Self(paths)
    }

    /// The text with `~` for each home folder.
    pub(super) fn hide(&self, text: &[u8]) -> Vec<u8> {
        let own = super::replace(text, |at| Some((self.own_at(text, at)?, "~")));
        super::replace(&own, |at| {
            let is_scratch = own[at..].starts_with(SCRATCH.as_bytes());
            Some((anyones_at(&own, at)?, if is_scratch { "/scratch/USER" } else { "~" }))
        })
    }

    fn own_at(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        self.0.iter().find_map(|home| {
            let rest = text[at..].strip_prefix(home.as_slice())?;
            // A full stop may end the sentence; `/root` inside another path is not a home.
            let ends = !rest.strip_prefix(b".").unwrap_or(rest).first().is_some_and(in_name);
            let nested = home == b"/root" && text[..at].last().is_some_and(in_name);
            (ends && !nested).then_some(at..at + home.len())
        })
    }
}

/// `/home/NAME`, `/home/users/NAME` or `\Users\NAME`, if one starts at `at`.
fn anyones_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    let (separator, rest) = text[at..].split_first().filter(|(first, _)| is_separator(first))?;
    let mut rest = after_parent(rest)?;
    while let Some(inner) = after_parent(rest).or_else(|| after_grouping(rest)) {
        rest = inner;
    }
    // Names on Windows may have spaces and apostrophes, and then only the next separator ends them.
    let spaced = rest.iter().take_while(|c| in_name(c) || b" '".contains(c)).count();
    let length = match rest.get(spaced) {
        Some(next) if next == separator && rest[..spaced].last() != Some(&b' ') => spaced,
        _ => rest.iter().take_while(|c| in_name(c)).count(),
    };
    let has_drive = matches!(text[..at], [.., letter, b':'] if letter.is_ascii_alphabetic())
        && !text[..at - 2].last().is_some_and(in_name);
    let start = if has_drive { at - 2 } else { at };
    (length > 0).then_some(start..text.len() - rest.len() + length)
}

/// What follows one of [`PARENTS`] and its separators, if `text` starts with one.
fn after_parent(text: &[u8]) -> Option<&[u8]> {
    let parent = &text[..text.iter().position(is_separator)?];
    let digits = parent.iter().rev().take_while(|c| c.is_ascii_digit()).count();
    PARENTS.iter().find(|name| name.eq_ignore_ascii_case(&parent[..parent.len() - digits]))?;
    let rest = &text[parent.len()..];
    Some(&rest[rest.iter().take_while(|c| is_separator(c)).count()..])
}

/// What follows a folder that sorts homes by a letter or by a domain, as in `/home/z/zoe` and
/// `/home/CORP/zoe`.
fn after_grouping(text: &[u8]) -> Option<&[u8]> {
    let (folder, rest) = text.split_at(text.iter().position(|c| *c == b'/')?);
    let is_domain =
        folder != b"USER" && folder.len() > 1 && folder.iter().all(u8::is_ascii_uppercase);
    let is_initial = folder.len() == 1 && rest[1..].starts_with(folder);
    (is_domain || is_initial).then_some(&rest[1..])
}

fn is_separator(c: &u8) -> bool {
    matches!(c, b'/' | b'\\')
}

fn in_name(c: &u8) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii() || b"._-@+$".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_of_every_system_are_hidden() {
        let homes = Homes::new(["/srv/people/ann b/".into(), "/".into()].into_iter());
        for (text, expected) in [
            ("/srv/people/ann b/lib.so", "~/lib.so"),
            ("in /srv/people/ann b.", "in ~."),
            ("/srv/people/ann bell/lib.so", "/srv/people/ann bell/lib.so"),
            ("'/home/bob/a' and /home/eve: no", "'~/a' and ~: no"),
            ("/home/bob is not /etc", "~ is not /etc"),
            ("/nfs/home2/bob/lib", "/nfs~/lib"),
            ("/home/users/bob/lib /scratch/bob/lib", "~/lib /scratch/USER/lib"),
            ("/home/z/zoe/a /home/CORP/zoe/a /home/z/lib", "~/a ~/a ~/lib"),
            ("/Users/zoë/Library", "~/Library"),
            (r"at C:\Users\Pat O'Neil\x.dll", r"at ~\x.dll"),
            ("A=/root/x:/root", "A=~/x:~"),
            ("/rootfs/a /jail/root/b /home/ /usr/lib", "/rootfs/a /jail/root/b /home/ /usr/lib"),
        ] {
            assert_eq!(String::from_utf8(homes.hide(text.as_bytes())).unwrap(), expected);
        }
    }
}
