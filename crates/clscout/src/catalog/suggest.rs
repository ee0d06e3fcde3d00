//! "Did you mean" for names that are not known.

/// No name is this long, and comparing a longer word would cost time for nothing.
const LONGEST_WORD: usize = 128;

/// Up to three candidates that `word` may have been meant as, likeliest first.
pub(crate) fn nearest(word: &str, candidates: impl Iterator<Item = String>) -> Vec<String> {
    if word.is_empty() || word.len() > LONGEST_WORD {
        return Vec::new();
    }
    let word = comparable(word);
    let mut scored = Vec::new();
    for name in candidates {
        if let Some(score) = similarity(&word, &comparable(&name)) {
            scored.push(Suggestion { score, name });
        }
    }
    scored.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then(a.name.len().cmp(&b.name.len())).then(a.name.cmp(&b.name))
    });
    scored.dedup_by(|a, b| a.name == b.name);
    scored.truncate(3);
    // A name that is clearly the nearest is suggested alone.
    let floor = scored.first().map_or(0.0, |best| best.score - 0.15);
    scored.into_iter().filter(|one| one.score >= floor).map(|one| one.name).collect()
}

struct Suggestion {
    score: f64,
    name: String,
}

/// A prefix that most names share would make them all look alike.
fn comparable(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace(['-', ' '], "_");
    let stem = name.strip_prefix("cl_device_").or_else(|| name.strip_prefix("cl_"));
    stem.unwrap_or(&name).to_owned()
}

/// From 0 to 1, or `None` if the two have too little in common.
fn similarity(word: &str, candidate: &str) -> Option<f64> {
    let mut parts = word.split('_');
    let is_part =
        parts.clone().any(|part| part.len() >= 3) && parts.all(|part| candidate.contains(part));
    // The edit distance is slow to compute, and is at least the difference in length.
    let (ours, theirs) = (word.chars().count(), candidate.chars().count());
    if !is_part && 2 * ours.min(theirs) < ours.max(theirs) {
        return None;
    }
    let spelling = strsim::normalized_damerau_levenshtein(word, candidate);
    let score = if is_part { 0.6 + 0.4 * spelling } else { spelling };
    (score >= 0.6).then_some(score)
}
