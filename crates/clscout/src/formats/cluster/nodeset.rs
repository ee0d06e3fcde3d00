//! Expands a set of nodes as clush and dshbak write it, such as `login,rack[1-2]n[01-16,20]`.

use super::MAX_NODES;

/// The names in `set`, or `None` if it is malformed or has more than [`MAX_NODES`].
pub(super) fn expand(set: &str) -> Option<Vec<String>> {
    let mut all = Vec::new();
    // The names that the pattern in hand gives so far.
    let mut names = vec![String::new()];
    let mut rest = set;
    loop {
        let (literal, after) = rest.split_at(rest.find(['[', ',']).unwrap_or(rest.len()));
        names.iter_mut().for_each(|name| name.push_str(literal));
        if let Some(inside) = after.strip_prefix('[') {
            let (ranges, after) = inside.split_once(']')?;
            let numbers = numbers(ranges, MAX_NODES.checked_sub(all.len())? / names.len())?;
            names = (names.iter())
                .flat_map(|name| numbers.iter().map(move |number| format!("{name}{number}")))
                .collect();
            rest = after;
            continue;
        }
        all.append(&mut names);
        let Some(after) = after.strip_prefix(',') else { return Some(all) };
        (names, rest) = (vec![String::new()], after);
    }
}

/// The numbers of `01-16,20`, each as wide as the first of its range, if there are at most `most`.
fn numbers(ranges: &str, most: usize) -> Option<Vec<String>> {
    let mut numbers = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let width = first.len();
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        if last.checked_sub(first)? >= most - numbers.len() {
            return None;
        }
        numbers.extend((first..=last).map(|number| format!("{number:0width$}")));
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_keep_their_width_and_multiply() {
        assert_eq!(expand("m7,n[09-10,4].ib").unwrap(), ["m7", "n09.ib", "n10.ib", "n4.ib"]);
        assert_eq!(expand("r[1-2]n[9-10]").unwrap(), ["r1n9", "r1n10", "r2n9", "r2n10"]);
    }

    #[test]
    fn a_malformed_or_huge_set_is_none() {
        for set in ["n[1", "n[]", "n[2-1]", "n[a]", "n[0-100000]", "a[1-999]b[1-999]"] {
            assert_eq!(expand(set), None, "{set}");
        }
    }
}
